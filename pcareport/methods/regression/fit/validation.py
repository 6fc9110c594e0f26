"""Cross-validation: every fold refits the scaling, the components and the regression."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import groups
from pcareport.core.decomposition import Scale
from pcareport.core.inference.dependence import Dependence
from pcareport.core.moments import Moments, count_units
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import joint
from pcareport.methods.regression.fit.path import EXACT, RegressionPath

USUAL_FOLDS = 10
MOST_FOLDS = 1000
FOLD_CELLS = 2e8  # in the moments of all folds together

Unit = Literal["rows", "clusters", "periods"]


@dataclass(frozen=True)
class Folds:
    grouping: groups.Grouping
    unit: Unit
    units: int

    @property
    def count(self) -> int:
        return self.grouping.count

    @classmethod
    def of(
        cls, data: Dataset, path: RegressionPath, dependence: Dependence, asked: int | str | None
    ) -> Self:
        unit, units = _units(data, path.moments, dependence)
        small = unit != "periods" and units <= groups.affordable_groups(data)
        usual = units if small else min(units, USUAL_FOLDS)
        count = units if asked == "loo" else int(asked or usual)
        if units < 2:
            raise InputError(f"Cross-validation needs at least two {unit}.")
        if count > units:
            raise InputError(f"folds is {count}, but there are only {units} {unit} to leave out.")
        size = min(data.n_rows, len(path.directions)) * len(path.directions)
        most = max(min(MOST_FOLDS, int(FOLD_CELLS // size)), usual)
        if count > most:
            raise InputError(f"{count:,} folds are too many for these data. Use at most {most:,}.")
        if unit == "rows":
            return cls(groups.at_random(data, count, units), unit, units)
        assign = groups.by_cluster if unit == "clusters" else groups.consecutive
        return cls(assign(data, count), unit, units)


def _units(data: Dataset, moments: Moments, dependence: Dependence) -> tuple[Unit, int]:
    if data.cluster and dependence.kind == "clustered":
        return "clusters", len(data.cluster.levels)
    if data.time:
        return "periods", len(np.unique(data.time.steps))
    if dependence.kind == "serial":
        return "periods", data.n_rows
    return "rows", count_units(data, moments)


@dataclass(frozen=True)
class Validation:
    """Mean squared errors on held-out rows, for k = 0 … rank."""

    errors: Floats
    standard_errors: Floats
    against_all: Floats  # the standard errors of their differences from the last
    unseen_levels: bool  # some fold held every row of a control's level

    @classmethod
    def of(cls, data: Dataset, whole: RegressionPath, scale: Scale, folds: Folds) -> Self:
        sums, masses, unseen = [], [], False
        for rest, held in groups.splits(data, folds.grouping, joint):
            if not rest.divisor > 0:
                raise InputError(
                    "Cross-validation would leave a fold with a single row to fit. It takes more "
                    f"{folds.unit}, or more folds."
                )
            path = RegressionPath.of(whole.design, rest, scale)
            unseen |= path.basis.shape[1] < whole.basis.shape[1]
            squares, mass = _held_out(whole, path, held)
            sums.append(squares)
            masses.append(mass)
        total, count = sum(masses), len(masses)
        # Rows less their fixed effects vary less than their errors do.
        n, absorbed = whole.moments.n, whole.design.absorbed
        sums = [each * n / (n - absorbed - bool(absorbed)) for each in sums]
        errors = np.sum(sums, axis=0) / total
        departures = (np.array(sums) - np.outer(masses, errors)) / total
        spread, paired = (
            np.sqrt((each**2).sum(axis=0) * count / (count - 1))
            for each in (departures, departures - departures[:, -1:])
        )
        real = errors > 100 * EXACT * whole.variance
        return cls(errors * real, spread * real, paired, unseen)

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self.errors)

    def gain(self, k: int) -> float:
        """The share of the squared error that k components remove."""
        return float(1 - self.errors[k] / self.errors[0]) if self.errors[0] else 0.0

    def best(self, most: int) -> int:
        return int(np.argmin(self.errors[1 : most + 1])) + 1

    def threshold(self, most: int) -> float:
        """One standard error above the smallest error."""
        best = self.best(most)
        return float(self.errors[best] + self.standard_errors[best])

    def simplest(self, most: int) -> int:
        return int(np.argmax(self.errors[1:] <= self.threshold(most))) + 1


def _held_out(whole: RegressionPath, fitted: RegressionPath, held: Moments) -> tuple[Floats, float]:
    """The squared errors for every k, and the mass of the rows behind them.

    A level of a control that the fit never saw, such as a held-out entity's own effect, cannot be
    predicted. Its rows are judged by how they differ from one another, which costs one of them.
    """
    residual = np.vstack([-fitted.all_slopes(whole.rank), np.ones(whole.rank + 1)])
    products = held.products_about(fitted.moments, residual)
    squares = np.einsum("jk,jk->k", residual, products)
    unseen = whole.basis.shape[1] - fitted.basis.shape[1]
    if unseen <= 0:
        return squares, held.mass
    controls, basis = whole.design.control_columns, whole.basis[whole.design.control_columns]
    spread = basis.T @ fitted.moments.covariance(controls, controls) @ basis
    levels = np.vstack(
        [whole.basis @ np.linalg.eigh(spread).eigenvectors[:, :unseen], [0] * unseen]
    )
    overlap = levels.T @ products
    effects = np.linalg.lstsq(levels.T @ held.products_about(fitted.moments, levels), overlap)[0]
    left = squares - np.einsum("jk,jk->k", effects, overlap)
    return left, held.mass * max(1 - unseen / held.n, 0)
