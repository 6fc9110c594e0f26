"""Delimited text: CSV, TSV and columns set apart by spaces."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import headers, layout, limits
from pcareport.data.batch import Batch
from pcareport.data.cells import NUMBER_GAPS, CellReader, cell_reader
from pcareport.data.layout import Layout, Line
from pcareport.data.model import Note
from pcareport.data.sources.grid import grid_table, without_empty_rows
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"]
SAMPLE_BYTES = 1_000_000


def read_text(open_bytes: Opener, options: DataOptions) -> Table:
    with open_bytes() as stream:
        start = stream.read(limits.CHUNK_BYTES)
    encoding = options.encoding or _encoding(start)
    source = _Source(open_bytes, encoding, b"\r" in start[:SAMPLE_BYTES].replace(b"\r\n", b"")[:-1])
    sample = next(source.chunks(SAMPLE_BYTES), b"").removeprefix(codecs.BOM_UTF8)
    text_lines = _decode(sample).split("\n")
    sep = options.sep or _separator(text_lines)
    head = _head(text_lines, sep, options.header or 0)
    limits.check_columns(max((len(line.cells) for line in head), default=0))
    found = _align(layout.find_layout(head, options.header), head, sep, text_lines)

    widths = Counter(len(line.cells) for line in head if line.number >= found.first_line)
    parser = _Parser(sep, found, max([len(found.names), *dict(widths.most_common(1))]))
    body = parser.without_footer(_after(sample, found.first_line - 1))[0]
    cells = parser.parse(body, found.first_line)[0]
    keys = headers.key_columns(found.names, options)
    reader = cell_reader(cells, options, keys, "." if sep == "," else None)
    parser = parser.typed_like(cells, reader)

    def read() -> Iterator[Batch]:
        line = found.first_line
        for number, (chunk, last) in enumerate(_ahead(source.chunks(limits.CHUNK_BYTES))):
            if number == 0:
                chunk = _after(chunk.removeprefix(codecs.BOM_UTF8), line - 1)
            if last:
                chunk, notes = parser.without_footer(chunk, line)
                table.notes.extend(note for note in notes if note not in table.notes)
            frame, lines, line = parser.parse(chunk, line)
            batch = replace(reader.read(frame), place="line #").with_extras(lines=lines)
            yield without_empty_rows(batch, frame)

    table = grid_table(found, reader, read)
    if not options.encoding and not encoding.startswith("utf-8"):
        table.notes.insert(0, Note("encoding", {"encoding": encoding}))
    return table


def _encoding(start: bytes) -> str:
    import chardet

    found = chardet.detect(start, max_bytes=len(start) or 1, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise InputError("The file is not text, a workbook, or a Parquet, Stata, SPSS or SAS file.")
    return codecs.lookup(found["encoding"]).name


def _wrong_encoding(encoding: str) -> InputError:
    return InputError(
        f'The file is not valid {encoding} text. Give its encoding, such as "cp1252".'
    )


def _decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise _wrong_encoding("utf-8") from None


@dataclass(frozen=True)
class _Source:
    open_bytes: Opener
    encoding: str
    lone_returns: bool

    def chunks(self, size: int) -> Iterator[bytes]:
        """The text as UTF-8, in pieces that end where a row ends."""
        with self.open_bytes() as raw:
            stream: IO[Any] = raw
            if self.lone_returns or not self.encoding.startswith("utf-8"):
                stream = io.TextIOWrapper(raw, self.encoding)

            def take(read: Callable[[int], Any], size: int) -> bytes:
                try:
                    data = read(size)
                except UnicodeError:
                    raise _wrong_encoding(self.encoding) from None
                return data.encode() if isinstance(data, str) else data

            while chunk := take(stream.read, size):
                lines = [take(stream.readline, limits.LINE_BYTES)]
                quotes = (chunk.count(b'"') if b'"' in chunk else 0) + lines[0].count(b'"')
                while quotes % 2 and len(lines) < 1000 and lines[-1].endswith(b"\n"):
                    lines.append(take(stream.readline, limits.LINE_BYTES))
                    quotes += lines[-1].count(b'"')
                if len(lines[-1]) >= limits.LINE_BYTES:
                    raise InputError(
                        f"A line is longer than {limits.LINE_BYTES:,} bytes, the limit."
                    )
                yield b"".join([chunk, *lines])


def _ahead(chunks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Each chunk and whether it is the last, with the next one read meanwhile."""
    chunk, following = next(chunks, b""), next(chunks, b"")
    with ThreadPoolExecutor(1) as pool:
        while len(following) >= limits.CHUNK_BYTES:
            pending = pool.submit(next, chunks, b"")
            yield chunk, False
            chunk, following = following, pending.result()
    yield chunk + following, True  # whole, so that the footnotes are not cut in two


def _after(data: bytes, lines: int) -> bytes:
    parts = data.split(b"\n", lines)
    return parts[lines] if len(parts) > lines else b""


def _split(lines: Iterable[str], sep: str, first: int = 1) -> Iterator[Line]:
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


def _head(
    lines: list[str], sep: str, skipped: int = 0, cells: int = layout.HEAD_CELLS
) -> list[Line]:
    head = []
    for line in _split(lines, sep):
        head.append(line)
        cells -= len(line.cells)
        if len(head) > skipped + (layout.HEAD_ROWS if cells > 0 else 10):
            break
    return head


def _separator(lines: list[str]) -> str:
    """The separator that sets most numbers apart, in lines of equal length."""
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):
        return declared[1]

    def merit(sep: str) -> tuple[int, int]:
        rows = []
        with suppress(InputError):
            rows = [line.cells for line in _split(sample, sep) if len(line.cells) > 1]
        if not rows:
            return 0, 0
        width, agreeing = Counter(map(len, rows)).most_common(1)[0]
        cells = (cell for row in rows if len(row) == width for cell in row)
        return sum(map(layout.is_number, cells)), agreeing

    sample = [line[:2000] for line in lines[: layout.HEAD_ROWS]]
    merits = {sep: merit(sep) for sep in ",\t;|" if any(sep in line for line in sample)}
    best = max(reversed(merits), key=merits.__getitem__, default=",")
    (numbers, agreeing), spaced = merits.get(best, (0, 0)), merit(" ")
    return " " if spaced[0] >= max(numbers, 1) and spaced[1] > agreeing else best


def _align(found: Layout, head: list[Line], sep: str, text_lines: list[str]) -> Layout:
    """Put the names over their columns, where R or numpy wrote one too few or too many."""
    body = [line for line in head if line.number >= found.first_line and any(line.cells)][:20]
    extra = {len(line.cells) - len(found.names) for line in body}
    if extra == {-1} and found.names[0] == "#":
        return replace(found, names=found.names[1:])
    row_names = sep != "," or all(text_lines[line.number - 1].startswith('"') for line in body)
    if extra == {1} and row_names and any(line.cells[-1] for line in body):
        return replace(found, names=["", *found.names])
    return found


@dataclass(frozen=True)
class _Parser:
    """Splits chunks into cells: typed by polars if possible, else as text."""

    sep: str
    layout: Layout
    width: int  # counting empty cells after the last name
    types: dict[int, Any] | None = None
    gaps: dict[str, str] | None = None
    decimal_comma: bool = False

    def typed_like(self, sample: pl.DataFrame, reader: CellReader) -> "_Parser":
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
        return replace(self, types=types, gaps=gaps or None, decimal_comma=comma)

    def without_footer(self, chunk: bytes, first: int = 1) -> tuple[bytes, tuple[Note, ...]]:
        count = max(min(layout.FOOT_ROWS, layout.HEAD_CELLS // self.width), 10)
        ending = chunk.rstrip(b"\r\n\x1a ").rsplit(b"\n", count)
        before, ending = (ending[:1], ending[1:]) if len(ending) > count else ([], ending)
        while before and ending and b"".join(ending).count(b'"') % 2:  # cut inside a cell
            before.append(ending.pop(0))
        first += sum(part.count(b"\n") + 1 for part in before)
        tail = list(_split(map(_decode, ending), self.sep, first))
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

    def _by_line(self, chunk: bytes, first: int) -> tuple[pl.DataFrame, Ints, int]:
        """The forgiving way, which also finds the line to blame."""
        text = _decode(chunk).removesuffix("\n").split("\n")
        lines, width = list(_split(text, self.sep, first)), len(self.layout.names)
        for line in lines:
            if any(line.cells[width:]):
                raise InputError(
                    f"Line {line.number} has {len(line.cells)} cells, but there are {width} "
                    "columns. Put quotes around any cell that holds the separator, or give sep "
                    "or header."
                )
            if any("\n" in cell and cell.count(self.sep) >= width - 1 for cell in line.cells):
                raise InputError(
                    f"Line {line.number} opens a quotation mark and does not close it."
                )
        frame = pl.DataFrame(
            {str(j): [line.at(j) or None for line in lines] for j in range(width)},
            {str(j): pl.String for j in range(width)},
        )
        return frame, np.array([line.number for line in lines], np.int64), first + len(text)
