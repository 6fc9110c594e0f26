"""Consecutive rows of a table as they were read, before any column has a role."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pcareport.arrays import Floats, Ints, Mask, take_rows
from pcareport.parallel import column_sums

Flaws = NDArray[np.int8]
# Text that repeats is held as codes. Those of all batches agree, and are apart from the user's.
CODED = pl.Categorical(pl.Categories("pcareport"))


class Flaw(IntEnum):
    """Why a cell that is not a gap gave no number."""

    NONE = 0
    WORD = 1
    FIGURE = 2  # digits with letters after them, such as 1.2bn
    MISFIT = 3  # a number, but not in its column's decimal mark or unit


@dataclass(frozen=True)
class Occurrence:
    text: str
    place: str  # such as "line 7"


@dataclass(frozen=True)
class Batch:
    numbers: Floats  # a column for each of the table's; NaN where a cell holds no number
    rows: Ints  # each row's number among the source's rows
    texts: Mapping[int, pl.Series] = field(default_factory=dict)  # where the wording matters
    flaws: Mapping[int, Flaws] = field(default_factory=dict)  # of the columns that have any
    typed: Mapping[int, pl.Series] = field(default_factory=dict)  # the texts that were tidied
    labels: pl.Series | None = None
    keys: pl.DataFrame | None = None  # the cells that identify each row in the source
    voice: Callable[[str], str] = str  # how a label reads in a sentence
    extras: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # "lines", "steps", …
    place: str = "row #"  # how a message names a row
    number: int = 0  # this batch's position among the table's
    borrowed: bool = False  # `numbers` is the caller's memory

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def cells(self) -> int:
        """The memory held, in numbers' worth."""
        return self.numbers.size + sum(
            max(2 * len(text) * (text.dtype == pl.String), int(text.estimated_size()) // 8)
            for text in self.texts.values()
        )

    @property
    def fingerprint(self) -> Floats:
        # Python 3.11's cached_property would let only one thread compute at a time.
        if "_fingerprint" not in vars(self):
            vars(self)["_fingerprint"] = fingerprint(self.numbers)
        return vars(self)["_fingerprint"]

    def text(self, column: int) -> pl.Series:
        """A column as text, null where it is empty."""
        return self.cells_of(column).cast(pl.String)

    def cells_of(self, column: int) -> pl.Series:
        """The same, left as `CODED` where it is held so."""
        if column in self.texts:
            return self.texts[column]
        return number_texts(self.numbers[:, column])

    def as_typed(self, column: int) -> pl.Series:
        """The same with its padding, as the source has it."""
        text = self.text(column)
        return self.typed[column].fill_null(text) if column in self.typed else text

    def cell(self, row: int, column: int) -> Occurrence:
        line = self.extras["lines"][row] if "lines" in self.extras else self.rows[row]
        text = (
            self.texts[column][row] if column in self.texts else f"{self.numbers[row, column]:.15g}"
        )
        return Occurrence(text or "", self.place.replace("#", str(line), 1))

    def first(self, found: Mask, column: int) -> Occurrence:
        return self.cell(int(found.argmax()), column)

    def take(self, rows: slice | Ints) -> Self:
        return replace(
            self,
            numbers=take_rows(self.numbers, rows),
            rows=self.rows[rows],
            texts={column: text[rows] for column, text in self.texts.items()},
            flaws={column: flaws[rows] for column, flaws in self.flaws.items()},
            typed={column: text[rows] for column, text in self.typed.items()},
            labels=None if self.labels is None else self.labels[rows],
            keys=None if self.keys is None else self.keys[rows],
            extras={name: extra[rows] for name, extra in self.extras.items()},
            borrowed=self.borrowed and isinstance(rows, slice),
        )

    def keep(self, kept: Mask) -> Self:
        return self if kept.all() else self.take(np.flatnonzero(kept))

    def with_extras(self, **extras: NDArray[Any]) -> Self:
        return replace(self, extras={**self.extras, **extras})


def joined(batches: Sequence[Batch]) -> Batch:
    if len(batches) == 1:
        return batches[0]
    first = batches[0]
    one_file = all(batch.place == first.place for batch in batches)
    return Batch(
        np.concatenate([batch.numbers for batch in batches]),
        np.concatenate([batch.rows for batch in batches]),
        {
            column: _end_to_end([batch.cells_of(column) for batch in batches])
            for column in {column for batch in batches for column in batch.texts}
        },
        {
            column: np.concatenate(
                [batch.flaws.get(column, np.zeros(len(batch), np.int8)) for batch in batches]
            )
            for column in {column for batch in batches for column in batch.flaws}
        },
        {
            column: pl.concat([batch.as_typed(column) for batch in batches])
            for column in {column for batch in batches for column in batch.typed}
        },
        extras={
            name: np.concatenate([batch.extras[name] for batch in batches])
            for name in first.extras
            if (one_file or name != "lines") and all(name in batch.extras for batch in batches)
        },
        place=first.place if one_file else Batch.place,
    )


def _end_to_end(parts: list[pl.Series]) -> pl.Series:
    kind = CODED if any(part.dtype == CODED for part in parts) else pl.String
    return pl.concat([part.cast(kind) for part in parts])


def number_texts(values: Floats) -> pl.Series:
    return pl.Series(values, nan_to_null=True).cast(pl.String).str.strip_suffix(".0")


def in_natural_order(levels: pl.Series) -> pl.Series:
    """Numbers by size, and text by the alphabet."""
    frame = pl.DataFrame({"number": levels.cast(pl.Float64, strict=False), "text": levels})
    return frame.sort("number", "text", nulls_last=True)["text"]


def codes(texts: pl.Series, levels: Sequence[str] | pl.Series) -> Ints:
    """Each text's position among the levels, or -1."""
    positions = texts.cast(pl.Enum(levels), strict=False).to_physical()
    return positions.cast(pl.Int64).fill_null(-1).to_numpy()


def factorized(texts: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct texts in the order in which they appear, and each cell's position among them."""
    coded = texts.cast(CODED)
    keys, firsts = coded.to_physical(), coded.arg_unique()
    spare = int(keys[firsts].fill_null(0).to_numpy().max(initial=0)) + 1  # the key of a gap
    positions = np.zeros(spare + 1, np.int16 if len(firsts) < 2**15 else np.int32)
    positions[keys[firsts].fill_null(spare).to_numpy()] = np.arange(len(firsts))
    chunks = (chunk.fill_null(spare) if chunk.has_nulls() else chunk for chunk in keys.get_chunks())
    return coded[firsts].cast(pl.String), np.concatenate([positions[c.to_numpy()] for c in chunks])


def mask(found: pl.Series) -> Mask:
    return found.fill_null(False).to_numpy()


def fingerprint(numbers: Floats) -> Floats:
    """A seeded weighted sum of each column. It is finite if all the column's cells are."""
    with np.errstate(all="ignore"):
        return column_sums(_probe(len(numbers).bit_length())[: len(numbers)], numbers)


@lru_cache
def _probe(bits: int) -> Floats:
    return np.random.default_rng(0).uniform(-1, 1, 2**bits)
