"""Total rows, which would dwarf the observations that they add up."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import limits, words
from pcareport.data.batch import Batch, codes
from pcareport.data.cells.dates import are_dates
from pcareport.data.shape.aggregates import among_places
from pcareport.data.table import SourceTable

_TOLERANCE = 2e-3  # published totals differ from the sum of their rounded parts
_COMPARED = 16  # columns
_SUMS = ("total", "subtotal")
_STATISTICS = ("average", "deviation", "extreme")
_PLACES = ("aggregate", "aggregate_name", "aggregate_code", "us_region")
_SUSPECT = (*_SUMS, *_STATISTICS, *_PLACES, "mentions_total")


def drop_totals(table: SourceTable, chosen_by: Collection[int], excluded: Collection[int]) -> None:
    """`chosen_by` are the columns of `where`, whose values are wanted whatever they are."""
    profile = table.profile
    worded = [j for j in sorted(profile.strays) if j not in chosen_by]
    if table.bare or not (worded or table.styles):
        return
    usable = profile.numeric & profile.varies
    usable[list(table.keys)] = False
    amounts = np.flatnonzero(
        usable & (4 * profile.numbers >= profile.numbers[usable].max(initial=0))
    )
    amounts = amounts[:: len(amounts) // _COMPARED + 1]
    dates = [j for j in table.keys if words.says(table.headers[j], "time")][:1]

    def suspicious(batch: Batch) -> bool:
        sizes = np.nan_to_num(np.abs(batch.numbers[:, amounts[:3]]), posinf=0)
        named = (
            words.are(batch.cells_of(j).unique().cast(pl.String), *_SUSPECT).any() for j in worded
        )
        return bool((3 * sizes.max(axis=0) > sizes.sum(axis=0)).any()) or any(named)

    if profile.rows > limits.SAMPLE_ROWS and not table.batches.fold(suspicious, max):
        return
    batch = table.batches.extract(amounts, {*worded, *dates})
    numbers = np.where(np.isfinite(batch.numbers), batch.numbers, np.nan)
    naming = _naming_columns(table, worded)
    aggregates, named = np.zeros((2, len(batch)), bool)
    for j in naming:
        aggregates |= among_places(table.headers[j], batch.text(j))
    for j in worded:
        named |= words.are(batch.text(j), *_SUMS, "mentions_total")
    period = np.zeros(len(batch), np.int64)
    for texts in (batch.text(j) for j in dates if 2 * batch.text(j).n_unique() <= len(batch)):
        period = codes(texts, texts.drop_nulls().unique()) + 1
    with np.errstate(all="ignore"):
        totals = np.zeros(len(batch), bool)
        totals[~aggregates] = _sums(numbers[~aggregates], named[~aggregates], period[~aggregates])
        for j in worded:
            totals |= _summaries(numbers, batch.text(j), totals | aggregates, j in naming)

    quotable = [j for j in (*naming, *worded) if j not in excluded]
    for code, found in {"aggregates": aggregates, "totals": totals}.items():
        if found.any():
            rows = np.flatnonzero(found)[:2000].tolist()
            labels = [_label(batch, row, quotable) for row in rows]
            examples = sorted(dict.fromkeys(labels), key=lambda label: label != "World")
            table.note(
                code, True, count=int(found.sum()), labels=examples[:20], distinct=len(examples)
            )
    if len(dropped := batch.rows[aggregates | totals]):
        table.change(lambda batch: batch.keep(~np.isin(batch.rows, dropped)))


def _label(batch: Batch, row: int, columns: list[int]) -> str:
    texts = (batch.cells_of(j)[row] for j in columns)
    return next(filter(None, texts), None) or replace(batch, texts={}).cell(row, 0).place


def _naming_columns(table: SourceTable, worded: list[int]) -> list[int]:
    """The columns that name the rows. In a column of classes, "Euro area" is no aggregate."""
    profile = table.profile
    keys = [
        j
        for j in table.keys
        if words.says(table.headers[j], "code", "run_together") and j in profile.sample
    ]
    distinct = {j: profile.sample[j].n_unique() for j in [*worded, *keys]}
    dated = {j for j in distinct if are_dates(profile.sample[j], numbers_too=False)}
    most = max((count for j, count in distinct.items() if j not in dated), default=0)
    return [j for j in worded if distinct[j] >= max(0.7 * most, min(4, profile.rows))]


def _sums(numbers: Floats, named: Mask, period: Ints) -> Mask:
    """The rows that add up those next to them, or all the others, in their period.

    Some row of a long table adds up by chance. So one that is not `named` as a total counts only
    if it is large, and such rows account for half of the table.
    """
    found, parts = np.zeros((2, len(numbers)), bool)
    rows = np.argsort(period, kind="stable")
    while len(rows) > 2 and numbers.shape[1] > 1:  # subtotals first, and then the totals of those
        x = numbers[rows]
        x = np.where((x % 1 == 0) & (np.abs(x) < 20) & ~named[rows, None], np.inf, x)
        start, stop = _runs(np.nan_to_num(numbers[rows]), x, period[rows])
        sums = (stop - start >= 2) & ~parts[rows]
        edges = np.bincount(start[sums], minlength=len(x) + 1)
        inside = np.cumsum(edges - np.bincount(stop[sums], minlength=len(x) + 1))[:-1]
        inside = inside > (sums & (start <= np.arange(len(x))) & (np.arange(len(x)) < stop))
        covered = 2 * inside.sum() >= len(x) > 4 and inside.sum() > sums.sum()
        sums &= named[rows] | (covered & ~inside)
        if not sums.any():
            break
        found[rows[sums]] = True
        parts[rows[inside & ~named[rows]]] = covered
        rows = rows[~sums]
    return found


def _runs(parts: Floats, x: Floats, period: Ints) -> tuple[Ints, Ints]:
    """For each row of `x`, a run of rows whose sum without it is that row; else an empty run."""
    own, running = np.arange(len(x)), np.vstack([0 * parts[:1], np.cumsum(parts, axis=0)])
    first, last = (np.searchsorted(period, period, side) for side in ("left", "right"))
    runs = [(first, last), (first, own), (own + 1, last)]
    for j in np.flatnonzero((parts >= 0).all(axis=0))[-3:]:
        middles = (running[1:, j] + running[:-1, j]) / 2
        ends = np.searchsorted(
            middles, [running[1:, j] + parts[:, j], running[:-1, j] - parts[:, j]]
        )
        runs += [(own + 1, np.clip(ends[0], own + 1, last)), (np.clip(ends[1], first, own), own)]
    start, stop = np.zeros((2, len(x)), np.int64)
    for a, b in runs:
        sums = running[b] - running[a] - parts * ((a <= own) & (own < b))[:, None]
        compared = ~np.isnan(x) & ((parts != 0) | (sums != 0))
        equal = (compared & np.isfinite(x) & (np.abs(sums - x) <= _TOLERANCE * np.abs(x))).sum(
            axis=1
        )
        # Ratios do not add up, so half of the columns will do.
        fits = (equal >= np.maximum(2, compared.sum(axis=1) / 2)) & (b - a > stop - start)
        start[fits], stop[fits] = a[fits], b[fits]
    return start, stop


def _summaries(numbers: Floats, names: pl.Series, gone: Mask, naming: bool) -> Mask:
    """The rows whose numbers bear out a name such as Total or Max, which a firm or a person has."""
    found = np.zeros(len(names), bool)
    suspects = words.are(names, *_SUMS, *_STATISTICS) & ~gone
    rest = np.ma.masked_invalid(numbers[~suspects & ~gone])
    if not (suspects.any() and len(rest) >= max(2, suspects.sum())):
        return found
    closing = np.logical_and.accumulate((suspects | gone)[::-1])[::-1]
    for name in names.filter(suspects).unique():
        rows = suspects & (names == name).fill_null(False).to_numpy()
        own, alone = np.ma.masked_invalid(numbers[rows]), rows.sum() == 1
        at_edge = bool(rows[0] or closing[rows].any()) or words.says(name, "subtotal")
        # A total of rates is about their mean.
        central = abs(own.mean(0) - rest.mean(0)) < rest.std(0) * (0.75 if alone else 0.25)
        if words.says(name, *_SUMS) and (at_edge or (naming and not alone)):
            share = rest.sum(0) / own.sum(0)  # the parts may be incomplete, or at several levels
            nested = np.isin(share.round(1), (2, 3, 4)) & (own.max(0) > rest.max(0))
            agrees = ((share > 0) & (share < 1.05)) | nested | (central & at_edge)
            agrees |= bool((abs(share - 1) < 0.01).any())  # the other columns are ratios
        elif alone and naming and closing[rows].all():
            bounds = [rest.max(0), rest.min(0), rest.std(0, ddof=1), rest.sum(0)]
            agrees = np.any([abs(own[0] - b) <= 0.05 * abs(b) for b in bounds], axis=0)
            agrees = agrees | (central & words.says(name, "average"))
        else:
            continue
        found |= rows & (
            2 * np.ma.filled(agrees, False).sum() > np.count_nonzero(own.count(0)) > 0
            or not own.count()
        )
    return found
