"""What the report on a typology says, and what is exported and saved."""

import json

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from benchmarks.simulation.typology import cloud, planted
from pcareport import demo
from pcareport.cli import main
from tests.golden_forms import form, has_pango, pdf_pages


def first_page(typology, **options):
    return " ".join(typology.report(sections=["findings"], **options).text().split())


@pytest.fixture(scope="module")
def three():
    return pr.pca(planted((1, 1, 1), 9, np.random.default_rng(0), 150, 6)[0])


def test_golden_statecrime(crime, golden):
    golden("typology-statecrime.txt", form(pr.pca(crime).typology().report(), "txt"))


def test_golden_state_panel(shared, golden):
    report = pr.pca(shared / "data" / "state-panel.csv").typology().report()
    golden("typology-state-panel.txt", form(report, "txt"))


def test_the_lead_follows_the_gaps(three):
    assert "fall into three natural classes" in first_page(three.typology())
    assert "three natural groups, which are split here into four" in first_page(three.typology(4))
    assert "Typical members" not in first_page(three.typology())  # these are only row numbers
    for kind, words in ("lognormal", "form one cloud"), ("random walks", "These series trend"):
        page = first_page(pr.pca(cloud(kind, np.random.default_rng(0), 210, 8)[0]).typology())
        assert all(each in page for each in ("no natural classes", "convenience", words))


def test_names_are_the_users_or_follow_the_named_components():
    fit = pr.pca(demo.enterprises(), **demo.OPTIONS)
    names = fit.typology(3, class_names={2: "<b>Giants"}).names
    assert names[2] == "<b>Giants"
    assert names[1] == "High Size of production resources"
    many = fit.typology(20).names.values()
    assert len(set(many)) == 20 and max(map(len, many)) <= 50


def test_an_anonymous_report_withholds_a_class_of_one(crime):
    report = pr.pca(crime).typology(3).report(anonymous=True)
    exported = report.files("r.json").popitem()[1].decode()
    assert "1,349" not in report.text() and "1349" not in exported and "1348.9" not in exported
    assert "contrasts" in report.figures


@pytest.mark.parametrize(("n", "options"), [(3, {}), (6, {}), (40, {"keep": 1})])
def test_the_smallest_tables_have_a_report(n, options):
    typology = pr.pca(np.random.default_rng(0).normal(size=(n, 3)), **options).typology()
    assert "no natural classes" in typology.summary()
    assert typology.report(sections=["findings", "number"]).html().count("<svg") >= 2


@pytest.mark.skipif(not has_pango(), reason="Pango is absent")
def test_the_findings_take_one_page(crime):
    typology = pr.pca(crime.rename(columns=lambda name: f"{name} in long words " * 2)).typology(20)
    assert len(pdf_pages(typology.report(sections=["findings"], paper="Letter"))[0]) == 1


def test_the_command_exports_the_classes_and_saves_a_model_that_gives_them_again(
    crime, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    crime.to_csv("crime.csv")
    asked = ["--classes", "4", "--class-name", "1=Quiet", "--save-model", "model.json"]
    assert main(["typology", "crime.csv", *asked, "-o", "classes.csv", "-o", "all.json"]) == 0
    assert main(["score", "model.json", "crime.csv", "-o", "again.csv"]) == 0
    exported, expected = pd.read_csv("classes.csv"), pr.pca(crime).typology(4).classes
    pd.testing.assert_frame_equal(pd.read_csv("again.csv"), exported)
    assert exported["Class"].tolist() == expected.tolist()
    assert set(exported["Class name"][exported["Class"] == 1]) == {"Quiet"}
    assert json.loads((tmp_path / "all.json").read_text())["membership"]["class"] == [*expected]

    new = crime.head(3).copy()
    new.iloc[1, 0], new.iloc[2, :5] = np.nan, np.nan
    model = pr.load("model.json")
    assert model.predict(new).tolist() == [*expected[:2], pd.NA]
    assert (model.n_classes, model.names[1]) == (4, "Quiet")


def test_a_damaged_center_is_refused(three, tmp_path):
    saved = json.loads(three.typology().to_json())
    saved["classes"][0]["center"].pop()
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(pr.InputError, match='"center" is missing or not valid'):
        pr.load(tmp_path / "model.json")
