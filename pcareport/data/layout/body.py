"""The rows under the header, up to the footnotes or the next table."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pcareport.data import limits, words
from pcareport.data.batch import Batch, mask
from pcareport.data.batches import Batches
from pcareport.data.layout.header import YEAR, Header, count, find_header, set_aside
from pcareport.data.model import Note
from pcareport.data.sources.forms import Cells, Columns, Grid, Line, Plain
from pcareport.errors import InputError
from pcareport.options.data import DataOptions
from pcareport.parallel import mapped

_SPARE = 3  # columns read beyond the last name, to find rows with too many cells
_BLANK = " \t\r\x1a\xa0"
_FOOTNOTE = re.compile(words.pattern("footnote"), re.IGNORECASE)
_SECTION = r"^\s*(\p{Lu}{2,}( \p{Lu}{2,})+|.+:)\s*$"


def find_table(grid: Grid, options: DataOptions) -> Columns:
    wanted, first, remarks = options.table or 1, 1, []
    for number in range(1, wanted + 1):
        header = find_header(grid.lines(first), options.header if number == wanted else None)
        body = _Body(grid, header)
        remarks += [line.text for line in header.above]
        if number < wanted and not (first := body.next_table()):
            raise InputError(f"table is {wanted}, but the file holds only {number}.")
    heading = replace(
        grid.heading,
        headers=body.names,
        title=header.title,
        labels=header.labels,
        themes=header.themes,
        units={**grid.heading.units, **header.units},
        named=header.line is not None,
        notes=[*grid.heading.notes, *header.notes],
        remarks=remarks,
    )

    def batches(read: Callable[[Cells], Batch], plain: Plain) -> Batches:
        def rows() -> Iterator[Batch]:
            for batch in mapped(read, body.rows(plain)):
                yield replace(batch, place=grid.place)
            heading.notes += [note for note in body.notes() if note not in heading.notes]
            heading.remarks += [line.text for line in body.footer]

        return Batches(rows)

    sample = next(body.rows({}, sample=True))
    frame, numeric = sample.frame[: limits.SAMPLE_ROWS], []
    if sample.stored is not None:  # only what was typed shows how numbers are written
        frame = frame.with_columns(
            pl.when(pl.Series(np.isnan(stored[: len(frame)]))).then(pl.col(name))
            for name, stored in zip(frame.columns, sample.stored.T, strict=True)
        )
        numeric = np.flatnonzero(np.isfinite(sample.stored).any(axis=0)).tolist()
    return Columns(heading, frame, batches, typed_by_hand=True, stored=numeric)


@dataclass
class _Body:
    """Reads the rows, and keeps what it last found among and below them."""

    grid: Grid
    header: Header
    sections: list[Line] = field(default_factory=list)
    footer: list[Line] = field(default_factory=list)
    another: list[Line] = field(default_factory=list)  # the first lines of the next table

    @property
    def keys(self) -> list[str]:
        """The names in a corner such as "unit,geo\\\\time", over cells such as "PC,AT"."""
        corner = self.header.names[0]
        return (
            corner.split("\\")[0].split(",") if re.fullmatch(r"[\w,]+\\\w+", corner) else [corner]
        )

    @property
    def names(self) -> list[str]:
        return [self.keys[0], *self.header.names[1:], *self.keys[1:]]

    def notes(self) -> list[Note]:
        notes = set_aside("section", self.sections) + set_aside("footnote", self.footer)
        return notes + set_aside("table", self.another[:1], loss=True)

    def next_table(self) -> int:
        for _ in self.rows({}):
            pass
        return self.another[0].number if self.another else 0

    def rows(self, plain: Plain, sample: bool = False) -> Iterator[Cells]:
        width, self.sections = len(self.header.names), []
        for cells in self.grid.cells(self.header.first_line, width + _SPARE, plain, sample):
            filled = _filled(cells.frame)
            if (end := self._end(cells, filled)) is not None or cells.last:
                cells = self._without_footer(cells.take(slice(end)), filled[:end])
            yield self._with_keys(self._data(cells, filled[: len(cells.frame)], width))
            if end is not None:
                return

    def _end(self, cells: Cells, filled: np.ndarray) -> int | None:
        """Where another header follows a title or an empty line."""
        numeric, after = self.header.numeric, np.flatnonzero((filled[:-1] < 2) & (filled[1:] > 1))
        if not (numeric and len(after)):
            return None
        probe = cells.frame.to_series(numeric[len(numeric) // 2])[after + 1].cast(pl.String)
        after = after[
            ~mask(probe.str.contains(r"^\W*\d") & ~probe.str.contains(r"^\s*[12]\d{3}\b"))
        ]
        for row in (after[:1000] + 1).tolist():
            names, *below = cells.take(slice(row, row + 4)).as_lines()
            numbers, texts = count(names, numeric)
            years = sum(bool(YEAR.fullmatch(names.at(j))) for j in numeric)
            rows = [line for line in below if self._is_data(line)]
            fitting = 2 * texts >= len(numeric) or not rows or rows[0].filled <= names.filled + 1
            if (not numbers and texts >= min(2, len(numeric)) and fitting) or (
                years == numbers > 2
                and self.header.line
                and years <= count(self.header.line, numeric)[0]
            ):
                data = np.flatnonzero(filled[:row] > 1)
                start = int(data[-1]) + 1 if len(data) else 0
                rest = [
                    line for line in cells.take(slice(start, row + 1)).as_lines() if line.filled
                ]
                self.another = rest if rows else []
                return start if rows else min(row + 1, len(filled))
        return None

    def _is_data(self, line: Line) -> bool:
        numbers, texts = count(line, self.header.numeric)
        if _FOOTNOTE.match(line.text):
            return numbers > texts and 2 * numbers > len(self.header.numeric)
        return numbers > texts

    def _without_footer(self, cells: Cells, filled: np.ndarray) -> Cells:
        width, numeric = len(self.header.names), self.header.numeric
        rows = np.flatnonzero(filled)[-max(min(limits.FOOT_ROWS, limits.HEAD_CELLS // width), 10) :]
        tail = cells.take(rows).as_lines()
        end = next((i + 1 for i in reversed(range(len(tail))) if self._is_data(tail[i])), 0)

        def is_row(line: Line) -> bool:
            """Whether it holds gaps or stray words, or is a label with nothing beside it."""
            if _FOOTNOTE.match(line.text):
                return False
            numbers, texts = count(line, numeric)
            marks = any(line.at(j) and not words.is_word(line.at(j)) for j in numeric)
            prose = len(line.text.split()) > 4 or ":" in line.text or line.text.endswith(".")
            labels = line.filled > 1 and not texts and line.filled == width - len(numeric)
            full = 2 * line.filled > max(width, 4)
            return bool(numbers or marks or labels or full or not (texts or prose))

        step = np.diff(rows, prepend=-1)  # such rows must follow the data with no empty line
        while end < len(tail) and step[end] <= step[max(end - 1, 0)] and is_row(tail[end]):
            end += 1
        self.footer = tail[end:]
        return cells.take(slice(int(rows[end]))) if self.footer else cells

    def _data(self, cells: Cells, filled: np.ndarray, width: int) -> Cells:
        """Without empty lines, the headings of sections, and repeats of the header."""
        frame, line, other = cells.frame, self.header.line, filled == 0
        if len(lone := np.flatnonzero(filled == 1)) and width > 2:
            text = frame[lone].select(pl.coalesce(pl.all().cast(pl.String))).to_series()
            other[sections := lone[mask(text.str.contains(_SECTION))]] = True
            self.sections += cells.take(sections[:100]).as_lines()
        probes = [frame.to_series(j) for j in sorted({0, *self.header.numeric[-2:]})]
        if line and all(probe.dtype == pl.String for probe in probes):
            alike = [
                p.str.strip_chars().fill_null("") == line.at(frame.get_column_index(p.name))
                for p in probes
            ]
            other |= np.all(alike, axis=0)
        if frame.width > width and (long := (_filled(frame[:, width:]) > 0) & ~other).any():
            (wide,) = cells.take(np.flatnonzero(long)[:1]).as_lines()
            raise InputError(
                f"Line {wide.number} has {max(j for j, c in enumerate(wide.cells, 1) if c)} cells, "
                f"but there are {width} columns. Put quotes around any cell that holds the "
                "separator, or give sep or header."
            )
        cells = replace(cells, frame=frame[:, :width])
        return cells.take(np.flatnonzero(~other)) if other.any() else cells

    def _with_keys(self, cells: Cells) -> Cells:
        if (more := len(self.keys) - 1) == 0:
            return cells
        parts = cells.frame.to_series(0).cast(pl.String).str.splitn(",", more + 1).struct.unnest()
        frame = pl.DataFrame([parts[:, 0], *cells.frame[:, 1:], *parts[:, 1:]])
        stored = cells.stored
        if stored is not None:
            stored = np.pad(stored, ((0, 0), (0, more)), constant_values=np.nan)
        return replace(cells, frame=frame, stored=stored)


def _filled(frame: pl.DataFrame) -> np.ndarray:
    """How many cells of each row are not empty, counting no further than two."""

    def counts(frame: pl.DataFrame, written: Callable[[pl.Series], pl.Series]) -> np.ndarray:
        texts = frame.select(pl.col(pl.String))
        cells = pl.concat([pl.Series(dtype=pl.String), *texts])
        numbers = (mask(column.is_not_null()) for column in frame.select(pl.col(pl.Float64)))
        worded = mask(written(cells)).reshape(texts.width, len(frame))
        return sum(numbers, worded.sum(axis=0, dtype=np.int32))

    nulls = np.array(frame.null_count().row(0) if frame.width else (), np.int64)
    if not (used := np.argsort(nulls)[: (nulls < len(frame)).sum()].tolist()):
        return np.zeros(len(frame), np.int32)
    # The first letters of the two fullest columns settle most rows.
    filled = counts(frame[:, used[:2]], lambda cells: (cells >= "!") & (cells < "\x7f"))
    if len(sparse := np.flatnonzero(filled < 2)):
        found = counts(frame[:, used][sparse], lambda cells: cells.str.strip_chars(_BLANK) != "")
        filled[sparse] = np.minimum(found, 2)
    return filled
