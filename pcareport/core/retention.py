"""How many components to keep."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.decomposition import Decomposition
from pcareport.errors import InputError
from pcareport.options.model import RULES

ROUNDING = 1e-12
SCREE_POINTS = 30

MOST_FACTORS = 15
MOST_ROUNDS = 50
SETTLED = 1e-6  # the squared change in the filled cells, against the table's sum of squares


@dataclass(frozen=True)
class Retention:
    """What each rule would keep. A rule may keep nothing."""

    decomposition: Decomposition
    dimensions: int  # of the variables
    n: float
    by_chance: Callable[[], Floats]
    factor_model: bool = False  # Bai and Ng's criterion stands beside the other rules
    with_gaps: Callable[[], Floats | None] = lambda: None  # the rows, if that has to fill them
    unrelated: Callable[[], bool] = lambda: False  # by a test, which parallel analysis also heeds

    def count(self, keep: float | str) -> int:
        """The number of components for a `keep` option; at least one."""
        rank = self.decomposition.rank
        if isinstance(keep, str):
            return max(rank if keep == "all" else self.by_rule(keep), 1)
        if keep < 1:
            return self.by_information(keep)
        if keep > rank:
            raise InputError(f"keep is {keep}, but these data have only {rank} components.")
        return int(keep)

    def counts(self, share: float) -> dict[str, int]:
        found = {rule: self.by_rule(rule) for rule in self.rules}
        return {"information": self.by_information(share)} | found

    @property
    def rules(self) -> list[str]:
        return [rule for rule in RULES if rule != "bai-ng" or self.factor_model]

    def by_information(self, share: float) -> int:
        return int(np.searchsorted(self.decomposition.cumulative, share - ROUNDING)) + 1

    def by_rule(self, rule: str) -> int:
        if rule == "scree":
            return self._before_elbow()
        if rule == "bai-ng":
            return self._by_bai_ng
        if rule == "kaiser":
            return self._while_above(self.mean_eigenvalue)
        if rule == "broken-stick":
            return self._while_above(self.broken_stick * self.decomposition.values.sum())
        return 0 if self.unrelated() else self._while_above(self.parallel)

    def _while_above(self, bar: float | Floats) -> int:
        return int(np.cumprod(self.decomposition.values > bar * (1 + ROUNDING)).sum())

    @property
    def _pieces(self) -> int:
        """How many components data of this shape can have."""
        most = min(self.dimensions, round(self.n) - 1)
        return max(most, self.decomposition.rank)

    @property
    def mean_eigenvalue(self) -> float:
        return float(self.decomposition.values.sum() / self._pieces)

    @property
    def broken_stick(self) -> Floats:
        """The expected shares of a stick broken at random, longest first."""
        lengths = np.cumsum(1 / np.arange(self._pieces, 0, -1))[::-1] / self._pieces
        return lengths[: self.decomposition.rank]

    def _before_elbow(self) -> int:
        """The elbow lies farthest below the line from the plot's first point to its last."""
        values = self.decomposition.values[:SCREE_POINTS]
        sag = np.linspace(values[0], values[-1], len(values)) - values
        return max(int(np.argmax(sag)), 1)

    @cached_property
    def _by_bai_ng(self) -> int:
        if (values := self.with_gaps()) is not None:
            return by_bai_ng_with_gaps(values)
        return by_bai_ng(self.decomposition.values, self.n, len(self.decomposition.scale))

    @cached_property
    def parallel(self) -> Floats:
        """The 95th percentile of each eigenvalue, for unrelated variables. After some real
        dimensions, the next is the largest of what they leave, and must beat that too."""
        found, thresholds = self.decomposition, self.by_chance()
        if not np.allclose(found.spread, 1):
            return thresholds
        left = np.cumsum(found.values[::-1])[::-1] / (len(found.spread) - np.arange(found.rank))
        return np.maximum(thresholds, thresholds[0] * left)


def most_factors(rank: int) -> int:
    """Near the rank the residual vanishes, and the criterion falls without end."""
    return min(MOST_FACTORS, max(rank // 3, 1))


def by_bai_ng(eigenvalues: Floats, n: float, p: int) -> int:
    """Bai and Ng's (2002) second criterion, for eigenvalues in falling order: the k that minimizes
    ln V(k) + k (n + p) / np · ln min(n, p)."""
    residuals = np.cumsum(eigenvalues[::-1])[::-1][: most_factors(len(eigenvalues)) + 1]
    penalty = (n + p) / (n * p) * np.log(min(n, p))
    return int(np.argmin(np.log(residuals) + penalty * np.arange(len(residuals))))


def by_bai_ng_with_gaps(values: Floats) -> int:
    """As McCracken and Ng (2016) do: fill the gaps from the chosen factors, and choose again.

    A richer fill would lend the next factors a weight that they have not earned from the data.
    """
    gaps, (n, p) = np.isnan(values), values.shape
    filled = np.where(gaps, np.nanmean(values, axis=0), values)
    for _ in range(MOST_ROUNDS):
        mean, sd = filled.mean(axis=0), filled.std(axis=0)
        z = (filled - mean) / sd
        tall = z if n >= p else z.T
        sizes, axes = (each[..., ::-1] for each in np.linalg.eigh(tall.T @ tall))
        count = by_bai_ng(sizes[sizes > 1e-10 * sizes[0]], n, p)
        common = tall @ axes[:, :count] @ axes[:, :count].T
        common = common if n >= p else common.T
        filled[gaps] = (common * sd + mean)[gaps]
        if ((common - z)[gaps] ** 2).sum() < SETTLED * z.size:
            break
    return count
