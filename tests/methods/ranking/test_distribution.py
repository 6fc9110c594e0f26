"""A wealth index: its groups, its intervals by group, and an export that merges back."""

import json
import re

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import pcareport as pr
from examples.wealth import LEVELS, OWNED, survey, wealth_index
from pcareport.cli import main
from pcareport.methods.ranking.fit.distribution import SurveyDesign
from tests import tables


@pytest.fixture(scope="module")
def households():
    return survey(villages=32)


@pytest.fixture(scope="module")
def index(households):
    return wealth_index(households.sample(frac=1, random_state=0))


@pytest.fixture(scope="module")
def scored(households, index, tmp_path_factory):
    index.report().save(path := tmp_path_factory.mktemp("wealth") / "wealth.csv")
    found = households.merge(pd.read_csv(path), on="household", validate="1:1")
    return found.assign(people=found.weight * found.members, fifth=found["Quantile group"])


def words(index, **options):
    return " ".join(index.report(sections=["findings"], **options).text().split())


def test_every_household_is_scored_and_quintiles_count_people(households, index, scored):
    assert len(scored) == len(households) and scored.Score.corr(scored.wealth) > 0.85
    assert list(scored["Filled cells"]) == list(households.isna().sum(axis=1))
    masses = scored.groupby("Rank").people.sum().sort_index(ascending=False)
    expected = (masses.cumsum() - masses / 2) / masses.sum()
    assert list(scored.Percentile) == pytest.approx(list(expected[scored.Rank]))
    assert np.average(scored.Score, weights=scored.weight) == pytest.approx(0, abs=1e-6)


def test_the_tables_are_weighted_means(index, scored):
    printed = index.report().tables
    owners = printed["profiles"].frame().loc["radio"]
    answered = scored.dropna(subset="radio")
    shares = (answered.weight * (answered.radio == "Yes")).groupby(answered.fifth).sum()
    assert list(owners[:5]) == pytest.approx(list(shares / answered.groupby("fifth").weight.sum()))
    for name, column in (("by-group-1", "area"), ("by-group-2", "region")):
        expected = pd.crosstab(
            scored[column], scored.fifth, scored.people, aggfunc="sum", normalize=0
        )
        found = printed[name].frame().loc[expected.index].iloc[:, :5]
        assert found.to_numpy(float) == pytest.approx(expected.to_numpy())
    text = words(index)
    assert f"is {expected[1].max():.0%} for {expected[1].idxmax()}, against" in text
    assert "ranks first" not in text and "misses" not in text


def test_the_points_add_up_to_the_score(index, scored):
    points = index.report().tables["index-weights"].frame()
    for _, row in scored.dropna().head(20).iterrows():
        earned = [points["Points with it"][f"{name}: {row[name]}"] for name in LEVELS]
        earned += [
            points.loc[a, "Points with it" if row[a] == "Yes" else "Points without"] for a in OWNED
        ]
        assert sum(earned) == pytest.approx(row.Score)


def test_the_variance_is_the_textbook_one_for_strata_and_clusters():
    random = np.random.default_rng(0)
    units, terms = np.repeat(np.arange(12), 5), random.standard_normal(60)
    totals = pd.Series(terms).groupby(units).sum().groupby(strata := np.arange(12) % 3)
    assert SurveyDesign(units, strata, np.ones(12)).variance(terms) == pytest.approx(
        4 * totals.var().sum()
    )


def estimates(fit, **options):
    report = fit.index(good="a1", **options).report(sections=["findings"])
    return json.loads(report.files("r.json").popitem()[1])["groups"]


def test_copies_add_no_precision_and_frequencies_are_repeated_rows():
    table = tables.blocks(0, {"a": 3}, n=90).reset_index(drop=True).assign(g=list("xyz") * 30)
    copies = pd.concat([table] * 9).rename_axis("unit").reset_index()
    once, clustered, repeated, counted = (
        estimates(each, kind="distribution")[0]["mean"]
        for each in (
            pr.pca(table, group="g"),
            pr.pca(copies, group="g", cluster="unit"),
            pr.pca(copies.drop(columns="unit"), group="g"),
            pr.pca(table.assign(n=9), group="g", frequencies="n"),
        )
    )
    assert clustered == pytest.approx(once, abs=0.005) and counted == pytest.approx(repeated)
    assert repeated["upper"] - repeated["lower"] < 0.35 * (once["upper"] - once["lower"])


def test_a_clump_is_told():
    table = (tables.blocks(0, {"a": 4}, n=400) > 0.6).astype(int).reset_index(drop=True)
    text = words(pr.pca(table).index(good="a1"))
    assert f"{(table.sum(axis=1) == 0).mean():.1%} have the lowest score" in text
    assert "far from equal" in text and "of equal size" not in text


@pytest.mark.parametrize("quantiles", [2, 40])
def test_any_number_of_groups_is_drawn(households, quantiles):
    report = wealth_index(households, quantiles=quantiles).report(
        sections=["findings", "distribution"]
    )
    assert list(report.figures) == ["by-group", "histogram"] and "<svg" in report.html()
    assert not re.search(r"\bnan\b|[{}]", report.text())


@pytest.mark.parametrize(("bad", "message"), [(np.nan, "is missing for"), (-1, "is negative for")])
def test_members_must_be_known(households, bad, message):
    with pytest.raises(pr.InputError, match=f"{message} household 3"):
        wealth_index(
            households.assign(members=households.members.mask(households.household == 3, bad))
        )


@pytest.mark.parametrize(
    ("kind", "form"),
    [("dta", "{}"), ("dta", "{:d}"), ("dta", "   1 {:3}"), ("sav", "{}"), ("sav", "é-{:04}")],
)
def test_the_export_merges_on_its_own_key(tmp_path, kind, form):
    table = tables.blocks(0, {"a": 3}, n=30).reset_index(drop=True).assign(size=range(1, 31))
    keys = [form.format(i) for i in range(30, 0, -1)]
    table.insert(0, "HHID", list(map(float, keys)) if form == "{}" else keys)
    getattr(pyreadstat, f"write_{kind}")(table, source := tmp_path / f"in.{kind}")
    asked = ["index", str(source), "--id", "HHID", "--good", "a1", "--members", "size"]
    written = tmp_path / f"out.{kind}"
    assert main([*asked, "-o", str(written)]) == 0
    found = pd.read_stata(written) if kind == "dta" else pyreadstat.read_sav(written)[0]
    merged = table.merge(found, on="HHID", validate="1:1")
    expected = pr.pca(table[["a1", "a2", "a3"]]).index(good="a1").scores
    assert list(merged.score) == pytest.approx(list(expected))
    assert set(merged.quantile_group) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("form", ["   {}   0", "{:03}"])
def test_every_method_exports_the_same_keys(tmp_path, monkeypatch, form):
    monkeypatch.chdir(tmp_path)
    table = tables.blocks(0, {"a": 3}, n=30).reset_index(drop=True)
    table.insert(0, "HHID", keys := [form.format(i) for i in range(30, 0, -1)])
    pyreadstat.write_dta(table, "in.dta")
    for source in (table, "in.dta"):
        fit = pr.pca(source, id="HHID")
        for result in (fit, fit.index(good="a1"), fit.typology(2), pr.pcr(source, "a1", id="HHID")):
            result.report().save("out.csv", "out.dta")
            for found in (pd.read_csv("out.csv", dtype=str), pd.read_stata("out.dta")):
                assert sorted(found.HHID) == sorted(keys)
    fit.save("model.json")
    assert main(["score", "model.json", "in.dta", "-o", "new.csv"]) == 0
    assert list(pd.read_csv("new.csv", dtype=str).HHID) == keys


def test_the_index_says_that_it_takes_back_incomplete_rows(caplog):
    table = tables.blocks(0, {"a": 4}, n=60)
    table.iloc[[3, 9], 1] = None
    fit = pr.pca(table)
    assert (len(fit.scores), len(fit.index(good="a1").scores)) == (58, 60)
    assert "The index scores two rows that the PCA left out" in caplog.text


def test_the_real_survey_in_both_files(shared, tmp_path):
    assets = "electricity,radio,television,fridge,bicycle,car,floor,water,toilet,fuel"
    asked = (
        f"--categorical {assets} --exclude members --weights weight --cluster psu --strata stratum "
        "--group area --supplementary region --good fridge -o"
    )
    truth, found = pd.read_csv(shared / "data/households-truth.csv"), []
    for kind in ("csv", "dta"):
        source, written = shared / f"data/households.{kind}", tmp_path / f"{kind}.csv"
        assert main(["index", str(source), *asked.split(), str(written)]) == 0
        found.append(truth.merge(pd.read_csv(written), on="household"))
    assert len(found[0]) == len(truth) and found[0].Score.corr(found[0].wealth) > 0.9
    pd.testing.assert_frame_equal(*found, atol=1e-6)
