"""The rows on which classes are sought: all of them, or a random part of a large table."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, weighted_quantiles
from pcareport.core.components import Components
from pcareport.core.passes import lots, positions, weights_of
from pcareport.data.model import Block, Dataset

MOST_ROWS = 20_000
STRETCHES = 12  # of time, each taken as one independent unit


@dataclass(frozen=True)
class Sample:
    """Every field has one entry per row, in the order of the data."""

    positions: Ints
    scores: Floats
    points: Floats  # the scores, in coordinates where distances are those of the scaled rows
    weights: Floats
    units: Ints  # rows of different units are independent
    labels: np.ndarray

    @classmethod
    def of(cls, data: Dataset, components: Components) -> "Sample":
        n, dated = data.n_rows, data.time is not None

        def chosen(block: Block) -> list[Sample]:
            places = positions(block)
            rows = np.flatnonzero(lots(places) <= MOST_ROWS / n)
            scores = components.scores(block.values[rows])
            units = places * STRETCHES // n if dated else places
            units = units if block.clusters is None else block.clusters
            found = places[rows], scores, components.projected(scores), weights_of(block)[rows]
            return [Sample(*found, units[rows], np.array(block.labels.spoken(rows), object))]

        parts = data.rows.reduce(chosen, list.__add__)
        names = (each.name for each in fields(cls))
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def __len__(self) -> int:
        return len(self.positions)

    def thinned(self, most: int) -> Self:
        """At most so many rows, at random."""
        rows = np.sort(np.argsort(lots(self.positions))[:most])
        return replace(self, **{each.name: getattr(self, each.name)[rows] for each in fields(self)})


def in_proportion(weights: Floats, count: int) -> Ints:
    """Rows, each as often as its share of the weight asks. They stand in for weighted ones."""
    shares = (np.arange(count) + 0.5) / count
    return weighted_quantiles(np.arange(len(weights)) * 1.0, weights, shares).astype(np.int64)
