"""What the analysis sees of the data: variables, roles, and rows in blocks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeVar

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.options.data import DataOptions

Summary = TypeVar("Summary")

_PERIODS: dict[tuple[str, float], str] = {
    ("day", 1): "day",
    ("day", 7): "week",
    ("month", 1): "month",
    ("month", 3): "quarter",
    ("month", 6): "half",
    ("month", 12): "year",
}


class Variable(NamedTuple):  # a table may have 100,000, and tuples are quick to make
    name: str  # the column's header, and the key in every table of results
    label: str  # what reports print
    unit: str | None = None
    preprocess: str | None = None  # a key of `STEPS`
    theme: str | None = None
    direction: int = 0  # 1 if more of it is good, −1 if bad, as a codebook says
    # Each level of a category is a column of 0 and 1, named as in "floor=tile". One of Yes and No
    # is a single column, which keeps its own name.
    category: str | None = None  # the category's name
    level: str | None = None
    category_label: str | None = None


@dataclass(frozen=True)
class Categories:
    """A column whose rows hold positions in `levels`."""

    column: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Control:
    """A regression control: one numeric column, or a dummy for each level after the first."""

    variable: Variable
    levels: tuple[str, ...] | None = None
    absorbed: bool = False  # a fixed effect: it has a column in `Block.effects`, and no dummies


@dataclass(frozen=True)
class Weighting:
    column: str
    kind: Literal["sampling", "frequency"]


@dataclass(frozen=True)
class Timeline:
    """The dates of the rows, which are in time order (within each entity of a panel)."""

    column: str
    steps: Ints  # per row: its period's number; rows are adjacent in time when these differ by 1
    years: Floats  # per row: the date as a decimal year, for drawing
    periods: Mapping[int, str]  # each step's date, as printed: "Dec 2008"
    labels: Mapping[int, str]  # and as the rows' labels write it: "2008-12-01"

    def of_rows(self, rows: Ints) -> "Timeline":
        steps = self.steps[rows]
        periods = {step: self.periods[step] for step in sorted({*steps.tolist()})}
        return Timeline(self.column, steps, self.years[rows], periods, self.labels)


@dataclass(frozen=True)
class RowLabels:
    """The labels of a block, made into strings on demand."""

    rows: Ints  # their numbers in the source, which label the rows if there are no texts
    texts: pl.Series | None
    voice: Callable[[str], str] = str
    keys: pl.DataFrame | None = None

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        texts = [part.texts for part in parts if part.texts is not None]
        keys = [part.keys for part in parts if part.keys is not None]
        rows, voice = np.concatenate([part.rows for part in parts]), parts[0].voice
        return cls(
            rows, pl.concat(texts) if texts else None, voice, pl.concat(keys) if keys else None
        )

    def part(self, rows: Ints) -> Self:
        texts = None if self.texts is None else self.texts[rows]
        keys = None if self.keys is None else self.keys[rows]
        return replace(self, rows=self.rows[rows], texts=texts, keys=keys)

    def key(self, column: str, rows: Ints) -> list[str]:
        """The cells in one of a Dataset's `key_columns`, as the source has them."""
        assert self.keys is not None
        return self.keys[column][rows].fill_null("").to_list()

    def take(self, rows: Ints) -> list[str]:
        if self.texts is None:
            return list(map(str, self.rows[rows].tolist()))
        return self.texts[np.asarray(rows, np.int64)].to_list()

    def spoken(self, rows: Ints) -> list[str]:
        """For sentences and figures, where a bare number would not read as a row."""
        voice = "row {}".format if self.texts is None else self.voice
        return list(map(voice, self.take(rows)))


@dataclass(frozen=True)
class Block:
    """Consecutive rows. Every array has one entry per row, and must not be written to."""

    start: int  # the position of the first row among the analysed rows
    values: Floats  # rows × variables; finite, except for NaN in a Dataset's `gaps`
    labels: RowLabels
    weights: Floats | None = None  # positive; whole numbers for frequencies
    clusters: Ints | None = None
    groups: Ints | None = None  # -1 where the group is missing
    supplementary: Floats | None = None  # NaN in gaps
    target: Floats | None = None
    controls: Floats | None = None
    strata: Ints | None = None
    effects: Ints | None = None  # rows × absorbed controls: positions in their levels, or -1
    filled: Mask | None = None  # rows × variables: the values that are estimates

    def __len__(self) -> int:
        return len(self.values)

    def all_labels(self) -> list[str]:
        return self.labels.take(np.arange(len(self)))


class Rows(Protocol):
    """Rows held in memory, streamed from files, or spread over a cluster."""

    def __iter__(self) -> Iterator[Block]:
        """The blocks, in order."""

    def reduce(
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        """One pass: summarize each block where it lives, and merge neighbours in order."""

    def whole(self) -> Block:
        """All rows at once. Raises `InputError` past the limit on cells in memory."""


def _no_checksum() -> None:
    """Unlike a lambda, this can be pickled."""


@dataclass(frozen=True)
class Origin:
    name: str  # a file's name without its folder, or "data frame", "array", …
    checksum: Callable[[], str | None] = _no_checksum  # SHA-256, computed on demand
    title: str | None = None  # a title found above the header
    paths: tuple[Path, ...] = ()  # the input files and folders, which no output may overwrite


@dataclass(frozen=True)
class Note:
    """A decision taken while reading. `reporting` words it from its code and facts."""

    code: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    loss: bool = False  # rows or variables were left out, so the first page must say so


@dataclass(frozen=True)
class Dialect:
    """How a table is written."""

    encoding: str = "utf-8"
    separator: str | None = None  # None unless it is text
    decimal: str | None = None  # None unless its cells show it


@dataclass(frozen=True)
class Frequency:
    """The length of a period."""

    unit: Literal["month", "day", "number"]
    length: float = 1
    weekdays: str | None = None  # the working days, such as "1111100", if only those count


@dataclass(frozen=True)
class Within:
    """The means that were taken out of the variables."""

    columns: tuple[str, ...]  # those of the entities, or of the periods
    means: Mapping[str, Floats]  # by entity or period


@dataclass(frozen=True)
class Fences:
    """The values beyond which a cell is a gap."""

    ranges: float  # how many interquartile ranges they lie from the median
    bounds: Mapping[str, tuple[float, float]]  # by variable, after preprocessing


@dataclass(frozen=True)
class Conventions:
    """How a table was read, so that the next one can be read alike."""

    options: DataOptions = field(default_factory=DataOptions)  # as given, or as recognised
    dialect: Dialect = field(default_factory=Dialect)
    units: Mapping[str, str] | None = None  # as the source declares them; None if not known
    frequency: Frequency | None = None
    across: bool = False  # the columns are periods, and differences run along them
    within: Within | None = None
    fences: Fences | None = None

    @property
    def period(self) -> str:
        """A code for the time from one row to the next, such as "quarter"; or "other"."""
        step = self.frequency
        return _PERIODS.get((step.unit, step.length), "other") if step else "other"


@dataclass(frozen=True)
class Dataset:
    """Numbers, labels and roles, with notes on what was set aside."""

    variables: tuple[Variable, ...]
    n_rows: int
    rows: Rows
    origin: Origin
    options: DataOptions
    notes: tuple[Note, ...] = ()
    gaps: Ints | None = None  # how many cells of each variable are empty, if any is
    id_column: str | None = None  # None when the rows are labelled by their numbers or dates
    label_header: str | None = None
    # The columns by which results merge back onto the source, and whether it stores each as text.
    key_columns: Mapping[str, bool] = field(default_factory=dict)
    headers: tuple[str, ...] = ()  # the names of all the columns, whatever their roles
    named_rows: bool = False  # by names or dates, and not by numbers or codes
    time: Timeline | None = None
    cluster: Categories | None = None
    strata: Categories | None = None  # a cluster lies in one stratum
    group: Categories | None = None
    weighting: Weighting | None = None
    supplementary: tuple[Variable, ...] = ()
    target: Variable | None = None
    controls: tuple[Control, ...] = ()
    conventions: Conventions = field(default_factory=Conventions)
    source: Any = field(default=None, repr=False, compare=False)  # to read with other options
    index: Any = field(default=None, repr=False, compare=False)  # a frame's, if it labels rows
