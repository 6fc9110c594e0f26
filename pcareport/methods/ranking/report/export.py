"""An index in full: its sheets for Excel, CSV, Stata and SPSS, and its numbers for JSON."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.naming import key
from pcareport.data.model import Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.wording import plain
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.parts import Parts
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.sheets import after_keys, in_own_units, row_keys, sheet
from pcareport.results.provenance import MOST_SCORES, provenance

BATCH_ROWS = 20_000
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

Results = Mapping[str, Floats | Ints]  # in the order of the data, by the names above


def _by_row(
    name: str,
    about: str,
    data: Dataset,
    order: Ints,
    columns: Sequence[tuple[str, Kind]],
    measure: Callable[[Ints], Iterable[Floats]],
) -> Sheet:
    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        block = data.rows.whole()
        for rows in np.array_split(order, len(order) // BATCH_ROWS + 1):
            yield [*row_keys(data, block, rows).values(), *measure(rows)]

    return after_keys(name, about, data, columns, batches)


def standings(index: Index) -> Results:
    """Each row's score, and where that puts it among the others."""
    return {
        "score": index.scores,
        "rank": index.ranks,
        "percentile": index.percentiles,
        "quantile": index.quantiles,
        "score_100": index.on_hundred,
        "filled_cells": index.filled_cells,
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
    return _by_row(
        name, about, data, order, columns, lambda rows: (x[rows].astype(float) for x in values)
    )


def as_subindices(names: Iterable[str], scores: Floats) -> dict[str, Floats]:
    headers = (plain("{pillar} sub-index", pillar=name) for name in names)
    return dict(zip(headers, scores.T, strict=True))


def row_sheets(
    terms: Terms, name: str, about: str, order: Ints, results: Results, **more: Floats
) -> list[Sheet]:
    """Every row's results, and the parts of its score."""
    index, data = terms.index, terms.index.data
    more |= as_subindices(index.pillars, index.subindices)
    parts, columns = Parts.by_variable(index), list[tuple[str, Kind]]()
    columns += [(label, "fixed") for label in terms.variables]
    split = "What each variable adds to each row's score"
    return [
        results_sheet(name, about, data, order, results, more),
        _by_row("Parts of the score", split, data, order, columns, lambda rows: parts.of(rows).T),
    ]


def weights_sheet(terms: Terms) -> Sheet:
    index, moments = terms.index, terms.index.pca.moments
    values = in_own_units({"Mean": moments.mean, "Std. dev.": moments.sd})
    values |= {"Weight": ("fixed", index.weights), "Correlation": ("fixed", index.correlations)}
    values["Share"] = "share", index.shares
    if index.limits is not None:
        values |= in_own_units({"Lower limit": index.limits[0], "Upper limit": index.limits[1]})
    for pillar, weights in index.pillars.items():
        values[plain("Weight in {pillar}", pillar=pillar)] = "fixed", weights
    unit = "Per standard deviation of each variable"
    return sheet("Index weights", unit, "Variable", terms.view.labels, values)


def row_numbers(index: Index, order: Ints, results: Results) -> dict[str, Any]:
    """The rows are left to the CSV export when they are very many."""
    numbers: dict[str, Any] = {}
    if len(index) * (len(results) + len(index.pillars)) <= MOST_SCORES:
        numbers["ranking"] = {
            "labels": index.block.labels.spoken(order),
            "keys": row_keys(index.data, index.block, order),
            **{name: values[order] for name, values in results.items()},
            "subindices": dict(zip(index.pillars, index.subindices[order].T, strict=True)),
        }
    if len(index) * len(index.weights) <= MOST_SCORES:
        numbers["contributions"] = index.contributions(order)
    return numbers


def index_numbers(terms: Terms) -> dict[str, Any]:
    index, view = terms.index, terms.view
    directions = zip(index.pca.directions, index.component_weights, strict=True)
    return {
        **provenance("index", index.data, index.all_options),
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
    }
