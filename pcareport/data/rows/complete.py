"""Leaving out the rows that lack a value, a weight or an earlier period, and counting them."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data.batch import Batch, mask
from pcareport.data.keys.labels import first_labels
from pcareport.data.keys.timing import UNDATED
from pcareport.data.profile import Profile, profile_batch
from pcareport.data.roles.choose import Roles, present
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

_EXAMPLES = 20
FEW_INCOMPLETE = 0.05  # of the rows: missing="auto" leaves out so many, and estimates past that


@dataclass(frozen=True)
class RowCounts:
    kept: Mapping[int, int]  # rows, by the number of their batch
    lost: Counter[str]  # rows, by the reason
    gaps: Counter[int]  # the rows lost to gaps, by the columns that have them
    examples: list[str]  # the labels of the first such rows
    levels: Mapping[int, pl.Series]
    profile: Profile | None  # of the rows that are kept
    blank: Counter[int] = field(default_factory=Counter)  # kept rows, by the category they lack
    latest: tuple[str, int, int] | None = None  # the last date, its rows lost to gaps, all its rows

    def merge(self, later: "RowCounts") -> "RowCounts":
        both = self.profile and later.profile and self.profile.merge(later.profile)
        return RowCounts(
            {**self.kept, **later.kept},
            self.lost + later.lost,
            self.gaps + later.gaps,
            (self.examples + later.examples)[:_EXAMPLES],
            {j: pl.concat([levels, later.levels[j]]).unique() for j, levels in self.levels.items()},
            both or self.profile or later.profile,
            self.blank + later.blank,
            self.latest,  # dated rows are one batch
        )

    def empty_cells(self, roles: Roles, levels: Mapping[int, Sequence[str]]) -> Ints | None:
        """In the kept rows, by analysed column, if there are any."""
        assert self.profile
        found, widths = self.profile.rows - self.profile.numbers, np.ones_like(self.profile.numbers)
        for j in roles.categorical:
            found[j], widths[j] = self.blank[j], len(levels[j])
        found = np.repeat(found[list(roles.variables)], widths[list(roles.variables)])
        return found if found.any() else None


def keep_complete(
    table: SourceTable, roles: Roles, options: DataOptions, time: int | None
) -> RowCounts:
    profile, numeric = table.profile, [*roles.variables, *roles.controls, *present(roles.target)]
    complete = (profile.numbers[numeric] == profile.rows).all()
    if complete and not (roles.preprocess or present(roles.weights, time, *roles.categories)):
        return RowCounts(profile.counts, Counter(), Counter(), [], {}, profile)
    rows = _RowFilter(table.names, roles, options.missing, time, bool(options.frequencies))
    if options.missing == "auto":
        rows = replace(rows, missing="impute" if _worth_estimating(table, rows) else "drop")
    counts = table.batches.fold(rows.count, RowCounts.merge)
    if (lost := counts.lost).total():
        table.batches.apply(rows.keep)
    if lost["opens"]:
        table.note("first_periods", True, count=lost["opens"])
    if lost["gaps"]:
        table.note(
            "incomplete_rows",
            True,
            count=lost["gaps"],
            rows=lost["gaps"] + lost["weightless"] + sum(counts.kept.values()),
            columns={table.names[j]: n for j, n in counts.gaps.most_common() if n},
            labels=counts.examples,
            fillable=rows.missing != "impute"
            and roles.target is None
            and any(counts.gaps[j] for j in roles.variables),
            latest=counts.latest if counts.latest and counts.latest[1] else None,
        )
    if lost["weightless"] and roles.weights is not None:
        table.note(
            "zero_weights", True, count=lost["weightless"], column=table.names[roles.weights]
        )
    if roles.group is not None and counts.blank[roles.group]:
        table.note("ungrouped", count=counts.blank[roles.group], column=table.names[roles.group])
    return counts


def _worth_estimating(table: SourceTable, rows: "_RowFilter") -> bool:
    """A regression never is. Nor are a few incomplete rows, unless they hold the latest date."""
    if rows.roles.target is not None:
        return False
    incomplete, total, latest = table.batches.fold(rows.incomplete, operator.add)
    return bool(incomplete > FEW_INCOMPLETE * total or latest)


def _any_of(gaps: dict[int, Mask], n_rows: int) -> Mask:
    return np.any([np.zeros(n_rows, bool), *gaps.values()], axis=0)


@dataclass(frozen=True)
class _RowFilter:
    names: Sequence[str]
    roles: Roles
    missing: str
    time: int | None
    whole_weights: bool

    def keep(self, batch: Batch) -> Batch:
        return batch.keep(self._verdicts(batch)[0])

    def incomplete(self, batch: Batch) -> Ints:
        """The rows with a gap in a variable, all rows, and the former at the latest date."""
        used = ~batch.extras.get("opens", np.zeros(len(batch), bool))
        found = _any_of(self._gaps(batch, self.roles.variables), len(batch)) & used
        return np.array([found.sum(), used.sum(), (found & self._latest(batch)).sum()])

    def _gaps(self, batch: Batch, columns: Sequence[int]) -> dict[int, Mask]:
        """Of the columns that may have any."""
        split = {*self.roles.categorical}.intersection(columns)
        positions = np.asarray(columns, np.int64)
        unfinished = positions[~np.isfinite(batch.fingerprint)[positions]].tolist()
        found = {j: np.isnan(batch.numbers[:, j]) for j in unfinished if j not in split}
        return found | {j: mask(batch.cells_of(j).is_null()) for j in sorted(split)}

    def _latest(self, batch: Batch) -> Mask:
        if self.time is None:
            return np.zeros(len(batch), bool)
        return batch.extras["steps"] == batch.extras["steps"].max()

    def count(self, batch: Batch) -> RowCounts:
        kept, lost, gaps = self._verdicts(batch)
        rest, last, latest = batch.keep(kept), self._latest(batch), None
        if self.time is not None:
            date = batch.voice(batch.text(self.time)[int(last.argmax())] or "")
            latest = date, int((last & lost["gaps"]).sum()), int(last.sum())
        texts = {j: rest.cells_of(j) for j in self.roles.categories}
        return RowCounts(
            {batch.number: len(rest)},
            Counter({reason: int(rows.sum()) for reason, rows in lost.items()}),
            Counter({j: int((rows & lost["gaps"]).sum()) for j, rows in gaps.items()}),
            first_labels(batch, lost["gaps"], _EXAMPLES),
            {j: text.drop_nulls().unique().cast(pl.String) for j, text in texts.items()},
            profile_batch((), rest) if len(rest) else None,
            Counter({j: text.null_count() for j, text in texts.items()}),
            latest,
        )

    def _verdicts(self, batch: Batch) -> tuple[Mask, dict[str, Mask], dict[int, Mask]]:
        """The rows to keep, the others by reason, and the gaps by column."""
        roles, nothing = self.roles, np.zeros(len(batch), bool)
        needed = self._gaps(batch, [*present(roles.target), *roles.numeric_controls])
        for j in present(roles.cluster, roles.strata, *roles.dummies):
            needed[j] = mask(batch.cells_of(j).is_null())
        undated = nothing
        if self.time is not None:
            undated = needed[self.time] = batch.extras["steps"] == UNDATED
        gaps = self._gaps(batch, roles.variables)
        if self.missing == "impute":
            sparse = 2 * sum(gaps.values(), nothing.astype(int)) > len(roles.variables)
            sparse &= roles.target is None  # in a forecast, series that start later have no say
            gaps = {j: rows & sparse for j, rows in gaps.items()}
        gaps |= needed

        opens = batch.extras.get("opens", nothing) & ~undated
        lost = {"opens": opens, "gaps": _any_of(gaps, len(batch)) & ~opens}
        if self.missing == "error" and lost["gaps"].any():
            row = int(lost["gaps"].argmax())
            j = next(j for j, rows in gaps.items() if rows[row])
            raise InputError(
                f'Column "{self.names[j]}" has no value in {batch.cell(row, j).place}. '
                'Fill it in, or give missing="auto".'
            )
        kept = ~(opens | lost["gaps"])
        if roles.weights is not None:
            weights = batch.extras["weights"]
            self._check_weights(batch, np.where(kept, weights, 0), roles.weights)
            lost["weightless"] = kept & (weights == 0)
            kept &= weights != 0
        return kept, lost, gaps

    def _check_weights(self, batch: Batch, weights: Floats, column: int) -> None:
        faults = {"is missing": np.isnan(weights), "is negative": weights < 0}
        if self.whole_weights:
            faults["is not a whole number"] = weights != np.round(weights)
        for fault, found in faults.items():
            if found.any():
                raise InputError(
                    f"The {'frequency' if self.whole_weights else 'weight'} in column "
                    f'"{self.names[column]}" {fault} in {batch.first(found, column).place}.'
                )
