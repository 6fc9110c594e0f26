"""The tables of a ranking in full, for the data exports."""

from collections.abc import Iterator, Sequence

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.methods.ranking.report.league import League
from pcareport.reporting.sheets import Columns, label_header, sheet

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


def index_sheets(league: League) -> list[Sheet]:
    found, data, labels = league.ranking, league.ranking.data, league.subject.labels
    header = label_header(data)

    def in_order() -> list[Ints]:
        return np.array_split(found.order, len(league) // BATCH_ROWS + 1)

    def ranks() -> Iterator[list[Sequence[str] | Floats]]:
        values = found.columns()
        for rows in in_order():
            yield [
                found.block.labels.take(rows),
                *(values[name][rows].astype(float) for name in _COLUMNS),
            ]

    def parts() -> Iterator[list[Sequence[str] | Floats]]:
        for rows in in_order():
            yield [found.block.labels.take(rows), *found.contributions(rows).T]

    titles, kinds = zip(*_COLUMNS.values(), strict=True)
    kind: Kind = "fixed"
    by_variable: Columns = {
        "Mean": ("significant", found.study.moments.mean),
        "Std. dev.": ("significant", found.study.moments.sd),
        "Weight": (kind, found.weights),
        "Correlation": (kind, found.correlations),
        "Share": ("share", found.shares),
    }
    return [
        Sheet("Ranking", (header, *titles), (None, *kinds), ranks, "Every row, from first to last"),
        Sheet(
            "Parts of the score",
            (header, *labels),
            (None, *[kind] * len(labels)),
            parts,
            "What each variable adds to each row's score",
        ),
        sheet(
            "Index weights",
            "Per standard deviation of each variable",
            "Variable",
            labels,
            by_variable,
        ),
    ]
