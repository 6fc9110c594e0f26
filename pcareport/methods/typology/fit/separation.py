"""Whether gaps part the classes, or they only cut up one cloud.

Any cloud can be split, and a skewed one very profitably, so the variation that a split explains
shows nothing. But a cut through one cloud leaves rows crowding up to the border: the centers of a
normal cloud's halves are 2.7 of their standard deviations apart, and those of an even one's 3.5.
Classes that lie further apart than that thin out towards each other.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask, sums_by
from pcareport.core.components import Components
from pcareport.methods.typology.fit.partition import means, squared_distances
from pcareport.methods.typology.fit.sample import Sample

FEWEST_MEMBERS, FEWEST_UNITS = 5, 3  # fewer are outliers, not a kind
BETWEEN = 1.25  # a third class is in the way if its squared distances sum to less, as a ratio
SHORT_STEP = 0.4  # in standard deviations; a variable with such steps is on a short scale
LIKENESS = 0.7  # no class counts as tighter than this part of its neighbour
MOST_OUTLIERS = 1 / 8  # of the rows. With more cut away, the classes left have gaps by that alone

# The distance that a gap takes, in standard deviations, and what is added to it. By simulation.
GAP = 3.8
FOR_FEW = 5.0  # over the number of independent rows in a class
FOR_OUTLIERS = 0.6  # for each class of them, since they were cut off the others' tails
FOR_STEPS = 0.6  # for short scales, on which answers pile up at the ends
FOR_SOME = 8.0  # over the root of those rows, if another border is no gap: one may be wide by luck


class Border(NamedTuple):
    """Between two neighbouring classes."""

    first: int
    second: int
    distance: float  # between their centers, in their standard deviations along that line
    needed: float  # for a gap

    @property
    def is_gap(self) -> bool:
        return self.distance >= self.needed


@dataclass(frozen=True)
class Variables:
    """What the points stand for."""

    axes: Floats  # coordinates × variables: points times these are the scaled rows
    unseen: Floats  # each variable's variance outside the kept components
    blur: Floats  # and that of an answer spread over its step, if it is on a short scale

    @classmethod
    def of(cls, values: Floats, components: Components) -> Self:
        """The space between "3" and "4", or "no" and "yes", is no gap between kinds of rows."""
        steps = np.array([_step(column) for column in values.T]) / components.scale
        steps *= steps >= SHORT_STEP * components.spread
        unseen = components.spread**2 * np.maximum(1 - components.communalities, 1e-4)
        return cls(components.projected(components.weights).T, unseen, steps**2 / 12)

    def stretch(self, residuals: Floats, weights: Floats) -> Floats:
        """To coordinates in which each variable is scaled by its spread within the classes.

        Scaling by the overall spread squeezes just those variables that part the classes.
        """
        within = (residuals.T * weights) @ residuals / weights.sum()
        variances = (within @ self.axes * self.axes).sum(axis=0) + self.unseen + self.blur
        return np.linalg.qr((self.axes / np.sqrt(variances)).T).R.T


@dataclass(frozen=True)
class Separation:
    borders: tuple[Border, ...]
    islands: tuple[tuple[int, ...], ...]  # classes with a gap all around; tiny ones are in none

    @property
    def natural(self) -> bool:
        """Whether gaps part all the classes, but for any that hold only a few outliers."""
        return len(self.islands) > 1 and all(len(island) == 1 for island in self.islands)

    @classmethod
    def of(cls, sample: Sample, classes: Ints, variables: Variables, testable: bool) -> Self:
        """The weights count independent observations."""
        centers = means(sample.points, sample.weights, classes, count := classes.max() + 1)
        counted = np.bincount(classes, np.maximum(sample.weights, 1), count)
        large = {
            c: found
            for c in np.flatnonzero(counted >= FEWEST_MEMBERS).tolist()
            if (found := _Class.of(sample, classes == c)).units >= FEWEST_UNITS
        }
        stretch = variables.stretch(sample.points - centers[classes], sample.weights)
        apart = squared_distances(centers @ stretch, centers @ stretch)
        base = GAP + FOR_OUTLIERS * (count - len(large)) + FOR_STEPS * np.mean(variables.blur > 0)
        pairs = [
            (a, b)
            for a, b in combinations(large, 2)
            if not any(
                apart[a, c] + apart[c, b] < BETWEEN * apart[a, b]
                and max(apart[a, c], apart[c, b]) < apart[a, b]
                for c in large
            )
        ]
        distances = np.array([_distance(large[a], large[b], stretch, variables) for a, b in pairs])
        few = np.array([(1 / large[a].size + 1 / large[b].size) / 2 for a, b in pairs])
        testable &= counted[list(large)].sum() >= (1 - MOST_OUTLIERS) * counted.sum()
        needed = (base if testable else np.inf) + FOR_FEW * few
        closed = distances < needed
        needed += FOR_SOME * np.sqrt(few) * (closed.sum() > closed)
        borders = [
            Border(*pair, distances[i].item(), needed[i].item()) for i, pair in enumerate(pairs)
        ]
        island = np.arange(count)
        for border in borders:
            if not border.is_gap:
                island[island == island[border.second]] = island[border.first]
        islands = {tuple(c for c in large if island[c] == island[each]) for each in large}
        return cls(tuple(borders), tuple(sorted(islands)))


class _Class(NamedTuple):
    points: Floats
    shares: Floats
    centers: Floats  # for each row, that of the other units: its own would pull it closer
    units: int
    size: float  # in independent rows

    @classmethod
    def of(cls, sample: Sample, rows: Mask) -> "_Class":
        points, weights = sample.points[rows], sample.weights[rows]
        units, shares = (
            np.unique(sample.units[rows], return_inverse=True)[1],
            weights / weights.sum(),
        )
        center, rests = shares @ points, 1 - np.bincount(units, shares)
        pulls = sums_by(units, shares[:, None] * (points - center))
        centers = center - (pulls / rests.clip(1e-12)[:, None])[units]
        alone = sum(shares**2 @ (points - center) ** 2)
        effect = max(float((pulls**2).sum() / max(alone, 1e-300)), 1)
        return cls(points, shares, centers, len(rests), weights.sum() / effect)


def _distance(first: _Class, second: _Class, stretch: Floats, variables: Variables) -> float:
    """Each row is placed on the line from its class's center, at 0, to the other's, at 1."""
    metric = stretch @ stretch.T
    line = second.shares @ second.points - first.shares @ first.points
    blur = (line @ metric @ variables.axes / (line @ metric @ line)) ** 2 @ variables.blur
    shortfall, along, around = 0.0, [], []
    for own, other in (first, second), (second, first):
        lines = (other.shares @ other.points - own.centers) @ stretch
        offsets = (own.points - own.centers) @ stretch
        places = (offsets * lines).sum(axis=1) / (lines**2).sum(axis=1)
        shortfall += (mean := own.shares @ places)
        along.append(own.shares @ (places - mean) ** 2 + blur)
        around.append(own.shares @ (offsets**2).mean(axis=1) / (line @ metric @ line))
    wide = np.sqrt(max(along))
    # A dense core beside a wide, thin class is what a skewed or long-tailed cloud looks like.
    tight = np.clip(LIKENESS * max(wide, np.sqrt(max(around))), np.sqrt(min(along)), wide)
    return float(2 * max(1 - shortfall, 0) / max(wide + tight, 1e-3))


def _step(column: Floats) -> float:
    """The usual distance between its values, if most of them are repeated."""
    levels, counts = np.unique(column, return_counts=True)
    common = counts > 1
    stepped = common.sum() > 1 and counts[common].sum() >= 0.75 * len(column)
    return float(np.quantile(np.diff(levels[common]), 0.5, method="lower")) if stepped else 0.0
