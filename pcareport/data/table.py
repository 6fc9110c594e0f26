"""A source's columns and its batches of rows, wherever they live."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any

from pcareport.data import headers, limits
from pcareport.data.batch import Batch, joined
from pcareport.data.cells import CellReader, Style
from pcareport.data.model import Note, Summary
from pcareport.errors import InputError, unknown
from pcareport.parallel import mapped

Step = Callable[[Batch], Batch]


class Batches:
    """Batches that are read on demand, and held in memory from then on if they fit."""

    def __init__(self, read: Callable[[], Iterable[Batch]], *, may_hold: bool = True) -> None:
        self.read = read
        self.may_hold = may_hold
        self.first_row = 0  # as Python counts; a file's rows count from 1
        self.steps: list[Step] = []
        self.held: list[Batch] | None = None
        self.rows: int | None = None  # in the source, once known

    def __iter__(self) -> Iterator[Batch]:
        if self.held is not None:
            yield from filter(len, self.held)
            return
        held, cells, rows = [], 0, self.first_row
        for number, read in enumerate(_with_progress(self.read(), self.rows)):
            batch = run(self.steps, replace(read, rows=read.rows + rows, number=number))
            rows += len(read)
            cells += 0 if batch.borrowed else batch.cells
            self.may_hold &= cells <= limits.CELLS_IN_MEMORY
            if self.may_hold:
                held.append(batch)
            else:
                held.clear()
            if len(batch):
                yield batch
        self.rows = rows - self.first_row
        if self.may_hold:
            self.held = held

    def apply(self, step: Step) -> None:
        """Change every batch, now or whenever it is read."""
        if self.held is None:
            self.steps.append(step)
        else:
            for i, batch in enumerate(self.held):
                self.held[i] = run([step], batch)

    def fold(
        self, summarize: Callable[[Batch], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        """Summarize each batch that has rows, and merge neighbours in order."""
        summaries = mapped(summarize, self)
        for first in summaries:
            return reduce(merge, summaries, first)
        raise no_rows()

    def gather(self) -> Batch:
        """Hold all rows as one batch."""
        self.held = [replace(joined(list(self)), number=0)]
        return self.held[0]


def run(steps: Iterable[Step], batch: Batch) -> Batch:
    for step in steps:
        if len(batch):
            batch = step(batch)
    return batch


def no_rows() -> InputError:
    return InputError("The table has no rows of data.")


def _with_progress(batches: Iterable[Batch], rows: int | None) -> Iterator[Batch]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield from batches
        return
    bar: Any = None
    try:
        for number, batch in enumerate(batches):
            if number == 1:  # a table of one batch is not worth the import
                from tqdm import tqdm

                bar = tqdm(
                    desc="Reading", total=rows, unit=" rows", unit_scale=True, delay=1, leave=False
                )
            if bar is not None:
                bar.update(len(batch) * (2 if number == 1 else 1))
            yield batch
    finally:
        if bar is not None:
            bar.close()


@dataclass
class Table:
    """What a reader found. The mappings are keyed by the columns' positions."""

    headers: Sequence[str]  # empty where a column has no name
    batches: Batches
    keys: set[int] = field(default_factory=set)  # the columns that may identify rows
    notes: list[Note] = field(default_factory=list)
    title: str | None = None
    labels: dict[int, str] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    categorical: set[int] = field(default_factory=set)  # numbers that stand for categories
    scales: set[int] = field(default_factory=set)  # labelled values that count as numbers
    index: Sequence[int] = ()  # the levels of a data frame's index
    labelled_by: Sequence[int] = ()
    reader: CellReader | None = None
    named: bool = True  # False if the columns are known only by position
    bare: bool = False  # an array: every column is a variable and every row an observation

    @cached_property
    def names(self) -> list[str]:
        return [name or f"Column {j + 1}" for j, name in enumerate(self.headers)]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: j for j, name in reversed(list(enumerate(self.names)))}

    @property
    def styles(self) -> Mapping[int, Style]:
        """How the numbers are written, in the columns that were read as text."""
        return self.reader.styles if self.reader else {}

    def is_unnamed_index(self, column: int) -> bool:
        return column in self.index and self.headers[column].startswith(("index", "__index"))

    def find(self, name: str) -> int:
        column = self.positions.get(name)
        if column is None and (column := self.positions.get(headers.tidy(name))) is None:
            raise unknown("column", name, self.names)
        self.check_unique([column])
        return column

    def find_all(self, names: Iterable[str | bool | None] | None) -> list[int]:
        """The columns of the names that are given, each once."""
        return list(dict.fromkeys(self.find(n) for n in names or () if isinstance(n, str)))

    def check_unique(self, columns: Iterable[int]) -> None:
        if len(self.positions) == len(self.names):
            return
        wanted = {self.names[j] for j in columns}
        for j, name in enumerate(self.names):
            if name in wanted and self.positions[name] != j:
                raise InputError(
                    f'Columns {self.positions[name] + 1} and {j + 1} are both named "{name}". '
                    "Rename or remove one of them."
                )
