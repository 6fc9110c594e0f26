"""The result of `PCAResult.index`."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from pcareport.core.naming import key
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.ranking.report.contents import contents, reversed_name
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames
from pcareport.results.reportable import Reportable

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series


@dataclass(frozen=True, repr=False, eq=False)
class IndexResult(Reportable):
    """A composite index, and the ranking that it gives. Each table is a new pandas frame."""

    _ranking: Ranking

    @classmethod
    def of(cls, view: Presenter, options: IndexOptions) -> Self:
        return cls(Ranking.of(view.fit, view.names, options, reversed_name))

    @cached_property
    def _rows(self) -> "Index[Any]":
        return frames.row_index(self._ranking.data)

    @property
    def pca(self) -> PCAResult:
        """The analysis behind the index, with its components turned the way the index has them."""
        return PCAResult(self._ranking.pca)

    @property
    def scores(self) -> "Series[float]":
        """In standard deviations from the mean, in the order of the data. Higher is better."""
        return frames.series(self._ranking.scores, self._rows.copy(), "score")

    @property
    def ranks(self) -> "Series[int]":
        """In the order of the data. Rank 1 is the highest score; ties share the best rank."""
        ranks = self._ranking.ranks.astype(float)
        return frames.series(ranks, self._rows.copy(), "rank").astype(int)

    @property
    def table(self) -> "DataFrame":
        """The ranking, from first to last.

        Its columns are `score`, `rank`, the interval from `rank_lower` to `rank_upper`,
        `percentile`, `quantile` (1 is the lowest group) and `equal_weights_rank`. Where there are
        no intervals their limits are NaN, and `attrs["reason"]` says why.
        """
        import pandas as pd

        ranking = self._ranking
        table = pd.DataFrame(ranking.columns(), self._rows).take(ranking.order)
        if ranking.reason:
            table.attrs["reason"] = str(because(Presenter(ranking.pca), ranking.reason))
        return table

    @property
    def contributions(self) -> "DataFrame":
        """Each variable's part of each score, in the order of the data. Rows sum to the scores."""
        parts = self._ranking.contributions(slice(None))
        return frames.frame(parts, self._rows.copy(), self.pca.variables)

    @property
    def weights(self) -> "Series[float]":
        """What a rise of one standard deviation in each variable adds to the score."""
        return frames.series(self._ranking.weights, self.pca.variables, "weight")

    @property
    def component_weights(self) -> "Series[float]":
        """Of the components in the index. They sum to 1."""
        ranking = self._ranking
        return frames.series(ranking.component_weights, list(map(key, ranking.chosen)), "weight")

    def _contents(self, options: ReportOptions | None) -> Contents:
        return contents(self._ranking, options or ReportOptions())

    def __repr__(self) -> str:
        keys = ", ".join(map(key, self._ranking.chosen))
        return f"<IndexResult: {len(self._ranking)} rows ranked by {keys}>"
