"""How well each class comes back when the rows are drawn again."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.methods.typology.fit.partition import Tree, k_means, nearest, sums
from pcareport.methods.typology.fit.sample import Sample, in_proportion

RESAMPLES = 100
MOST_ROWS, TREE_ROWS, STEPS = 2_000, 300, 15  # in each resample
STABLE, DISSOLVED = 0.75, 0.6


def stability(sample: Sample, centers: Floats) -> Floats:
    """Each class's mean Jaccard overlap with the class most like it in a bootstrap resample.

    Whole units are drawn. The tree and k-means are run again, on the same components.
    """
    count, random = len(centers), np.random.default_rng(0)
    classes = nearest(sample.points, centers)
    units = np.unique(sample.units, return_inverse=True)[1]
    n_units = units.max() + 1
    overlaps, met = np.zeros(count), np.zeros(count)
    for _ in range(RESAMPLES):
        times = np.bincount(random.integers(n_units, size=n_units), minlength=n_units)[units]
        rows = random.permutation(np.flatnonzero(times))[:MOST_ROWS]
        points, own = sample.points[rows], sample.weights[rows]
        weights = own * times[rows]
        tree = Tree.of(points, in_proportion(weights, max(min(len(sample), TREE_ROWS), count)))
        found = k_means(points, weights, tree.centers(count), STEPS)
        shared = sums(np.eye(count)[nearest(points, found)], own, classes[rows], count)
        sizes = shared.sum(axis=1)
        either = np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1e-300)
        overlaps += (shared / either).max(axis=1)
        met += sizes > 0
    return overlaps / np.maximum(met, 1)
