"""The result of `PCAResult.index`."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

from pcareport.core.naming import key
from pcareport.document.nodes import Document
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.ranking.export import index_numbers
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.ranking.report import documents
from pcareport.methods.ranking.report.league import League
from pcareport.options.report import ReportOptions
from pcareport.report import Report
from pcareport.reporting.obstacles import because
from pcareport.reporting.subject import Subject
from pcareport.results import frames
from pcareport.results.reportable import Reportable

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series


@dataclass(frozen=True, repr=False, eq=False)
class IndexResult(Reportable):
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

    def _summary(self) -> Document:
        return documents.summary(self._league)

    def _report(self, options: ReportOptions) -> Report:
        league = self._league
        if options.plane:
            league = replace(league, subject=replace(league.subject, asked_plane=options.plane))
        document, paths = documents.report(league, options), league.ranking.data.origin.paths
        return Report(document, partial(index_numbers, league), paths)

    def __repr__(self) -> str:
        keys = ", ".join(map(key, self._league.ranking.chosen))
        return f"<IndexResult: {len(self._league)} rows ranked by {keys}>"
