"""Pieces of delimited text → frames of cells."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data.sources.forms import Line, Plain
from pcareport.data.words import is_number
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


def parse(
    chunk: bytes, sep: str, first: int, width: int, plain: Plain
) -> tuple[pl.DataFrame, Ints, int]:
    """The cells, each row's line number, and the number of the next line.

    The `plain` columns come as numbers if every cell is one, which is quicker than text.
    """
    if not chunk.isascii():
        decode(chunk)
    if sep == " " or (b'"' in chunk and not _well_quoted(chunk, sep)):
        chunk = _requoted(chunk, sep, first, width)
    disguised = int(chunk.startswith(b"x^"))  # polars would take it for compressed data

    def read(numbers: Collection[int], **settings: Any) -> pl.DataFrame:
        return pl.read_csv(
            b"\n" * disguised + chunk,
            has_header=False,
            skip_lines=disguised,
            separator=sep,
            schema={str(j): pl.Float64 if j in numbers else pl.String for j in range(width)},
            ignore_errors=True,
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
            **settings,
        )

    comma = "," in plain.values()
    if comma and b"." in chunk:  # polars would take the point in 1.631 for a decimal one too
        plain = {}
    frame = read(plain, decimal_comma=comma)
    if others := [j for j, nulls in enumerate(frame.null_count().row(0)) if nulls and j in plain]:
        frame = frame.with_columns(read((), columns=others))
    heights = np.ones(len(frame), np.int64)
    if b'"' in chunk and chunk.rstrip(b"\n").count(b"\n") >= len(frame):
        for column in frame.select(pl.col(pl.String)):
            heights += column.str.count_matches("\n", literal=True).fill_null(0).to_numpy()
    return frame, first + heights.cumsum() - heights, first + int(heights.sum())


def _well_quoted(chunk: bytes, sep: str) -> bool:
    """Whether quotation marks only open and close whole cells."""
    data = np.frombuffer(b"\n" + chunk + b"\n", np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    beside = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(np.isin(beside, list(f'{sep}\r\n"'.encode())).all())


def _requoted(chunk: bytes, sep: str, first: int, width: int) -> bytes:
    """Text as people type it, with runs of spaces or stray quotes, written in the standard way."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sep, lineterminator="\n")
    for line in split_lines(decode(chunk).removesuffix("\n").split("\n"), sep, first):
        for cell in line.cells:
            swallowed = cell.rpartition("\n")[2].split(sep) if "\n" in cell else ()
            if len(swallowed) > 1 and any(map(is_number, swallowed)):
                raise InputError(
                    f"Line {line.number} opens a quotation mark and does not close it."
                )
        writer.writerow(line.cells[:width] if any(line.cells) else ())
    return text.getvalue().encode()
