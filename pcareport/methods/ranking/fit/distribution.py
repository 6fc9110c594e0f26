"""How scores are spread: what each quantile group is like, and how groups of rows differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.categories import Folding
from pcareport.core.inference.outcomes import critical_t
from pcareport.core.moments import is_counted
from pcareport.core.passes import weights_of
from pcareport.methods.ranking.fit.index import Index


class SurveyEstimate(NamedTuple):
    """The limits are NaN where the design gives none."""

    value: float
    lower: float
    upper: float


class Breakdown(NamedTuple):
    column: str
    groups: list["Subgroup"]  # from the highest mean score


@dataclass(frozen=True)
class SurveyDesign:
    """How the rows were sampled: units drawn with replacement within strata."""

    units: Ints  # per row
    strata: Ints  # per unit
    copies: Floats  # per unit: how many independent ones it stands for

    def variance(self, terms: Floats) -> float:
        """Of the sum of the rows' terms. A unit alone in its stratum is compared with zero."""
        totals = np.bincount(self.units, terms)
        sizes = np.bincount(self.strata, self.copies)[self.strata]
        means = np.bincount(self.strata, totals)[self.strata] / sizes * (sizes > 1)
        squares = self.copies * (totals / self.copies - means) ** 2
        return float(squares @ (sizes / np.maximum(sizes - 1, 1)))

    def size(self, rows: Mask) -> tuple[float, float]:
        """The units that hold any of these rows, and the degrees of freedom that they give."""
        held = np.bincount(self.units, rows) > 0
        units = float(self.copies[held].sum())
        return units, max(units - len(np.unique(self.strata[held])), min(units - 1, 1))


@dataclass(frozen=True)
class Distribution:
    """Of the current rows, in the order of the data."""

    index: Index
    fewest: int = 1  # rows behind a mean that is given

    @cached_property
    def rows(self) -> Ints:
        return np.sort(self.index.current)

    @cached_property
    def scores(self) -> Floats:
        return self.index.scores[self.rows]

    @cached_property
    def masses(self) -> Floats:
        return self.index.masses[self.rows]

    @cached_property
    def quantiles(self) -> Ints:
        return self.index.quantiles[self.rows]

    @cached_property
    def shares(self) -> Floats:
        """Of each quantile group, from the lowest."""
        count = self.index.options.quantiles
        return np.bincount(self.quantiles - 1, self.masses, count) / self.masses.sum()

    @property
    def is_uneven(self) -> bool:
        return bool(np.abs(self.shares * len(self.shares) - 1).max() > 0.25)

    @cached_property
    def clumps(self) -> Floats:
        """The share of each distinct score, from the highest."""
        ranks = self.index.ranks[self.rows]
        return (np.bincount(ranks, self.masses) / self.masses.sum())[np.bincount(ranks) > 0]

    @cached_property
    def profiles(self) -> Floats:
        """Variables × quantile groups, and then all rows: the means of the values that were given,
        counting rows and not their members."""
        values, count = self.index.given_values, self.index.options.quantiles
        weights = weights_of(self.index.block)[self.rows]

        def means(column: Floats) -> Floats:
            seen = ~np.isnan(own := column[self.rows])
            terms = weights * np.where(seen, own, 0), weights * seen, seen
            found = np.array([np.bincount(self.quantiles - 1, each, count) for each in terms])
            sums, masses, rows = np.column_stack([found, found.sum(axis=1)])
            return sums / np.where((rows >= self.fewest) & (masses > 0), masses, np.nan)

        return np.array(list(map(means, values.T)))

    @cached_property
    def spreads(self) -> Floats:
        return np.array([np.nanstd(column) for column in self.index.given_values.T])

    @cached_property
    def design(self) -> SurveyDesign | None:
        """None for rows that follow one another in time."""
        index, block, rows = self.index, self.index.block, self.rows
        if index.data.time and index.periods is None:
            return None
        clusters = rows if block.clusters is None else block.clusters[rows]
        _, firsts, units = np.unique(clusters, return_index=True, return_inverse=True)
        counted = is_counted(index.data) and block.clusters is None
        copies = weights_of(block)[rows] if counted else np.ones(len(firsts))
        strata = 0 * rows if block.strata is None else block.strata[rows]
        return SurveyDesign(units, strata[firsts], copies)

    @cached_property
    def breakdowns(self) -> list[Breakdown]:
        """By `group`, and by each supplementary category."""
        data, block, found = self.index.data, self.index.block, []
        if data.group and block.groups is not None:
            found.append(self._split(data.group.column, data.group.levels, block.groups))
        folding = Folding.of(data.supplementary)
        for i in np.flatnonzero(folding.split).tolist():
            assert block.supplementary is not None
            levels = tuple(data.supplementary[j].level or "" for j in folding.members(i))
            held = block.supplementary[:, folding.owners == i] == 1
            codes = np.where(held.any(axis=1), held.argmax(axis=1), -1)
            found.append(self._split(folding.variables[i].label, levels, codes))
        return [each for each in found if each.groups]

    def _split(self, column: str, levels: tuple[str, ...], codes: Ints) -> Breakdown:
        present = np.flatnonzero(np.bincount((codes := codes[self.rows]) + 1, self.masses)[1:])
        present = present[np.bincount(codes + 1)[present + 1] >= self.fewest]
        parts = [Subgroup(self, levels[code], codes, code) for code in present.tolist()]
        return Breakdown(column, sorted(parts, key=lambda part: -part.mean_score))

    @cached_property
    def estimates(self) -> dict[tuple[str, str], list[SurveyEstimate]]:
        """By column and level: the mean score, and then the share in each quantile group."""
        return {
            (column, group.name): [group.mean, *map(group.share, range(1, len(self.shares) + 1))]
            for column, groups in self.breakdowns
            for group in groups
        }


@dataclass(frozen=True)
class Subgroup:
    """The rows with one level of a category. Its intervals are by linearization."""

    whole: Distribution
    name: str
    codes: Ints
    code: int

    @property
    def inside(self) -> Mask:
        return self.codes == self.code

    @property
    def _own(self) -> Floats:
        masses = self.whole.masses * self.inside
        return masses / masses.sum()

    @cached_property
    def mean_score(self) -> float:
        return float(self._own @ self.whole.scores)

    @cached_property
    def shares(self) -> Floats:
        """The part of it in each quantile group."""
        whole = self.whole
        return np.bincount(whole.quantiles - 1, self._own, len(whole.shares)).astype(float)

    @cached_property
    def _size(self) -> tuple[float, float]:
        return self.whole.design.size(self.inside) if self.whole.design else (0, 0)

    @property
    def _t(self) -> float:
        return float(critical_t(self._size[1], self.whole.index.pca.options.alpha))

    @property
    def mean(self) -> SurveyEstimate:
        """The interval allows for the scores' own mean and spread being estimates."""
        whole, mean = self.whole, self.mean_score
        if not (whole.design and self._size[1]):
            return SurveyEstimate(mean, np.nan, np.nan)
        terms = self._own * (whole.scores - mean)
        if whole.index.periods is None:
            weights = weights_of(whole.index.block)
            terms -= weights / weights.sum() * (whole.scores + mean * (whole.scores**2 - 1) / 2)
        margin = self._t * np.sqrt(whole.design.variance(terms))
        return SurveyEstimate(mean, mean - margin, mean + margin)

    def share(self, quantile: int) -> SurveyEstimate:
        """With Korn and Graubard's interval: the binomial one, for the effective number of rows."""
        value, design = min(float(self.shares[quantile - 1]), 1), self.whole.design
        if not (design and self._size[1]):
            return SurveyEstimate(value, np.nan, np.nan)
        (top, top_ties), (bottom, bottom_ties) = map(self._up_to, (quantile, quantile - 1))
        variance = design.variance(top - bottom) + top_ties + bottom_ties
        alpha = self.whole.index.pca.options.alpha
        effective = self._size[0]
        if min(value, 1 - value, variance) > 1e-12:
            effective = value * (1 - value) / variance * (special.ndtri(alpha / 2) / self._t) ** 2
        hits, misses = effective * value, effective * (1 - value)
        lower = special.betaincinv(hits, misses + 1, alpha / 2) if hits > 1e-9 else 0
        upper = special.betaincinv(hits + 1, misses, 1 - alpha / 2) if misses > 1e-9 else 1
        return SurveyEstimate(value, float(lower), float(upper))

    def _up_to(self, quantile: int) -> tuple[Floats, float]:
        """Each row's influence on the share up to this group, and the variance from ties.

        A row also moves the boundary, and so the subgroup's rows that lie near it. A tie there
        goes whole to one side, in the sample and in the population, like an error of rounding.
        """
        whole, below = self.whole, self.whole.quantiles <= quantile
        if below.all() or not below.any():
            return np.zeros(len(below)), 0
        boundary = whole.shares[:quantile].sum()
        distances = np.abs(whole.index.percentiles[whole.rows] - boundary)
        near = distances <= distances.min() + len(below) ** -0.4
        ties = np.bincount(whole.index.ranks[whole.rows[near]], whole.masses[near])
        crowding = self._own[near].sum() / (ties.sum() or 1)
        own = self._own * (below - self.shares[:quantile].sum())
        rounding = crowding**2 * (ties**3).sum() / (ties.sum() or 1) / 6
        return own - crowding * whole.masses * (below - boundary), float(rounding)
