"""Dated rows: which row comes before which, without ever lagging across a hole."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Dataset


@dataclass(frozen=True)
class Calendar:
    previous: Ints  # per row: the same entity's row one period earlier, or -1
    entities: Ints  # per row, counted from 0
    periods: Ints  # per row: the rank of its date among the dates that occur

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.time is not None
        return cls.of_steps(data.time.steps, data.rows.whole().clusters)

    @classmethod
    def of_steps(cls, steps: Ints, clusters: Ints | None = None) -> Self:
        entities = np.zeros(len(steps), np.int64) if clusters is None else _ranks(clusters)
        order = np.lexsort((steps, entities))
        adjacent = (np.diff(steps[order]) == 1) & (np.diff(entities[order]) == 0)
        previous = np.full(len(steps), -1)
        previous[order[1:][adjacent]] = order[:-1][adjacent]
        return cls(previous, entities, _ranks(steps))

    @property
    def n_periods(self) -> int:
        return int(self.periods.max()) + 1

    @property
    def n_entities(self) -> int:
        return int(self.entities.max()) + 1

    def histories(self, lags: int) -> Ints:
        """For each row that has them all: that row, then its `lags` predecessors."""
        chains = np.arange(len(self.previous))[:, None]
        for _ in range(lags):
            earlier = self.previous[chains[:, -1]]
            chains = np.column_stack([chains, earlier])[earlier >= 0]
        return chains

    def autocorrelations(self, centered: Floats) -> Floats:
        """At lag 1, for each column; 0 where no two rows are adjacent."""
        now, before = self.histories(1).T
        products = np.einsum("ij,ij->j", centered[now], centered[before]) / (len(now) + 1)
        return products / np.einsum("ij,ij->j", centered, centered) * len(centered)


def _ranks(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1]
