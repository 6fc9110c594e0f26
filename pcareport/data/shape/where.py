"""The `where` option: rows chosen by a column's value."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import polars as pl

from pcareport.arrays import Mask
from pcareport.data import limits, words
from pcareport.data.batch import Batch, mask
from pcareport.data.table import SourceTable
from pcareport.errors import InputError, unknown

Conditions = Mapping[int, tuple[str, ...]]


def keep_where(table: SourceTable, where: Mapping[str, tuple[str, ...]] | None) -> None:
    if not where:
        return
    conditions = {table.find(name): values for name, values in where.items()}

    def tally(batch: Batch) -> tuple[int, int, set[tuple[int, str]]]:
        pairs = ((j, value) for j, values in conditions.items() for value in values)
        met = {(j, value) for j, value in pairs if _holds(batch, j, value).any()}
        return len(batch), int(_chosen(conditions, batch).sum()), met

    rows, kept, met = table.batches.fold(
        tally, lambda a, b: (a[0] + b[0], a[1] + b[1], a[2] | b[2])
    )
    for j, values in conditions.items():
        for value in values:
            if (j, value) not in met:
                known = table.batches.fold(partial(_distinct_texts, j), merge_examples)
                raise unknown(f'row whose "{table.names[j]}" is', value, known)
    if not kept:
        raise InputError("No row meets all the conditions in where.")
    table.change(lambda batch: batch.keep(_chosen(conditions, batch)))
    table.batches.may_hold = kept * len(table.names) <= limits.CELLS_IN_MEMORY
    facts = {table.names[j]: list(values) for j, values in conditions.items()}
    table.note("where", kept < rows, conditions=facts, kept=kept, rows=rows)


def _distinct_texts(column: int, batch: Batch) -> list[str]:
    return (
        batch.text(column).drop_nulls().unique(maintain_order=True)[: limits.SAMPLE_ROWS].to_list()
    )


def merge_examples(earlier: list[str], later: list[str]) -> list[str]:
    return list(dict.fromkeys(earlier + later))[: limits.SAMPLE_ROWS]


def _chosen(conditions: Conditions, batch: Batch) -> Mask:
    chosen = np.ones(len(batch), bool)
    for j, values in conditions.items():
        chosen &= np.any([_holds(batch, j, value) for value in values], axis=0)
    return chosen


def _holds(batch: Batch, column: int, value: str) -> Mask:
    """Whether each cell reads the same as the value, or is the same number."""
    as_number = {"true": "1", "false": "0"}.get(value.lower(), value)
    number = pl.Series([as_number]).cast(pl.Float64, strict=False)[0]
    found = np.zeros(len(batch), bool)
    if number is not None and (abs(number) < 2**53 or column not in batch.texts):
        found |= batch.numbers[:, column] == number
    if column in batch.texts:
        found |= mask(batch.text(column) == words.tidy(value))
    return found
