"""Whether the first component is the size of the rows: what totals have in common."""

import re

import numpy as np

from pcareport.core.fit import PCAFit

MOST = 0.75  # of the variables must be totals that follow the component
FOLLOWS = 0.5
VARIES = 0.5  # a total's standard deviation over its mean, or that of its logarithm
LEAST_TOP = 10  # below it, the values are answers or scores
_RELATIVE = re.compile(
    r"%|/|rate|ratio|share|price|percent|pct|index|\bage\b|(\b|_)per(\b|_| ?cap)", re.I
)


def is_size(fit: PCAFit) -> bool:
    """Totals are never negative, and a few rows have many times what the others have."""
    data, mean, sd = fit.data, fit.moments.mean, fit.moments.sd
    if not data or data.options.within or (data.time and not data.cluster) or len(sd) < 3:
        return False
    first = fit.components.correlations[:, 0]
    follows = first * np.sign(first.sum())
    logged = np.array([each.preprocess == "log" for each in fit.variables])
    totals = (follows >= FOLLOWS) & (sd >= VARIES * np.where(logged, 1, np.abs(mean)))
    if totals.mean() < MOST or follows.min() <= -FOLLOWS:
        return False
    totals &= [
        each.preprocess in (None, "log") and not _RELATIVE.search(f"{each.label} {each.unit}")
        for each in fit.variables
    ]
    found = fit.descriptives
    totals &= logged | (found.minimum >= 0) & (found.maximum > LEAST_TOP) & (found.skewness > 0.5)
    return bool(totals.mean() >= MOST)
