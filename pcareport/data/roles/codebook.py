"""A codebook: a table that gives columns their labels, units, themes, directions and steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from pcareport.data import words
from pcareport.data.batch import Batch
from pcareport.data.model import Dialect
from pcareport.data.sources import files
from pcareport.data.sources.forms import Cells, Columns, Grid
from pcareport.data.table import SourceTable
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions

FIELDS = ("label", "unit", "theme", "direction", "preprocess")
_DIRECTIONS = {
    **dict.fromkeys(("good", "+", "1", "+1", "1.0", "positive", "higher"), 1),
    **dict.fromkeys(("bad", "-", "−", "-1", "−1", "-1.0", "negative", "lower"), -1),
    **dict.fromkeys(("none", "0", "0.0"), 0),
}


def with_codebook(table: SourceTable, options: DataOptions) -> DataOptions:
    """Describe the table's columns by the codebook. It beats the file, and options beat it."""
    if options.codebook is None:
        return options
    entries = _entries(options.codebook)
    strangers = [name for name in entries if name not in table.positions]
    if len(strangers) == len(entries):
        cause = unknown("column", strangers[0], table.names) if entries else "It is empty."
        raise InputError(f"The codebook describes none of the table's columns. {cause}")
    if strangers:
        table.note("codebook_strangers", columns=strangers)

    def given(field: str) -> dict[str, str]:
        known = ((name, each) for name, each in entries.items() if name in table.positions)
        return {name: each[field] for name, each in known if each.get(field)}

    table.labels = {**table.labels, **{table.find(n): x for n, x in given("label").items()}}
    table.themes = {table.find(n): x for n, x in given("theme").items()} or table.themes
    table.directions = {table.find(n): _direction(n, x) for n, x in given("direction").items()}
    steps = options.preprocess
    return replace(
        options,
        units={**given("unit"), **(options.units or {})} or None,
        preprocess=steps
        if isinstance(steps, str)
        else {**_steps(given("preprocess")), **(steps or {})} or None,
    )


def _direction(column: str, cell: str) -> int:
    if cell.casefold() not in _DIRECTIONS:
        raise InputError(
            f'The codebook gives "{column}" the direction "{cell}". Write good, bad or nothing.'
        )
    return _DIRECTIONS[cell.casefold()]


def _steps(cells: dict[str, str]) -> dict[str, str]:
    form = DataOptions.declarations()["preprocess"].form
    return {
        name: form.checked(f'In the codebook, preprocess for "{name}"', cell)
        for name, cell in cells.items()
    }


def _entries(codebook: Path | Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """By column, the cells of its line."""
    if isinstance(codebook, Path):
        with files.reading(codebook):
            lines = _lines(files.open_file(codebook, DataOptions(), Dialect()))
    else:
        lines = [list(codebook), *map(list, zip(*codebook.values(), strict=True))]
    folded = ([cell.strip().casefold() for cell in line] for line in lines)
    top, heads = next(((i, line) for i, line in enumerate(folded) if "column" in line), (0, []))
    if not {*heads} & {*FIELDS}:
        raise InputError(
            f'The codebook needs a column named "column", and one of {", ".join(FIELDS)}.'
        )
    found: dict[str, dict[str, str]] = {}
    for line in lines[top + 1 :]:
        cells = dict(zip(heads, map(words.tidy, line), strict=False))
        entry = {field: cells.get(field, "") for field in FIELDS}
        entry = {field: cell for field, cell in entry.items() if cell.lower() not in words.GAPS}
        if (name := cells.get("column")) and found.setdefault(name, entry) != entry:
            raise InputError(f'The codebook describes "{name}" twice, in different ways.')
    return found


def _lines(source: Grid | Columns) -> list[list[str]]:
    """Every cell as text, the header's too."""
    frames: list[pl.DataFrame] = []

    def keep(cells: Cells) -> Batch:
        frames.append(cells.frame)
        return Batch(np.empty((len(cells.frame), 0)), np.arange(len(cells.frame)))

    if isinstance(source, Grid):
        width = max((len(line.cells) for line in source.lines(1)), default=1)
        frames += (cells.frame for cells in source.cells(1, width, {}, False))
    else:
        list(source.batches(keep, {}).read())
    rows = (row for frame in frames for row in frame.cast(pl.String).fill_null("").iter_rows())
    return [list(source.heading.headers), *map(list, rows)]
