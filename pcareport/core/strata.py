"""A stratified survey's groups for the jackknife."""

import operator

import numpy as np

from pcareport.core.groups import Grouping
from pcareport.core.passes import positions, scramble
from pcareport.data.model import Block, Dataset

FEWEST_GROUPS = 15


def across_strata(data: Dataset, most: int) -> Grouping:
    """Each stratum's clusters, or rows, are dealt to the groups in turn (Kott's delete-a-group
    jackknife). The groups then hold the strata alike, whose differences are no sampling error.

    A stratum with fewer units than there are groups makes the intervals wider than need be.
    """

    def units(block: Block) -> np.ndarray:
        return positions(block) if block.clusters is None else block.clusters

    strata = np.zeros(len(data.cluster.levels) if data.cluster else data.n_rows, np.int64)
    for members, codes in data.rows.reduce(lambda b: [(units(b), b.strata)], operator.add):
        strata[members] = codes
    sizes = np.bincount(strata)
    count = int(min(most, len(strata), max(sizes[sizes > 0].min(), FEWEST_GROUPS)))
    table = np.empty_like(strata)
    table[np.lexsort((scramble(np.arange(len(strata))), strata))] = np.arange(len(strata)) % count
    return Grouping.of_rows(count, lambda block: table[units(block)])
