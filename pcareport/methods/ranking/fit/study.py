"""An index, and everything that may be asked of it. Each part is computed on first use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.inference.outcomes import Reason
from pcareport.core.passes import Recomputed
from pcareport.core.scorer import Scorer
from pcareport.methods.ranking.fit.choices import Choice, choices_of
from pcareport.methods.ranking.fit.distribution import Distribution
from pcareport.methods.ranking.fit.formula import Formula, on_hundred
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.moves import Moves, moves_of
from pcareport.methods.ranking.fit.ranks import boundaries, ranks_of
from pcareport.methods.ranking.fit.readings import Readings, Revision
from pcareport.methods.ranking.fit.sampling import RankIntervals, rank_intervals
from pcareport.methods.ranking.options import Kind, RankingOptions

FEWEST_SHOWN = 3  # the means of fewer rows would give their values away

Results = dict[str, Floats | Ints]  # of each row, in the order of the data


@dataclass(frozen=True)
class Study(Recomputed):
    index: Index
    revision: Revision | None
    anonymous: bool = False

    @property
    def options(self) -> RankingOptions:
        return RankingOptions(**self.index.pca.options.given(), **self.index.options.given())

    @cached_property
    def moves(self) -> list[Moves]:
        return moves_of(self.index)

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.index, FEWEST_SHOWN if self.anonymous else 1)

    @cached_property
    def readings(self) -> Readings:
        return Readings(self.index)

    # The range of each rank

    @property
    def reason(self) -> Reason | None:
        """Why there are no sampling intervals. A refit can do without a constant column."""
        found = self.index.pca.inference.no_intervals
        return None if found == "fragile-column" else found

    @cached_property
    def sampling(self) -> RankIntervals | None:
        return None if self.reason else rank_intervals(self.index)

    @cached_property
    def choices(self) -> list[Choice]:
        return choices_of(self.index) if self.index.options.sensitivity else []

    @cached_property
    def limits(self) -> tuple[Ints, Ints] | None:
        """Each row's best and worst rank under any of them."""
        parts: list[Choice | RankIntervals] = [*self.choices, *filter(None, [self.sampling])]
        best, worst = [each.best for each in parts], [each.worst for each in parts]
        return (np.min(best, axis=0), np.max(worst, axis=0)) if parts else None

    # What is handed on

    @property
    def span(self) -> Floats:
        return np.array([self.index.scores.min(), self.index.scores.max()])

    def results(self, kind: Kind) -> Results:
        """Each row's score and standing, and what this kind of report adds to them."""
        index, unknown = self.index, np.full(len(self.index), np.nan)
        found: Results = {"score": index.scores}
        if kind == "series":
            margins = self.readings.margins
            found |= {"change": self.readings.changes, "average": self.readings.averages}
            found |= {"score_lower": index.scores - margins, "score_upper": index.scores + margins}
        found["rank"] = index.ranks
        if kind == "ranking":
            found["rank_lower"], found["rank_upper"] = self.limits or (unknown, unknown)
        found |= {"percentile": index.percentiles, "quantile": index.quantiles}
        if kind == "ranking":
            found["equal_weights_rank"] = ranks_of(index.equal_scores, index.periods)
            found["sampling_lower"] = self.sampling.best if self.sampling else unknown
            found["sampling_upper"] = self.sampling.worst if self.sampling else unknown
        found["score_100"] = on_hundred(index.scores, *self.span)
        return found | {"filled_cells": index.filled_cells}

    def formula(self, scorer: Scorer) -> Formula:
        index, now = self.index, self.index.current
        return Formula(
            replace(scorer, components=index.components, names=("score", *index.pillars)),
            index.limits,
            self.span,
            boundaries(index.scores[now], index.quantiles[now], index.options.quantiles),
            self.readings.recent if index.kind == "series" else np.empty((0, 2)),
        )
