"""Confidence intervals for loadings, from a jackknife that matches each refit's signs and order."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.decomposition import Decomposition, Scale, scale_of, standardizes
from pcareport.core.inference.intervals import excess_kurtosis, jackknife_limits
from pcareport.core.inference.outcomes import Limits
from pcareport.core.inference.suite import Inference
from pcareport.core.moments import Moments

SPARE_AXES = 8  # beyond those wanted, in the space that a refit searches
LUCK = 4.0  # of a squared separation
NEARLY_ONE = 1 - 1e-12


def loading_limits(inference: Inference, loadings: Floats, rotation: str | None) -> Limits:
    """Variables × components. Rotated `loadings` must hold all the kept components."""
    found, count = inference.decomposition, loadings.shape[1]
    near = found.vectors[:, : count + SPARE_AXES]

    def refit(moments: Moments) -> Floats:
        components = Components.leading(_refitted(moments, inference.scale, near), count)
        theirs = (components.rotated(rotation) if rotation else components).loadings
        cosines = loadings.T @ theirs / np.linalg.norm(theirs, axis=0)
        closest = np.abs(cosines).argmax(axis=1)
        return theirs[:, closest] * np.sign(cosines[np.arange(count), closest])

    ways = [np.array(list(map(refit, inference.remainders(way)))) for way in inference.groupings]
    ways = [loadings + (way - loadings) * _widening(inference, count, rotation) for way in ways]
    alpha, tails, units = inference.alpha, inference.replicates.tails, inference.replicates.units
    if inference.scale is not True or rotation == "promax":
        if not standardizes(inference.scale):
            tails = max(tails, float(np.median(excess_kurtosis(ways[0], units))))
        return jackknife_limits(loadings, ways, alpha, tails)
    # These loadings are correlations, and Fisher's transformation makes them nearly normal.
    z, *ways = (np.arctanh(np.clip(each, -NEARLY_ONE, NEARLY_ONE)) for each in (loadings, *ways))
    limits = jackknife_limits(z, ways, alpha, tails)
    return Limits(np.tanh(limits.lower), np.tanh(limits.upper))


def _widening(inference: Inference, count: int, rotation: str | None) -> Floats:
    """A component that only just counts as distinct owes some of its distance from a neighbour to
    luck, and so looks steadier than it is. A rotation leaves only the cut to matter."""
    apart = np.concatenate([[np.inf], inference.replicates.separations(), [np.inf]])
    nearest = apart[count] if rotation else np.fmin(apart[:count], apart[1 : count + 1])
    return (1 - LUCK / np.fmax(nearest**2, 1.5 * LUCK)) ** -0.5


def _refitted(moments: Moments, scale: Scale, near: Floats) -> Decomposition:
    """The leading axes, sought among those `near` them and their images (Rayleigh–Ritz), so that
    the cost does not grow with the cube of the number of variables."""
    divisors = scale_of(moments, scale)[:, None]

    def times(axes: Floats) -> Floats:
        return moments.scatter_times(axes / divisors) / divisors / moments.divisor

    p, count = near.shape
    basis = np.eye(p) if p <= 2 * count else np.linalg.qr(np.hstack([near, times(near)])).Q
    values, vectors = np.linalg.eigh(basis.T @ times(basis))
    frame = moments.mean, divisors[:, 0], moments.sd / divisors[:, 0]
    values = np.maximum(values[::-1], 1e-300)
    return Decomposition(*frame, values, lambda: basis @ vectors[:, ::-1])
