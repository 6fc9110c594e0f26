"""Who rose and who fell in a panel, and why."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.ranks import ranks_of


@dataclass(frozen=True)
class Moves:
    """The entities that are ranked both in the latest period and in an earlier one."""

    now: Ints  # their rows, from first to last
    before: Ints
    places: Ints  # gained among these entities, so that those who come and go move nobody
    gains: Floats  # entities × variables: changes in contribution, beyond the average entity's
    same_field: bool  # whether both periods rank just these

    @classmethod
    def since(cls, index: Index, period: int) -> Self | None:
        entities = index.block.clusters
        assert entities is not None
        earlier, rows = np.flatnonzero(index.periods == period), np.full(entities.max() + 1, -1)
        rows[entities[earlier]] = earlier
        now = index.current[rows[entities[index.current]] >= 0]
        if len(now) < 2:
            return None
        before = rows[entities[now]]
        places = ranks_of(index.scores[before]) - ranks_of(index.scores[now])
        changes = index.contributions(now) - index.contributions(before)
        same = len(now) == len(earlier) == len(index.current)
        return cls(now, before, places, changes - changes.mean(axis=0), same)

    def farthest(self, sign: int, most: int) -> Ints:
        """Those that rose most, or with a negative sign fell most."""
        order = np.argsort(-sign * self.places, kind="stable")[:most]
        return order[sign * self.places[order] > 0]


def moves_of(index: Index) -> list[Moves]:
    """Since the period before the latest, and since the first."""
    latest = 0 if index.periods is None else int(index.periods[index.current[0]])
    starts = sorted({latest - 1, 0} - {-1, latest}, reverse=True)
    return [moves for start in starts if (moves := Moves.since(index, start))]
