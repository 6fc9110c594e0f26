"""Pair weights: the covariance matrix as Σ d (xₗ − x_q)(xₗ − x_q)ᵀ over pairs of rows."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import scale_of
from pcareport.core.estimators.base import Description, Estimate, Estimator
from pcareport.core.groups import Grouping, own_moments
from pcareport.core.inference.suite import NoInference
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts
from pcareport.core.passes import weights_of
from pcareport.data.model import Dataset
from pcareport.document.numbers import significant
from pcareport.document.text import join, say
from pcareport.document.wording import headed
from pcareport.errors import InputError
from pcareport.options.model import ComponentOptions, PCAOptions

MOST_VARIABLES = 4_000
MOST_ROWS = 50_000  # for weights by distance, which visit every pair
PAIRS_AT_ONCE = 2**20

# For each weighting: its aim, and its weights.
_WORDS = {
    "classes": (
        "The components were steered towards the differences between the classes of {column}, so a "
        "gap between the classes on them is no evidence that the classes differ.",
        "Here d is {between} for rows of different classes, and 1 for rows of the same class.",
    ),
    "resistant": (
        "Distant observations were given less weight, so that outliers matter less.",
        "Here d is the inverse of the distance between the rows.",
    ),
}


class PairWeights(Estimator):
    """The total variance is kept. The eigenvalues have no sampling theory, and so no tests."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return isinstance(options, PCAOptions) and bool(options.pair_weights)

    def estimate(self, so_far: Estimate) -> Estimate:
        data, options, moments = so_far.source, so_far.options, so_far.moments
        assert isinstance(options, PCAOptions)
        if isinstance(data, Matrix):
            raise InputError("Pair weights need the rows of data, not a matrix alone.")
        if len(data.variables) > MOST_VARIABLES:
            raise InputError(f"Pair weights take at most {MOST_VARIABLES:,} variables.")
        scale, classes = scale_of(moments, so_far.scale), options.pair_weights == "classes"
        scatter = _by_class(data, options.between_classes) if classes else _by_distance(data, scale)
        scatter *= moments.divisor * (moments.sd**2 @ scale**-2) / (np.diag(scatter) @ scale**-2)
        pairs = CrossProducts(
            moments.mass, moments.squared_mass, moments.anchor, moments.offset, scatter
        )
        inference = partial(NoInference, reason="pair-weights")
        return replace(so_far, scale=scale, known=moments, reweighted=pairs, inference=inference)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        data, options = found.source, found.options
        assert isinstance(data, Dataset) and isinstance(options, PCAOptions)
        column = data.group.column if data.group else ""
        between = significant(options.between_classes, 2)
        aim, weight = (
            say(each, column=column, between=between) for each in _WORDS[str(options.pair_weights)]
        )
        effect = say("Shares, loadings and the scores' standard deviations reflect that weighting.")
        matrix = say(
            "The matrix that is decomposed sums d (x − y)(x − y)′ over all pairs of scaled rows x "
            "and y, and is rescaled to the ordinary total variance. A constant d would give the "
            "ordinary analysis."
        )
        scaling = say(
            "The variables are standardized before the pairs of observations are weighted."
            if found.standardized
            else "The variables keep their units, so those that vary more count more."
        )
        return replace(
            told,
            scaling=told.scaling if told.shows_scales else scaling,
            weighted=True,
            cautions=(*told.cautions, join([aim, effect])),
            methods=(*told.methods, headed("Pair weights.", matrix, weight)),
            no_inference=say("the usual theory does not cover such a weighting"),
        )


def _by_class(data: Dataset, between: float) -> Floats:
    """Pairs weigh 1 within a class and `between` across. All pairs of a set of rows sum to its
    mass times its scatter. Rows of no class form one more."""
    if data.group is None:
        raise InputError('pair_weights="classes" needs a group column that holds the classes.')
    count = len(data.group.levels) + 1
    classes = Grouping.of_rows(count, lambda block: np.asarray(block.groups) + 1)
    parts = own_moments(data, classes)
    if sum(part.mass > 0 for part in parts) < 2:
        raise InputError(f'"{data.group.column}" has only one class, so there is none to separate.')
    whole = reduce(operator.add, parts)
    within = sum(part.mass * part.scatter for part in parts)
    return between * whole.mass * whole.scatter - (between - 1) * within


def _by_distance(data: Dataset, scale: Floats) -> Floats:
    """Pairs weigh the inverse of their distance, so that a far row counts by its distance and
    not by the square of it."""
    if data.n_rows > MOST_ROWS:
        raise InputError(
            f'pair_weights="resistant" visits every pair of rows, and takes at most {MOST_ROWS:,} '
            f"rows, not {data.n_rows:,}."
        )
    rows = data.rows.whole()
    # Centered on the medians, so that an outlier costs the other distances no digits.
    z = (rows.values - np.median(rows.values, axis=0)) / scale
    masses = weights_of(rows)
    lengths = np.einsum("ij,ij->i", z, z)
    weighted = np.column_stack([z, np.ones(len(z))]) * masses[:, None]
    scatter, step = np.zeros((len(scale),) * 2), max(PAIRS_AT_ONCE // len(z), 1)
    for start in range(0, len(z), step):
        part = slice(start, start + step)
        squares = -2 * z[part] @ z.T
        squares += lengths
        squares += lengths[part, None]
        squares[squares <= 1e-12 * lengths[part, None]] = np.inf  # equal rows add nothing
        sums = np.reciprocal(np.sqrt(squares, out=squares), out=squares) @ weighted
        scatter += weighted[part, :-1].T @ (z[part] * sums[:, -1:] - sums[:, :-1])
    return (scatter + scatter.T) * np.outer(scale, scale)
