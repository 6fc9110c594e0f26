"""Each entity's or each period's means, taken out of its rows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pcareport.arrays import Floats, sums_by
from pcareport.data.batch import Batch, codes
from pcareport.data.keys.structure import Keys
from pcareport.data.model import Within
from pcareport.data.roles.choose import Roles
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

ROUNDING = 1e-12  # of a column's size; less than this is left only by rounding


def take_out_means(
    table: SourceTable, keys: Keys, roles: Roles, options: DataOptions, private: Collection[int]
) -> tuple[Roles, Within]:
    """Of the observed cells, weighted. A variable with nothing left is set aside."""
    entity = roles.cluster if keys.entity is None else keys.entity
    by_entity = options.within == "entity"
    if roles.target is not None:
        raise InputError("A regression takes out means with absorb, not with within.")
    if options.categorical:
        raise InputError("within takes out means, which categories do not have.")
    if entity is None or not (by_entity or keys.time):
        raise InputError(
            f'within="{options.within}" needs a panel. Name the column of entities in cluster'
            f"{'' if by_entity else ', and that of the periods in time'}."
        )
    by = [entity] if by_entity else list(keys.time)
    columns = [*roles.variables, *roles.supplementary]
    levels, means = _means(table, by, columns, fewest=1)
    table.batches.apply(partial(_less_means, by, columns, levels, means))
    left = table.batches.fold(lambda b: np.fmax.reduce(np.abs(b.numbers[:, columns])), np.fmax)
    flat = {j for j, x, m in zip(columns, left, means.T, strict=True) if not x > _noise(m)}
    table.note(f"within_{options.within}", columns=[table.names[j] for j in by], count=len(levels))
    table.note_columns(f"fixed_in_{options.within}", sorted(flat), loss=True)
    varying = [i for i, j in enumerate(roles.variables) if j not in flat]
    roles = replace(
        roles,
        variables=[roles.variables[i] for i in varying],
        supplementary=[j for j in roles.supplementary if j not in flat],
    )
    # The values of a private column are not the file's own, so new rows could not be matched.
    known = {} if {*by} & {*private} else dict(zip(levels, means[:, varying], strict=True))
    return roles, Within(tuple(table.names[j] for j in by), known)


def take_out_fitted_means(table: SourceTable, variables: Sequence[int], fitted: Within) -> None:
    """An entity or period that is new loses the means of its own new rows, if it has several."""
    by = table.find_all(fitted.columns)
    if any(each.shape != (len(variables),) for each in fitted.means.values()):
        raise InputError("The saved model is damaged: its means do not fit its variables.")
    levels, means = _means(table, by, variables, fewest=2)
    for i, level in enumerate(levels):
        means[i] = fitted.means.get(level, means[i])
    table.batches.apply(partial(_less_means, by, variables, levels, means))


def _noise(means: Floats) -> float:
    return ROUNDING * float(np.fmax.reduce(np.abs(means)))


def _keys(by: Sequence[int], batch: Batch) -> pl.Series:
    return pl.select(pl.concat_str([batch.text(j) for j in by], separator=" ")).to_series()


def _means(
    table: SourceTable, by: Sequence[int], columns: Sequence[int], fewest: int
) -> tuple[list[str], Floats]:
    """By level. NaN where it has no value, or fewer rows than `fewest`."""

    def summarize(batch: Batch) -> list[tuple[pl.Series, Floats]]:
        values = batch.numbers[:, columns]
        weights = batch.extras.get("weights", np.ones(len(batch)))
        masses = ~np.isnan(values) * weights[:, None]
        terms = np.column_stack([np.nan_to_num(values) * masses, masses, np.ones(len(batch))])
        return [_summed(_keys(by, batch), terms)]

    keys, parts = zip(*table.batches.fold(summarize, list.__add__), strict=True)
    levels, sums = _summed(pl.concat(keys), np.vstack(parts))
    totals, masses = np.hsplit(sums[:, :-1], 2)
    enough = (masses > 0) & (sums[:, -1:] >= fewest)
    return levels.to_list(), totals / np.where(enough, masses, np.nan)


def _summed(keys: pl.Series, terms: Floats) -> tuple[pl.Series, Floats]:
    levels = keys.drop_nulls().unique(maintain_order=True)
    places = codes(keys, levels) + 1
    return levels, sums_by(places, terms, len(levels) + 1)[1:]


def _less_means(
    by: Sequence[int], columns: Sequence[int], levels: Sequence[str], means: Floats, batch: Batch
) -> Batch:
    places, numbers = codes(_keys(by, batch), levels), np.array(batch.numbers, order="F")
    numbers[:, columns] -= np.vstack([means, np.full(len(columns), np.nan)])[places]
    return replace(batch, numbers=numbers, borrowed=False)
