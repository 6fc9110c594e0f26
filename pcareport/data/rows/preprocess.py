"""Logarithms and differences, and cells that lie too far out to be believed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NoReturn

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import limits
from pcareport.data.batch import Batch
from pcareport.data.keys.timing import previous_rows
from pcareport.data.model import Fences
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions
from pcareport.options.steps import STEPS, Step


def with_file_steps(table: SourceTable, options: DataOptions) -> DataOptions:
    """A file's own transformation codes hold, but for the columns that the user gave a step."""
    lines = (note.facts["steps"] for note in table.notes if note.code == "code_lines")
    own = {name: step for line in lines for name, step in line.items() if name in table.positions}
    if not own or isinstance(options.preprocess, str):
        return options
    table.note("own_steps")
    return replace(options, preprocess={**own, **(options.preprocess or {})})


def preprocessed(
    steps: Mapping[int, str], earlier: Mapping[int, int], names: Sequence[str], batch: Batch
) -> Batch:
    """Differences run along the columns that have an `earlier` one, or else down the rows.

    Those need all rows in one batch. The extra "opens" marks the rows with too few rows before.
    """
    given = batch.numbers
    if not earlier and (lags := max(STEPS[step].lags for step in steps.values())):
        previous = previous_rows(batch.extras["steps"], batch.extras["entities"])
        batch = batch.with_extras(opens=opening(previous, lags))

    def refuse(invalid: Mask, j: int, lacks: str) -> NoReturn:
        cell, row = batch.first(invalid, j), int(invalid.argmax())
        label = "" if batch.labels is None else f" ({batch.labels[row]})"
        raise InputError(
            f'Column "{names[j]}" holds {cell.text} in {cell.place}{label}, which has no {lacks}. '
            "Leave that row out, or give preprocess column by column."
        )

    def logarithm(j: int) -> Floats:
        if (invalid := given[:, j] <= 0).any():
            refuse(invalid, j, "logarithm")
        return np.log(given[:, j])

    @cache
    def center() -> Floats:
        return np.mean([logarithm(j) for j, step in steps.items() if STEPS[step].parts], axis=0)

    def series(j: int, step: Step, lags: int) -> Floats:
        if j < 0:
            return np.full(len(given), np.nan)
        if lags == 0:
            if step.growth and (invalid := given[:, j] == 0).any():
                refuse(invalid, j, "growth rate")
            return logarithm(j) - (center() if step.parts else 0) if step.log else given[:, j]
        now = series(j, step, lags - 1)
        if earlier:
            before = series(earlier.get(j, -1), step, lags - 1)
        else:
            before = np.where(previous >= 0, now[previous], np.nan)
        return now / before - 1 if step.growth and lags == 1 else difference(now, before)

    numbers = np.array(given, order="F")
    for j, name in steps.items():
        numbers[:, j] = series(j, STEPS[name], STEPS[name].lags)
    return replace(batch, numbers=numbers, borrowed=False)


def difference(now: Floats, before: Floats) -> Floats:
    changes = now - before
    known = ~np.isnan(changes)
    # An even trend's differences are one number, not that number and rounding noise.
    if known.any() and np.ptp(changes[known]) <= 8 * np.spacing(np.nanmax(np.abs(now))):
        changes[known] = changes[known][0]
    return changes


def opening(previous: Ints, lags: int) -> Mask:
    """The positions that do not have so many before them. `previous` has -1 for none."""
    reached = np.arange(len(previous))
    for _ in range(lags):
        reached = np.append(previous, -1)[reached]
    return reached < 0


def outlier_fences(table: SourceTable, columns: Sequence[int], ranges: float) -> Fences:
    cells = table.profile.rows * len(table.names)
    limits.check_cells(cells, "outlier_cells", "Choose fewer rows with where.")
    batch, bounds = table.batches.gather(), {}
    analysed = ~batch.extras.get("opens", np.zeros(len(batch), bool))
    for j in columns:
        column = batch.numbers[:, j]
        if (known := analysed & ~np.isnan(column)).any():
            lower, median, upper = np.quantile(column[known], [0.25, 0.5, 0.75]).tolist()
            if reach := ranges * (upper - lower):  # a rare answer is not an outlier
                bounds[table.names[j]] = median - reach, median + reach
    return Fences(ranges, bounds)


def clear_outlier_cells(table: SourceTable, columns: Mapping[str, int], fences: Fences) -> None:
    """Make gaps of the cells beyond the fences. `columns` has the variables' positions by name."""
    names = [name for name in columns if name in fences.bounds]
    fenced = [columns[name] for name in names]
    lower, upper = np.reshape([fences.bounds[name] for name in names], (-1, 2)).T

    def far(batch: Batch) -> Mask:
        values, opens = batch.numbers[:, fenced], batch.extras.get("opens", np.zeros(1, bool))
        return ((values < lower) | (values > upper)) & ~opens[:, None]

    def cleared(batch: Batch) -> Batch:
        numbers = np.array(batch.numbers, order="F")
        numbers[:, fenced] = np.where(far(batch), np.nan, numbers[:, fenced])
        return replace(batch, numbers=numbers, borrowed=False)

    counts = table.batches.fold(lambda batch: far(batch).sum(axis=0), np.add)
    if counts.any():
        table.change(cleared)
        worst = [names[i] for i in np.argsort(-counts, kind="stable") if counts[i]]
        facts = {"count": int(counts.sum()), "columns": worst, "ranges": f"{fences.ranges:g}"}
        table.note("outlier_cells", True, **facts)
