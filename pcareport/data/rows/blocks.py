"""Batches → the blocks that the analysis sees, held in memory or made on each pass."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property, reduce
from itertools import accumulate
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data import limits
from pcareport.data.batch import Batch, codes, fingerprint
from pcareport.data.batches import Batches
from pcareport.data.model import Block, RowLabels, Rows, Summary
from pcareport.data.roles.categories import level_codes
from pcareport.data.roles.choose import Roles
from pcareport.errors import InputError
from pcareport.parallel import mapped


@dataclass(frozen=True)
class BlockMaker:
    roles: Roles
    levels: Mapping[int, Sequence[str]]
    starts: Mapping[int, int]  # the position of each batch's first row, by its number

    @property
    def width(self) -> int:
        split = {*self.roles.categorical}.intersection(self.roles.variables)
        return len(self.roles.variables) + sum(len(self.levels[j]) - 1 for j in split)

    def blocks(self, batch: Batch) -> Iterator[Block]:
        for rows in limits.slices(len(batch), self.width):
            yield self._block(batch.take(rows), self.starts[batch.number] + rows.start)

    def _block(self, batch: Batch, start: int) -> Block:
        roles, numbers = self.roles, batch.numbers

        def coded(column: int | None) -> Any:
            coding = level_codes if column in roles.worded else codes
            return None if column is None else coding(batch.cells_of(column), self.levels[column])

        def dummies(column: int) -> Floats:
            level = coded(column)
            found = (np.arange(len(self.levels[column]))[:, None] == level).astype(float)
            found[:, level < 0] = np.nan
            return found.T

        def control(column: int) -> Floats:
            return dummies(column)[:, 1:] if column in roles.dummies else numbers[:, [column]]

        def encoded(columns: Sequence[int]) -> Floats:
            if not (split := {*roles.categorical}.intersection(columns)):
                return _columns(numbers, columns)
            return np.vstack([dummies(j).T if j in split else numbers[:, j] for j in columns]).T

        shown = [control(j) for j in roles.controls if j not in roles.absorbed]
        effects = list(map(coded, roles.absorbed))
        arrays = {
            "values": encoded(roles.variables),
            "weights": batch.extras.get("weights"),
            "clusters": coded(roles.cluster),
            "strata": coded(roles.strata),
            "groups": coded(roles.group),
            "supplementary": encoded(roles.supplementary).copy() if roles.supplementary else None,
            "target": None if roles.target is None else numbers[:, roles.target].copy(),
            "controls": np.hstack(shown) if shown else None,
            "effects": np.column_stack(effects) if effects else None,
        }
        labels = RowLabels(batch.rows, batch.labels, batch.voice, batch.keys)
        return Block(start, labels=labels, **_read_only(arrays))


def _columns(numbers: Floats, columns: Sequence[int]) -> Floats:
    """A view, if the columns are neighbours."""
    positions = np.asarray(columns)
    if (np.diff(positions) == 1).all():
        return numbers[:, columns[0] : columns[-1] + 1]
    return numbers[:, positions]


def _read_only(arrays: Mapping[str, Any]) -> dict[str, Any]:
    views = {name: array.view() for name, array in arrays.items() if array is not None}
    for view in views.values():
        view.flags.writeable = False
    return views


def make_rows(
    batches: Batches, roles: Roles, levels: Mapping[int, Sequence[str]], kept: Mapping[int, int]
) -> Rows:
    """`kept` counts the rows of each batch, by its number."""
    selection = BlockMaker(
        roles, levels, dict(zip(kept, accumulate(kept.values(), initial=0), strict=False))
    )
    cells = sum(kept.values()) * selection.width
    if batches.held is None or (roles.categorical and cells > limits.CELLS_IN_MEMORY):
        return _StreamedRows(batches, selection, cells)
    blocks: list[Block] = []
    short: list[Block] = []
    borrowed = []
    while batches.held:  # each batch is let go as soon as its blocks are made
        batch = batches.held.pop(0)
        if batch.borrowed and np.isfinite(batch.fingerprint[roles.variables]).all():
            borrowed.append(batch)
        elif batch.borrowed:
            batch = replace(batch, numbers=batch.numbers.copy(order="K"))
        for block in selection.blocks(batch):
            short.append(block)
            if sum(map(len, short)) >= limits.ROWS_PER_COLUMN * selection.width:
                blocks.append(_joined(short))
                short = []
    return HeldRows([*blocks, _joined(short)] if short else blocks, borrowed)


class HeldRows:
    def __init__(self, blocks: list[Block], borrowed: Sequence[Batch] = ()) -> None:
        self._blocks, self._borrowed = blocks, borrowed
        self._passes = 0

    def __iter__(self) -> Iterator[Block]:
        self._passes += 1
        if self._passes > 1:
            for batch in self._borrowed:
                _check_unchanged(batch.numbers, batch.fingerprint)
        return iter(self._blocks)

    def reduce(
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        return reduce(merge, mapped(summarize, self))

    def whole(self) -> Block:
        return _whole(self, sum(batch.numbers.size for batch in self._borrowed))


def _check_unchanged(numbers: Floats, mark: Floats) -> None:
    """The caller's own memory must not change while results are still to be computed."""
    # Sums differ in their last digits with the number of threads.
    size = np.abs(numbers[:: max(len(numbers) // 16, 1)]).max(axis=0)
    slack = 1e-13 * (np.sqrt(len(numbers)) * size + np.abs(mark))
    watched = np.isfinite(mark)
    moved = np.abs(fingerprint(numbers)[watched] - mark[watched])
    if not (np.isfinite(moved) & (moved <= slack[watched])).all():
        raise InputError(
            "The array has been changed since it was passed in, and some results were still "
            "to be computed from it. Run the analysis again, or pass a copy."
        )


@dataclass(frozen=True)
class _StreamedRows:
    batches: Batches
    selection: BlockMaker
    cells: int

    def __iter__(self) -> Iterator[Block]:
        for batch in self.batches:
            yield from self.selection.blocks(batch)

    def reduce(
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        blocks = self.selection.blocks
        return self.batches.fold(lambda batch: reduce(merge, map(summarize, blocks(batch))), merge)

    def whole(self) -> Block:
        return _whole(self, self.cells)


@dataclass(frozen=True)
class ChangedRows:
    """Other rows, block by block. Those in memory are changed once, on first use."""

    source: Rows
    change: Callable[[Block], Block]

    @cached_property
    def _held(self) -> HeldRows | None:
        held = isinstance(self.source, HeldRows)
        return HeldRows(list(mapped(self.change, self.source))) if held else None

    def __iter__(self) -> Iterator[Block]:
        return iter(self._held) if self._held else map(self.change, self.source)

    def reduce(
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        if self._held:
            return self._held.reduce(summarize, merge)
        change = self.change
        return self.source.reduce(lambda block: summarize(change(block)), merge)

    def whole(self) -> Block:
        return self._held.whole() if self._held else self.change(self.source.whole())


def _whole(rows: Rows, cells: int) -> Block:
    limits.check_cells(cells, "This result", "Choose fewer rows or columns.")
    return _joined(list(rows))


def taken(block: Block, rows: Ints) -> Block:
    """These rows, as the first of a dataset."""
    arrays = {name: x[rows] for name, x in vars(block).items() if isinstance(x, np.ndarray)}
    return Block(0, labels=block.labels.part(rows), **arrays)


def _joined(blocks: Sequence[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    arrays = {
        each.name: np.concatenate([getattr(block, each.name) for block in blocks])
        for each in fields(Block)
        if isinstance(getattr(blocks[0], each.name), np.ndarray)
    }
    labels = RowLabels.joined([block.labels for block in blocks])
    return Block(blocks[0].start, labels=labels, **_read_only(arrays))
