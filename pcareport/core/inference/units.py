"""Self-normalized tests, which compare a sum over independent units with its own spread."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, sums_by
from pcareport.core.inference.outcomes import Statistic
from pcareport.core.inference.variances import Variance, two_way
from pcareport.core.passes import Standardized, Sums


@dataclass(frozen=True)
class Units:
    """Turns weights into each row's mass, on a scale where the masses sum to n, and its count."""

    counted: bool
    mass_per_weight: float

    def __call__(self, rows: Standardized) -> tuple[Floats, Floats]:
        ones = np.ones(len(rows.block))
        return (ones, rows.weights) if self.counted else (rows.weights * self.mass_per_weight, ones)


@dataclass(frozen=True)
class UnitSums(Sums):
    """Sums over independent units, each with a vector t of mean zero under the null, and with a
    leverage h on what was estimated to form t."""

    total: Floats  # Σ t
    products: Floats  # Σ t tᵀ
    fourth: float  # Σ ‖t‖⁴
    leveraged: float  # Σ h ‖t‖²

    @classmethod
    def of(cls, terms: Floats, leverages: Floats, counts: Floats | float = 1.0) -> Self:
        norms = np.einsum("ij,ij->i", terms, terms)
        counts = np.broadcast_to(counts, norms.shape)
        weighted = counts * norms
        products = (terms.T * counts) @ terms
        return cls(counts @ terms, products, float(weighted @ norms), float(weighted @ leverages))

    @property
    def spread(self) -> float:
        """Σ ‖t‖²."""
        return float(np.trace(self.products))

    @property
    def ratio(self) -> float:
        """‖Σ t‖² / Σ ‖t‖², whose mean is about 1 under the null."""
        return float(self.total @ self.total / self.spread) if self.spread > 1e-20 else 0.0

    @property
    def freedom(self) -> float:
        """The correction for leverage. Units that pull the fit towards themselves have small terms,
        which inflates the ratio by the inverse of this."""
        return max(1 - self.leveraged / self.spread, 0.0) if self.spread > 1e-20 else 0.0

    @property
    def aligned(self) -> float:
        """Σ ⟨t, t′⟩² over pairs of different units."""
        return float((self.products**2).sum() - self.fourth)

    def effective_df(self, most: int) -> float:
        """In how many directions the units really vary."""
        pairs = self.spread**2 - self.fourth
        return float(np.clip(pairs / self.aligned, 1, most)) if self.aligned > 0 else most


@dataclass(frozen=True)
class GroupTerms(Sums):
    """The terms and leverages of rows, summed within groups that are independent of each other."""

    terms: Floats  # groups × dimensions
    leverages: Floats

    @classmethod
    def of(cls, terms: Floats, leverages: Floats, groups: Ints, count: int) -> Self:
        by_group = np.bincount(groups, leverages, count).astype(float)
        return cls(sums_by(groups, terms, count), by_group)

    @property
    def sums(self) -> UnitSums:
        return UnitSums.of(self.terms, self.leverages)

    def sign_flip(self, alpha: float) -> Statistic:
        """Q against χ²(ν)/ν, with the ν that matches its variance when groups' signs flip."""
        # Only inner products matter, so long terms are restated in as many dimensions as groups.
        values, vectors = np.linalg.eigh(self.terms @ self.terms.T)
        sums = replace(self, terms=vectors * np.sqrt(np.maximum(values, 0))).sums
        df = sums.spread**2 / max(sums.aligned, 1e-6 * sums.spread**2) if sums.ratio else 1.0
        return Statistic.f(sums.ratio * sums.freedom, df, np.inf, alpha)

    def crossed(self, periods: "GroupTerms", alpha: float) -> Statistic:
        """For a panel's entities: their spread, plus that of the `periods` about their shares,
        which they hold as their leverages."""
        own, df = self.sign_flip(alpha), len(periods.terms) - 1
        total, shares = periods.terms.sum(axis=0), periods.leverages
        sums = UnitSums.of(periods.terms - np.outer(shares, total), shares)
        if not own.statistic or sums.spread <= 1e-20:
            return own
        directions = sums.effective_df(len(total))
        both = two_way(
            Variance(total @ total / own.statistic, np.inf, own.df),
            Variance(sums.spread * (df + 1) / df, directions * df, directions),
        )
        return Statistic.f(total @ total / both.value, both.directions, both.df, alpha)
