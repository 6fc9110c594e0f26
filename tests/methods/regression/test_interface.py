"""Options, refusals, names, prediction and the command."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.cli import main


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": None}, "needs a target"),
        ({"target": "profit"}, "profit"),
        ({"target": "flat"}, "flat"),
        ({"target": "kind"}, "kind"),
        ({"controls": "y"}, '"y"'),
        ({"controls": ["kind", "twin"]}, "repeat one another"),
        ({"folds": 1}, "folds must be"),
        ({"folds": 61}, "only 60 rows"),
        ({"keep": 9}, "only 5 components"),
        ({"missing": "impute"}, "filled cells"),
        ({"names": {"PC9": "Nothing"}}, "PC9"),
        ({"fold": 5}, 'Did you mean "folds"'),
    ],
)
def test_refusals(table, options, message):
    frame = table().assign(flat=1.0, kind=["a", "b"] * 30, twin=["u", "v"] * 30)
    with pytest.raises(pr.InputError, match=message):
        pr.pcr(frame, **{"target": "y", **options})


def test_too_many_folds_or_too_few_rows(table):
    with pytest.raises(pr.InputError, match="at most 1,000"):
        pr.pcr(table(2000), "y", folds="loo")
    with pytest.raises(pr.InputError, match="at least 4"):
        pr.pcr(table(3), "y")


@pytest.mark.parametrize(
    "keep", [0.85, 0.99, 3, "all", "kaiser", "broken-stick", "scree", "parallel"]
)
def test_every_rule_keeps_what_it_keeps_in_pca(table, keep):
    frame = table()
    expected = pr.pca(frame.drop(columns="y"), keep=keep).n_components
    assert pr.pcr(frame, "y", keep=keep).n_components == expected


@pytest.mark.parametrize(("n", "asked", "count"), [(100, None, 100), (101, None, 10), (60, 4, 4)])
def test_folds(table, n, asked, count):
    numbers = pr.pcr(table(n), "y", folds=asked).report(sections="dimensions").numbers()
    assert numbers["cross_validation"]["folds"] == count


def test_names_of_dropped_components_are_explained(table):
    frame = table(200).assign(x5=np.sin(np.arange(200)))
    named = {"names": {"PC1": "Size", "PC4": "Noise"}, "concepts": {"Wave": ["x5"]}}
    model = pr.pcr(frame, "y", keep="cv", **named)
    assert model.names == {"PC1": "Size"}
    text = " ".join(model.summary().split())
    assert "PC2 (“Wave”) and PC4 (“Noise”) have names, but are not kept" in text


def test_a_concept_orients_the_equation_but_not_the_slopes(table):
    frame = table()
    plain = pr.pcr(frame, "y", keep=1)
    turned = pr.pcr(frame, "y", keep=1, concepts={"Small": [f"-x{j}" for j in range(5)]})
    assert turned.component_params["PC1"] == pytest.approx(-plain.component_params["PC1"])
    assert_allclose(turned.params, plain.params)


def test_predict_matches_columns_by_name_and_keeps_the_index(table):
    frame = table().assign(g=["a", "b", "c"] * 20)
    model = pr.pcr(frame, "y", controls="g")
    new = frame.iloc[[8, 2, 5], ::-1].drop(columns="y")
    new.loc[5, "x1"] = np.nan
    expected = model.fittedvalues.iloc[[8, 2]].tolist()
    pd.testing.assert_series_equal(
        model.predict(new), pd.Series([*expected, np.nan], [8, 2, 5], name="y")
    )
    wide, narrow = model.predict_interval(new[:2]), model.predict_interval(new[:2], alpha=0.2)
    assert (wide.lower < narrow.lower).all()
    assert_allclose((wide.lower + wide.upper) / 2, expected)
    with pytest.raises(pr.InputError, match="category"):
        model.predict(new.assign(g="z"))
    with pytest.raises(pr.InputError, match="x3"):
        model.predict(new.drop(columns="x3"))


def test_predict_repeats_the_preprocessing_and_the_gap_codes(table):
    frame = table() + 30
    model = pr.pcr(frame, "y", preprocess="log", missing_values=[999])
    assert_allclose(model.predict(frame), model.fittedvalues)
    assert model.predict(frame.assign(x0=[999, *frame.x0[1:]])).isna().sum() == 1


def test_the_equation_holds_no_rows(table):
    small, large = (len(pickle.dumps(pr.pcr(table(n), "y")._model.equation)) for n in (200, 5000))
    assert small == large


def test_large_data_are_diagnosed_on_a_sample_and_say_so(table, monkeypatch, caplog):
    monkeypatch.setattr("pcareport.methods.regression.fit.sample.MOST_ROWS", 300)
    model = pr.pcr(table(3000), "y")
    assert 250 < model.statsmodels.nobs < 350
    assert "sample" in caplog.text
    assert "use a sample of" in " ".join(model.report(sections="diagnostics").text().split())
    assert len(model.resid) == 3000


def test_the_command(table, tmp_path, capsys):
    source, frame = tmp_path / "firms.csv", table()
    frame.to_csv(source, index=False)
    assert main(["pcr", str(source), "--target", "y", "--keep", "2", "--folds", "5"]) == 0
    assert "two components" in capsys.readouterr().out
    assert main(["pcr", str(source), "--target", "y", "-o", str(tmp_path / "fit.csv")]) == 0
    written = pd.read_csv(tmp_path / "fit.csv")
    assert_allclose(written.Fitted + written.Residual, frame.y)
    assert main(["pcr", str(source)]) == 2
    assert "needs a target" in capsys.readouterr().err
