"""The range of each rank: sampling, and the method's choices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.inference.outcomes import Reason
from pcareport.methods.ranking.fit.choices import Choice, choices_of
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.sampling import RankIntervals, rank_intervals


@dataclass(frozen=True)
class RankRanges:
    index: Index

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
        if not parts:
            return None
        best, worst = [each.best for each in parts], [each.worst for each in parts]
        return np.min(best, axis=0), np.max(worst, axis=0)

    @cached_property
    def columns(self) -> dict[str, Floats | Ints]:
        """Everything that is known of each row, in the order of the data."""
        index, unknown = self.index, np.full(len(self.index), np.nan)
        best, worst = self.limits or (unknown, unknown)
        return {
            "score": index.scores,
            "rank": index.ranks,
            "rank_lower": best,
            "rank_upper": worst,
            "percentile": index.percentiles,
            "quantile": index.quantiles,
            "equal_weights_rank": index.equal_ranks,
            "sampling_lower": self.sampling.best if self.sampling else unknown,
            "sampling_upper": self.sampling.worst if self.sampling else unknown,
            "score_100": index.on_hundred,
            "filled_cells": index.filled_cells,
        }
