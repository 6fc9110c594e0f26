"""What each class is like, from one pass over all the rows."""

from dataclasses import dataclass

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.passes import Sums, weights_of
from pcareport.core.scorer import Scorer
from pcareport.data.model import Block
from pcareport.methods.typology.fit.partition import nearest, sums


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


@dataclass(frozen=True)
class Tally(Sums):
    """Weighted sums by class. The columns are the variables, and then the supplementary ones."""

    rows: Ints
    weights: Floats
    totals: Floats  # of the differences from an origin
    squares: Floats
    present: Floats  # the weight of the cells that are not gaps
    groups: Floats  # classes × levels of the group column


def columns_of(block: Block) -> Floats:
    extra = block.supplementary
    return block.values if extra is None else np.hstack([block.values, extra])


def tally(
    classifier: Classifier, scorer: Scorer, origin: Floats, n_groups: int, block: Block
) -> Tally:
    count, weights = len(classifier), weights_of(block)
    classes = classifier.classify(scorer.scores(block))[0]
    values = columns_of(block) - origin
    present = ~np.isnan(values)
    values[~present] = 0
    groups = np.zeros((count, n_groups + 1))  # the last column takes the rows without a group
    if block.groups is not None:
        np.add.at(groups, (classes, block.groups), weights)
    totals, squares, held = (sums(x, weights, classes, count) for x in (values, values**2, present))
    return Tally(
        np.bincount(classes, minlength=count),
        np.bincount(classes, weights, count).astype(float),
        totals,
        squares,
        held,
        groups[:, :-1],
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
