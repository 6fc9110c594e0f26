"""Whether estimates differ between classes, by a jackknife over independent units."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.fit import PCAFit
from pcareport.core.inference.dependence import ORDERED
from pcareport.core.inference.series import leading_rows, means_by, order_autocorrelation
from pcareport.core.moments import count_units
from pcareport.data.model import Block, Dataset

MOST_UNITS = 50
STRETCHES = 10  # of a series; each must outlast its memory
FEWEST_UNITS = 4  # in which a class has rows


def units_of(fit: PCAFit, most: int = MOST_UNITS) -> groups.Grouping:
    """Groups of rows that are independent of each other."""
    data = fit.require_rows("comparison")
    if fit.inference.dependence.kind == "serial" and not _only_sorted(data):
        return groups.consecutive(data, STRETCHES)
    if data.cluster:
        return groups.by_cluster(data, most)
    return groups.at_random(data, most, count_units(data, fit.moments))


def _only_sorted(data: Dataset) -> bool:
    """Undated rows that are sorted by group resemble their neighbours for no other reason."""
    if data.time or not data.group:
        return False
    block = leading_rows(data).rows.whole()
    assert block.groups is not None
    within = block.values - means_by(np.unique(block.groups, return_inverse=True)[1], block.values)
    return order_autocorrelation(within) <= max(ORDERED, 2.5 / len(block) ** 0.5)


def cells_of(
    block: Block, units: groups.Grouping, classes: Ints, count: int
) -> tuple[Ints, Ints, Floats]:
    """The pieces of the rows that have a class: their rows, cells (unit × class) and weights."""
    dealt = units.assign(block)
    dealt = dealt if dealt.common is None else dealt.in_pieces(units.count)
    weights = np.ones(len(dealt.rows)) if dealt.weights is None else dealt.weights
    known = classes[dealt.rows] >= 0
    rows = dealt.rows[known]
    return rows, dealt.groups[known] * count + classes[rows], weights[known]


@dataclass(frozen=True)
class Contrasts:
    """Several tests, each of whether some estimates are the same in all classes.

    The statistic is the sum of squares between the classes over its jackknife expectation. It
    needs no inverse, so it stands more estimates than units. Both its degrees of freedom are
    Satterthwaite's.
    """

    statistic: Floats
    df: Floats
    denominator_df: Floats

    @classmethod
    def of(cls, estimates: Floats, replicates: Floats, masses: Floats) -> "Contrasts":
        """`estimates` are tests × classes × estimates; `replicates` have the units in front."""
        shares, count = (masses / masses.sum())[:, None], len(replicates)

        def between(values: Floats) -> Floats:
            gaps = (values - (values * shares).sum(axis=-2, keepdims=True)) * np.sqrt(shares)
            return gaps.reshape(*gaps.shape[:-2], -1)

        pulls = between(replicates - replicates.mean(axis=0)).swapaxes(0, 1)
        products = pulls @ pulls.swapaxes(1, 2) * ((count - 1) / count)
        own = np.einsum("tgg->tg", products)
        spread, fourth = own.sum(axis=1) + 1e-20, (own**2).sum(axis=1)
        aligned = (products**2).sum(axis=(1, 2)) - fourth
        most = (len(masses) - 1) * estimates.shape[-1]
        df = np.clip((spread**2 - fourth) / np.maximum(aligned, 1e-300), 1, most)
        unevenness = np.maximum(fourth / spread**2 - 1 / count, 1e-12)
        steady = np.clip(2 / unevenness, 1, (count - 2) * df)
        return cls((between(estimates) ** 2).sum(axis=1) / spread, df, steady)

    @property
    def pvalues(self) -> Floats:
        return special.fdtrc(self.df, self.denominator_df, self.statistic)

    @property
    def adjusted(self) -> Floats:
        """By Holm's method, for making all these tests at once."""
        order = np.argsort(pvalues := self.pvalues)
        raised = np.maximum.accumulate(pvalues[order] * np.arange(len(order), 0, -1))
        return np.minimum(raised, 1)[np.argsort(order)]
