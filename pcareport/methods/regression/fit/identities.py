"""Relations that hold by definition: a predictor that restates the target, and identities."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.relations import rounding_steps
from pcareport.data.model import Dataset
from pcareport.methods.regression.fit.design import joint
from pcareport.methods.regression.fit.path import RegressionPath

FEWEST_ROWS, MOST_ROWS = 10, 500
FEW_TERMS, MOST_FACTORS = 10, 100
RESTATED = 1e-4  # a share of the variance that the rounding of a printed figure can leave
EXACT = 1e-8
ROUNDED = 1e-2  # the most that an identity among rounded figures may leave
_DISGUISES = (np.log, np.log1p, np.exp, np.sqrt, np.square, np.reciprocal, np.arcsinh)


def _first_rows(data: Dataset) -> Floats:
    """The terms and the target in some rows spread over the first block."""
    block = next(iter(data.rows))
    return joint(block, slice(None, None, -(-len(block) // MOST_ROWS)))


def _standardized(columns: Floats) -> Floats:
    centered = columns - columns.mean(axis=0)
    return centered / np.linalg.norm(centered, axis=0)


def disguises(data: Dataset) -> list[str]:
    """The predictors that are the target's logarithm, square or the like. A curve must fit them
    far better than a line does, since a close straight fit can be a real one."""
    rows = _first_rows(data)
    if len(np.unique(target := rows[:, -1])) < FEWEST_ROWS:
        return []
    with np.errstate(all="ignore"):
        forms = np.column_stack([target, *(change(target) for change in _DISGUISES)])
        fits = _standardized(rows[:, : len(data.variables)]).T @ _standardized(forms)
    left = 1 - np.nan_to_num(fits) ** 2
    curved = np.maximum(left[:, 1:].min(axis=1), 1e-13)
    found = np.flatnonzero((curved < RESTATED) & (left[:, 0] > 100 * curved))
    return [data.variables[j].name for j in found]


@dataclass(frozen=True)
class Identity:
    """The target is a sum of some terms, or a product of their powers."""

    terms: list[int]
    product: bool

    @classmethod
    def of(cls, data: Dataset, path: RegressionPath) -> Self | None:
        """`data` hold the rows as they were given."""
        if path.df(path.rank) < 3 or path.exact(0):
            return None
        sd, slopes, rows = path.moments.sd, path.slopes(path.rank), _first_rows(data)
        left, rounding = path.unexplained[path.rank], rounding_steps(rows) / 2
        terms = _defining(slopes, sd, left, rows, rounding)
        # Enough rare events can match another by chance.
        if terms and (len(terms) <= FEW_TERMS or len(np.unique(rows[:, -1])) > 2):
            return cls(terms, product=False)
        rows = rows[rows[:, -1] > 0]
        usable = np.flatnonzero((rows > 0).all(axis=0))
        if len(rows) < FEWEST_ROWS or not 2 < len(usable) <= min(MOST_FACTORS, len(rows) / 2):
            return None
        logs = np.log(rows[:, usable])
        logs -= logs.mean(axis=0)
        powers, sd = np.linalg.lstsq(logs[:, :-1], logs[:, -1])[0], logs.std(axis=0)
        if not sd[-1] > 0:
            return None
        left = (logs[:, -1] - logs[:, :-1] @ powers).var() / sd[-1] ** 2
        terms = _defining(powers, sd, left, logs, rounding[usable] / rows[:, usable])
        return cls([int(usable[j]) for j in terms], product=True) if terms else None


def _defining(slopes: Floats, sd: Floats, left: float, rows: Floats, rounding: Floats) -> list[int]:
    """The terms of an exact relation, or of one with slopes of 1 and −1 that rounding blurs."""
    sizes = np.abs(slopes) * sd[:-1] / sd[-1]
    if left <= EXACT:
        return np.flatnonzero(sizes > 1e-3).tolist()
    whole = np.append(np.clip(slopes.round(), -1, 1) * (sizes > 0.005), -1)
    if left > ROUNDED or np.count_nonzero(whole) < 3:
        return []
    gaps = rows @ whole
    within = np.abs(gaps - np.median(gaps)) <= 1.01 * rounding @ np.abs(whole)
    return np.flatnonzero(whole[:-1]).tolist() if within.mean() > 0.9 else []
