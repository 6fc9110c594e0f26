"""Principal-component regression the slow, plain way, to check against."""

import numpy as np


def fit(x, y, k, controls=None, weights=None, scale=True):
    """The intercept, the slopes, and the controls' slopes."""
    x, y = np.asarray(x, float), np.asarray(y, float)
    controls = np.empty((len(x), 0)) if controls is None else np.asarray(controls, float)
    roots = np.sqrt(np.ones(len(x)) if weights is None else np.asarray(weights, float))[:, None]
    centered = x - np.average(x, axis=0, weights=weights)
    sd = np.linalg.norm(centered * roots, axis=0) if scale else np.ones(x.shape[1])
    sd[sd < 1e-12] = np.inf
    axes = np.linalg.svd(centered / sd * roots, full_matrices=False).Vh[:k].T / sd[:, None]
    design = np.column_stack([np.ones(len(x)), x @ axes, controls])
    found = np.linalg.lstsq(design * roots, y * roots[:, 0])[0]
    return np.concatenate([found[:1], axes @ found[1 : k + 1], found[k + 1 :]])


def refits(x, y, k, groups, controls=None, weights=None):
    """For each group: its rows, and the coefficients without them."""
    for group in np.unique(groups):
        rest = np.asarray(groups) != group
        more = [None if each is None else np.asarray(each)[rest] for each in (controls, weights)]
        yield ~rest, fit(np.asarray(x)[rest], np.asarray(y)[rest], k, *more)


def rmse(x, y, k, groups, controls=None, weights=None):
    terms = np.column_stack([np.ones(len(y)), x, *([] if controls is None else [controls])])
    errors = np.array(y, float)
    for held, coefficients in refits(x, y, k, groups, controls, weights):
        errors[held] -= terms[held] @ coefficients
    return np.sqrt(np.average(errors**2, weights=weights))


def jackknife(x, y, k, groups, controls=None, weights=None):
    replicates = np.array([each for _, each in refits(x, y, k, groups, controls, weights)])
    return replicates.std(axis=0) * np.sqrt(len(replicates) - 1)


def forecast(x, y, origin, horizon, lags, k, summed=False):
    """From the rows up to the origin: the forecast with k components, and the one with none."""
    x, y = np.asarray(x, float)[: origin + 1], np.asarray(y, float)[: origin + 1]
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    scores = z @ np.linalg.svd(z, full_matrices=False).Vh[:k].T
    terms = np.column_stack([np.ones(len(y)), *(np.roll(y, lag) for lag in range(lags)), scores])
    rows = np.arange(max(lags - 1, 0), len(y) - horizon)
    outcome = sum(y[rows + lead] for lead in range(1 if summed else horizon, horizon + 1))
    return [
        terms[-1, :count] @ np.linalg.lstsq(terms[rows, :count], outcome)[0]
        for count in (1 + lags + k, 1 + lags)
    ]
