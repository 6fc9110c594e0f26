"""A saved model scores new rows rightly, or refuses."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.cli import main
from tests import tables
from tests.conftest import ROOT

CASES = ROOT / "tests" / "inputs" / "scoring"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(fit):
    fit.save("model.json")
    return pr.load("model.json")


def by_command(table, *flags):
    assert main(["score", "model.json", str(table), "-o", "scores.csv", *flags]) == 0
    return pd.read_csv("scores.csv", index_col=0, converters={0: str})


def assert_own_scores(fit, table, *flags, **options):
    own = fit.scores.rename(index=str)
    for found in (saved(fit).transform(table, **options), by_command(table, *flags)):
        assert_allclose(
            found.rename(index=str).loc[own.index].iloc[:, : own.shape[1]], own, 0, 1e-7
        )


def assert_refused(fit, table, message, capsys):
    for model in (fit, saved(fit)):
        with pytest.raises(pr.InputError, match=message) as refusal:
            model.predict(table) if hasattr(model, "predict") else model.transform(table)
    assert main(["score", "model.json", str(table), "-o", "refused.csv"]) == 2
    assert str(refusal.value) in capsys.readouterr().err
    assert not Path("refused.csv").exists()


# Values far outside what was fitted


def firms(seed, n=200):
    random = np.random.default_rng(seed)
    size = random.standard_normal(n)
    return pd.DataFrame(
        {
            "assets": np.exp(8 + 2 * size),  # the largest is hundreds of times the median
            "rent": 50 + 5 * size + 5 * random.standard_normal(n),
            "growth": size + random.standard_normal(n),
            "debt": np.exp(size + random.standard_normal(n)) * (random.random(n) < 0.5),
            "profit": size + random.standard_normal(n),
        }
    )


def as_version_1(path):
    fields = json.loads(path.read_text())
    reading = fields.pop("reading")
    del fields["magnitudes"]
    keys = {key: reading.get(key) or None for key in ("id", "time", "cluster", "missing_values")}
    path.write_text(json.dumps(fields | keys | {"version": 1}))
    return pr.load(path)


FITS = {
    "pca": lambda table: pr.pca(table),
    "logarithms": lambda table: pr.pca(table, preprocess={"assets": "log", "rent": "log"}),
    "pcr": lambda table: pr.pcr(table, "profit"),
    "controls": lambda table: pr.pcr(
        table.assign(area=np.resize(["N", "S", "W"], len(table))),
        "profit",
        controls=["area", "rent"],
    ),
}


@pytest.fixture(params=[(kind, version) for kind in FITS for version in (1, 2)], ids=str)
def model(request):
    """Its function for new rows, its kind and its format version."""
    kind, version = request.param
    found = saved(FITS[kind](firms(0)))
    found = as_version_1(Path("model.json")) if version == 1 else found
    score = getattr(found, "predict", None) or found.transform
    return lambda rows, **options: score(rows.assign(area="S"), **options), kind, version


@pytest.mark.parametrize("factor", [1e3, 1e-3])
def test_a_column_in_another_unit_is_refused(model, factor):
    score, kind, version = model
    if (kind, version, factor) == ("pcr", 1, 1e-3):
        factor = 1e6  # its file cannot tell that rent is never near zero
    new = firms(1, 60)
    # Version 1 knows only means and deviations, which say little of a column that nears zero.
    for column in ["rent"] if version == 1 else ["rent", "assets", "growth", "debt"]:
        with pytest.raises(pr.InputError, match=f'"{column}".*another unit.*extrapolate=True'):
            score(new.assign(**{column: new[column] * factor}))
    wrong = new.assign(rent=new.rent * factor)
    with pytest.raises(pr.InputError, match='"rent"'):
        score(wrong[:1])
    assert score(wrong, extrapolate=True).notna().all(axis=None)


def test_honest_rows_are_scored(model):
    score, new = model[0], firms(1, 1000)
    outlier = new[:30].copy()
    outlier.iloc[7] *= 1e6
    ends = [
        rows[:n]
        for n in (1, 10)
        for rows in (new.nsmallest(10, "assets"), new.nlargest(10, "assets"))
    ]
    for rows in (new, outlier, *ends, new[:1].assign(growth=1e-4, debt=0), new[:1] * 30):
        assert score(rows).notna().all(axis=None)


@pytest.mark.parametrize("step", [None, "log", "diff", "logdiff"])
def test_a_trend_is_no_change_of_unit(step):
    """The series grow a millionfold, so the next years are thousands of times the median."""
    rates = np.random.default_rng(0).normal(0.2, 0.05, (76, 3))
    series = pd.DataFrame(np.exp(rates.cumsum(axis=0)), columns=list("abc"))
    series["year"] = 1950 + np.arange(76)
    model = saved(pr.pca(series[:70], preprocess=step))
    for rows in (series[69:], series[74:], series[:6]):
        assert model.transform(rows)[1:].notna().all(axis=None)


def test_the_command_names_the_flag_that_goes_on(capsys):
    fit = pr.pca(firms(0))
    (firms(1) * 1000).to_csv("new.csv", index=False)
    assert_refused(fit, "new.csv", r'"assets".*around 3,000,000.*4 more.*--extrapolate', capsys)
    found = by_command("new.csv", "--extrapolate").iloc[:, : fit.n_components]
    assert_allclose(found, fit.transform("new.csv", extrapolate=True))


# Gaps


@pytest.fixture
def gappy():
    """Rows r0 to r5 lack 0, 1, 4, 5, 7 and 8 of their 8 values."""
    table = tables.factors(0, 100, 8, noise=0.2)
    for row, gaps in enumerate([0, 1, 4, 5, 7, 8]):
        table.iloc[row, :gaps] = np.nan
    table.rename_axis("firm").to_csv("gappy.csv")
    return pr.pca("gappy.csv", missing="impute")


def test_filled_cells_are_marked_and_counted(gappy, capsys, caplog):
    model, expected = saved(gappy), [0, 1, 4, np.nan, np.nan, np.nan, 0]
    assert_allclose(model.filled_cells("gappy.csv")[:7], expected)
    assert model.transform("gappy.csv").PC1[:7].isna().tolist() == np.isnan(expected).tolist()
    assert "two of the 100 rows rest on filled cells" in caplog.text
    found = by_command("gappy.csv")
    assert_allclose(found["Filled cells"][:7], expected)
    assert found[3:6].isna().all(axis=None)
    told = capsys.readouterr().err
    assert "three of the 100 rows have no result" in told
    assert "two of the 100 rows rest on filled cells" in told
