"""A folder of files, read as one table."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import polars as pl

from pcareport.data import limits, words
from pcareport.data.batch import Batch
from pcareport.data.batches import Batches
from pcareport.data.cells.kinds import key_columns
from pcareport.data.cells.numbers import CellReader
from pcareport.data.model import Note
from pcareport.data.sources.files import PARQUET
from pcareport.data.sources.forms import Cells
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

_TABLE_FILE = re.compile(r"[^._].*\.(parquet|pq|(csv|tsv)(\.(gz|bz2|xz))?)", re.IGNORECASE)
_NULL = "__HIVE_DEFAULT_PARTITION__"


def list_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in folder.rglob("*")
        if _TABLE_FILE.fullmatch(file.name)
        and file.is_file()
        and not any(part[0] in "._" for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise InputError(f'The folder "{folder.name}" holds no CSV or Parquet files.')
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)))


def read_folder(
    folder: Path,
    files: Sequence[Path],
    options: DataOptions,
    read_file: Callable[[Path, DataOptions], SourceTable],
) -> SourceTable:
    """The files' rows, one file after another. Subfolders such as year=2020 add a column."""

    def partition(file: Path) -> dict[str, str | None]:
        parts = (part.partition("=") for part in file.relative_to(folder).parts[:-1])
        return {key: None if v == _NULL else unquote(v) for key, equals, v in parts if equals}

    @contextmanager
    def naming(file: Path) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{file.relative_to(folder)}: {error}") from None

    tables = {}
    parquet = {file for file in files if file.suffix.lower() in PARQUET}
    mixed = len(parquet) < len(files)  # then the options on text are for the other files
    typed = replace(options, header=None, table=None, encoding=None, sep=None) if mixed else options
    for file in files:
        with naming(file):
            tables[file] = read_file(file, typed if file in parquet else options)
            tables[file].batches.may_hold = False
    first = tables[files[0]]
    added = [key for key in partition(files[0]) if key not in first.names]
    width, orders = len(first.names), {}
    units: dict[int, tuple[str, Path]] = {}
    for file, table in tables.items():
        with naming(file):
            orders[file] = _matching(table, first, files[0].name)
        for j, unit in enumerate(map(table.unit, orders[file])):
            if unit and not words.same_unit(unit, units.setdefault(j, (unit, file))[0]):
                raise InputError(
                    f'Column "{first.names[j]}" is in {units[j][0]} in '
                    f"{units[j][1].relative_to(folder)}, but in {unit} in "
                    f"{file.relative_to(folder)}. Convert one of them."
                )

    def read() -> Iterator[Batch]:
        for file, table in tables.items():
            with naming(file):
                for batch in table.batches.read():
                    batch = _widened(
                        batch, orders[file], [partition(file).get(key) for key in added]
                    )
                    yield replace(batch, place=f"{batch.place} of {file.relative_to(folder)}")
        # Filled labels and footnotes show only as files are read.
        notes.extend(note for note in _notes(folder, tables) if note not in notes)
        first.remarks[:] = dict.fromkeys(r for table in tables.values() for r in table.remarks)

    names = [*first.headers, *added]
    rows = sum(table.batches.rows or 0 for table in tables.values())
    batches = Batches(read, may_hold=rows * width <= limits.CELLS_IN_MEMORY)
    notes = [Note("folder", {"count": len(files)})]
    whole = replace(first, headers=names, batches=batches, notes=notes)
    whole.keys = key_columns(whole, options.key_names)
    return whole


def _notes(folder: Path, tables: Mapping[Path, SourceTable]) -> list[Note]:
    """The first note of each kind, with all the files that have one."""
    kinds: dict[str, Note] = {}
    for file, table in tables.items():
        for note in table.notes:
            first = kinds.setdefault(note.code, replace(note, facts={**note.facts, "files": []}))
            first.facts["files"].append(str(file.relative_to(folder)))
    return list(kinds.values())


def _matching(table: SourceTable, first: SourceTable, first_name: str) -> list[int]:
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
    more = CellReader({}, range(len(values))).read(Cells(frame)) if values else None
    numbers = [batch.numbers[:, order], *([more.numbers] if more else [])]
    texts = {k: batch.texts[j] for k, j in enumerate(order) if j in batch.texts}
    flaws = {k: batch.flaws[j] for k, j in enumerate(order) if j in batch.flaws}
    if more:
        texts |= {len(order) + k: text for k, text in more.texts.items()}
        flaws |= {len(order) + k: found for k, found in more.flaws.items()}
    return replace(batch, numbers=np.hstack(numbers), texts=texts, flaws=flaws)
