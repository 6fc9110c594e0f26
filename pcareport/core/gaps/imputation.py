"""Maximum-likelihood moments of a table with gaps, and their refits without a group of rows.

EM runs on a sample in memory. A pass over all the rows then shows what the sample's sums lack,
and EM runs again with that added. A few passes so reach the solution for all the rows, and one
pass serves every refit. A small table is its own sample.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.categories import Folding
from pcareport.core.decomposition import Decomposition
from pcareport.core.gaps import em
from pcareport.core.gaps.fillers import FactorModel, Filler, JointNormal
from pcareport.core.groups import Grouping, weights_by_group
from pcareport.core.inference.dependence import diagnose
from pcareport.core.moments import (
    CrossProducts,
    Moments,
    accumulate,
    in_range,
    is_counted,
    is_wide,
    refuse_extremes,
)
from pcareport.core.passes import gather, lots, positions, weights_of
from pcareport.data.model import Block, Dataset
from pcareport.data.rows.blocks import ChangedRows
from pcareport.parallel import one_blas_thread

SAMPLED_ROWS = 4_000
SAMPLED_CELLS = 400  # at least, of each variable
MOST_PASSES = 12
UNBOUNDED = 1e100
# The covariance matrix is left free only where these limits make it well determined and quick.
MOST_FREE_VARIABLES, MOST_GAPS_PER_ROW = 100, 15
CELLS_PER_VARIABLE, COMPLETE_ROWS_PER_VARIABLE = 5, 3
TOLERANCE = 1e-7  # of a covariance's change in one round, in standard units
PASS_TOLERANCE, REFIT_TOLERANCE = 0.5, 0.003  # the same, against its standard error


@dataclass(frozen=True)
class Lottery:
    """Draws the same rows however they fall into blocks, and more of those with a rare cell."""

    chance: float
    by_variable: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.gaps is not None
        everything = is_wide(data) or data.n_rows <= 2 * SAMPLED_ROWS
        chance = 1 if everything else SAMPLED_ROWS / data.n_rows
        return cls(chance, np.minimum(SAMPLED_CELLS / (data.n_rows - data.gaps), 1))

    def worth(self, block: Block) -> Floats:
        """How many rows each drawn one stands for; 0 for the others."""
        rare = self.by_variable > self.chance
        seen = ~np.isnan(block.values[:, rare])
        chances = (seen * self.by_variable[rare]).max(axis=1, initial=self.chance)
        return (lots(-1 - positions(block)) <= chances) / chances


@dataclass(frozen=True)
class Census:
    """What the first pass finds."""

    values: Floats  # of the sample
    weights: Floats
    squared_mass: float
    incomplete_rows: int
    complete: CrossProducts  # the moments of the complete rows; of one column if the table is wide

    @classmethod
    def of(cls, data: Dataset) -> "Census":
        lottery, counted, wide = Lottery.of(data), is_counted(data), is_wide(data)

        def summarize(block: Block) -> Census:
            weights, worth = weights_of(block), lottery.worth(block)
            whole = ~np.isnan(block.values).any(axis=1)
            columns = block.values[whole, : 1 if wide else None]
            return cls(
                block.values[worth > 0],
                (weights * worth)[worth > 0],
                _squared_mass(weights, counted),
                int((~whole).sum()),
                CrossProducts.of(columns, weights[whole], counted),
            )

        return gather(data, summarize)

    def __add__(self, later: Self) -> Self:
        return type(self)(
            np.vstack([self.values, later.values]),
            np.append(self.weights, later.weights),
            self.squared_mass + later.squared_mass,
            self.incomplete_rows + later.incomplete_rows,
            self.complete + later.complete,
        )


def _squared_mass(weights: Floats, counted: bool) -> float:
    return float(weights.sum() if counted else weights @ weights)


@dataclass(frozen=True, eq=False)
class Imputation:
    given: Dataset  # with NaN in the gaps
    census: Census
    frame: em.Standardization
    filler: Filler
    converged: bool
    sums: Floats | None  # None for a wide table, which has no room for a p × p matrix

    @classmethod
    def of(cls, data: Dataset) -> Self:
        with one_blas_thread(), np.errstate(over="ignore", invalid="ignore"):
            census = Census.of(data)
            frame = em.Standardization.of(census.values, census.weights)
            refuse_extremes(data, np.flatnonzero(~in_range(frame.unit)))
            if (
                _may_be_free(data, census)
                and (sums := _most_likely(data, census, frame)) is not None
            ):
                return cls(data, census, frame, frame.model(sums), True, sums)
            model, converged = em.factor_model(frame, census.values, census.weights)
        sums = None if is_wide(data) else _sums(data, frame, model)
        return cls(data, census, frame, model, converged, sums)

    def reined_in(self) -> Self:
        """Other series can carry a trending level that starts late, or ends early, to absurd
        values. Where they do, its fills stop where its own pace would take it, give or take a
        standard deviation, and at zero if it never crosses that."""
        values, filler = self.census.values, self.filler
        ends, seen = np.array([np.nanmin(values, 0), np.nanmax(values, 0)]), ~np.isnan(values)
        reach = (ends[1] - ends[0]) * (1 / seen.mean(axis=0) - 1) + self.frame.unit
        outwards, filled = np.array([[-1], [1]]), filler.fill(values)
        bounds = np.where(ends * outwards <= 0, np.minimum(reach, np.abs(ends)), reach)
        bounds = ends + outwards * bounds
        strayed = np.array([filled.min(axis=0) < bounds[0], filled.max(axis=0) > bounds[1]])
        if not strayed.any():
            return self
        if not diagnose(self.filled, self.moments or accumulate(self.filled)).trending:
            return self
        bounds = np.where(strayed, (bounds - filler.center) / filler.scale, outwards * UNBOUNDED)
        filler = replace(filler, bounds=bounds)
        sums = None if self.sums is None else _sums(self.given, self.frame, filler)
        return replace(self, filler=filler, sums=sums)

    @property
    def gaps(self) -> Ints:
        """How many each column has."""
        assert self.given.gaps is not None
        return self.given.gaps

    @cached_property
    def folding(self) -> Folding:
        return Folding.of(self.given.variables)

    @property
    def share(self) -> float:
        """Of the cells, the part that is empty."""
        return float(self.gaps[self.folding.firsts].mean() / self.given.n_rows)

    @property
    def moments(self) -> CrossProducts | None:
        if self.sums is None:
            return None
        return self.frame.moments(self.sums, self.census.squared_mass)

    @property
    def filled(self) -> Dataset:
        """The rows with the expected values in their gaps."""
        rows = ChangedRows(self.given.rows, partial(_filled, self.filler))
        return replace(self.given, rows=rows, gaps=None)

    def filled_cells(self, block: Block) -> Floats:
        assert block.filled is not None
        return self.folding.count(block.filled)

    def parts(self, grouping: Grouping) -> list[CrossProducts]:
        """The groups' pseudo-values: moments that add up to the estimate, and that leave a refit
        when one is taken away."""
        data, frame, model, census = self.given, self.frame, self.filler, self.census
        lottery, counted, count = Lottery.of(data), is_counted(data), grouping.count

        def summarize(block: Block) -> _Groups:
            worth = lottery.worth(block)
            found = [
                (
                    frame.sums(model, block.values[w > 0], w[w > 0]),
                    _squared_mass(w, counted),
                    (w * worth)[worth > 0],
                )
                for w in weights_by_group(block, grouping)
            ]
            return _Groups(*map(np.array, zip(*found, strict=True)))

        groups = gather(data, summarize)
        whole = groups.sums.sum(axis=0)
        tolerance = REFIT_TOLERANCE * np.sqrt(census.squared_mass / count) / whole[0, 0]

        def drift(own: Floats, taken: Floats) -> Floats:
            """How far the other rows' sums move, once the model is fitted to them alone."""
            others = census.weights - taken > 1e-9 * census.weights
            values, weights = census.values[others], (census.weights - taken)[others]
            if not (own[0, 0] and others.any()):
                return np.zeros_like(own)
            before = frame.sums(model, values, weights)
            if isinstance(model, FactorModel):
                return frame.sums(em.settled(model, values, weights)[0], values, weights) - before
            return _solved(frame, values, weights, whole - own, before, tolerance)[0] - whole + own

        with one_blas_thread():
            drifts = np.array(list(map(drift, groups.sums, groups.sampled)))
        shares = groups.sums[:, :1, :1] / whole[0, 0]
        pseudo = groups.sums - drifts + shares * (drifts.sum(axis=0) + self.sums - whole)
        return list(map(frame.moments, pseudo, groups.squared_masses))


@dataclass(frozen=True)
class _Groups:
    sums: Floats
    squared_masses: Floats
    sampled: Floats  # groups × the sample's rows: the weight that each gives to each

    def __add__(self, later: Self) -> Self:
        squared = self.squared_masses + later.squared_masses
        return type(self)(self.sums + later.sums, squared, np.hstack([self.sampled, later.sampled]))


def _filled(filler: Filler, block: Block) -> Block:
    return replace(block, values=filler.fill(block.values), filled=np.isnan(block.values))


def _may_be_free(data: Dataset, census: Census) -> bool:
    assert data.gaps is not None
    n, p = data.n_rows, len(data.variables)
    determined = n - data.gaps.max() >= CELLS_PER_VARIABLE * p
    determined |= n - census.incomplete_rows >= COMPLETE_ROWS_PER_VARIABLE * p
    return determined and p <= MOST_FREE_VARIABLES and data.gaps.sum() <= MOST_GAPS_PER_ROW * n


def _sums(data: Dataset, frame: em.Standardization, model: Filler) -> Floats:
    return gather(data, lambda block: frame.sums(model, block.values, weights_of(block)))


def _solved(
    frame: em.Standardization,
    values: Floats,
    weights: Floats,
    found: Floats,
    own: Floats,
    tolerance: float,
) -> tuple[Floats, bool]:
    """EM for rows whose sums are `found` under a model that gives the sample its `own` sums."""

    def step(sums: Floats) -> Floats:
        return frame.sums(frame.model(sums), values, weights) + (found - own)

    return em.fixed_point(step, found, tolerance)


def _most_likely(data: Dataset, census: Census, frame: em.Standardization) -> Floats | None:
    """The sums under a free covariance matrix, unless EM fails to converge."""
    sample = census.values, census.weights
    start = frame.sums(frame.model(np.eye(len(frame.unit) + 1)), *sample)
    if len(census.values) == data.n_rows:
        sums, converged = _solved(frame, *sample, start, start, TOLERANCE)
        return sums if converged else None
    tolerance = PASS_TOLERANCE * np.sqrt(census.squared_mass) / start[0, 0]
    sums = _solved(frame, *sample, start, start, tolerance)[0]
    for _ in range(MOST_PASSES):
        model, before = frame.model(sums), sums / sums[0, 0]
        own, found = frame.sums(model, *sample), _sums(data, frame, model)
        sums, converged = _solved(frame, *sample, found, own, tolerance / 200)
        if np.abs(sums / sums[0, 0] - before).max() < tolerance:
            return sums if converged else None
    return None


def filler_for(moments: Moments, normalized: Callable[[], Decomposition]) -> Filler:
    """The model with which complete data predict the gaps in new rows."""
    p = len(moments.sd)
    if p <= MOST_FREE_VARIABLES and moments.n >= COMPLETE_ROWS_PER_VARIABLE * p:
        return JointNormal(moments.mean, moments.sd, moments.correlation())
    return FactorModel.of(normalized(), moments.n)
