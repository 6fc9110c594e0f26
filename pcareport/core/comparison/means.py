"""Whether the groups differ in their mean scores."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.comparison.contrast import FEWEST_UNITS, Contrasts, cells_of, units_of
from pcareport.core.fit import PCAFit
from pcareport.core.passes import gather
from pcareport.data.model import Block

MOST_GROUPS = 1000


def compare_means(fit: PCAFit, components: Sequence[int]) -> tuple[Contrasts, int] | None:
    """A test for each component, and the number of groups that had rows enough to take part."""
    data, inference = fit.data, fit.inference
    if not (data and data.group) or inference.descriptive or inference.dependence.trending:
        return None
    if (count := len(data.group.levels)) > MOST_GROUPS:
        return None
    units, scorer = units_of(fit), fit.components

    def summarize(block: Block) -> Floats:
        assert block.groups is not None
        rows, cells, weights = cells_of(block, units, block.groups, count)
        scores = scorer.z_scores(scorer.scores(block.values))[rows][:, components]
        columns = (weights, *(scores.T * weights))
        return np.array([np.bincount(cells, each, units.count * count) for each in columns], float)

    sums = gather(data, summarize).reshape(-1, units.count, count).swapaxes(0, 1)
    sums = sums[:, :, (sums[:, 0] > 0).sum(axis=0) >= FEWEST_UNITS]
    sums = sums[sums[:, 0].any(axis=1)]
    if sums.shape[2] < 2:
        return None
    total = sums.sum(axis=0)
    rest = total - sums
    means, replicates = total[1:] / total[0], rest[:, 1:] / rest[:, :1]
    return Contrasts.of(means[..., None], replicates[..., None], total[0]), sums.shape[2]
