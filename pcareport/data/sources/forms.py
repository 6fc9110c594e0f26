"""The two forms in which a source hands on its cells."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import polars as pl

from pcareport.arrays import Floats, Ints
from pcareport.data import words
from pcareport.data.batch import Batch
from pcareport.data.batches import Batches
from pcareport.data.table import Heading

Plain = Mapping[int, str]  # the columns whose sample holds only numbers, with their decimal mark


@dataclass(frozen=True)
class Line:
    number: int  # counted from 1
    cells: Sequence[str]  # stripped

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def text(self) -> str:
        return words.tidy(" ".join(self.cells))


@dataclass(frozen=True)
class Cells:
    """Consecutive rows, as the source has them."""

    frame: pl.DataFrame
    lines: Ints | None = None  # each row's line in a file
    stored: Floats | None = None  # the cells that a workbook holds as numbers, and NaN elsewhere
    last: bool = True

    def take(self, rows: slice | Ints) -> Self:
        lines = None if self.lines is None else self.lines[rows]
        stored = None if self.stored is None else self.stored[rows]
        return replace(self, frame=self.frame[rows], lines=lines, stored=stored)

    def as_lines(self) -> list[Line]:
        assert self.lines is not None
        return [
            Line(number, [(cell or "").strip().removesuffix(" 00:00:00") for cell in row])
            for number, row in zip(
                self.lines.tolist(), self.frame.cast(pl.String).iter_rows(), strict=True
            )
        ]


@dataclass(frozen=True)
class Grid:
    """Text or a sheet, in which the table is still to be found."""

    heading: Heading
    lines: Callable[[int], Iterable[Line]]  # the first ones from a line on
    # From a line on: so many columns, the plain ones, and whether a sample will do.
    cells: Callable[[int, int, Plain, bool], Iterator[Cells]]
    place: str = Batch.place


@dataclass(frozen=True)
class Columns:
    """Named columns, whose cells are still to be read."""

    heading: Heading
    sample: pl.DataFrame
    batches: Callable[[Callable[[Cells], Batch], Plain], Batches]
    typed_by_hand: bool = False  # so a label may be written once for several rows
    stored: Collection[int] = ()  # a workbook's columns that hold true numbers
