"""Parallel analysis: the shortcut for large tables, and its agreement with the Wilks test."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.core.decomposition import decompose
from pcareport.core.inference import chance
from pcareport.core.moments import CenteredRows


@pytest.mark.parametrize(("n", "p"), [(1500, 410), (410, 700)])
def test_large_tables_get_the_thresholds_of_real_normal_ones(n, p):
    random = np.random.default_rng(1)
    tables = [random.standard_normal((n, p)) for _ in range(4)]
    found = decompose(CenteredRows.of(tables[0]), True)
    plain = np.mean([np.linalg.eigvalsh(np.corrcoef(x.T))[::-1][:200] for x in tables], axis=0)
    ratios = chance.normal_thresholds(found, n, True)[:200] / plain
    assert 0.997 < ratios.min() <= ratios.max() < 1.05
    assert ratios[0] > 1


def test_parallel_analysis_keeps_nothing_where_the_wilks_test_finds_nothing():
    """A few giant clusters can lift the first eigenvalue past its threshold by chance."""
    overruled = 0
    for seed in range(25):
        random = np.random.default_rng(seed)
        shared = random.normal(size=(30, 8)) * random.lognormal(size=(30, 1))
        rows = shared.repeat(4, axis=0) + 0.3 * random.normal(size=(120, 8))
        frame = pd.DataFrame(rows).add_prefix("x").assign(town=np.arange(120) // 4)
        fit = pr.pca(frame, cluster="town")
        if fit.wilks_test().rejected is False:
            assert fit.retention["parallel"] == 0
            overruled += fit.eigenvalues.eigenvalue.iloc[0] > fit._study.retention.parallel[0]
    assert overruled
