"""The result of `PCAResult.index`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from pcareport.core.naming import key
from pcareport.document.text import say
from pcareport.inputs import log
from pcareport.late import pd
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.ranking.fit.formula import Formula
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.readings import Readings, Revision
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.model import IndexModel, earlier_formula
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.ranking.report.contents import contents, reversed_name
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames
from pcareport.results.reportable import Reportable
from pcareport.results.schema import Schema


class LatestReading(NamedTuple):
    """The last value of an index over time. What cannot be known is NaN."""

    date: str
    score: float
    change: float  # from the period before
    average: float  # of the last three periods
    percentile: float  # among all the readings
    lower: float  # how far it may move when the missing series come in
    upper: float
    missing: tuple[str, ...]  # those series


@dataclass(frozen=True, repr=False, eq=False)
class IndexResult(IndexModel, Reportable):
    """A composite index, and the ranking that it gives. Each table is a new pandas frame."""

    _study: Study

    @classmethod
    def of(cls, view: Presenter, options: IndexOptions) -> Self:
        earlier = earlier_formula(options.previous) if options.previous else None
        names = view.names if options.component else ()
        in_levels = bool(earlier and not any(v.preprocess for v in earlier.scorer.variables))
        index = Index.of(view.fit, names, options, reversed_name, in_levels)
        if (more := index.given.n_rows - view.fit.require_given("ranking").n_rows) > 0:
            taken = (
                "The index scores {n:one row|# rows} that the PCA left out, by estimating "
                "{many:their|its} gaps."
            )
            log.warning("%s", say(taken, n=more, many=more > 1))
        return cls(Study(index, Revision.of(Readings(index), earlier) if earlier else None))

    @property
    def _index(self) -> Index:
        return self._study.index

    @cached_property
    def _rows(self) -> "pd.Index[Any]":
        return frames.row_index(self._index.data)

    @cached_property
    def _schema(self) -> Schema:  # type: ignore[override]
        return self.pca._schema

    @cached_property
    def _formula(self) -> Formula:  # type: ignore[override]
        return self._study.formula(self.pca._scorer)

    @property
    def pca(self) -> PCAResult:
        """The analysis behind the index, with its components turned the way the index has them."""
        return PCAResult(self._index.pca)

    @property
    def scores(self) -> "pd.Series[float]":
        """In standard deviations from the mean, in the order of the data. Higher is better."""
        return frames.series(self._index.scores, self._rows.copy(), "score")

    @property
    def ranks(self) -> "pd.Series[int]":
        """In the order of the data. Rank 1 is the highest score; ties share the best rank."""
        return frames.series(self._index.ranks.astype(float), self._rows.copy(), "rank").astype(int)

    @property
    def table(self) -> "pd.DataFrame":
        """The ranking, from first to last. A panel has one for each period, the latest first.

        Its columns are `score`, `rank`, the range from `rank_lower` to `rank_upper`, `percentile`,
        `quantile` (1 is the lowest group), `equal_weights_rank`, the interval from
        `sampling_lower` to `sampling_upper`, `score_100` and `filled_cells`, and then a panel's
        entity and date. Where there are no intervals, `attrs["reason"]` says why.
        """
        index, reason = self._index, self._study.reason
        table = pd.DataFrame(self._study.results("ranking"), self._rows)
        if index.periods is not None:
            for name in index.data.key_columns:
                if name not in (*self._rows.names, *table):
                    table[name] = index.block.labels.key(name, np.arange(len(index)))
        table = table.take(index.order)
        if reason:
            table.attrs["reason"] = str(because(Presenter(index.pca), reason))
        return table

    @property
    def subindices(self) -> "pd.DataFrame":
        """Each theme's standardized sub-index, in the order of the data."""
        return frames.frame(self._index.subindices, self._rows.copy(), list(self._index.pillars))

    @property
    def contributions(self) -> "pd.DataFrame":
        """Each variable's part of each score, in the order of the data. Rows sum to the scores."""
        parts = self._index.by_variable(self._index.contributions())
        return frames.frame(parts, self._rows.copy(), self.pca.variables)

    @property
    def component_weights(self) -> "pd.Series[float]":
        """Of the components in the index. They sum to 1."""
        index = self._index
        return frames.series(index.component_weights, list(map(key, index.chosen)), "weight")

    @property
    def latest(self) -> LatestReading | None:
        """For a single series of dated rows, the last reading; otherwise None."""
        index, found = self._index, self._study.readings
        if not index.data.time or index.periods is not None:
            return None
        score, margin = float(index.scores[-1]), float(found.margins[-1])
        return LatestReading(
            date=found.time.labels[found.time.steps[-1]],
            score=score,
            change=float(found.changes[-1]),
            average=float(found.averages[-1]),
            percentile=float(index.percentiles[-1]),
            lower=score - margin,
            upper=score + margin,
            missing=tuple(index.pca.folding.variables[i].name for i in found.awaited),
        )

    @property
    def revisions(self) -> "pd.DataFrame | None":
        """Given a `previous` model: its readings `before`, the parts of their revision that are
        due to `data` and to `estimation`, and the readings `now`."""
        found = self._study.revision
        return pd.DataFrame(found.columns, self._rows[found.rows]) if found else None

    def _contents(self, options: ReportOptions | None) -> Contents:
        return contents(self._study, options or ReportOptions())

    def __repr__(self) -> str:
        keys = ", ".join(map(key, self._index.chosen))
        return f"<IndexResult: {len(self._index)} rows ranked by {keys}>"
