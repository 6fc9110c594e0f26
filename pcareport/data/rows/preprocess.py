"""Logarithms and differences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.batch import Batch
from pcareport.data.keys.timing import previous_rows
from pcareport.data.model import Preprocess
from pcareport.errors import InputError


def preprocessed(
    steps: Mapping[int, Preprocess], earlier: Mapping[int, int], names: Sequence[str], batch: Batch
) -> Batch:
    """Differences run along the columns that have an `earlier` one, or else down the rows.

    Those need all rows in one batch. The extra "opens" marks the rows that have no row before.
    """
    numbers = np.array(batch.numbers, order="F")

    def levels(j: int, step: Preprocess) -> Floats:
        if step != "diff":
            if (invalid := batch.numbers[:, j] <= 0).any():
                cell, row = batch.first(invalid, j), int(invalid.argmax())
                label = "" if batch.labels is None else f" ({batch.labels[row]})"
                raise InputError(
                    f'Column "{names[j]}" holds {cell.text} in {cell.place}{label}, which has no '
                    "logarithm. Leave that row out, or give preprocess column by column."
                )
            return np.log(batch.numbers[:, j])
        return batch.numbers[:, j]

    if not earlier and any(step != "log" for step in steps.values()):
        previous = previous_rows(batch.extras["steps"], batch.extras["entities"])
        batch = batch.with_extras(opens=previous < 0)
    for j, step in steps.items():
        numbers[:, j] = levels(j, step)
        if step != "log" and earlier:
            numbers[:, j] -= levels(earlier[j], step) if earlier.get(j, -1) >= 0 else np.nan
        elif step != "log":
            numbers[:, j] = _differences(numbers[:, j], previous)
    return replace(batch, numbers=numbers, borrowed=False)


def _differences(levels: Floats, previous: Ints) -> Floats:
    changes = np.where(previous >= 0, levels - levels[previous], np.nan)
    known = ~np.isnan(changes)
    # An even trend's differences are one number, not that number and rounding noise.
    if known.any() and np.ptp(changes[known]) <= 8 * np.spacing(np.nanmax(np.abs(levels))):
        changes[known] = changes[known][0]
    return changes
