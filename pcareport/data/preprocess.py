"""Logarithms and differences."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pcareport.data.batch import Batch
from pcareport.data.model import Preprocess
from pcareport.data.timing import differences, previous_rows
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
        previous = previous_rows(batch)
        for j in differenced:
            numbers[:, j] = differences(numbers[:, j], previous)
        batch = batch.with_extras(opens=previous < 0)
    return replace(batch, numbers=numbers, borrowed=False)
