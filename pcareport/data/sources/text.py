"""Delimited text: its encoding, its separator and its lines."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from typing import IO, Any

from pcareport.data import limits
from pcareport.data.model import Dialect, Note
from pcareport.data.sources.delimited import decode, parse, split_lines, wrong_encoding
from pcareport.data.sources.forms import Cells, Grid, Line, Plain
from pcareport.data.table import Heading
from pcareport.data.words import is_number
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
ENCODINGS += [*(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)), "gb18030", "big5"]
SAMPLE_BYTES = 1_000_000
# Numbers run together.
_UNSPLIT = re.compile(r'[\t;|"]|^,|,$|, |\.\d*,\d*\.|,\d{1,2},|\d \d{1,2}\b')


def read_text(open_bytes: Opener, options: DataOptions, usual: Dialect) -> Grid:
    with open_bytes() as stream:
        start = stream.read(limits.CHUNK_BYTES)
    encoding = options.encoding or _encoding(start)
    guessed = not options.encoding and not encoding.startswith("utf-8")
    if not (options.encoding or encoding.startswith("utf") or usual.encoding.startswith("utf")):
        encoding = usual.encoding  # no file shows its code page for certain
    text = _Text(open_bytes, encoding, b"\r" in start[:SAMPLE_BYTES].replace(b"\r\n", b"")[:-1])
    text = replace(text, sep=options.sep or _separator(text.sample(1)))
    notes = [Note("encoding", {"encoding": encoding})] if guessed else []
    heading = Heading(headers=(), dialect=Dialect(encoding, text.sep), notes=notes)
    return Grid(heading, text.lines, text.cells, "line #")


def _encoding(start: bytes) -> str:
    import chardet

    if b"\0" not in start:  # the digits would drown the few letters that tell code pages apart
        lines = [] if start.isascii() else start.splitlines()
        telling = b"\n".join(islice((line for line in lines if not line.isascii()), 5000))
        cells = dict.fromkeys(c for c in re.split(rb'[,;\t\n"]', telling) if not c.isascii())
        start = b" ".join(cells)
    found = chardet.detect(start, include_encodings=ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError("The file is not text, a workbook, or a Parquet, Stata, SPSS or SAS file.")
    return codecs.lookup(found["encoding"]).name.replace("ascii", "utf-8")


@dataclass(frozen=True)
class _Text:
    open_bytes: Opener
    encoding: str
    lone_returns: bool
    sep: str = ","

    def sample(self, first: int) -> list[str]:
        return decode(next(self._from(first, SAMPLE_BYTES), b"")).split("\n")

    def lines(self, first: int) -> Iterator[Line]:
        """With the names over their columns, where R or numpy wrote one too few or too many."""
        text = self.sample(first)
        lines = split_lines(text, self.sep, first)
        names, *head = islice(lines, 20)
        body = [line for line in head if any(line.cells)]
        extra = {len(line.cells) - len(names.cells) for line in body}
        quoted = self.sep != "," or all(text[line.number - first].startswith('"') for line in body)
        if extra == {-1} and names.cells[0] == "#":
            names = replace(names, cells=names.cells[1:])
        elif extra == {1} and quoted and len(names.cells) > 1 and any(b.cells[-1] for b in body):
            names = replace(names, cells=["", *names.cells])
        yield from (names, *head)
        yield from lines

    def cells(self, first: int, width: int, plain: Plain, sample: bool) -> Iterator[Cells]:
        size = SAMPLE_BYTES if sample else limits.CHUNK_BYTES
        for chunk, last in _ahead(self._from(first, size), size):
            frame, lines, first = parse(chunk, self.sep, first, width, plain)
            yield Cells(frame, lines, last=last)

    def _from(self, line: int, size: int) -> Iterator[bytes]:
        for number, chunk in enumerate(self._chunks(size)):
            *skipped, rest = (chunk if number else chunk.removeprefix(codecs.BOM_UTF8)).split(
                b"\n", line - 1
            )
            line -= len(skipped)
            if line == 1 and rest:
                yield rest

    def _chunks(self, size: int) -> Iterator[bytes]:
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


def _ahead(chunks: Iterator[bytes], size: int) -> Iterator[tuple[bytes, bool]]:
    """Each chunk and whether it is the last, with the next one read meanwhile."""
    chunk, following = next(chunks, b""), next(chunks, b"")
    with ThreadPoolExecutor(1) as pool:
        while len(following) >= size:
            pending = pool.submit(next, chunks, b"")
            yield chunk, False
            chunk, following = following, pending.result()
    yield chunk + following, True  # whole, so that the footnotes are not cut in two


def _separator(lines: list[str]) -> str:
    """The separator that sets most numbers apart, in lines of equal length.

    `csv.Sniffer` is misled by titles and by decimal commas.
    """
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
        return sum(is_number(cell) and not _UNSPLIT.search(cell) for cell in cells), agreeing

    lengths = accumulate(map(len, lines[: limits.HEAD_ROWS]))
    sample = lines[: max(sum(length < 20_000 for length in lengths), 10)]
    merits = {sep: merit(sep) for sep in ",\t;|" if any(sep in line for line in sample)}
    best = max(reversed(merits), key=merits.__getitem__, default=",")
    (numbers, agreeing), spaced = merits.get(best, (0, 0)), merit(" ")
    # Decimal commas between spaces split every row alike too, but into fewer numbers.
    evener = spaced[1] > agreeing or (best == "," and spaced[1] == agreeing and spaced[0] > numbers)
    return " " if spaced[0] >= max(numbers, 1) and evener else best
