"""Anything that a user may pass as data, in a form that can be read again."""

import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
import polars as pl

from pcareport.data.sources import files, frames
from pcareport.errors import InputError, likeliest


class Spool:
    """A pipe's bytes in a temporary file, since they are read more than once."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        with tempfile.NamedTemporaryFile(prefix="pcareport-", delete=False) as file:
            self.path, self.name = Path(file.name), name
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, file)


def is_instance(source: Any, module: str, kind: str) -> bool:
    """`isinstance`, without importing a library that the caller has not used."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], kind))


def settled(source: Any) -> Any:
    """The source in a form that can be read again later."""
    if isinstance(source, str) and source == "-":
        return Spool(sys.stdin.buffer, "standard input")
    if isinstance(source, str | os.PathLike) and source != "":
        if "://" in str(source):
            raise InputError(f'"{source}" is an address. Download the file and give its path.')
        path = Path(source).expanduser()
        with files.reading(path):
            if not path.exists():
                raise _no_file(path)
            if not (path.is_file() or path.is_dir()):
                with path.open("rb") as pipe:
                    return Spool(pipe, path.name)
        return path.absolute()
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    if isinstance(source, pl.DataFrame):
        return source.clone()
    if is_instance(source, "pandas", "DataFrame"):
        return source.copy(deep=source.size <= frames.COPIED_CELLS)
    if isinstance(source, Spool) or is_instance(source, "dask.dataframe", "DataFrame"):
        return source
    try:
        if isinstance(source, Mapping):
            return pl.DataFrame({str(name): cells for name, cells in source.items()}, strict=False)
        if isinstance(source, list | tuple) or hasattr(source, "__array__"):
            array = np.asanyarray(source)
            if array.dtype.names:
                return pl.DataFrame(np.asarray(array))
            return array.copy(order="K") if array.size <= frames.COPIED_CELLS else array
    except (ValueError, TypeError, pl.exceptions.PolarsError):
        raise InputError("The data must be a table whose rows have equal lengths.") from None
    raise InputError(f"The data must be a path, a data frame or an array, not {source!r:.40}.")


def _no_file(path: Path) -> InputError:
    beside = [each.name for each in path.parent.glob("*")] if path.parent.is_dir() else []
    guess = likeliest(path.name, beside)
    return InputError(f'There is no file "{path}".' + f' Did you mean "{guess}"?' * bool(guess))
