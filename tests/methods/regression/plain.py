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
