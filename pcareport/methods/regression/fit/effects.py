"""Fixed effects, taken out of the predictors, the controls and the target in one pass."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.moments import Moments
from pcareport.core.passes import gather, weights_of
from pcareport.data.model import Block, Categories, Dataset
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import Design, joint
from pcareport.methods.regression.fit.rows import restated

DENSE = 500  # levels beside the largest factor's; with more, the equations are solved by iteration
ENOUGH_CLUSTERS = 20  # to be the independent units, whatever else orders the rows


@dataclass(frozen=True)
class Effects:
    """What each level adds to each column's mean. The overall means stay in the columns."""

    table: Floats  # the levels of all factors × the terms and the target
    starts: Ints  # each factor's first row in the table
    masses: Floats  # per level
    rank: int  # the degrees of freedom that the effects take, beside the constant's
    nested: int  # those of them that lie within clusters, and so leave with them

    @classmethod
    def of(cls, data: Dataset, moments: Moments) -> Self:
        sizes = [len(each.levels or ()) for each in Design.of(data).effects]
        starts = np.cumsum([0, *sizes])
        gram, sums, placed = gather(data, partial(_level_sums, starts, moments.mean, moments.sd))
        masses, largest = gram.diagonal(), int(np.argmax(sizes))
        table, rank = _solve(gram, sums, starts, largest)
        # A level lies within one cluster if its rows' cluster numbers have no variance.
        mean, square = placed.T / masses
        inside = np.logical_and.reduceat(square - mean**2 <= 1e-14 * square, starts[:-1])
        nested = min(int((np.diff(starts) - 1) @ inside), rank) if data.cluster else 0
        return cls(table * moments.sd, starts[:-1], masses, rank, nested)

    def taken_out(self, block: Block) -> Block:
        assert block.effects is not None
        columns, p = joint(block), block.values.shape[1]
        for levels in (block.effects + self.starts).T:
            columns -= self.table[levels]
        controls = None if block.controls is None else columns[:, p:-1]
        return replace(
            block, values=columns[:, :p], controls=controls, target=columns[:, -1], effects=None
        )

    def within(self, data: Dataset) -> Dataset:
        controls = tuple(each for each in data.controls if not each.absorbed)
        return replace(data, controls=controls, rows=restated(data.rows, self.taken_out))


def clustered_by_effects(data: Dataset) -> Dataset:
    """The rows of one firm share more than their mean, so the firm is their cluster."""
    effects = Design.of(data).effects
    factor = max(range(len(effects)), key=lambda j: len(effects[j].levels or ()))
    levels = effects[factor].levels or ()
    arranged = data.cluster or data.time or data.strata or data.options.cluster is False
    if arranged or len(levels) < ENOUGH_CLUSTERS:
        return data
    cluster = Categories(effects[factor].variable.name, levels)
    return replace(data, cluster=cluster, rows=restated(data.rows, partial(_clustered, factor)))


def _clustered(factor: int, block: Block) -> Block:
    assert block.effects is not None
    return replace(block, clusters=block.effects[:, factor])


def _level_sums(starts: Ints, mean: Floats, sd: Floats, block: Block) -> tuple[Any, Floats, Floats]:
    """The dummies' weighted products with one another, the columns, and the clusters' numbers."""
    from scipy import sparse

    assert block.effects is not None
    n_rows, factors = block.effects.shape
    places = (block.effects + starts[:-1]).ravel(), np.arange(n_rows + 1) * factors
    dummies = sparse.csr_array((np.ones(n_rows * factors), *places), (n_rows, starts[-1]))
    weighted = sparse.csr_array((np.repeat(weights_of(block), factors), *places), dummies.shape).T
    clusters = np.zeros(n_rows) if block.clusters is None else block.clusters.astype(float)
    columns = joint(block)
    columns -= mean
    placed = weighted @ np.column_stack([clusters, clusters**2])
    return (weighted @ dummies).tocsr(), weighted @ columns / sd, placed


def _solve(gram: Any, sums: Floats, starts: Ints, largest: int) -> tuple[Floats, int]:
    """The normal equations. The largest factor's block is diagonal, so it is eliminated first."""
    own = np.zeros(len(sums), bool)
    own[starts[largest] : starts[largest + 1]] = True
    masses = gram.diagonal()[:, None]
    table, rank = sums / masses, int(own.sum()) - 1
    if own.all():
        return table, rank
    # Scaled by the roots of the masses, the remaining equations have eigenvalues of order one.
    roots = np.sqrt(masses)
    others = gram.multiply(1 / roots).multiply(1 / roots.T).tocsr()[~own]
    cross, rest = others[:, own], others[:, ~own]
    scaled = sums / roots
    right = scaled[~own] - cross @ scaled[own]
    if len(right) <= DENSE:
        values, vectors = np.linalg.eigh((rest - cross @ cross.T).toarray())
        values, vectors = values[values > 1e-10], vectors[:, values > 1e-10]
        found, rank = (vectors / values) @ (vectors.T @ right), rank + len(values)
    else:
        found = _iterate(rest, cross, right, 1e-11 * np.sqrt(masses[own].sum()))
        rank += len(right) - _redundant(gram, own, starts)
    table[~own] = found / roots[~own]
    table[own] -= cross.T @ found / roots[own]
    return table, rank


def _iterate(rest: Any, cross: Any, right: Floats, tolerance: float) -> Floats:
    from scipy.sparse.linalg import LinearOperator, cg

    back = cross.T.tocsr()
    operator = LinearOperator(rest.shape, lambda x: rest @ x - cross @ (back @ x), dtype=float)
    solved = [cg(operator, column, rtol=0, atol=tolerance) for column in right.T]
    if any(failed for _, failed in solved):
        raise InputError("The fixed effects are too loosely linked to tell apart. Absorb fewer.")
    return np.column_stack([column for column, _ in solved])


def _redundant(gram: Any, own: Any, starts: Ints) -> int:
    """Each further factor repeats one level for each connected set that it forms with the first."""
    from scipy.sparse.csgraph import connected_components

    factors = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    pairs = (own | (factors == factor) for factor in np.unique(factors[~own]))
    return sum(connected_components(gram[pair][:, pair], directed=False)[0] for pair in pairs)
