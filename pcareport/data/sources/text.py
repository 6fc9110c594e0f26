"""Delimited text: CSV, TSV and columns set apart by spaces."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import IO, Any

from pcareport.data import headers, layout, limits
from pcareport.data.batch import Batch
from pcareport.data.cells import cell_reader
from pcareport.data.layout import Line
from pcareport.data.model import Note
from pcareport.data.sources.grid import grid_table, without_empty_rows
from pcareport.data.sources.parser import Parser, decode, split_lines, wrong_encoding
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"]
SAMPLE_BYTES = 1_000_000
# Numbers run together.
_UNSPLIT = re.compile(r'[\t;|"]|^,|,$|, |\.\d*,\d*\.|,\d{1,2},|\d \d{1,2}\b')


def read_text(open_bytes: Opener, options: DataOptions) -> Table:
    with open_bytes() as stream:
        start = stream.read(limits.CHUNK_BYTES)
    encoding = options.encoding or _encoding(start)
    source = _Source(open_bytes, encoding, b"\r" in start[:SAMPLE_BYTES].replace(b"\r\n", b"")[:-1])
    sample = next(source.chunks(SAMPLE_BYTES), b"").removeprefix(codecs.BOM_UTF8)
    text_lines = decode(sample).split("\n")
    sep = options.sep or _separator(text_lines)
    head = _head(text_lines, sep, options.header or 0)
    limits.check_columns(max((len(line.cells) for line in head), default=0))
    found = layout.find_layout(_aligned(head, sep, text_lines), options.header)

    widths = Counter(len(line.cells) for line in head if line.number >= found.first_line)
    parser = Parser(sep, found, max([len(found.names), *dict(widths.most_common(1))]))
    body = parser.without_footer(_after(sample, found.first_line - 1), found.first_line)[0]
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

    table = grid_table(found, reader, options, read)
    if not options.encoding and not encoding.startswith("utf-8"):
        table.notes.insert(0, Note("encoding", {"encoding": encoding}))
    return table


def _encoding(start: bytes) -> str:
    import chardet

    found = chardet.detect(start, max_bytes=len(start) or 1, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        raise InputError("The file is not text, a workbook, or a Parquet, Stata, SPSS or SAS file.")
    return codecs.lookup(found["encoding"]).name.replace("ascii", "utf-8")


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
                    raise wrong_encoding(self.encoding) from None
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


def _head(
    lines: list[str], sep: str, skipped: int = 0, cells: int = layout.HEAD_CELLS
) -> list[Line]:
    head = []
    for line in split_lines(lines, sep):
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
            rows = [line.cells for line in split_lines(sample, sep) if len(line.cells) > 1]
        if not rows:
            return 0, 0
        width, agreeing = Counter(map(len, rows)).most_common(1)[0]
        cells = (cell for row in rows if len(row) == width for cell in row)
        return sum(layout.is_number(cell) and not _UNSPLIT.search(cell) for cell in cells), agreeing

    lengths = accumulate(map(len, lines[: layout.HEAD_ROWS]))
    sample = lines[: max(sum(length < 20_000 for length in lengths), 10)]
    merits = {sep: merit(sep) for sep in ",\t;|" if any(sep in line for line in sample)}
    best = max(reversed(merits), key=merits.__getitem__, default=",")
    (numbers, agreeing), spaced = merits.get(best, (0, 0)), merit(" ")
    # Decimal commas between spaces split every row alike too, but into fewer numbers.
    evener = spaced[1] > agreeing or (best == "," and spaced[1] == agreeing and spaced[0] > numbers)
    return " " if spaced[0] >= max(numbers, 1) and evener else best


def _aligned(head: list[Line], sep: str, text_lines: list[str]) -> list[Line]:
    """Put the names over their columns, where R or numpy wrote one too few or too many."""
    body = [line for line in head[1:20] if any(line.cells)]
    extra = {len(line.cells) - len(head[0].cells) for line in body}
    if extra == {-1} and head[0].cells[0] == "#":
        return [Line(1, head[0].cells[1:]), *body, *head[20:]]
    row_names = sep != "," or all(text_lines[line.number - 1].startswith('"') for line in body)
    if (
        extra == {1}
        and row_names
        and len(head[0].cells) > 1
        and any(line.cells[-1] for line in body)
    ):
        return [Line(1, ["", *head[0].cells]), *body, *head[20:]]
    return head
