"""What each class is like, from one pass over all the rows."""

from functools import partial
from typing import NamedTuple

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.passes import gather, weights_of
from pcareport.core.scorer import Scorer
from pcareport.data.model import Block, Dataset
from pcareport.methods.typology.fit.partition import nearest, sums


class Classifier(NamedTuple):
    """A row belongs to the class whose center is nearest. Classes count from 0."""

    axes: Floats  # rows and centers times these are the coordinates in which distances count
    centers: Floats

    def classify(self, rows: Floats) -> tuple[Ints, Floats]:
        """Each row's class, and its distance from that center, which is NaN if the row is."""
        points, centers = rows @ self.axes, self.centers @ self.axes
        classes = nearest(np.nan_to_num(points), centers)
        return classes, np.linalg.norm(points - centers[classes], axis=1)


class Profiles(NamedTuple):
    """By class and by column: the variables, then the supplementary ones. NaN for only gaps."""

    rows: Ints
    shares: Floats
    groups: Floats  # the weights of the classes × the levels of the group column
    levels: Floats  # the classes' means, and last the overall one; logarithms are turned back
    spread: Floats
    deviations: Floats  # of the means from the overall one, in standard deviations
    explained: Floats  # the share of each column's variation that lies between the classes

    @classmethod
    def of(cls, data: Dataset, classifier: Classifier, scorer: Scorer) -> "Profiles":
        # Sums of squares lose no digits around a value from among the data.
        origin = np.nan_to_num(_columns(next(iter(data.rows)))[0])
        job = partial(
            _sums, classifier, scorer, origin, len(data.group.levels) if data.group else 0
        )
        rows, groups, totals, squares, present = gather(data, job)
        with np.errstate(invalid="ignore", divide="ignore"):
            weight = present.sum(axis=0)
            means, overall = totals / present, totals.sum(axis=0) / weight
            spread = np.sqrt(squares.sum(axis=0) / weight - overall**2)
            deviations = (means - overall) / spread
            explained = np.nansum(present * deviations**2, axis=0) / weight
        levels, shares = np.vstack([means, overall]) + origin, groups.sum(axis=1) / groups.sum()
        logged = [each.preprocess == "log" for each in (*data.variables, *data.supplementary)]
        levels[:, logged] = np.exp(levels[:, logged])
        return cls(rows, shares, groups[:, :-1], levels, spread, deviations, explained)


def _columns(block: Block) -> Floats:
    extra = block.supplementary
    return block.values if extra is None else np.hstack([block.values, extra])


def _sums(
    classifier: Classifier, scorer: Scorer, origin: Floats, n_groups: int, block: Block
) -> list[np.ndarray]:
    count, weights = len(classifier.centers), weights_of(block)
    classes = classifier.classify(scorer.scores(block))[0]
    values = _columns(block) - origin
    present = ~np.isnan(values)
    values[~present] = 0
    groups = np.zeros((count, n_groups + 1))  # the last column takes the rows without a group
    codes = np.full(len(block), -1) if block.groups is None else block.groups
    np.add.at(groups, (classes, codes), weights)
    totals = (sums(each, weights, classes, count) for each in (values, values**2, present))
    return [np.bincount(classes, minlength=count), groups, *totals]
