"""A table whose cells have been read: its columns, and its rows in batches."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from pcareport.data import words
from pcareport.data.batches import Batches, Step
from pcareport.data.model import Dialect, Note
from pcareport.data.profile import Profile, profile_batch
from pcareport.errors import InputError, unknown


@dataclass(frozen=True)
class Style:
    """How a column's numbers are written."""

    mark: str | None = "."  # the decimal mark; None if the table does not show it
    unit: str | None = None  # such as $, % or kg, typed in the cells
    grouped: bool = False  # with marks between the thousands
    answers: bool = False  # as Yes and No


@dataclass(kw_only=True)
class Heading:
    """What a source says about its columns. The collections hold the columns' positions."""

    headers: Sequence[str]  # empty where a column has no name
    title: str | None = None
    labels: Mapping[int, str] = field(default_factory=dict)
    units: Mapping[int, str] = field(default_factory=dict)
    themes: Mapping[int, str] = field(default_factory=dict)
    directions: Mapping[int, int] = field(default_factory=dict)
    aliases: Mapping[str, int] = field(default_factory=dict)  # such as an indicator's code
    categorical: Collection[int] = ()  # numbers that stand for categories
    scales: Collection[int] = ()  # labelled values that count as numbers
    dates: Collection[int] = ()  # numbers that stand for dates
    index: Sequence[int] = ()  # the levels of a data frame's index
    named: bool = True  # False if the columns are known only by position
    bare: bool = False  # an array: every column is a variable and every row an observation
    dialect: Dialect = field(default_factory=Dialect)
    notes: list[Note] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # the lines above and below the table


@dataclass(kw_only=True)
class SourceTable(Heading):
    batches: Batches
    keys: Collection[int] = ()  # the columns that may identify rows, whose text is kept
    stored_as_text: Collection[int] = ()  # by a source that knows text from numbers
    styles: Mapping[int, Style] = field(default_factory=dict)  # of the columns read as text

    @cached_property
    def names(self) -> list[str]:
        return [name or f"Column {j + 1}" for j, name in enumerate(self.headers)]

    @cached_property
    def positions(self) -> dict[str, int]:
        backwards = range(len(self.names) - 1, -1, -1)  # so that the first of two namesakes stays
        return {**self.aliases, **dict(zip(reversed(self.names), backwards, strict=True))}

    @cached_property
    def profile(self) -> Profile:
        watched = () if self.bare else {0, *self.keys}
        return self.batches.fold(partial(profile_batch, watched), Profile.merge)

    def change(self, step: Step) -> None:
        """Change cells or leave out rows, so that the profile is out of date."""
        self.batches.apply(step)
        vars(self).pop("profile", None)

    def note(self, code: str, loss: bool = False, **facts: Any) -> None:
        self.notes.append(Note(code, facts, loss))

    def note_columns(self, code: str, columns: Iterable[int], loss: bool = False) -> None:
        names = [self.names[j] for j in columns]
        if earlier := next((note for note in self.notes if note.code == code), None):
            earlier.facts["columns"].extend(names)
        elif names:
            self.note(code, loss, columns=names)

    def unit(self, column: int) -> str | None:
        """The unit that the source declares."""
        return self.units.get(column) or self.styles.get(column, Style()).unit

    def given_name(self, column: int) -> str | None:
        unnamed = column in self.index and self.headers[column].startswith(("index", "__"))
        return None if unnamed else self.headers[column] or None

    def find(self, name: str) -> int:
        column = self.positions.get(name)
        if column is None and (column := self.positions.get(words.tidy(name))) is None:
            raise unknown("column", name, self.names)
        self.check_unique([column])
        return column

    def find_all(self, names: Iterable[str | bool | None] | None) -> list[int]:
        """The columns of the names that are given, each once."""
        return list(dict.fromkeys(self.find(n) for n in names or () if isinstance(n, str)))

    def check_unique(self, columns: Iterable[int]) -> None:
        if len(self.positions) == len(self.names) and not self.aliases:
            return
        wanted = {self.names[j] for j in columns}
        for j, name in enumerate(self.names):
            if name in wanted and self.positions[name] != j:
                raise InputError(
                    f'Columns {self.positions[name] + 1} and {j + 1} are both named "{name}". '
                    "Rename or remove one of them."
                )
