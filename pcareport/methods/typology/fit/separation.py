"""Whether gaps part the classes, or they only cut up one cloud.

Any cloud can be split, and a skewed one very profitably, so the variation that a split explains
shows nothing. But a single cloud, whatever its shape, is nowhere thinner between two places than
at both of them. So the rows along the line between two neighbouring classes are counted.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from pcareport.arrays import Floats, Ints
from pcareport.core.components import Components
from pcareport.methods.typology.fit.partition import nearest, squared_distances
from pcareport.methods.typology.fit.sample import Sample

EVIDENCE_OF_ONE = 3.2  # for a gap among other borders; like a normal deviate, set by simulation
DEPTH = 2 / 3  # a gap is at most this dense, against the thinner of its two classes
FEWEST_MEMBERS, FEWEST_UNITS = 5, 3  # fewer are outliers, not a kind
BETWEEN = 1.25  # a third class is in the way if its squared distances sum to less, as a ratio

# The line runs from 0 at one center to 8 at the other. Windows on it are (start, end).
_PEAKS = np.array([(-1, 1), (-2, 2), (-2, 1), (-1, 2)])
_VALLEYS = np.array([(a, b) for a in range(1, 6) for b in range(a + 2, 8)])


def evidence_of_all(count: int) -> float:
    """What it takes if every border has it. Each further class is one more to split by luck."""
    return min(2.4 + 0.2 * (count - 2), 3.0)


class Border(NamedTuple):
    """Between two neighbouring classes."""

    first: int
    second: int
    evidence: float  # that the rows thin out
    is_gap: bool


@dataclass(frozen=True)
class Separation:
    borders: tuple[Border, ...]
    islands: tuple[tuple[int, ...], ...]  # classes with a gap all around; tiny ones are in none

    @classmethod
    def of(cls, sample: Sample, centers: Floats, blur: Floats, testable: bool) -> Self:
        """The weights count independent observations. `blur` is added to the points."""
        classes = nearest(sample.points, centers)
        counted = np.bincount(classes, np.maximum(sample.weights, 1), len(centers))
        large = [
            c
            for c in np.flatnonzero(counted >= FEWEST_MEMBERS).tolist()
            if len(np.unique(sample.units[classes == c])) >= FEWEST_UNITS
        ]
        apart = squared_distances(centers, centers)
        found = {
            (a, b): _evidence(sample, blur, classes, centers, a, b)
            for a, b in combinations(large, 2)
            if not any(
                apart[a, c] + apart[c, b] < BETWEEN * apart[a, b]
                and max(apart[a, c], apart[c, b]) < apart[a, b]
                for c in large
            )
        }
        all_parted = testable and min(found.values(), default=0) >= evidence_of_all(len(centers))
        borders = tuple(
            Border(*pair, each, all_parted or (testable and each >= EVIDENCE_OF_ONE))
            for pair, each in found.items()
        )
        island = np.arange(len(centers))
        for border in borders:
            if not border.is_gap:
                island[island == island[border.second]] = island[border.first]
        islands = {tuple(c for c in large if island[c] == island[each]) for each in large}
        return cls(borders, tuple(sorted(islands)))


def _evidence(
    sample: Sample, blur: Floats, classes: Ints, centers: Floats, a: int, b: int
) -> float:
    points, weights = sample.points, sample.weights
    places = _places(sample, classes, centers, a, b)
    line = (centers[b] - centers[a]) / ((centers[b] - centers[a]) ** 2).sum()
    places += blur @ line
    # Other classes beside the line are kept out by walls parallel to it. Choosing the rows by
    # their class instead would itself make a waist.
    along = (centers - centers[a]) @ line
    aside = centers - centers[a] - np.outer(along, centers[b] - centers[a])
    beside = (np.abs(along - 0.5) < 0.75) & ~np.isin(np.arange(len(centers)), (a, b))
    walls = aside[beside]
    inside = (points @ walls.T <= centers[a] @ walls.T + (walls**2).sum(axis=1) / 2).all(axis=1)
    residuals = weights * np.select([classes == a, classes == b], [places, places - 1])
    counts = np.histogram(8 * places, np.arange(-2, 11), weights=weights * inside)[0]
    counts = counts / _design_effect(residuals, sample.units)
    sides = _thinning(counts, _VALLEYS), _thinning(counts[::-1], 8 - _VALLEYS[:, ::-1])
    return float(np.minimum(*sides).max())


def _places(sample: Sample, classes: Ints, centers: Floats, a: int, b: int) -> Floats:
    """From 0 at center a to 1 at center b. Each row is placed as if its unit had no part in its
    center, which it would otherwise pull towards itself, and so away from the middle."""
    points, line = sample.points, centers[b] - centers[a]
    places = (points - centers[a]) @ line / (line @ line)
    for own, other in (a, b), (b, a):
        rows = np.flatnonzero(classes == own)
        shares = sample.weights[rows] / sample.weights[rows].sum()
        units = np.unique(sample.units[rows], return_inverse=True)[1]
        pulls = csr_array((shares, (units, np.arange(len(rows))))) @ (points[rows] - centers[own])
        without = centers[own] - (pulls / (1 - np.bincount(units, shares))[:, None])[units]
        lines = centers[other] - without
        out = np.einsum("ij,ij->i", points[rows] - without, lines) / (lines**2).sum(axis=1)
        places[rows] = out if own == a else 1 - out
    return places


def _design_effect(residuals: Floats, units: Ints) -> float:
    """How many rows tell as much as one independent row."""
    totals = np.bincount(units - units.min(), residuals)
    return max(float(totals @ totals) / max(float(residuals @ residuals), 1e-300), 1)


def _thinning(counts: Floats, valleys: Ints) -> Floats:
    """For each valley, the root of the likelihood ratio against its being as dense as the peak."""
    totals = np.concatenate([[0], np.cumsum(counts)])
    peak, valley = np.diff(totals[_PEAKS + 2]).T, np.diff(totals[valleys + 2])
    peak_width, valley_width = np.diff(_PEAKS).T, np.diff(valleys)
    even = np.maximum(peak + valley, 1e-300) / (peak_width + valley_width)
    ratio = xlogy(peak, peak / peak_width / even) + xlogy(valley, valley / valley_width / even)
    deep = valley / valley_width <= DEPTH * peak / peak_width
    return np.sqrt(2 * np.maximum(ratio, 0) * (deep & (_PEAKS[:, 1] <= valleys[:, :1]))).max(axis=1)


def blur_of(values: Floats, components: Components, count: int) -> Floats:
    """Noise for so many points, which spreads each answer on a scale of few steps over its step.

    The space between "3" and "4", or between "no" and "yes", is no gap between kinds of rows.
    """
    steps = np.array([_step(column) for column in values.T]) / components.scale
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (count, np.count_nonzero(steps)))
    return components.projected((noise * steps[steps > 0]) @ components.weights[steps > 0])


def _step(column: Floats) -> float:
    """The usual distance between its values, if most of them are repeated."""
    levels, counts = np.unique(column, return_counts=True)
    common = counts > 1
    stepped = common.sum() > 1 and counts[common].sum() >= 0.75 * len(column)
    return float(np.quantile(np.diff(levels[common]), 0.5, method="lower")) if stepped else 0.0
