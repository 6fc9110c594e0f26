"""Tensor PCA against planted terms, tensorly and the SVD; and the shapes of its input."""

import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.datasets import grunfeld

import pcareport as pr
from pcareport.cli import main
from pcareport.methods.tensor.fit import model, terms

RAW = {"center": False, "scale": False}


def planted(seed, shape, sizes, noise=0.0):
    """Terms that are orthogonal in every mode, with entity scores of mean zero."""
    random = np.random.default_rng(seed)
    modes = [random.standard_normal((length, len(sizes))) for length in shape]
    modes[0] -= modes[0].mean(axis=0)
    modes = [np.linalg.qr(mode).Q for mode in modes]
    array = np.einsum("k,ik,jk,tk->ijt", sizes, *modes)
    return array + noise * random.standard_normal(shape), modes


def term(fit, key):
    return np.einsum("i,j,t->ijt", fit.scores[key], fit.loadings[key], fit.strengths[key])


def cube(fit):
    shape = len(fit.scores), len(fit.strengths), -1
    return fit.reconstruct().to_numpy().reshape(shape).transpose(0, 2, 1)


@pytest.fixture
def firms():
    return grunfeld.load_pandas().data


@pytest.mark.parametrize("shape", [(12, 5, 7), (4, 30, 5), (5, 4, 90), (300, 4, 5)])
def test_planted_terms_are_found(shape):
    array, modes = planted(0, shape, [9.0, 5.0, 2.0])
    common_trends = np.random.default_rng(1).normal(50, 10, (1, *shape[1:]))
    fit = pr.tensor_pca(array + common_trends, scale=False, keep=3)
    assert list(fit.components.singular_value) == pytest.approx([9, 5, 2])
    assert list(fit.components.share) == pytest.approx(np.array([81, 25, 4]) / 110)
    for k, size in enumerate([9, 5, 2]):
        truth = size * np.einsum("i,j,t->ijt", *(mode[:, k] for mode in modes))
        assert term(fit, f"PC{k + 1}") == pytest.approx(truth, abs=1e-8)
    assert cube(fit) == pytest.approx(array + common_trends)
    assert fit.converged


def test_planted_terms_show_through_noise():
    array, modes = planted(1, (60, 8, 15), [40.0, 25.0], noise=0.3)
    fit = pr.tensor_pca(array, scale=False, keep=2)
    for ours, theirs in zip([fit.scores, fit.loadings, fit.strengths], modes, strict=True):
        assert np.abs((ours / np.linalg.norm(ours, axis=0) * theirs).sum()).min() > 0.99


def test_terms_that_are_not_orthogonal_agree_with_tensorly():
    decomposition = pytest.importorskip("tensorly.decomposition")
    random = np.random.default_rng(2)
    array = np.einsum("ik,jk,tk->ijt", *(random.normal(0.7, 1, (n, 3)) for n in (9, 5, 7)))
    fit, rest = pr.tensor_pca(array, keep=3, **RAW), array
    for key in fit.names:
        found = decomposition.parafac(rest, 1, n_iter_max=3000, tol=1e-15).to_tensor()
        assert term(fit, key) == pytest.approx(found, abs=1e-5)
        rest = rest - found
        share = 1 - (rest**2).sum() / (array**2).sum()
        assert fit.components.cumulative[key] == pytest.approx(share, abs=1e-6)
    assert abs(fit.scores.PC1 @ fit.scores.PC2) / 9 > 0.05


@pytest.mark.parametrize("seed", range(6))
def test_no_random_start_of_tensorly_finds_a_better_first_term(seed):
    decomposition = pytest.importorskip("tensorly.decomposition")
    array = np.random.default_rng(seed).standard_normal((7, 5, 6))
    found = (decomposition.parafac(array, 1, init="random", random_state=s) for s in range(8))
    best = max(np.linalg.norm(each.to_tensor()) for each in found)
    assert next(terms.terms_of(array)).size >= best * (1 - 1e-9)


@pytest.mark.parametrize("shape", [(30, 6), (5, 12)])
def test_two_modes_give_the_svd_and_the_pca(shape):
    matrix = np.random.default_rng(3).standard_normal(shape)
    left, values, right = np.linalg.svd(matrix)
    fit = pr.tensor_pca(matrix[:, :, None], keep=4, **RAW)
    assert list(fit.components.singular_value) == pytest.approx(values[:4])
    assert cube(fit)[:, :, 0] == pytest.approx(left[:, :4] * values[:4] @ right[:4])
    ours, theirs = pr.tensor_pca(matrix[:, :, None], keep=3), pr.pca(matrix, keep=3)
    assert ours.loadings.to_numpy() == pytest.approx(theirs.loadings.to_numpy())
    assert list(ours.components.share) == pytest.approx(list(theirs.eigenvalues.share[:3]))


@pytest.mark.parametrize(
    ("center", "by"), [("period", "year"), ("entity", "firm"), ("overall", None), ("none", None)]
)
def test_shares_are_those_of_the_prepared_panel(firms, center, by):
    fit = pr.tensor_pca(firms, center=center, keep=4)
    values = firms[fit.variables]
    means = (
        values.groupby(firms[by]).transform("mean") if by else values.mean() * (center != "none")
    )
    fitted = fit.reconstruct().loc[
        list(zip(firms.firm, firms.year.astype(int).astype(str), strict=True))
    ]
    missed = ((values - fitted.to_numpy()) ** 2).sum() / ((values - means) ** 2).sum()
    assert fit.components.cumulative.PC4 == pytest.approx(1 - missed.mean())


def test_order_and_units_change_nothing(firms):
    fit = pr.tensor_pca(firms, keep=3)
    other = firms.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = other.assign(value=other.value * 1e-6, invest=other.invest + 1e7)
    again = pr.tensor_pca(other, cluster="firm", time="year", keep=3)
    for name in ("scores", "loadings", "strengths"):
        pd.testing.assert_frame_equal(getattr(again, name), getattr(fit, name), check_like=True)
    assert (fit.strengths.PC1 > 0).all() and fit.scores.PC1.idxmax() == "General Motors"


def test_an_array_and_its_long_table_agree(firms):
    names = ["invest", "value", "capital"]
    array = firms[names].to_numpy().reshape(11, 20, 3).transpose(0, 2, 1)
    labels = {"entities": firms.firm.unique(), "indicators": names, "periods": range(1935, 1955)}
    ours = pr.tensor_pca(array, **labels, preprocess="logdiff", keep=2)
    theirs = pr.tensor_pca(firms, preprocess="logdiff", keep=2)
    pd.testing.assert_frame_equal(ours.reconstruct(), theirs.reconstruct())
    assert len(ours.strengths) == 19


def test_an_unbalanced_panel_loses_as_little_as_it_can(firms, caplog):
    late = (firms.year == 1954) & (firms.firm != "IBM")
    holed = firms[~late & ~((firms.firm == "Chrysler") & (firms.year < 1940))]
    fit = pr.tensor_pca(holed)
    balanced = pr.tensor_pca(firms[(firms.firm != "Chrysler") & (firms.year < 1954)])
    pd.testing.assert_frame_equal(fit.reconstruct(), balanced.reconstruct())
    told = "Leaving out one entity (Chrysler) and one period (1954) keeps 190 of 205 rows."
    page = " ".join(fit.report(sections=["findings"]).text().split())
    assert told in page and told in caplog.text and "No observation" not in page
    with pytest.raises(pr.InputError, match='"American Steel" has no row for 1954'):
        pr.tensor_pca(holed, missing="error")


def test_a_gap_in_an_array_costs_its_entity():
    array = planted(4, (12, 3, 5), [3.0, 1.0], noise=0.1)[0]
    array[3, 1, 2] = np.nan
    assert list(pr.tensor_pca(array).scores.index) == [str(i) for i in range(1, 13) if i != 4]


def test_failure_to_converge_is_said(monkeypatch, caplog):
    monkeypatch.setattr(terms, "MOST_STEPS", 2)
    array = np.random.default_rng(5).standard_normal((12, 8, 9))
    fit = pr.tensor_pca(array, keep=2, **RAW)
    assert not fit.converged and "did not converge" in caplog.text
    assert "did not converge" in " ".join(fit.report(sections=["findings"]).text().split())
    missed = ((array - cube(fit)) ** 2).sum() / (array**2).sum()
    assert fit.components.cumulative.PC2 == pytest.approx(1 - missed)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t[t.firm == "IBM"], {}, "needs a panel"),
        (lambda t: pd.concat([t, t[:1]]), {"cluster": "firm"}, "one row for each entity"),
        (lambda t: t[(t.year - t.index // 20 * 2 - 1935).between(0, 3)], {}, "too unbalanced"),
        (lambda t: t.assign(rate=np.sin(t.year)), {}, '"rate" does not vary between entities'),
        (lambda t: t.assign(value=t.value * 1e200), {}, '"value" are too large'),
        (None, {"weights": "capital"}, "does not take weights"),
        (None, {"missing": "impute"}, "does not fill gaps"),
        (None, {"keep": 51}, "keep must be"),
        (None, {"keep": "kaiser"}, "keep must be"),
        (None, {"center": "rows"}, "center must be"),
        (None, {"keep": 1, "names": {"PC2": "x"}}, "The last is PC1"),
        (None, {"keep": 2, "names": {"PC1": "x", "PC2": "x"}}, "both be named"),
        (None, {"scale": {"invest": 1}}, "scale has no value"),
        (None, {"rotation": "varimax"}, 'no option "rotation"'),
        (None, {"periods": [1, 2]}, "labels an axis"),
        (lambda t: np.ones((3, 3, 3, 3)), {}, "its shape is"),
        (lambda t: [[["a"]]], {}, "real numbers only"),
        (lambda t: np.ones((3, 2, 2)), {"entities": ["a", "a", "b"]}, "3 different labels"),
        (lambda t: planted(0, (5, 4, 3), [1.0])[0], {"keep": 2}, "nothing is left after"),
    ],
)
def test_refusals(firms, change, options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.tensor_pca(change(firms) if change else firms, **options)


def test_too_many_cells_are_refused(firms, monkeypatch):
    monkeypatch.setattr(model, "MOST_CELLS", 600)
    with pytest.raises(pr.InputError, match="at most 600 cells, not 660"):
        pr.tensor_pca(firms)


def test_the_command_and_the_exports(firms, tmp_path, capsys):
    firms.to_csv(tmp_path / "firms.csv", index=False)
    words = ["tensor", str(tmp_path / "firms.csv"), "--keep", "2", "--name", "PC1=Size"]
    assert main(words) == 0 and "“Size”" in capsys.readouterr().out
    assert main([*words, *(f"-o{tmp_path}/r.{end}" for end in ("csv", "json", "xlsx"))]) == 0
    fit = pr.tensor_pca(firms, keep=2)
    assert list(pd.read_csv(tmp_path / "r.csv")["PC1: Size"]) == pytest.approx(list(fit.scores.PC1))
    book = pd.read_excel(tmp_path / "r.xlsx", sheet_name=None)
    assert {"Scores", "Loadings", "Strengths", "Shares"} <= book.keys()
    numbers = json.loads((tmp_path / "r.json").read_text())
    modes = ("scores", "loadings", "strengths")
    fitted = sum(
        np.einsum("i,j,t->ijt", *map(each.get, modes)) for each in numbers["components"].values()
    )
    rebuilt = numbers["center"]["values"] + fitted * np.array(numbers["scale"])[:, None]
    assert rebuilt == pytest.approx(cube(fit))
