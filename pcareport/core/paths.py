"""Scores through time, with a gap wherever the dates have one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.passes import weights_of
from pcareport.data.model import Dataset


@dataclass(frozen=True)
class Paths:
    """The rows' places on an axis of dates, which has one spare place in each hole."""

    years: Floats
    places: Ints
    clusters: Ints | None
    weights: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.time is not None
        steps, periods = np.unique(data.time.steps, return_inverse=True)
        places = np.append(0, np.cumsum(np.minimum(np.diff(steps), 2)))[periods]
        years = np.full(places.max() + 1, np.nan)
        years[places] = data.time.years
        block = data.rows.whole()
        return cls(years, places, block.clusters, weights_of(block))

    def mean(self, scores: Floats, cluster: int | None = None) -> Floats:
        """By date, over all rows or over those of one cluster."""
        weights = self.weights if cluster is None else self.weights * (self.clusters == cluster)
        masses = np.bincount(self.places, weights)
        return np.bincount(self.places, weights * scores) / np.where(masses > 0, masses, np.nan)

    def quantile(self, scores: Floats, share: float) -> Floats:
        """By date: the lowest score at or below which this share of the weight lies."""
        order = np.lexsort((scores, self.places))
        masses = np.bincount(self.places, self.weights)
        wanted = np.cumsum(masses) - (1 - share) * masses
        found = np.searchsorted(np.cumsum(self.weights[order]), wanted).clip(max=len(order) - 1)
        return np.where(masses > 0, scores[order[found]], np.nan)
