"""Logarithms and differences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.batch import Batch
from pcareport.data.model import Preprocess
from pcareport.data.timing import previous_rows
from pcareport.errors import InputError


def preprocessed(steps: Mapping[int, Preprocess], names: Sequence[str], batch: Batch) -> Batch:
    """Differences need all rows in one batch. The extra "opens" marks the rows that have none."""
    numbers = np.array(batch.numbers, order="F")
    for j, step in steps.items():
        if step != "diff":
            if (invalid := numbers[:, j] <= 0).any():
                cell, row = batch.first(invalid, j), int(invalid.argmax())
                label = "" if batch.labels is None else f" ({batch.labels[row]})"
                raise InputError(
                    f'Column "{names[j]}" holds {cell.text} in {cell.place}{label}, which has no '
                    "logarithm. Leave that row out, or give preprocess column by column."
                )
            np.log(numbers[:, j], out=numbers[:, j])
    differenced = [j for j, step in steps.items() if step != "log"]
    if differenced:
        previous = previous_rows(batch.extras["steps"], batch.extras["entities"])
        for j in differenced:
            numbers[:, j] = _differences(numbers[:, j], previous)
        batch = batch.with_extras(opens=previous < 0)
    return replace(batch, numbers=numbers, borrowed=False)


def _differences(levels: Floats, previous: Ints) -> Floats:
    changes = np.where(previous >= 0, levels - levels[previous], np.nan)
    known = ~np.isnan(changes)
    # An even trend's differences are one number, not that number and rounding noise.
    if known.any() and np.ptp(changes[known]) <= 8 * np.spacing(np.nanmax(np.abs(levels))):
        changes[known] = changes[known][0]
    return changes
