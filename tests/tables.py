"""Seeded tables with a known structure."""

import numpy as np
import pandas as pd


def labelled(values, prefix="v"):
    return pd.DataFrame(
        values,
        columns=[f"{prefix}{j + 1}" for j in range(values.shape[1])],
        index=[f"r{i + 1}" for i in range(len(values))],
    )


def factors(seed, n=80, p=7, k=2, noise=0.6):
    """Variables of mixed sizes that follow k factors."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((n, k)) @ random.standard_normal((k, p))
    values += noise * random.standard_normal((n, p))
    return labelled(values * random.uniform(0.5, 5, p) + random.uniform(-10, 10, p))


def noise(seed, n=100, p=7):
    return labelled(np.random.default_rng(seed).standard_normal((n, p)))


def blocks(seed, sizes, n=400, noise=0.4):
    """A block of variables for each entry of `sizes`: {"a": 3} gives a1, a2 and a3."""
    random = np.random.default_rng(seed)
    parts = [
        labelled(random.standard_normal((n, 1)) + noise * random.standard_normal((n, size)), name)
        for name, size in sizes.items()
    ]
    return pd.concat(parts, axis=1)


def signed_like(ours, theirs):
    """`theirs` with one sign per column, so that a wrong sign within a column still shows."""
    return np.asarray(theirs) * np.sign((np.asarray(ours) * np.asarray(theirs)).sum(axis=0))
