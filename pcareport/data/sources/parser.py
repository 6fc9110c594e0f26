"""Pieces of delimited text → frames of cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import layout
from pcareport.data.cells import NUMBER_GAPS, CellReader
from pcareport.data.layout import Layout, Line
from pcareport.data.model import Note
from pcareport.errors import InputError


def wrong_encoding(encoding: str) -> InputError:
    return InputError(
        f'The file is not valid {encoding} text. Give its encoding, such as "cp1252".'
    )


def decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise wrong_encoding("utf-8") from None


def split_lines(lines: Iterable[str], sep: str, first: int = 1) -> Iterator[Line]:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    rows = csv.reader((line + "\n" for line in lines), delimiter=sep, skipinitialspace=True)
    number = first
    try:
        for row in rows:
            yield Line(number, [cell.strip() for cell in row])
            number = first + rows.line_num
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be split into cells: {error}.") from None


@dataclass(frozen=True)
class Parser:
    """Splits chunks into cells: typed by polars if possible, else as text."""

    sep: str
    layout: Layout
    width: int  # counting empty cells after the last name
    types: dict[int, Any] | None = None
    gaps: dict[str, str] | None = None
    decimal_comma: bool = False

    def typed_like(self, sample: pl.DataFrame, reader: CellReader) -> "Parser":
        """A parser that expects plain numbers in the columns where the sample has only those."""
        marks = Counter(reader.styles[j].mark for j in self.layout.numeric if j in reader.styles)
        comma = marks[","] > marks["."]
        number = rf"^\s*([-+]?\d*{',' if comma else '[.]'}?\d+([eE][-+]?\d+)?)?$"
        others = sample.select(pl.all().str.contains(number).not_().any()).row(0)
        types, gaps = {}, {}
        for j, style in reader.styles.items():
            if j in reader.worded or style.mark not in (None, "," if comma else "."):
                continue
            if others[j]:
                column = sample.to_series(j)
                words = column.filter(~column.str.contains(number)).unique()
                if (
                    len(words) > 1
                    or words[0].lower() not in NUMBER_GAPS
                    or j not in self.layout.numeric
                ):
                    continue
                gaps[str(j)] = words[0]
            if others[j] or sample.to_series(j).null_count() < len(sample):
                types[j] = pl.Float64 if style.mark else pl.Int64
        if gaps:  # the other columns will mark their gaps alike
            usual = Counter(gaps.values()).most_common(1)[0][0]
            gaps = {str(j): usual for j in types} | gaps
        return replace(self, types=types, gaps=gaps or None, decimal_comma=comma)

    def without_footer(self, chunk: bytes, first: int) -> tuple[bytes, tuple[Note, ...]]:
        count = max(min(layout.FOOT_ROWS, layout.HEAD_CELLS // self.width), 10)
        ending = chunk.rstrip(b"\r\n\x1a ").rsplit(b"\n", count)
        before, ending = (ending[:1], ending[1:]) if len(ending) > count else ([], ending)
        while before and ending and b"".join(ending).count(b'"') % 2:  # cut inside a cell
            before.append(ending.pop(0))
        first += sum(part.count(b"\n") + 1 for part in before)
        tail = self._lines(map(decode, ending), first)
        end, notes = layout.find_footer(tail, self.layout)
        kept = ending[: tail[end].number - first] if end < len(tail) else ending
        return b"\n".join([*before, *kept]), notes

    def parse(self, chunk: bytes, first: int) -> tuple[pl.DataFrame, Ints, int]:
        """The cells, each row's line number, and the number of the next line."""
        frame = None
        # With a decimal comma, polars would take the point in 1.631 for a decimal one too.
        if self.types and not (self.decimal_comma and b"." in chunk):
            frame = self._by_polars(chunk, self.types, self.gaps, self.decimal_comma)
        if frame is None:
            frame = self._by_polars(chunk, {}, None, False)
        if frame is None:
            return self._by_line(chunk, first)
        heights = np.ones(len(frame), np.int64)
        if b'"' in chunk:
            for column in frame.select(pl.col(pl.String)):
                heights += column.str.count_matches("\n", literal=True).fill_null(0).to_numpy()
        return frame, first + heights.cumsum() - heights, first + int(heights.sum())

    def _by_polars(
        self, chunk: bytes, types: dict[int, Any], gaps: dict[str, str] | None, comma: bool
    ) -> pl.DataFrame | None:
        if b'"' in chunk and f'{self.sep} "'.encode() in chunk:
            return None
        disguised = int(chunk.startswith(b"x^"))  # polars would take it for compressed data
        try:
            frame = pl.read_csv(
                b"\n" * disguised + chunk,
                has_header=False,
                skip_lines=disguised,
                separator=self.sep,
                schema={str(j): types.get(j, pl.String) for j in range(self.width)},
                null_values=gaps,
                decimal_comma=comma,
                missing_columns="insert",
            )
        except pl.exceptions.PolarsError:
            return None
        named = len(self.layout.names)
        if any(frame.to_series(j).null_count() < len(frame) for j in range(named, self.width)):
            return None
        if gaps and frame.select(pl.all_horizontal(pl.all().is_null()).any()).item():
            return None  # a row of missing markers must not pass for an empty line
        return frame if named == self.width else frame[:, :named]

    def _lines(self, text: Iterable[str], first: int) -> list[Line]:
        lines, least = list(split_lines(text, self.sep, first)), max(len(self.layout.names) - 1, 1)
        for line in lines:
            swallowed = (cell.rpartition("\n")[2] for cell in line.cells if "\n" in cell)
            if any(self._is_row(text, least) for text in swallowed):
                raise InputError(
                    f"Line {line.number} opens a quotation mark and does not close it."
                )
        return lines

    def _is_row(self, text: str, separators: int) -> bool:
        cells = text.split(self.sep)
        return len(cells) > separators and any(map(layout.is_number, cells))

    def _by_line(self, chunk: bytes, first: int) -> tuple[pl.DataFrame, Ints, int]:
        """The forgiving way, which also finds the line to blame."""
        text = decode(chunk).removesuffix("\n").split("\n")
        lines, width = self._lines(text, first), len(self.layout.names)
        for line in lines:
            if any(line.cells[width:]):
                raise InputError(
                    f"Line {line.number} has {len(line.cells)} cells, but there are {width} "
                    "columns. Put quotes around any cell that holds the separator, or give sep "
                    "or header."
                )

        frame = pl.DataFrame(
            {str(j): [line.at(j) or None for line in lines] for j in range(width)},
            {str(j): pl.String for j in range(width)},
        )
        return frame, np.array([line.number for line in lines], np.int64), first + len(text)
