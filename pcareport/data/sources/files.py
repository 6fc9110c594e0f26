"""Files: how each is packed, which reader it needs, and its checksum."""

import bz2
import gzip
import hashlib
import lzma
import re
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import polars as pl

from pcareport.data.batch import Batch
from pcareport.data.model import Dialect
from pcareport.data.sources.forms import Columns, Grid
from pcareport.data.sources.parquet import read_parquet
from pcareport.data.sources.text import read_text
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

# With pyreadstat's name for each format.
STATISTICAL = {
    ".dta": "dta",
    ".sav": "sav",
    ".zsav": "sav",
    ".por": "por",
    ".sas7bdat": "sas7bdat",
    ".xpt": "xport",
}
PARQUET = (".parquet", ".pq")
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, pl.exceptions.PolarsError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f'"{path.name}" cannot be read: {reason.rstrip(".")}.') from None


def watched(path: Path, read: Callable[[], Iterable[Batch]]) -> Callable[[], Iterator[Batch]]:
    """`read`, which stops if the file changes from now on."""

    def stamp() -> tuple[int, int]:
        status = path.stat()
        return status.st_size, status.st_mtime_ns

    def check() -> None:
        if stamp() != first:
            raise InputError(f'"{path.name}" has changed since it was first read.')

    def read_unchanged() -> Iterator[Batch]:
        with reading(path):
            check()
            for batch in read():
                check()
                yield batch

    first = stamp()
    return read_unchanged


def open_file(path: Path, options: DataOptions, usual: Dialect) -> Grid | Columns:
    with path.open("rb") as file:
        magic = file.read(12)
    members = []
    if magic.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
    if magic.startswith(b"\xd0\xcf\x11\xe0") or {"[Content_Types].xml", "mimetype"} & set(members):
        from pcareport.data.sources.workbook import read_workbook

        options.check_source("a workbook", "sheet", "header", "table")
        return read_workbook(path, options)
    if options.sheet is not None:
        raise InputError(f'sheet was given, but "{path.name}" is not a workbook.')
    suffix = ".dta" if magic.startswith(b"<stata_dta>") else path.suffix.lower()
    if suffix in STATISTICAL:
        from pcareport.data.sources.statistical import read_statistical

        options.check_source(f"a {suffix} file", "encoding")
        return read_statistical(path, STATISTICAL[suffix], options)
    if magic.startswith(b"PAR1\x15") or suffix in PARQUET:
        options.check_source("a Parquet file")
        return read_parquet(path)
    if magic.startswith((b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")):
        raise InputError(f'Unpack "{path.name}" first: only gzip, bzip2, xz and zip are read.')
    if members:
        return read_text(partial(_open_member, path, _only_table(members)), options, usual)
    magic = re.sub(rb"^BZh\d(?=1AY)", b"BZh9", magic)
    opener: Any = next(
        (opener for start, opener in _PACKED.items() if magic.startswith(start)), open
    )
    return read_text(partial(opener, path, "rb"), options, usual)


def _only_table(members: list[str]) -> str:
    files = [name for name in members if not re.search(r"^(__MACOSX|Metadata_)|/$", name)]
    tables = [name for name in files if name.lower().endswith((".csv", ".tsv"))] or files
    if len(tables) != 1:
        raise InputError(f"The archive holds {len(tables)} files. Unpack it and name the table.")
    return tables[0]


@contextmanager
def _open_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive:
        try:
            stream = archive.open(member)
        except RuntimeError:
            raise InputError(
                f'"{path.name}" is encrypted or packed unusually. Unpack it.'
            ) from None
        with stream:
            yield stream


class Checksum:
    """The SHA-256 of the files' bytes, worked out in the background."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._digest: str | None = None
        self._thread = threading.Thread(target=self._hash, args=(files,), daemon=True)
        self._thread.start()

    def _hash(self, files: Sequence[Path]) -> None:
        digest = hashlib.sha256()
        with suppress(OSError):
            for path in files:
                with path.open("rb") as file:
                    while data := file.read(1 << 22):
                        digest.update(data)
            self._digest = digest.hexdigest()

    def __call__(self) -> str | None:
        self._thread.join()
        return self._digest

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, ({"digest": self()}.get, "digest")
