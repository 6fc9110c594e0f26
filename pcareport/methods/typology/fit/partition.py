"""Ward's tree, and k-means to consolidate a cut of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.cluster import hierarchy

from pcareport.arrays import Floats, Ints

MOST_STEPS = 300
SETTLED = 1e-4  # a share of the rows; in a large cloud the last few change sides for ever


@dataclass(frozen=True)
class Tree:
    """Ward's merges of some rows, which may be repeated to stand in for their weights."""

    rows: Ints
    points: Floats
    merges: Floats  # scipy's linkage matrix

    @classmethod
    def of(cls, points: Floats, rows: Ints) -> Self:
        return cls(rows, points[rows], hierarchy.ward(points[rows]))

    @property
    def losses(self) -> Floats:
        """The share of the variation that each merge gives up, from the last merge back."""
        squares = self.merges[::-1, 2] ** 2
        return squares / squares.sum()

    @property
    def distinct(self) -> int:
        """How many of the rows differ."""
        return int((self.losses > 1e-20).sum()) + 1

    def cut(self, count: int) -> Ints:
        """Each row's branch. Merges count by their order, so ties in height do no harm."""
        ordered = self.merges.copy()
        ordered[:, 2] = np.arange(len(ordered))
        return hierarchy.fcluster(ordered, len(ordered) - count + 0.5, "distance") - 1

    def centers(self, count: int) -> Floats:
        return means(self.points, np.ones(len(self.points)), self.cut(count), count)


def sums(values: Floats, weights: Floats, classes: Ints, count: int) -> Floats:
    """The weighted sums of the columns in each class."""
    members = np.zeros((count, len(classes)))
    members[classes, np.arange(len(classes))] = weights
    return members @ values


def means(points: Floats, weights: Floats, classes: Ints, count: int) -> Floats:
    masses = np.bincount(classes, weights, count).clip(1e-300)
    return sums(points, weights, classes, count) / masses[:, None]


def nearest(points: Floats, centers: Floats) -> Ints:
    return np.argmax(points @ centers.T - (centers**2).sum(axis=1) / 2, axis=1)


def squared_distances(points: Floats, centers: Floats) -> Floats:
    lengths = (points**2).sum(axis=1)[:, None] + (centers**2).sum(axis=1)
    return np.maximum(lengths - 2 * points @ centers.T, 0)


def k_means(points: Floats, weights: Floats, centers: Floats, steps: int) -> Floats:
    """Lloyd's steps from these centers. They stop short of emptying a class."""
    count, classes = len(centers), nearest(points, centers)
    for _ in range(steps * bool(np.bincount(classes, minlength=count).all())):
        moved = means(points, weights, classes, count)
        before, classes = classes, nearest(points, moved)
        if not np.bincount(classes, minlength=count).all():
            break
        centers = moved
        if (classes != before).mean() <= SETTLED:
            break
    return centers


def consolidated(
    points: Floats, weights: Floats, centers: Floats, steps: int = MOST_STEPS
) -> Floats:
    """k-means, and then Hartigan's moves: a row changes class if that pays once both centers
    have shifted. In small classes these find better partitions than Lloyd's steps alone."""
    count, rows = len(centers), np.arange(len(points))
    for _ in range(steps * 100 // max(len(points), 100) + 1):
        centers = k_means(points, weights, centers, steps)
        classes, distances = nearest(points, centers), squared_distances(points, centers)
        sizes = np.bincount(classes, weights, count)
        rest = sizes[classes] - weights
        alone = np.bincount(classes)[classes] == 1
        saved = distances[rows, classes] * sizes[classes] / np.where(alone, np.inf, rest)
        costs = distances * sizes / (sizes + weights[:, None])
        costs[rows, classes] = np.inf
        gains = weights * (saved - costs.min(axis=1))
        if not sizes.all() or gains[row := gains.argmax()] <= 1e-9 * weights @ saved:
            break
        classes[row] = costs[row].argmin()
        centers = means(points, weights, classes, count)
    return centers
