"""The steps from a table as it was published to the one that is meant."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import polars as pl

from pcareport.data import words
from pcareport.data.cells.gaps import clear_codes, declared_codes
from pcareport.data.shape.reshape import reshaped
from pcareport.data.shape.where import keep_where
from pcareport.data.table import SourceTable
from pcareport.options.data import DataOptions


def tidied(
    table: SourceTable, options: DataOptions, taken: Collection[str]
) -> tuple[SourceTable, DataOptions, dict[str, Any]]:
    """The chosen rows with a column for each variable, the options that are left to apply to it,
    and those that repeat what was recognised. `taken` are the columns asked for as numbers.
    """
    where = options.where or {}
    later = {name: values for name, values in where.items() if name not in table.positions}
    keep_where(table, {name: values for name, values in where.items() if name not in later})
    _ = table.profile  # its pass over the rows reaches the footnotes
    if codes := declared_codes(table.remarks):
        clear_codes(table, codes)
        table.note("gap_codes", labels=codes, count=len(codes))
        options = replace(options, missing_values=(*(options.missing_values or ()), *codes))
    tidy, recipe = reshaped(table, options, taken) or (table, {})
    keep_where(tidy, later)
    if recipe:
        gone = table.positions.keys() - tidy.positions.keys()
        recipe["where"] |= {name: v for name, v in where.items() if _is_slice(name, v)}
        options = replace(
            options,
            where={name: values for name, values in where.items() if name not in gone},
            exclude=tuple(name for name in options.exclude or () if name not in gone),
        )
    return tidy, options, recipe


def _is_slice(column: str, values: tuple[str, ...]) -> bool:
    """Whether a condition says what is measured, as Sex=Women does, and not where or when."""
    rows = words.says(column, "label", "time") or words.are_countries(pl.Series(values))
    return len(values) == 1 and (not rows or words.says(column, "breakdown", "unit"))
