"""A source's columns, as a reader found them, and its batches of rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pcareport.data import headers
from pcareport.data.batches import Batches
from pcareport.data.cells import CellReader, Style
from pcareport.data.model import Note
from pcareport.errors import InputError, unknown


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

    def given_name(self, column: int) -> str | None:
        unnamed = not self.headers[column] or self.is_unnamed_index(column)
        return None if unnamed else self.names[column]

    @property
    def label_header(self) -> str | None:
        """What to call the rows' labels, such as "firm" or "state year"."""
        return " ".join(filter(None, map(self.given_name, self.labelled_by))) or None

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
