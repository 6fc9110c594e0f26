"""The result of `PCAResult.index`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from pcareport.analysis.naming import key
from pcareport.compose.index import report as documents
from pcareport.compose.index.league import League
from pcareport.compose.obstacles import because
from pcareport.compose.subject import Subject
from pcareport.options.declare import accepts, refuse_unknown
from pcareport.options.index import IndexOptions
from pcareport.options.report import ReportOptions
from pcareport.report import Report
from pcareport.results import frames
from pcareport.results.numbers import MOST_SCORES, pca_numbers, provenance
from pcareport.results.pca import PCAResult
from pcareport.results.summary import Summary

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series


@dataclass(frozen=True, repr=False, eq=False)
class IndexResult:
    """A composite index, and the ranking that it gives. Each table is a new pandas frame."""

    _league: League

    @classmethod
    def of(cls, subject: Subject, options: IndexOptions) -> Self:
        return cls(League.of(subject, options))

    @cached_property
    def _rows(self) -> "Index[Any]":
        return frames.row_index(self._league.ranking.data)

    @property
    def pca(self) -> PCAResult:
        """The analysis behind the index, with its components turned the way the index has them."""
        return PCAResult(self._league.ranking.study)

    @property
    def scores(self) -> "Series[float]":
        """In standard deviations from the mean, in the order of the data. Higher is better."""
        return frames.series(self._league.ranking.scores, self._rows.copy(), "score")

    @property
    def ranks(self) -> "Series[int]":
        """In the order of the data. Rank 1 is the highest score; ties share the best rank."""
        ranks = self._league.ranking.ranks.astype(float)
        return frames.series(ranks, self._rows.copy(), "rank").astype(int)

    @property
    def table(self) -> "DataFrame":
        """The ranking, from first to last.

        Its columns are `score`, `rank`, the interval from `rank_lower` to `rank_upper`,
        `percentile`, `quantile` (1 is the lowest group) and `equal_weights_rank`. Where there are
        no intervals their limits are NaN, and `attrs["reason"]` says why.
        """
        import pandas as pd

        ranking = self._league.ranking
        table = pd.DataFrame(ranking.columns(), self._rows).take(ranking.order)
        if ranking.obstacle:
            table.attrs["reason"] = str(because(self._league.subject, ranking.obstacle))
        return table

    @property
    def contributions(self) -> "DataFrame":
        """Each variable's part of each score, in the order of the data. Rows sum to the scores."""
        parts = self._league.ranking.contributions(slice(None))
        return frames.frame(parts, self._rows.copy(), self.pca.variables)

    @property
    def weights(self) -> "Series[float]":
        """What a rise of one standard deviation in each variable adds to the score."""
        return frames.series(self._league.ranking.weights, self.pca.variables, "weight")

    @property
    def component_weights(self) -> "Series[float]":
        """Of the components in the index. They sum to 1."""
        ranking = self._league.ranking
        return frames.series(ranking.component_weights, list(map(key, ranking.chosen)), "weight")

    def summary(self) -> Summary:
        """The ranking and its weights as text."""
        return Summary(documents.summary(self._league))

    @accepts(ReportOptions)
    def report(self, **options: Any) -> Report:
        """The full report. Its CSV export is the whole ranking."""
        refuse_unknown(options, ReportOptions)
        chosen, league = ReportOptions(**options), self._league
        if chosen.plane:
            league = replace(league, subject=replace(league.subject, asked_plane=chosen.plane))
        document, paths = documents.report(league, chosen), league.ranking.data.origin.paths
        return Report(document, partial(_numbers, league), paths)

    def __repr__(self) -> str:
        keys = ", ".join(map(key, self._league.ranking.chosen))
        return f"<IndexResult: {len(self._league)} rows ranked by {keys}>"

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def _numbers(league: League) -> dict[str, Any]:
    """For the JSON export. The rows are left to the CSV export when they are very many."""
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
