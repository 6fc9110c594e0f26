"""Numbers for other programs: CSV, Stata, SPSS, JSON and pandas frames."""

import codecs
import io
import json
import math
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.document.nodes import Sheet, Table
from pcareport.document.numbers import Kind, Number
from pcareport.document.text import Text
from pcareport.errors import InputError
from pcareport.late import pd
from pcareport.render.runs import FORMULA_STARTS

_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")

LONGEST_NAME, LONGEST_LABEL = 32, 80  # Stata's limits, in bytes
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"  # and held exactly by a double
_RESERVED = re.compile(
    r"byte|double|float|if|in|int|long|str[0-9]*|strl|using|with"
    r"|all|and|by|eq|ge|gt|le|lt|ne|not|or|to",
    re.IGNORECASE,
)


def write_csv(sheet: Sheet, stream: BinaryIO) -> None:
    """Numbers keep every digit, and a missing one is an empty cell."""
    # Without the byte-order mark, Excel would not read the file as UTF-8.
    stream.write(codecs.BOM_UTF8)
    _write_rows([_texts([header]) for header in sheet.headers], stream)
    for batch in sheet.batches():
        columns = zip(batch, sheet.kinds, strict=True)
        _write_rows(
            [_numbers(each, kind) if kind else _texts(each) for each, kind in columns], stream
        )


def _write_rows(columns: Sequence[pl.Series], stream: BinaryIO) -> None:
    frame = pl.DataFrame({str(j): column for j, column in enumerate(columns)})
    frame.write_csv(rows := io.BytesIO(), include_header=False, line_terminator="\r\n")
    stream.write(rows.getbuffer())


def _numbers(column: Sequence[str] | Floats, kind: Kind) -> pl.Series:
    values = pl.Series(np.asarray(column, dtype=float), nan_to_null=True)
    return values.cast(pl.Int64, strict=False) if kind == "count" else values


def _texts(column: Sequence[str] | Floats) -> pl.Series:
    cells = [_inert(str(text)).encode(errors="replace") for text in column]
    return pl.Series(cells, dtype=pl.Binary).cast(pl.String)


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    is_formula = text.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula and not _SIGNED_NUMBER.fullmatch(text) else text


def as_json(numbers: Mapping[str, Any]) -> bytes:
    """Strict JSON: what is not a finite number is null."""
    text = json.dumps(_plain(numbers), indent=2, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode(errors="backslashreplace")


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case Mapping():
            return {_plain(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case Path():
            return value.name
        case float() if not math.isfinite(value):
            return None
    return value


def frame(table: Table) -> "pd.DataFrame":
    """Shares are fractions of 1. Spanners make an upper level of the columns."""
    stub, *columns = table.columns
    headers = pd.Index([str(column.header) for column in columns])
    if any(column.spanner for column in columns):
        headers = pd.MultiIndex.from_arrays([[str(c.spanner or "") for c in columns], headers])
    return pd.DataFrame(
        [[_value(cell) for cell in row[1:]] for row in table.rows],
        index=pd.Index([_value(row[0]) for row in table.rows], name=str(stub.header) or None),
        columns=headers,
    )


def _value(cell: Text | Number | None) -> str | float | None:
    match cell:
        case Number(value, "count") if float(value).is_integer():
            return int(value)
        case Number(value):
            return value
    return str(cell) if cell else None


def write_statistical(sheet: Sheet, kind: str, stream: BinaryIO) -> None:
    """A Stata or SPSS file. The headers become labels, and only a key's name keeps its capitals."""
    import pyreadstat

    pairs = zip(sheet.headers, sheet.kinds, strict=True)
    names = _names([header.lower() if numeric else header for header, numeric in pairs])
    types = zip(names, (pl.Float64 if each else pl.String for each in sheet.kinds), strict=True)
    schema = pl.Schema(types)
    frame = pl.concat(pl.DataFrame(list(each), schema, orient="col") for each in sheet.batches())
    exact = [
        name for name, head in zip(names, sheet.headers, strict=True) if head in sheet.verbatim
    ]
    keys = frame.drop(exact).select(pl.col(pl.String).str.strip_chars())
    frame = frame.with_columns(
        key.cast(pl.Float64) for key in keys if key.str.contains(_WHOLE).all()
    )
    labels = [_cut(header, LONGEST_LABEL) for header in sheet.headers]
    with tempfile.TemporaryDirectory() as folder:  # the library writes only to a named file
        path = Path(folder) / f"sheet.{kind}"
        try:
            getattr(pyreadstat, f"write_{kind}")(frame.fill_nan(None), path, column_labels=labels)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(
                f"The rows cannot be written as .{kind} ({error}). Try .csv."
            ) from None
        with path.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _cut(text: str, size: int) -> str:
    return text.encode(errors="replace")[:size].decode(errors="ignore")


def _names(headers: Sequence[str]) -> list[str]:
    """Valid in both programs, and distinct whatever their case."""
    taken: dict[str, str] = {}
    for header in headers:
        name = re.sub(r"\W+", "_", header).strip("_")
        name = name if name[:1].isalpha() and not _RESERVED.fullmatch(name) else f"v{name}"
        endings = (f"_{n}" if n > 1 else "" for n in count(1))
        tried = (_cut(name, LONGEST_NAME - len(end)).rstrip("_") + end for end in endings)
        name = next(each for each in tried if each.casefold() not in taken)
        taken[name.casefold()] = name
    return list(taken.values())
