"""Columns that restate the others: totals, aggregates of countries, and ranks by a score."""

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import words
from pcareport.data.shape.aggregates import among_places
from pcareport.data.table import SourceTable


def aggregates(table: SourceTable, columns: Ints) -> list[int]:
    """Known aggregates among columns that are countries, and a total that adds up the others."""
    names = pl.Series([table.names[j] for j in columns], dtype=pl.String)
    known = among_places("", names)
    if not (words.are_countries(names) or names.filter(known).str.contains("countries").any()):
        known[:] = False
    head = table.profile.head[:, columns]
    for k in np.flatnonzero(words.are(names, "total")):
        others = np.nansum(head[:, ~known], axis=1) - head[:, k]
        known[k] = len(columns) > 3 and np.isclose(others, head[:, k], rtol=2e-3).mean() > 0.9
    return columns[known].tolist()


def ranks(table: SourceTable, columns: Ints) -> list[int]:
    """Those that put the rows in the order of a column beside them, or do so within groups."""
    named = {j for j in table.keys if j in columns and words.says(table.headers[j], "rank")}
    head, free = table.profile.head, {*columns.tolist()} - named

    def follows(j: int, k: int) -> bool:
        pair = pl.DataFrame(head[:, [j, k]], ["rank", "score"], orient="row").drop_nans()
        agreement = pair.select(pl.corr("rank", "score", method="spearman")).item()
        return len(pair) >= 10 and abs(agreement) > 0.98

    found = [j for j in named if any(follows(j, k) for k in free & {*range(j - 3, j + 4)})]
    return found + [j for j in named if found and words.says(table.headers[j], "group_rank")]
