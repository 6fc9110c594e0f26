"""Categories as variables: which columns are, what their levels are, and their dummies."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data.batch import Batch, Flaw, codes, in_natural_order
from pcareport.data.keys.structure import Keys
from pcareport.data.model import Variable
from pcareport.data.table import SourceTable, Style
from pcareport.errors import InputError

MOST_LEVELS = 250
MOST_RECOGNISED = 50  # a column with more holds names or remarks
BINARY = ("0", "1")


def holds_categories(table: SourceTable, j: int) -> bool:
    """Whether the column is words or labelled codes, and not figures that are badly written."""
    words = table.profile.flaws[j, Flaw.WORD]
    return j in table.categorical or bool(2 * words > table.profile.filled[j])


def holds_answers(table: SourceTable, j: int) -> bool:
    return table.styles.get(j, Style()).answers


def recognised(table: SourceTable, keys: Keys, reserved: Collection[int]) -> list[int]:
    """The free columns whose few values repeat."""

    def repeats(j: int) -> bool:
        texts = table.profile.sample[j].drop_nulls()
        filled = 2 * table.profile.filled[j] >= table.profile.rows
        return bool(filled and texts.n_unique() <= min(MOST_RECOGNISED, len(texts) / 2))

    texts = [j for j, kind in keys.kinds.items() if kind == "text" and j not in reserved]
    answers = [j for j in table.styles if holds_answers(table, j) and j not in reserved]
    return sorted({*answers, *(j for j in texts if holds_categories(table, j) and repeats(j))})


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def levels_of(table: SourceTable, j: int, found: pl.Series, limited: bool) -> tuple[str, ...]:
    """Those that differ only in case or spacing are one level, in its commonest spelling."""
    varied = len(found) > len({*map(_folded, found)})
    usual = Counter(table.profile.sample.get(j, ()) if varied else ())
    spellings = {_folded(text): text for text in sorted(found, key=lambda t: (usual[t], t))}
    if limited and len(spellings) > MOST_LEVELS:
        raise InputError(
            f'"{table.names[j]}" has {len(spellings):,} different values, and a category may have '
            f"at most {MOST_LEVELS}. Merge them into fewer, or leave the column out."
        )
    return tuple(in_natural_order(pl.Series([*spellings.values()], dtype=pl.String)))


def level_codes(texts: pl.Series, levels: Sequence[str]) -> Ints:
    """Each cell's position among the levels: -1 for a gap, and also for any other text."""
    found = codes(texts, levels)
    if (found < 0).sum() == texts.null_count():
        return found
    positions = {_folded(level): i for i, level in enumerate(levels)}
    spellings = texts.drop_nulls().unique().cast(pl.String)
    known = [positions.get(_folded(text), -1) for text in spellings]
    return np.where(found < 0, np.array([*known, -1])[codes(texts, spellings)], found)


def by_level(variable: Variable, levels: Sequence[str] | None) -> list[Variable]:
    """A column for each level. Without `levels`, the category is already one of 0 and 1."""
    marked = variable._replace(category=variable.name, category_label=variable.label, unit=None)
    if levels is None:
        return [marked._replace(level="Yes")]
    return [
        marked._replace(name=f"{variable.name}={x}", label=f"{variable.label}: {x}", level=x)
        for x in levels
    ]


def is_level(column: Variable) -> bool:
    """Whether this is one of a category's several columns."""
    return column.category not in (None, column.name)


def by_variable(columns: Iterable[Variable]) -> list[tuple[Variable, tuple[str, ...] | None]]:
    """The table's columns behind these, each with its levels if it was split into several."""
    found: list[tuple[Variable, tuple[str, ...] | None]] = []
    for category, run in groupby(columns, lambda each: each.category if is_level(each) else None):
        members = list(run)
        if category is None:
            found += ((each, None) for each in members)
            continue
        label = members[0].category_label or category
        whole = members[0]._replace(name=category, label=label, level=None)
        found.append((whole, tuple(str(each.level) for each in members)))
    return found


def nest_clusters(table: SourceTable, strata: int, cluster: int) -> None:
    """If a cluster's name comes in several strata, each stratum's is another cluster."""

    def pairs(batch: Batch) -> pl.DataFrame:
        found = {"stratum": batch.text(strata), "cluster": batch.text(cluster)}
        return pl.DataFrame(found).drop_nulls().unique()

    def nested(batch: Batch) -> Batch:
        names = batch.text(strata) + " / " + batch.text(cluster)
        return replace(batch, texts={**batch.texts, cluster: names.fill_null(batch.text(cluster))})

    found = table.batches.fold(pairs, lambda a, b: pl.concat([a, b]).unique())
    if strata != cluster and found["cluster"].is_duplicated().any():
        table.batches.apply(nested)
