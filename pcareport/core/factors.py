"""Bai and Ng's (2002) second criterion for the number of factors."""

import numpy as np

from pcareport.arrays import Floats

MOST_FACTORS = 15
MOST_ROUNDS = 50
SETTLED = 1e-6  # the squared change in the filled cells, against the table's sum of squares


def most_factors(rank: int) -> int:
    """Near the rank the residual vanishes, and the criterion falls without end."""
    return min(MOST_FACTORS, max(rank // 3, 1))


def by_bai_ng(eigenvalues: Floats, n: float, p: int) -> int:
    """The k that minimizes ln V(k) + k (n + p) / np · ln min(n, p). The largest value is first."""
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
