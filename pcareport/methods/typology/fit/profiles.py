"""What each class is like, from one pass over all the rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pcareport.arrays import Floats, Ints, first_of_each
from pcareport.core.passes import Sums, positions, weights_of
from pcareport.core.scorer import Scorer
from pcareport.data.model import Block
from pcareport.methods.typology.fit.partition import nearest, sums

TYPICAL = 5


@dataclass(frozen=True)
class Classifier:
    """A row belongs to the class whose center is nearest. Classes count from 0."""

    axes: Floats  # scores times these are the coordinates in which distances count
    centers: Floats  # as scores

    def __len__(self) -> int:
        return len(self.centers)

    def classify(self, scores: Floats) -> tuple[Ints, Floats]:
        """Each row's class, and its distance from that center, which is NaN if its scores are."""
        points, centers = scores @ self.axes, self.centers @ self.axes
        classes = nearest(np.nan_to_num(points), centers)
        return classes, np.linalg.norm(points - centers[classes], axis=1)


class Member(NamedTuple):
    distance: float
    position: int
    unit: int  # its entity, or else its position
    label: str


@dataclass(frozen=True)
class Typical:
    """Each class's rows that are nearest to its center, no two of one entity."""

    members: list[list[Member]]

    def __add__(self, other: "Typical") -> "Typical":
        pairs = zip(self.members, other.members, strict=True)
        return Typical([_one_each(sorted(first + second)) for first, second in pairs])


def _one_each(members: list[Member]) -> list[Member]:
    return sorted({member.unit: member for member in reversed(members)}.values())[:TYPICAL]


@dataclass(frozen=True)
class Tally(Sums):
    """Weighted sums by class. The columns are the variables, and then the supplementary ones."""

    rows: Ints
    weights: Floats
    totals: Floats  # of the differences from an origin
    squares: Floats
    present: Floats  # the weight of the cells that are not gaps
    groups: Floats  # classes × levels of the group column
    typical: Typical


def columns_of(block: Block) -> Floats:
    extra = block.supplementary
    return block.values if extra is None else np.hstack([block.values, extra])


def tally(
    classifier: Classifier, scorer: Scorer, origin: Floats, n_groups: int, block: Block
) -> Tally:
    count, weights = len(classifier), weights_of(block)
    classes, distances = classifier.classify(scorer.scores(block))
    values = columns_of(block) - origin
    present = ~np.isnan(values)
    values[~present] = 0
    groups = np.zeros((count, n_groups + 1))  # the last column takes the rows without a group
    if block.groups is not None:
        np.add.at(groups, (classes, block.groups), weights)

    near, places = distances.round(9), positions(block)
    units = places if block.clusters is None else block.clusters

    def typical(rows: Ints) -> list[Member]:
        rows = rows[np.argsort(near[rows], kind="stable")]
        rows = first_of_each(rows, units)[:TYPICAL]
        found = (each[rows].tolist() for each in (near, places, units))
        return list(map(Member, *found, block.labels.spoken(rows)))

    totals, squares, held = (sums(x, weights, classes, count) for x in (values, values**2, present))
    return Tally(
        np.bincount(classes, minlength=count),
        np.bincount(classes, weights, count).astype(float),
        totals,
        squares,
        held,
        groups[:, :-1],
        Typical([typical(np.flatnonzero(classes == c)) for c in range(count)]),
    )


@dataclass(frozen=True)
class Profiles:
    """Classes × columns, or one entry per column. NaN where a class has only gaps."""

    means: Floats
    overall: Floats
    spread: Floats
    deviations: Floats  # of the means from the overall one, in standard deviations
    explained: Floats  # the share of each column's variation that lies between the classes

    @classmethod
    def of(cls, tally: Tally, origin: Floats) -> "Profiles":
        with np.errstate(invalid="ignore", divide="ignore"):
            weight = tally.present.sum(axis=0)
            means, overall = tally.totals / tally.present, tally.totals.sum(axis=0) / weight
            spread = np.sqrt(tally.squares.sum(axis=0) / weight - overall**2)
            deviations = (means - overall) / spread
            explained = np.nansum(tally.present * deviations**2, axis=0) / weight
        return cls(means + origin, overall + origin, spread, deviations, explained)
