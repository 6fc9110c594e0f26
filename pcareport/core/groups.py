"""Rows assigned to groups, and the moments with each group left out.

The jackknife, cross-validation and the refit without an outlier all use these.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from pcareport.arrays import Floats, Ints, Mask, take_rows
from pcareport.core.moments import (
    CenteredRows,
    ColumnsOf,
    CrossProducts,
    Moments,
    is_counted,
    is_wide,
    variables_of,
)
from pcareport.core.passes import gather, positions, scramble
from pcareport.data import limits
from pcareport.data.model import Block, Dataset
from pcareport.parallel import mapped

MOST_GROUPS = 100
FEWEST_GROUPS = 10
FEWEST_ACROSS_STRATA = 15
REFIT_BUDGET = 4e9  # multiplications for all refits together
MANY_VARIABLES = 500
BALANCED_UNITS = 10_000  # up to here groups are of equal size; beyond, chance makes them so


@dataclass(frozen=True)
class Assignment:
    """The group of each piece of a block's rows. A frequency splits a row into pieces.

    Unless the data are wide, a row may also give a `common` weight to every group.
    """

    rows: Ints
    groups: Ints
    weights: Floats | None
    common: Floats | None = None

    def in_pieces(self, count: int) -> "Assignment":
        """The same assignment, with each common weight as one piece in each of `count` groups."""
        assert self.weights is not None and self.common is not None
        rows, groups = np.nonzero(np.outer(self.common > 0, np.ones(count)))
        weights = np.append(self.weights, self.common[rows])
        return Assignment(np.append(self.rows, rows), np.append(self.groups, groups), weights)

    def taken(self, times: Ints | Mask, values: Floats, counted: bool) -> CenteredRows:
        """The moments of wide data, with each group taken so many times."""
        pieces = times[self.groups] * (1.0 if self.weights is None else self.weights)
        masses = np.bincount(self.rows, pieces, len(values)).astype(np.float64)
        return CenteredRows.of(values[masses > 0], masses[masses > 0], counted)


@dataclass(frozen=True)
class Grouping:
    """A rule that assigns the rows of any block to `count` groups."""

    count: int
    assign: Callable[[Block], Assignment]

    @classmethod
    def of_rows(cls, count: int, groups: Callable[[Block], Ints]) -> "Grouping":
        return cls(
            count, lambda block: Assignment(np.arange(len(block)), groups(block), block.weights)
        )


def refit_cost(n: float, p: int) -> float:
    return min(n, p) ** 2 * p


def affordable_groups(data: Dataset) -> int:
    cost = refit_cost(data.n_rows, len(data.variables))
    return int(np.clip(REFIT_BUDGET // cost, FEWEST_GROUPS, MOST_GROUPS))


def consecutive(data: Dataset, count: int) -> Grouping:
    """Stretches of rows; for dated rows, stretches of time, which a panel's entities share."""
    if data.time is None:
        n_rows, count = data.n_rows, min(count, data.n_rows)
        return Grouping.of_rows(count, lambda block: positions(block) * count // n_rows)
    dates, periods = np.unique(data.time.steps, return_inverse=True)
    count = min(count, len(dates))
    return Grouping.of_rows(count, lambda block: periods[positions(block)] * count // len(dates))


def by_cluster(data: Dataset, count: int) -> Grouping:
    """Whole clusters: one to a group, or several at random where they outnumber the groups."""
    assert data.cluster is not None
    table = _balanced(len(data.cluster.levels), count)
    return Grouping.of_rows(int(table.max()) + 1, lambda block: table[block.clusters])


def at_random(data: Dataset, count: int, units: int) -> Grouping:
    """Units in pseudo-random groups, because files arrive sorted."""
    if units > BALANCED_UNITS:
        if is_counted(data):
            dealt = partial(_split_frequencies, count=count, most=-(-BALANCED_UNITS // data.n_rows))
            return Grouping(
                count, (lambda b: dealt(b).in_pieces(count)) if is_wide(data) else dealt
            )
        return Grouping.of_rows(count, lambda block: scramble(positions(block)) % count)
    table = _balanced(units, count)
    count = min(count, units)
    if not is_counted(data):
        return Grouping.of_rows(count, lambda block: table[positions(block)])
    frequencies = np.asarray(data.rows.whole().weights, dtype=np.int64)
    owners = np.repeat(np.arange(data.n_rows), frequencies)

    def assign(block: Block) -> Assignment:
        inside = (owners >= block.start) & (owners < block.start + len(block))
        return Assignment(owners[inside] - block.start, table[inside], np.ones(inside.sum()))

    return Grouping(count, assign)


def _balanced(units: int, count: int) -> Ints:
    order = np.arange(units)
    return order if units <= count else np.argsort(scramble(order)) % count


def _split_frequencies(block: Block, count: int, most: int) -> Assignment:
    """Deal at most `most` pieces of a row. With k pieces of weight √(f/k), and the rest spread
    evenly, the groups differ as much as if each of the row's f units had been dealt."""
    assert block.weights is not None
    pieces = np.minimum(block.weights, most).astype(np.int64)
    rows = np.repeat(np.arange(len(block)), pieces)
    piece = np.arange(len(rows)) - (np.cumsum(pieces) - pieces)[rows]
    groups = scramble((block.start + rows) * most + piece) % count
    weights = np.sqrt(block.weights / pieces)
    return Assignment(rows, groups, weights[rows], (block.weights - pieces * weights) / count)


def group_moments(
    block: Block, grouping: Grouping, counted: bool, columns: ColumnsOf = variables_of
) -> list[CrossProducts]:
    """Each group's own moments within one block. Those of all blocks add up."""
    assigned = grouping.assign(block)
    order = np.argsort(assigned.groups.astype(np.min_scalar_type(grouping.count)), kind="stable")
    ends = np.cumsum(np.bincount(assigned.groups, minlength=grouping.count))
    values = columns(block)
    rows, many = assigned.rows[order], values.shape[1] > MANY_VARIABLES
    dealt = None if many else take_rows(values, rows)  # quicker, but a copy

    def moments(own: slice) -> CrossProducts:
        weights = None if assigned.weights is None else assigned.weights[order[own]]
        taken = take_rows(values, rows[own]) if dealt is None else dealt[own]
        return CrossProducts.of(taken, weights, counted)

    parts = list((mapped if many else map)(moments, map(slice, [0, *ends], ends)))
    if assigned.common is None:
        return parts
    common = CrossProducts.of(
        values[assigned.common > 0], assigned.common[assigned.common > 0], counted
    )
    return [part + common for part in parts]


def weights_by_group(block: Block, grouping: Grouping) -> Iterator[Floats]:
    """For each group in turn, the weight that each row has in it."""
    pieces = grouping.assign(block)
    masses = np.ones(len(pieces.rows)) if pieces.weights is None else pieces.weights
    for group in range(grouping.count):
        own = np.bincount(pieces.rows, masses * (pieces.groups == group), len(block)).astype(float)
        yield own if pieces.common is None else own + pieces.common


def complements(parts: list[CrossProducts]) -> Iterator[CrossProducts]:
    """For each part, the sum of the others. Adding, unlike subtracting, loses no digits to
    a group that holds an outlier."""

    def without_each(inside: list[CrossProducts], others: CrossProducts) -> Iterator[CrossProducts]:
        """By halves, so that few sums are held at once."""
        if not (half := len(inside) // 2):
            yield others
            return
        yield from without_each(inside[:half], sum(inside[half:], others))
        yield from without_each(inside[half:], sum(inside[:half], others))

    return without_each(parts, CrossProducts.of(np.empty((0, len(parts[0].anchor)))))


def in_one_piece(data: Dataset) -> bool:
    """Whether the rows are better dealt all at once, as every block's groups would outweigh it."""
    p = len(data.variables)
    return p > MANY_VARIABLES and 2 * data.n_rows * p <= limits.CELLS_IN_MEMORY


def own_moments(
    data: Dataset, grouping: Grouping, columns: ColumnsOf = variables_of
) -> list[CrossProducts]:
    """Each group's moments, in one pass."""
    counted = is_counted(data)
    if in_one_piece(data):
        return group_moments(data.rows.whole(), grouping, counted, columns)
    return gather(data, lambda block: group_moments(block, grouping, counted, columns))


def leave_each_out(
    data: Dataset,
    grouping: Grouping,
    columns: ColumnsOf = variables_of,
    known: Callable[[], list[CrossProducts]] | None = None,
) -> Iterator[Moments]:
    """The moments of all rows but those of each group in turn. `known` spares a pass, if the
    caller has the groups' own moments."""
    if is_wide(data):
        return taken_in_turn(data, grouping, ~np.eye(grouping.count, dtype=bool), columns)
    return complements(known() if known else own_moments(data, grouping, columns))


def splits(
    data: Dataset, grouping: Grouping, columns: ColumnsOf
) -> Iterator[tuple[Moments, Moments]]:
    """For each group in turn: the moments of all other rows, and those of its own."""
    if is_wide(data):
        own = taken_in_turn(data, grouping, np.eye(grouping.count, dtype=bool), columns)
        return zip(leave_each_out(data, grouping, columns), own, strict=True)
    parts = own_moments(data, grouping, columns)
    return zip(complements(parts), parts, strict=True)


def taken_in_turn(
    data: Dataset, grouping: Grouping, choices: Ints | Mask, columns: ColumnsOf = variables_of
) -> Iterator[Moments]:
    """For wide data. Each row of `choices` says how often each group is taken."""
    block = data.rows.whole()
    assigned, values = grouping.assign(block), columns(block)
    return (assigned.taken(times, values, is_counted(data)) for times in choices)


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
    count = int(min(most, len(strata), max(sizes[sizes > 0].min(), FEWEST_ACROSS_STRATA)))
    table = np.empty_like(strata)
    table[np.lexsort((scramble(np.arange(len(strata))), strata))] = np.arange(len(strata)) % count
    return Grouping.of_rows(count, lambda block: table[units(block)])
