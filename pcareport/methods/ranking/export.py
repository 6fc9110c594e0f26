"""A ranking."""

from typing import Any

from pcareport.core.naming import key
from pcareport.methods.pca.export import pca_numbers
from pcareport.methods.ranking.report.league import League
from pcareport.results.provenance import MOST_SCORES, provenance


def index_numbers(league: League) -> dict[str, Any]:
    """The rows are left to the CSV export when they are very many."""
    ranking, intervals = league.ranking, league.ranking.intervals
    directions = zip(ranking.study.directions, ranking.component_weights, strict=True)
    numbers = {
        **provenance("index", ranking.data, ranking.all_options),
        "components": {
            key(each.component): {
                "name": league.subject.names[each.component],
                "weight": weight,
                "reversed": each.reversed,
            }
            for each, weight in directions
        },
        "mean": ranking.study.moments.mean,
        "sd": ranking.study.moments.sd,
        "weights": ranking.weights,
        "correlations": ranking.correlations,
        "intervals": {
            "level": 1 - ranking.study.options.alpha,
            "refits": intervals.refits if intervals else 0,
            "reason": ranking.obstacle,
        },
        "pca": pca_numbers(league.subject),
    }
    columns, order = ranking.columns(), ranking.order
    if len(league) * len(columns) <= MOST_SCORES:
        in_order = {name: values[order] for name, values in columns.items()}
        numbers["ranking"] = {"labels": league.labels(order), **in_order}
    if len(league) * len(ranking.weights) <= MOST_SCORES:
        numbers["contributions"] = ranking.contributions(order)
    return numbers
