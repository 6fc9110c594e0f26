"""Whether the components are the same in each group, or in each period of a panel."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pcareport.arrays import Floats, Ints, largest, sums_by
from pcareport.core import groups
from pcareport.core.comparison.contrast import (
    FEWEST_UNITS,
    MOST_UNITS,
    Contrasts,
    cells_of,
    units_of,
)
from pcareport.core.components import Components
from pcareport.core.fit import PCAFit
from pcareport.core.moments import is_counted
from pcareport.core.passes import gather, positions, weights_of
from pcareport.data.model import Block, Dataset

MOST_VARIABLES = 150
MOST_GROUPS, MOST_STRETCHES = 12, 8
FEWEST_ROWS = 10  # in a class
STRETCH_ROWS = 30  # periods with fewer are joined into stretches
FEWEST_ENTITIES = 10
BUDGET = 2_000_000  # products held for all units and classes

Between = Literal["groups", "periods"]


@dataclass(frozen=True)
class Classes:
    between: Between
    names: tuple[tuple[str, str], ...]  # a group's name twice, or a stretch's first and last date
    rows: Ints
    of: Callable[[Block], tuple[Ints, Floats]]  # each row's class or -1, and its values


@dataclass(frozen=True)
class Structure:
    """The first axis of each array is the class, and the last the component."""

    between: Between
    names: tuple[tuple[str, str], ...]
    rows: Ints
    congruences: Floats  # of a class's own loadings, turned towards the common ones, with those
    correlations: Floats  # within a class, of each variable with the common components
    overall: Contrasts | None  # one test
    single: Contrasts | None  # a test for each variable and component
    alpha: float

    @property
    def rejected(self) -> bool | None:
        return bool(self.overall.pvalues[0] < self.alpha) if self.overall else None

    @property
    def differing(self) -> list[tuple[int, int]]:
        """The variables and components whose loadings differ, the widest range first."""
        if not (self.rejected and self.single):
            return []
        ranges = np.ptp(self.correlations, axis=0)
        found = np.argwhere(self.single.adjusted.reshape(ranges.shape) < self.alpha)
        return sorted(((j, k) for j, k in found.tolist()), key=lambda cell: -ranges[cell])


def compare_structures(fit: PCAFit, between: Between) -> Structure | None:
    """None unless at least two classes have rows enough. Gaps stay empty, since filling them
    from one matrix would lend it to every class."""
    data, p = fit.data, len(fit.variables)
    if not data or not 3 <= p <= MOST_VARIABLES or fit.estimate.reweighted:
        return None
    classes = _groups(data) if between == "groups" else _periods(data)
    if classes is None or len(classes.names) < 2:
        return None
    count = min(max(fit.n_dimensions or fit.kept, 1), len(fit.described), p - 1)
    count = len(fit.described) if fit.rotation else count
    most = int(np.clip(BUDGET // (len(classes.names) * p * p), 15, MOST_UNITS))
    units = units_of(fit, most) if between == "groups" else groups.by_cluster(data, most)
    sums = _pair_sums(data, classes, units, fit)
    masses = np.einsum("gcjj->gc", sums[0])
    totals = [each.sum(axis=0) for each in sums]
    matrices = _correlations(*totals)
    found = Structure(
        between,
        classes.names,
        classes.rows,
        np.array([_congruences(each, fit.components, count) for each in matrices]),
        _with_scores(matrices, fit.components, count),
        None,
        None,
        fit.options.alpha,
    )
    untestable = fit.inference.descriptive or fit.inference.dependence.trending
    if untestable or (masses > 0).sum(axis=0).min() < FEWEST_UNITS:
        return found
    used = masses.any(axis=1)
    rests = _correlations(*(total - own[used] for total, own in zip(totals, sums, strict=True)))
    replicates = _steadied(_with_scores(rests, fit.components, count))
    estimates, weights = _steadied(found.correlations), classes.rows.astype(float)
    return replace(
        found,
        overall=Contrasts.of(estimates[None], replicates[:, None], weights),
        single=Contrasts.of(estimates.T[..., None], replicates.swapaxes(1, 2)[..., None], weights),
    )


def _observed(block: Block) -> Floats:
    return block.values if block.filled is None else np.where(block.filled, np.nan, block.values)


def _groups(data: Dataset) -> Classes | None:
    """The largest of them."""
    if not data.group:
        return None
    levels, counted = data.group.levels, is_counted(data)

    def sizes(block: Block) -> np.ndarray:
        assert block.groups is not None
        return np.bincount(block.groups + 1, block.weights if counted else None, len(levels) + 1)

    rows = gather(data, sizes)[1:].astype(float)
    chosen = np.sort([g for g in largest(rows, MOST_GROUPS) if rows[g] >= FEWEST_ROWS]).astype(int)
    places = np.full(len(levels) + 1, -1)
    places[chosen] = np.arange(len(chosen))
    names = tuple((levels[g], levels[g]) for g in chosen)
    return Classes(
        "groups", names, rows[chosen].astype(int), lambda b: (places[b.groups], _observed(b))
    )


def _periods(data: Dataset) -> Classes | None:
    """Less each period's means, so that what all entities share does not tie their rows."""
    if not (data.time and data.cluster) or len(data.cluster.levels) < FEWEST_ENTITIES:
        return None
    steps, periods = np.unique(data.time.steps, return_inverse=True)
    count = min(len(steps), MOST_STRETCHES, max(data.n_rows // STRETCH_ROWS, 2))
    values = _observed(whole := data.rows.whole())
    present = weights_of(whole)[:, None] * ~np.isnan(values)
    sums, masses = sums_by(periods, present * np.nan_to_num(values)), sums_by(periods, present)
    means = sums / np.where(masses > 0, masses, np.inf)
    stretches = np.arange(len(steps)) * count // len(steps)
    rows = np.bincount(stretches[periods])
    full = rows >= FEWEST_ROWS
    places = np.where(full, np.cumsum(full) - 1, -1)[stretches]
    dates = (steps[stretches == each][[0, -1]] for each in np.flatnonzero(full))
    names = tuple((data.time.periods[first], data.time.periods[last]) for first, last in dates)

    def of(block: Block) -> tuple[Ints, Floats]:
        own = periods[positions(block)]
        return places[own], _observed(block) - means[own] + means.mean(axis=0)

    return Classes("periods", names, rows[full], of)


def _pair_sums(
    data: Dataset, classes: Classes, units: groups.Grouping, fit: PCAFit
) -> list[Floats]:
    """Units × classes × pairs of variables: over the rows that have both, the sums of 1, of the
    first, of its square and of the product. Without gaps the first three are spared an axis."""
    count, center, p = len(classes.names), fit.moments.mean, len(fit.variables)
    sd, width = fit.moments.sd, p if fit.estimate.imputation else 1

    def summarize(block: Block) -> list[Floats]:
        own, values = classes.of(block)
        rows, cells, weights = cells_of(block, units, own, count)
        order = np.argsort(cells, kind="stable")
        z = (values[rows[order]] - center) / sd
        seen = (~np.isnan(z[:, :width])).astype(float)
        z, weights = np.nan_to_num(z, copy=False), weights[order, None]
        shapes = (width, width), (p, width), (p, width), (p, p)
        sums: list[Floats] = [np.zeros((units.count * count, *shape)) for shape in shapes]
        used, starts = np.unique(cells[order], return_index=True)
        for cell, *parts in zip(
            used, *(np.split(x, starts[1:]) for x in (z, seen, weights)), strict=False
        ):
            x, there, w = parts
            factors = (there, there), (x, there), (x * x, there), (x, x)
            for total, (left, right) in zip(sums, factors, strict=True):
                total[cell] = left.T @ (w * right)
        return sums

    return [each.reshape(units.count, count, *each.shape[1:]) for each in gather(data, summarize)]


def _correlations(mass: Floats, sums: Floats, squares: Floats, products: Floats) -> Floats:
    """Zero for a variable that does not vary in the class."""
    mass = np.where(mass > 1e-9, mass, np.inf)
    scatter = squares - sums**2 / mass
    roots = np.sqrt(np.where(scatter > 1e-9 * mass, scatter, np.inf))
    centered = products - sums * sums.swapaxes(-1, -2) / mass
    return centered / roots / roots.swapaxes(-1, -2)


def _with_scores(matrices: Floats, components: Components, count: int) -> Floats:
    """The variables' correlations with the components, each class standardized by itself."""
    weights = components.weights[:, :count] * components.spread[:, None]
    covariances = matrices @ weights
    variances = (covariances * weights).sum(axis=-2, keepdims=True)
    return np.clip(covariances / np.sqrt(np.maximum(variances, 1e-12)), -1, 1)


def _steadied(correlations: Floats) -> Floats:
    """Fisher's z, kept finite, with the variables and components on one axis."""
    return np.arctanh(0.95 * correlations).reshape(*correlations.shape[:-2], -1)


def _congruences(matrix: Floats, components: Components, count: int) -> Floats:
    """Tucker's, after the orthogonal Procrustes rotation."""
    values, vectors = np.linalg.eigh(matrix * np.outer(components.spread, components.spread))
    own = vectors[:, -count:] * np.sqrt(np.maximum(values[-count:], 0))
    common = components.loadings[:, :count]
    left, _, right = np.linalg.svd(own.T @ common)
    own = own @ left @ right
    lengths = np.linalg.norm(own, axis=0) * np.linalg.norm(common, axis=0)
    return (own * common).sum(axis=0) / np.maximum(lengths, 1e-300)
