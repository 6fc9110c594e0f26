import numpy as np
import pandas as pd
import pytest
from statsmodels.datasets import longley as longley_data


@pytest.fixture
def longley():
    return longley_data.load_pandas().data


@pytest.fixture(scope="session")
def table():
    """Predictors x0, x1, … that share a factor, and a target y that is their sum, with noise."""

    def make(n=60, p=5, shared=0.95, noise=1.0, seed=0):
        random = np.random.default_rng(seed)
        own = np.sqrt(1 - shared**2) * random.standard_normal((n, p))
        x = shared * random.standard_normal((n, 1)) + own
        y = x.sum(axis=1) + noise * random.standard_normal(n)
        return pd.DataFrame(x * np.arange(1, p + 1) + 10).add_prefix("x").assign(y=y)

    return make
