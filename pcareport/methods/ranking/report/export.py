"""An index in full: its sheets for Excel, CSV, Stata and SPSS, and its numbers for JSON."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.naming import key
from pcareport.data.model import Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.wording import plain
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.methods.ranking import options
from pcareport.methods.ranking.fit.study import Results
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.reproduce import MOST_SCORES, provenance
from pcareport.reporting.sheets import by_row, in_own_units, row_keys, sheet

_COLUMNS: dict[str, tuple[str, Kind]] = {
    "score": ("Score", "fixed"),
    "rank": ("Rank", "count"),
    "rank_lower": ("Best rank", "count"),
    "rank_upper": ("Worst rank", "count"),
    "percentile": ("Percentile", "share"),
    "quantile": ("Quantile group", "count"),
    "equal_weights_rank": ("Equal-weights rank", "count"),
    "sampling_lower": ("Best rank by sampling", "count"),
    "sampling_upper": ("Worst rank by sampling", "count"),
    "score_100": ("Score 0 to 100", "fixed"),
    "filled_cells": ("Filled cells", "count"),
    "change": ("Change", "fixed"),
    "average": ("Three-period average", "fixed"),
    "score_lower": ("Lower limit", "fixed"),
    "score_upper": ("Upper limit", "fixed"),
}

_ROWS = {  # the name of each kind's first sheet, and what it holds
    "ranking": ("Ranking", "Every row, from first to last"),
    "distribution": ("Index", "Every row, in the order of the data"),
    "series": ("Index", "Every period, in time order"),
}


def results_sheet(
    name: str,
    about: str,
    data: Dataset,
    order: Ints,
    results: Results,
    more: Mapping[str, Floats],
) -> Sheet:
    """`more` has further scores, by their headers."""
    columns = [*map(_COLUMNS.__getitem__, results), *((header, "fixed") for header in more)]
    values = [*results.values(), *more.values()]
    return by_row(
        name, about, data, columns, lambda _, rows: (x[rows].astype(float) for x in values), order
    )


def as_subindices(names: Iterable[str], scores: Floats) -> dict[str, Floats]:
    headers = (plain("{pillar} sub-index", pillar=name) for name in names)
    return dict(zip(headers, scores.T, strict=True))


def _order(terms: Terms, kind: options.Kind) -> Ints:
    return terms.index.order if kind == "ranking" else np.arange(len(terms.index))


def row_sheets(terms: Terms, kind: options.Kind) -> list[Sheet]:
    """Every row's results, and the parts of its score."""
    index, data, order = terms.index, terms.index.data, _order(terms, kind)
    more = as_subindices(index.pillars, index.subindices)
    if index.themes:
        headers = (plain("From {part}", part=name) for name in terms.parts)
        more = dict(zip(headers, index.by_part(index.contributions()).T, strict=True)) | more
    columns: list[tuple[str, Kind]] = [(label, "fixed") for label in terms.variables]
    split = "Parts of the score", "What each variable adds to each row's score"
    return [
        results_sheet(*_ROWS[kind], data, order, terms.study.results(kind), more),
        by_row(
            *split, data, columns, lambda _, at: index.by_variable(index.contributions(at)).T, order
        ),
    ]


def weights_sheet(terms: Terms) -> Sheet:
    index, moments = terms.index, terms.index.pca.moments
    values = in_own_units({"Mean": moments.mean, "Std. dev.": moments.sd})
    values |= {"Weight": ("fixed", index.weights), "Correlation": ("fixed", index.correlations)}
    values["Share"] = "share", index.shares
    if index.limits is not None and not terms.study.anonymous:  # each limit is one row's value
        values |= in_own_units({"Lower limit": index.limits[0], "Upper limit": index.limits[1]})
    for pillar, weights in index.pillars.items():
        values[plain("Weight in {pillar}", pillar=pillar)] = "fixed", weights
    unit = "Per standard deviation of each variable"
    return sheet("Index weights", unit, "Variable", terms.view.labels, values)


def numbers(terms: Terms, kind: options.Kind) -> dict[str, Any]:
    """The rows are left to the CSV export when they are very many."""
    index, view, order = terms.index, terms.view, _order(terms, kind)
    results, rows = terms.study.results(kind), dict[str, Any]()
    if len(index) * (len(results) + len(index.pillars)) <= MOST_SCORES:
        rows["ranking"] = {
            "labels": index.block.labels.spoken(order),
            "keys": row_keys(index.data, index.block, order),
            **{name: values[order] for name, values in results.items()},
            "subindices": dict(zip(index.pillars, index.subindices[order].T, strict=True)),
        }
    if len(index) * len(index.weights) <= MOST_SCORES:
        rows["contributions"] = index.contributions(order)
    directions = zip(index.pca.directions, index.component_weights, strict=True)
    return {
        **provenance("index", index.data, terms.study.options),
        "components": {
            key(each.component): {
                "name": view.names[each.component],
                "weight": weight,
                "reversed": each.reversed,
            }
            for each, weight in directions
        },
        "mean": index.pca.moments.mean,
        "sd": index.pca.moments.sd,
        "weights": index.weights,
        "correlations": index.correlations,
        "pillars": index.pillars,
        "pca": pca_numbers(view),
        **rows,
    }
