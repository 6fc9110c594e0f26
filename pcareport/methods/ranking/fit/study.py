"""An index, and everything that may be asked of it. Each part is computed on first use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.core.passes import Recomputed
from pcareport.core.scorer import Scorer
from pcareport.methods.ranking.fit.distribution import Distribution
from pcareport.methods.ranking.fit.formula import Formula
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.moves import Moves, moves_of
from pcareport.methods.ranking.fit.ranges import RankRanges
from pcareport.methods.ranking.fit.ranks import boundaries
from pcareport.methods.ranking.fit.readings import Readings, Revision


@dataclass(frozen=True)
class Study(Recomputed):
    index: Index
    revision: Revision | None

    @classmethod
    def of(cls, index: Index, earlier: Formula | None) -> "Study":
        return cls(index, Revision.of(Readings(index), earlier) if earlier else None)

    @cached_property
    def ranges(self) -> RankRanges:
        return RankRanges(self.index)

    @cached_property
    def moves(self) -> list[Moves]:
        return moves_of(self.index)

    @cached_property
    def distribution(self) -> Distribution:
        return Distribution(self.index)

    @cached_property
    def readings(self) -> Readings:
        return Readings(self.index)

    def formula(self, scorer: Scorer) -> Formula:
        index, now = self.index, self.index.current
        return Formula(
            scorer,
            index.limits,
            np.array([index.scores.min(), index.scores.max()]),
            boundaries(index.scores[now], index.quantiles[now], index.options.quantiles),
            self.readings.recent if index.kind == "series" else np.empty((0, 2)),
        )
