"""Saved models, and `pcareport score`."""

import io
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import pcareport as pr
from pcareport.cli import main
from tests import tables
from tests.conftest import ROOT

FIRMS = ROOT / "examples" / "enterprises.csv"
SAVED = ROOT / "tests" / "models"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scale": False, "keep": 3, "rotation": "promax", "names": {"PC2": "Zażółć <b>"}},
        {
            "preprocess": {"assets": "log"},
            "concepts": {"Small": ["-assets", "-employees", "-floor_space"]},
        },
        {"pair_weights": "resistant"},
    ],
)
def test_a_loaded_pca_scores_as_the_fit_did(options):
    fit = pr.pca(FIRMS, exclude=["profit"], **options)
    fit.save("model.json")
    model = pr.load("model.json")
    assert model.names == fit.names
    assert_frame_equal(model.transform(FIRMS), fit.scores)
    assert_frame_equal(model.reconstruct(FIRMS), fit.reconstruct())
    assert_frame_equal(model.correlations, fit.correlations)


def test_a_loaded_model_fills_gaps():
    table = tables.factors(0, 100, 8, noise=0.2).mask(
        np.random.default_rng(0).random((100, 8)) < 0.1
    )
    fit = pr.pca(table, missing="impute")
    fit.save("model.json")
    assert_frame_equal(pr.load("model.json").transform(table), fit.scores)


def test_next_years_panel_is_differenced_within_entities():
    random = np.random.default_rng(0)
    panel = pd.DataFrame(np.exp(random.standard_normal((72, 3))), columns=list("abc")).assign(
        firm=np.repeat([f"F{i}" for i in range(12)], 6), year=np.tile(np.arange(2015, 2021), 12)
    )
    fit = pr.pca(panel, preprocess="logdiff")
    fit.save("model.json")
    scores = pr.load("model.json").transform(panel.query("year >= 2019").iloc[::-1])
    assert scores.PC1.isna().tolist() == [False, True] * 12
    assert_allclose(scores.dropna(), fit.scores.loc[scores.dropna().index])


def test_a_loaded_regression_predicts_as_the_fit_did():
    fit = pr.pcr(FIRMS, "profit", controls=["region"], alpha=0.2)
    fit.save("model.json")
    model = pr.load("model.json")
    assert_allclose(model.params, fit.params)
    assert_frame_equal(model.predict_interval(FIRMS), fit.predict_interval(FIRMS))


def test_a_model_holds_no_rows(tmp_path):
    pr.pca(FIRMS).save("pca.json")
    pr.pcr(FIRMS, "profit").save("pcr.json")
    assert all("Firm 0" not in path.read_text() for path in tmp_path.iterdir())
    root = np.array(json.loads((tmp_path / "pcr.json").read_text())["errors"]["covariance_root"])
    assert (root.shape, np.tril(root, -1).any()) == ((8, 8), False)


def test_version_1_files_still_open():
    """The expected numbers follow from the files by the formulas in docs/models.md."""
    table = pd.read_csv(FIRMS, index_col="firm").head(3)
    logged = table.assign(assets=np.log(table.assets))
    saved = json.loads((SAVED / "pca-1.json").read_text())
    z = (logged[[each["name"] for each in saved["variables"]]] - saved["center"]) / saved["scale"]
    model = pr.load(SAVED / "pca-1.json")
    assert model.names["PC1"] == "Production efficiency"
    weights = np.transpose([each["weights"] for each in saved["components"]])
    assert_allclose(model.transform(table), z @ weights)

    saved = json.loads((SAVED / "pcr-1.json").read_text())
    terms = table[[each["name"] for each in saved["variables"]]].assign(
        **{level: 1.0 * (table.region == level) for level in saved["controls"][0]["levels"][1:]}
    )
    found = pr.load(SAVED / "pcr-1.json").predict_interval(table)
    assert_allclose(found.predicted, saved["mean"] + (terms - saved["center"]) @ saved["slopes"])
    assert (found.upper - found.lower).between(2, 5).all()


def test_version_1_files_give_what_their_release_gave():
    table = pd.read_csv(FIRMS, index_col="firm").head(2)
    scores = [[-2.5358059568, -0.1299701158], [-3.5348271045, 3.30482703]]
    limits = [[2.701111418, 0.8152304869, 4.5869923491], [3.6308956478, 1.6784061462, 5.5833851495]]
    for kind in ("pca", "pcr"):
        pr.load(SAVED / f"{kind}-1.json").save(f"{kind}-2.json")
        assert json.loads(Path(f"{kind}-2.json").read_text())["version"] == 2
    for folder, version in ((SAVED, 1), (Path(), 2)):
        assert_allclose(pr.load(folder / f"pca-{version}.json").transform(table), scores)
        assert_allclose(pr.load(folder / f"pcr-{version}.json").predict_interval(table), limits)


def test_version_2_files_keep_their_meaning():
    """Scores by the documented formula, and everything in the files written back as it was."""
    saved, model = json.loads((SAVED / "pca-2.json").read_text()), pr.load(SAVED / "pca-2.json")
    table = ROOT / "tests" / "inputs" / "scoring" / "annual.csv"
    z = (pd.read_csv(table, index_col="year").diff() - saved["center"]) / saved["scale"]
    weights = np.transpose([each["weights"] for each in saved["components"]])
    assert_allclose(model.transform(table), z @ weights)
    assert model.transform(table.with_name("five-years-apart.csv")).isna().all(axis=None)
    for path in (SAVED / "pca-2.json", SAVED / "pcr-2.json"):
        before, after = json.loads(path.read_text()), json.loads(pr.load(path).to_json())
        assert {key: after[key] for key in before} | {"written_by": 0} == before | {"written_by": 0}


def paths(value, path=()):
    """The path to every part of a JSON value; of a list, to its first item only."""
    inside = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:1])
        if isinstance(value, list)
        else ()
    )
    for key, item in inside:
        yield (*path, key)
        yield from paths(item, (*path, key))


@pytest.mark.parametrize("name", ["pca-1.json", "pcr-1.json", "pca-2.json", "pcr-2.json"])
def test_damage_anywhere_gets_a_clear_error(name, tmp_path):
    text = (SAVED / name).read_bytes()
    for *parents, key in paths(json.loads(text)):
        for wrong in (float("nan"), 10**400, {"x": []}, "removed"):
            saved = owner = json.loads(text)
            for parent in parents:
                owner = owner[parent]
            owner[key] = wrong
            if wrong == "removed":
                del owner[key]
            if key == "written_by" or (parents[-1:] == ["covariance_root"] and wrong == "removed"):
                continue
            if parents[:2] in (["reading", "options"], ["reading", "units"]):
                continue  # these are free in number, and a number may stand for a name
            (tmp_path / "damaged.json").write_text(json.dumps(saved))
            with pytest.raises(pr.InputError, match=r"is damaged|is not a saved model"):
                pr.load("damaged.json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": "pcareport-model", "version": 3}', "version 3.*Upgrade"),
        (b'{"format": "pcareport-model", "vers', "damaged"),
        (b"\x80\x04\x95pickle", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"format": "pcareport-model", "version": ' + b"9" * 5000 + b"}", "damaged"),
        (b'{"kind": "pca"}', "not a saved model"),
    ],
    ids=range(6),
)
def test_other_files_are_refused(tmp_path, content, message):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(pr.InputError, match=message):
        pr.load("model.json")


def test_what_cannot_be_saved(crime):
    with pytest.raises(pr.InputError, match=r"\.json"):
        pr.pca(crime).save("report.pdf")
    with pytest.raises(pr.InputError, match="matrix alone"):
        pr.pca(pr.from_matrix(crime.corr(), 51)).save("model.json")


@pytest.mark.parametrize(
    "fit",
    [
        lambda: pr.pca(FIRMS),
        lambda: pr.pcr(FIRMS, "profit"),
        lambda: pr.pca(FIRMS).index("PC1", good=["margin"]),
    ],
)
def test_a_result_can_be_pickled_after_use(fit):
    result = fit()
    text = result.report().text()
    assert pickle.loads(pickle.dumps(result)).report().text() == text


def test_the_command_saves_and_scores(capsys):
    assert main(["pca", str(FIRMS), "--name", "PC1=Efficiency", "--save-model", "model.json"]) == 0
    new = pd.read_csv(FIRMS).head(4).iloc[:, ::-1]
    new.iloc[2, :5] = np.nan
    new.to_csv("new.csv", sep=";", decimal=",", index=False)
    capsys.readouterr()
    assert main(["score", "model.json", "new.csv", "-o", "scores.csv", "-o", "scores.xlsx"]) == 0
    assert "One row of 4 has no result" in capsys.readouterr().err
    fit = pr.pca(FIRMS)
    expected = pd.concat([fit.scores, fit.z_scores], axis=1).head(4)
    expected.iloc[2] = np.nan
    for scores in (
        pd.read_csv("scores.csv", index_col=0),
        pd.read_excel("scores.xlsx", index_col=0),
    ):
        assert (list(scores.index), scores.columns[0]) == (list(expected.index), "PC1: Efficiency")
        assert_allclose(scores, expected)


def test_the_command_predicts_to_standard_output(capsys):
    assert main(["score", str(SAVED / "pcr-1.json"), str(FIRMS), "--where", "region=North"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0)
    expected = pr.load(SAVED / "pcr-1.json").predict_interval(FIRMS)
    assert 0 < len(printed) < 160
    assert_allclose(printed, expected.loc[printed.index])


@pytest.mark.parametrize("output", ["new.csv", "scores.pdf"])
def test_scores_never_replace_their_input(output):
    shutil.copy(FIRMS, "new.csv")
    assert main(["score", str(SAVED / "pca-1.json"), "new.csv", "-o", output]) == 2
    assert pd.read_csv("new.csv").equals(pd.read_csv(FIRMS))
