"""A ranking in full: its sheets for Excel and CSV, and its numbers for JSON."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.naming import key
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sheets import in_own_units, label_header, sheet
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
}


def index_numbers(ranking: Ranking, view: Presenter) -> dict[str, Any]:
    """The rows are left to the CSV export when they are very many."""
    intervals = ranking.intervals
    directions = zip(ranking.pca.directions, ranking.component_weights, strict=True)
    numbers = {
        **provenance("index", ranking.data, ranking.all_options),
        "components": {
            key(each.component): {
                "name": view.names[each.component],
                "weight": weight,
                "reversed": each.reversed,
            }
            for each, weight in directions
        },
        "mean": ranking.pca.moments.mean,
        "sd": ranking.pca.moments.sd,
        "weights": ranking.weights,
        "correlations": ranking.correlations,
        "intervals": {
            "level": 1 - ranking.pca.options.alpha,
            "refits": intervals.refits if intervals else 0,
            "reason": ranking.reason,
        },
        "pca": pca_numbers(view),
    }
    columns, order = ranking.columns(), ranking.order
    if len(ranking) * len(columns) <= MOST_SCORES:
        in_order = {name: values[order] for name, values in columns.items()}
        numbers["ranking"] = {"labels": ranking.labels(order), **in_order}
    if len(ranking) * len(ranking.weights) <= MOST_SCORES:
        numbers["contributions"] = ranking.contributions(order)
    return numbers


def index_sheets(ranking: Ranking, view: Presenter) -> list[Sheet]:
    def in_order(
        name: str,
        about: str,
        headers: Sequence[str],
        kinds: Sequence[Kind],
        measure: Callable[[Ints], Iterable[Floats]],
    ) -> Sheet:
        def batches() -> Iterator[list[Sequence[str] | Floats]]:
            for rows in np.array_split(ranking.order, len(ranking) // BATCH_ROWS + 1):
                yield [ranking.block.labels.take(rows), *measure(rows)]

        return Sheet(name, (label_header(ranking.data), *headers), (None, *kinds), batches, about)

    def ranks(rows: Ints) -> list[Floats]:
        values = ranking.columns()
        return [values[name][rows].astype(float) for name in _COLUMNS]

    titles, kinds = zip(*_COLUMNS.values(), strict=True)
    weights = in_own_units({"Mean": view.fit.moments.mean, "Std. dev.": view.fit.moments.sd})
    weights |= {
        "Weight": ("fixed", ranking.weights),
        "Correlation": ("fixed", ranking.correlations),
    }
    weights["Share"] = "share", ranking.shares
    parts = "What each variable adds to each row's score"
    unit = "Per standard deviation of each variable"
    plain_numbers: list[Kind] = ["fixed"] * len(view.labels)
    return [
        in_order("Ranking", "Every row, from first to last", titles, kinds, ranks),
        in_order(
            "Parts of the score",
            parts,
            view.labels,
            plain_numbers,
            lambda rows: ranking.contributions(rows).T,
        ),
        sheet("Index weights", unit, "Variable", view.labels, weights),
    ]
