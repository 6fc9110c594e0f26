"""Files, folders and standard input: which reader each needs, and its checksum."""

import bz2
import gzip
import hashlib
import lzma
import re
import shutil
import tempfile
import threading
import weakref
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
import polars as pl

from pcareport.data import headers, limits
from pcareport.data.batch import Batch
from pcareport.data.cells import CellReader
from pcareport.data.model import Note
from pcareport.data.sources.frames import read_parquet
from pcareport.data.sources.text import read_text
from pcareport.data.table import Batches, Table
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions

STATISTICAL = (".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt")
_TABLE_FILE = re.compile(r"[^._].*\.(parquet|pq|(csv|tsv)(\.(gz|bz2|xz))?)", re.IGNORECASE)
_PACKED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class Spool:
    """A pipe's bytes in a temporary file, since they are read more than once."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        with tempfile.NamedTemporaryFile(prefix="pcareport-", delete=False) as file:
            self.path, self.name = Path(file.name), name
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(stream, file)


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


def list_files(path: Path) -> list[Path]:
    if path.is_dir():
        files = [
            file
            for file in path.rglob("*")
            if _TABLE_FILE.fullmatch(file.name)
            and file.is_file()
            and not any(part[0] in "._" for part in file.relative_to(path).parts)
        ]
        if not files:
            raise InputError(f'The folder "{path.name}" holds no CSV or Parquet files.')
        return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))
    if not path.exists():
        beside = [each.name for each in path.parent.glob("*")] if path.parent.is_dir() else []
        _, found, guess = str(unknown("file", path.name, beside)).partition(" Did you mean ")
        raise InputError(f'There is no file "{path}".{found}{guess}')
    return [path]


def read_path(path: Path, files: Sequence[Path], options: DataOptions) -> Table:
    return _read_folder(path, files, options) if path.is_dir() else _read_file(path, options)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, pl.exceptions.PolarsError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f'"{path.name}" cannot be read: {reason.rstrip(".")}.') from None


def _read_file(path: Path, options: DataOptions) -> Table:
    with reading(path):
        stamp = _stamp(path)
        table = _reader_for(path, options)
    read = table.batches.read

    def check() -> None:
        if _stamp(path) != stamp:
            raise InputError(f'"{path.name}" has changed since it was first read.')

    def read_unchanged() -> Iterator[Batch]:
        with reading(path):
            check()
            for batch in read():
                check()
                yield batch

    table.batches.read = read_unchanged
    return table


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _reader_for(path: Path, options: DataOptions) -> Table:
    with path.open("rb") as file:
        magic = file.read(12)
    members = []
    if magic.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            members = archive.namelist()
    if magic.startswith(b"\xd0\xcf\x11\xe0") or {"[Content_Types].xml", "mimetype"} & set(members):
        from pcareport.data.sources.workbook import read_workbook

        options.check_source("a workbook", "sheet", "header")
        return read_workbook(path, options)
    if options.sheet is not None:
        raise InputError(f'sheet was given, but "{path.name}" is not a workbook.')
    suffix = ".dta" if magic.startswith(b"<stata_dta>") else path.suffix.lower()
    if suffix in STATISTICAL:
        from pcareport.data.sources.statistical import read_statistical

        options.check_source(f"a {suffix} file", "encoding")
        return read_statistical(path, suffix, options)
    if magic.startswith(b"PAR1\x15") or suffix in (".parquet", ".pq"):
        options.check_source("a Parquet file")
        return read_parquet(path, options)
    if magic.startswith((b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")):
        raise InputError(f'Unpack "{path.name}" first: only gzip, bzip2, xz and zip are read.')
    if members:
        return read_text(partial(_open_member, path, _only_table(members)), options)
    magic = re.sub(rb"^BZh\d(?=1AY)", b"BZh9", magic)
    opener: Any = next(
        (opener for start, opener in _PACKED.items() if magic.startswith(start)), open
    )
    return read_text(partial(opener, path, "rb"), options)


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


def _read_folder(folder: Path, files: Sequence[Path], options: DataOptions) -> Table:
    """The files' rows, one file after another. Subfolders such as year=2020 add a column."""

    def partition(file: Path) -> dict[str, str]:
        parts = (part.partition("=") for part in file.relative_to(folder).parts[:-1])
        return {key: unquote(value) for key, equals, value in parts if equals}

    @contextmanager
    def naming(file: Path) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{file.relative_to(folder)}: {error}") from None

    tables = {}
    parquet = {file for file in files if file.suffix.lower() in (".parquet", ".pq")}
    mixed = len(parquet) < len(files)  # then the options on text are for the other files
    typed = replace(options, header=None, encoding=None, sep=None) if mixed else options
    for file in files:
        with naming(file):
            tables[file] = _read_file(file, typed if file in parquet else options)
            tables[file].batches.may_hold = False
    first = tables[files[0]]
    added = [key for key in partition(files[0]) if key not in first.names]
    width = len(first.names)

    def read() -> Iterator[Batch]:
        for file, table in tables.items():
            with naming(file):
                order = _matching(table, first, files[0].name)
                for batch in table.batches.read():
                    batch = _widened(batch, order, [partition(file).get(key) for key in added])
                    yield replace(batch, place=f"{batch.place} of {file.relative_to(folder)}")

    names = [*first.headers, *added]
    rows = sum(table.batches.rows or 0 for table in tables.values())
    batches = Batches(read, may_hold=rows * width <= limits.CELLS_IN_MEMORY)
    keys = first.keys | headers.key_columns(names, options)
    notes = [Note("folder", {"count": len(files)}), *first.notes]
    return replace(first, headers=names, batches=batches, keys=keys, notes=notes)


def _matching(table: Table, first: Table, first_name: str) -> list[int]:
    if table.names == first.names:
        return list(range(len(first.names)))
    if odd := sorted(set(table.names) ^ set(first.names)):
        raise InputError(f'Its columns differ from those of {first_name}: only one has "{odd[0]}".')
    return [table.find(name) for name in first.names]


def _widened(batch: Batch, order: list[int], values: list[str | None]) -> Batch:
    """The batch with its columns in this order, and a constant column for each value."""
    if not values and order == sorted(order):
        return batch
    frame = pl.DataFrame(
        [pl.Series(str(k), [v] * len(batch), pl.String) for k, v in enumerate(values)]
    )
    more = CellReader({}, range(len(values))).read(frame) if values else None
    numbers = [batch.numbers[:, order], *([more.numbers] if more else [])]
    texts = {k: batch.texts[j] for k, j in enumerate(order) if j in batch.texts}
    flaws = {k: batch.flaws[j] for k, j in enumerate(order) if j in batch.flaws}
    if more:
        texts |= {len(order) + k: text for k, text in more.texts.items()}
        flaws |= {len(order) + k: found for k, found in more.flaws.items()}
    return replace(batch, numbers=np.hstack(numbers), texts=texts, flaws=flaws)
