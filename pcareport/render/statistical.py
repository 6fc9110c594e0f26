"""A sheet as a Stata or SPSS file, whose keys merge with those of the table that was read."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyreadstat

from pcareport.document.nodes import Sheet
from pcareport.errors import InputError

LONGEST_NAME, LONGEST_LABEL = 32, 80  # Stata's limits, in bytes
_WHOLE = r"^(0|-?[1-9][0-9]{0,14})$"  # and held exactly by a double
_RESERVED = re.compile(
    r"byte|double|float|if|in|int|long|str[0-9]*|strl|using|with"
    r"|all|and|by|eq|ge|gt|le|lt|ne|not|or|to",
    re.IGNORECASE,
)


def write(sheet: Sheet, kind: str, stream: BinaryIO) -> None:
    """The headers become labels. A key keeps its name, and the others' are in lower case."""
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
