"""The EM algorithm, on rows in memory.

Its state is a matrix of sums: Σ w (1, u)(1, u)ᵀ, with u = (x − origin) / unit and each gap's
conditional covariance added. Unlike centered moments, these can be subtracted and extrapolated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import decompose
from pcareport.core.gaps.fillers import LEAST_VARIANCE, FactorModel, Filler, JointNormal
from pcareport.core.moments import CenteredRows, CrossProducts

MOST_ROUNDS = 300
REMEMBERED_STEPS = 6
SETTLED_FILLS = 0.01  # their change in one round, against the noise in their variable


@dataclass(frozen=True)
class Standardization:
    """Rough means and standard deviations, in which the sums lose no digits."""

    origin: Floats
    unit: Floats

    @classmethod
    def of(cls, values: Floats, weights: Floats) -> Self:
        masses = ~np.isnan(values) * weights[:, None]
        masses /= masses.sum(axis=0)
        origin = np.nansum(values * masses, axis=0)
        unit = np.sqrt(np.nansum((values - origin) ** 2 * masses, axis=0))
        return cls(origin, np.where(unit > 0, unit, 1))

    def sums(self, model: Filler, values: Floats, weights: Floats) -> Floats:
        """The E-step."""
        z, gaps = model.standardized(values)
        doubt, roots = model.expected(z, gaps, weights), np.sqrt(weights)
        z = model.within_bounds(z, gaps)
        z *= roots[:, None]
        sums = np.empty((len(self.unit) + 1,) * 2)
        sums[0, 0], sums[1:, 1:] = weights.sum(), z.T @ z + doubt
        sums[0, 1:] = sums[1:, 0] = roots @ z
        stretch = np.append(1, model.scale / self.unit)
        shift = np.append(0, (model.center - self.origin) / self.unit)
        sums *= np.outer(stretch, stretch)
        sums += np.outer(shift, sums[0])
        return sums + np.outer(sums[:, 0], shift)

    def model(self, sums: Floats) -> JointNormal:
        """The M-step."""
        center = self.origin + self.unit * sums[0, 1:] / sums[0, 0]
        return JointNormal(center, self.unit, covariance_of(sums))

    def moments(self, sums: Floats, squared_mass: float) -> CrossProducts:
        mass = float(sums[0, 0])
        if not mass:
            return CrossProducts.of(np.empty((0, len(self.unit))))
        scatter = covariance_of(sums) * np.outer(self.unit, self.unit * mass)
        offset = self.unit * sums[0, 1:] / mass
        return CrossProducts(mass, squared_mass, self.origin, offset, (scatter + scatter.T) / 2)


def covariance_of(sums: Floats) -> Floats:
    mean = sums[0, 1:] / sums[0, 0]
    return sums[1:, 1:] / sums[0, 0] - np.outer(mean, mean)


def fixed_point(
    step: Callable[[Floats], Floats], sums: Floats, tolerance: float
) -> tuple[Floats, bool]:
    """Repeat an EM step, extrapolating from the last few (Anderson's acceleration)."""
    results: list[Floats] = []
    changes: list[Floats] = []
    for _ in range(MOST_ROUNDS):
        result = step(sums)
        change = (result - sums).ravel() / sums[0, 0]
        if np.abs(change).max() < tolerance:
            return result, True
        results = [*results[-REMEMBERED_STEPS:], result]
        changes = [*changes[-REMEMBERED_STEPS:], change]
        sums = result
        if len(results) > 1:
            differences = np.diff(changes, axis=0)
            mix = np.linalg.lstsq(differences @ differences.T, differences @ change)[0]
            bolder = result - np.tensordot(mix, np.diff(results, axis=0), 1)
            # No direction may lose most of its variance in one leap.
            room = covariance_of(bolder) - covariance_of(result) / 4
            if np.linalg.eigvalsh(room)[0] > -max(tolerance, LEAST_VARIANCE):
                sums = bolder
            else:
                results, changes = results[-1:], changes[-1:]
    return result, bool(np.abs(change).max() < 100 * tolerance)  # near singular, rounding remains


def settled(model: FactorModel, values: Floats, weights: Floats) -> tuple[FactorModel, bool]:
    """Improve a factor model until its fills stop moving."""
    gappy, weights = np.isnan(values).any(axis=0), weights / weights.mean()
    gaps, before = np.isnan(values[:, gappy]), np.zeros((len(values), gappy.sum()))
    for _ in range(MOST_ROUNDS):
        model, fitted = model.improved(values, weights)
        change = ((fitted - before) / (model.scale * np.sqrt(model.noise + 1e-3))[gappy])[gaps]
        if change @ change <= SETTLED_FILLS**2 * len(change):
            return model, True
        before = fitted
    return model, False


def factor_model(
    frame: Standardization, values: Floats, weights: Floats
) -> tuple[FactorModel, bool]:
    """Start from the means, and add factors for as long as the filled table shows more."""
    p = len(frame.unit)
    model, converged = FactorModel(frame.origin, frame.unit, np.empty((p, 0)), np.ones(p)), True
    while True:
        kind = CenteredRows if p > len(values) else CrossProducts
        moments = kind.of(model.fill(values), weights)
        larger = FactorModel.of(decompose(moments, True), moments.n)
        if larger.rank <= model.rank:
            return model, converged
        model, converged = settled(larger, values, weights)
