"""How far a new observation may lie from its prediction."""

from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats
from pcareport.methods.regression.fit.equation import Equation
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.fit.path import Path
from pcareport.methods.regression.fit.validation import Validation


def with_errors(
    line: Equation, path: Path, k: int, estimates: Estimates, validation: Validation
) -> Equation:
    root = _centered_root(path, k, estimates)
    slopes = np.vstack([root[:, 1:].T, np.zeros(len(root))])
    estimation = np.vdot(slopes, path.moments.scatter_times(slopes)) / path.moments.mass
    estimation += root[:, 0] @ root[:, 0]
    # Residuals flatter a fit to wide or dependent data; held-out errors do not.
    variance = max(path.residual_variance(k), float(validation.errors[k] - estimation))
    return replace(
        line, root=root, root_df=estimates.df, residual_variance=variance, residual_df=path.df(k)
    )


def _centered_root(path: Path, k: int, estimates: Estimates) -> Floats:
    controls, predictors = path.design.control_columns, path.design.predictor_columns
    root = estimates.root.copy()
    if not estimates.fragile[1:][controls].any():
        root[:, 0] += root[:, 1:] @ path.moments.mean[:-1]
        return root
    # The jackknife cannot judge a level that it removes whole. The mean and the controls then
    # get their textbook errors, and pass on those of the predictors' slopes.
    basis, slopes = path.basis[controls], root[:, 1:][:, predictors]
    passed_on = -slopes @ path.moments.covariance(predictors, controls) @ basis @ basis.T
    unit = np.sqrt(path.residual_variance(k) / (path.moments.n - 1))
    return np.block(
        [
            [np.zeros((len(root), 1)), slopes, passed_on],
            [np.zeros((basis.shape[1], 1)), unit * path.basis.T],
            [np.full((1, 1), unit), np.zeros((1, len(path.basis)))],
        ]
    )
