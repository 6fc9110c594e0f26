"""The analysis that an index rests on, which may differ a little from the one it was asked of."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pcareport.arrays import Floats, weighted_quantiles
from pcareport.core.fit import PCAFit
from pcareport.core.passes import stacked, weights_of
from pcareport.data import words
from pcareport.data.load import load
from pcareport.data.model import Block, Dataset, Variable
from pcareport.data.new_rows import load_new_rows
from pcareport.data.rows.blocks import ChangedRows
from pcareport.errors import InputError
from pcareport.methods.ranking.options import IndexOptions, Kind
from pcareport.options.data import DataOptions
from pcareport.options.model import DEFAULT_SHARE

MOST_CODES = 300
STEADY_DRIFT = 0.8  # the correlation of the first component with time


def every_row(source: Any, options: DataOptions) -> Dataset:
    """A PCA can spare a few incomplete rows, but an index owes each of them a score."""
    filling = replace(options, missing="impute") if options.missing == "auto" else options
    return replace(load(source, filling), options=options)


def with_every_row(fit: PCAFit) -> PCAFit:
    data = fit.require_given("ranking")
    spared = any(note.code == "incomplete_rows" and note.facts["fillable"] for note in data.notes)
    if not (spared and data.options.missing == "auto"):
        return fit
    return PCAFit.of(every_row(data, data.options), fit.options)


def without_trends(fit: PCAFit) -> PCAFit:
    """The changes of series whose index would do little but count the years, unless the user has
    said how to transform them."""
    data = fit.require_given("ranking")
    if not data.time or data.options.preprocess or any(v.preprocess for v in fit.variables):
        return fit
    drift = np.corrcoef(fit.scores[:, 0], data.time.years)[0, 1]
    return fit.answer if abs(drift) >= STEADY_DRIFT else fit


def without_noise(fit: PCAFit) -> PCAFit:
    """A rotation would spread noise over all the components, unless the user chose how many."""
    options, count = fit.options, fit.n_dimensions
    chosen = options.keep != DEFAULT_SHARE or options.names or options.concepts or options.reverse
    if chosen or not fit.rotation or count is None or count >= fit.kept:
        return fit
    return PCAFit(fit.estimate, replace(options, keep=max(count, 1)), fit.decomposition)


def tails(data: Dataset, part: float) -> Floats:
    """Each variable's lower and upper limit. One that they would make constant keeps its range."""
    block = data.rows.whole()
    weights = weights_of(block)

    def limits(column: Floats) -> Floats:
        values, masses = column[seen := ~np.isnan(column)], weights[seen]
        lower, upper = (s * weighted_quantiles(s * values, masses, part + 1e-9) for s in (1, -1))
        return np.array([lower, upper] if lower < upper else [-1e299, 1e299])

    return np.column_stack(list(map(limits, block.values.T)))


def clipped(limits: Floats | None, block: Block) -> Block:
    return block if limits is None else replace(block, values=np.clip(block.values, *limits))


def winsorized(fit: PCAFit, limits: Floats) -> PCAFit:
    data = fit.require_given("ranking")
    rows = ChangedRows(data.rows, partial(clipped, limits))
    return PCAFit.of(replace(data, rows=rows), fit.options)


def members_of(data: Dataset, column: str) -> Floats:
    """The people in each row, read from the source, in which the column need have no role."""
    table = load_new_rows(data, data.conventions, [Variable(column, column)], (), data.options)
    numbers = np.concatenate([block.labels.rows for block in table.rows])
    order, labels = np.argsort(numbers), data.rows.whole().labels
    found = stacked(table, lambda block: block.values[:, 0])
    members = found[order[np.searchsorted(numbers, labels.rows, sorter=order)]]
    for row in np.flatnonzero(~(members >= 0))[:1]:
        fault = "is missing" if np.isnan(members[row]) else "is negative"
        raise InputError(
            f'The number of members in "{column}" {fault} for {labels.spoken(np.array([row]))[0]}.'
        )
    if not members.any():
        raise InputError(f'No row has any members in "{column}".')
    return members


def kind_of(data: Dataset, options: IndexOptions) -> Kind:
    """Which question the rows ask: who is where, how they are spread, or what is new."""
    series = bool(data.time and not data.cluster)
    if not series and (options.kind == "series" or options.previous):
        raise InputError(
            "An index over time needs one row for each date. Name the dates in time, and choose "
            "one entity of a panel with where."
        )
    if options.previous and options.kind not in (None, "series"):
        raise InputError(f"previous explains the revisions of a series, not of a {options.kind}.")
    if options.kind or series:
        return options.kind or "series"
    return "distribution" if _is_nameless(data, options) else "ranking"


def _is_nameless(data: Dataset, options: IndexOptions) -> bool:
    """Whether the rows go by their numbers, by a survey's codes, or by more codes than anyone
    knows by heart."""
    count = len(data.cluster.levels) if data.cluster and data.time else data.n_rows
    column = data.cluster.column if data.cluster and data.time else data.id_column
    numbered = not column or words.says(column, "row_number")
    survey = options.members or data.strata or any(each.category for each in data.variables)
    return not data.named_rows and bool(numbered or survey or count > MOST_CODES)
