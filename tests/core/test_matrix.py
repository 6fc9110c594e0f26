import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr


def test_a_matrix_gives_the_textbook_results_of_its_data(crime):
    full = pr.pca(crime)
    for matrix in (crime.corr(), crime.cov(), crime.cov().iloc[::-1]):
        fit = pr.pca(pr.from_matrix(matrix, 51))
        assert_allclose(fit.loadings, full.loadings)
        assert fit.names == full.names
        assert_allclose(fit.conf_int("textbook"), full.conf_int("textbook"))
        test = fit.wilks_test()
        assert test.textbook.statistic == pytest.approx(full.wilks_test().textbook.statistic)
        assert (test.robust, test.rejected) == (None, True)


def test_one_triangle_is_enough():
    lower = pr.pca(pr.from_matrix([[1], [0.5, 1], [0.2, 0.3, 1]], 40, columns=list("abc")))
    whole = np.array([[1, 0.5, 0.2], [0.5, 1, 0.3], [0.2, 0.3, 1]])
    assert_allclose(lower.eigenvalues.eigenvalue, np.linalg.eigvalsh(whole)[::-1])


def test_a_matrix_has_no_scores(crime):
    fit = pr.pca(pr.from_matrix(crime.corr(), 51))
    for ask in (lambda: fit.scores, lambda: fit.transform(crime), lambda: fit.nearest("Ohio")):
        with pytest.raises(pr.InputError, match="matrix alone"):
            ask()
    with pytest.raises(pr.InputError, match="not to a matrix"):
        pr.pca(pr.from_matrix(crime.corr(), 51), exclude=["urban"])


@pytest.mark.parametrize(
    ("matrix", "n", "message"),
    [
        ([[1, 0.5], [0.4, 1]], 9, "not symmetric"),
        ([[1, 2], [2, 1]], 9, "beyond ±1"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], 9, "negative eigenvalue"),
        ([[0, 0], [0, 1]], 9, "not positive"),
        ([[1, np.nan], [np.nan, 1]], 9, "no finite number"),
        (np.ones((2, 3)), 9, "square"),
        ([["a", "b"], ["c", "d"]], 9, "numbers only"),
        (np.eye(5), 4, "at least 6"),
        (np.eye(2), 9.5, "n must be"),
    ],
)
def test_an_impossible_matrix_is_refused(matrix, n, message):
    with pytest.raises(pr.InputError, match=message):
        pr.from_matrix(matrix, n)
