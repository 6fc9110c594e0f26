"""The shortcut to the eigenvalues of large normal tables."""

import numpy as np
import pytest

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
