"""An index over time: the latest reading, the ragged edge and revisions."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.cli import main

THEMES = {"Output": ["goods", "services", "exports"], "Labour": ["jobs", "hours"]}
COLUMNS = [*THEMES["Output"], *THEMES["Labour"], "claims"]


def monthly(seed=0, n=120):
    random = np.random.default_rng(seed)
    factor = np.convolve(random.standard_normal(n + 2), [0.6, 0.6, 0.5], "valid")
    values = np.outer(factor, [1, 1, 1, 1, 1, -1]) + 0.7 * random.standard_normal((n, 6))
    dates = pd.period_range("2010-01", periods=n, freq="M").astype(str)
    return pd.DataFrame(values, pd.Index(dates, name="month"), COLUMNS).reset_index()


def index_of(table, **options):
    return pr.pca(table, themes=THEMES).index(good="goods", **options)


def words(index):
    return " ".join(index.report(sections=["findings"]).text().split()).replace("−", "-")


@pytest.mark.parametrize("seed", range(3))
def test_the_first_page_follows_from_the_readings(seed):
    index = index_of(monthly(seed).iloc[::-1])
    scores, latest, text = index.scores, index.latest, words(index)
    change = scores.diff().iloc[-1]
    assert latest[:4] == pytest.approx(("2019-12", scores.iloc[-1], change, scores[-3:].mean()))
    way = "up" if change > 0 else "down"
    assert f"Dec 2019 is {latest.score:.2f}, {way} {abs(change):.2f}" in text
    assert f"three-period average is {latest.average:.2f}" in text
    higher = (scores[:-1] < latest.score).mean()
    assert f"higher than {higher:.0%}" in text or f"lower than {1 - higher:.0%}" in text
    moves = index.contributions.diff().iloc[-1]
    moves = pd.Series({**{k: moves[v].sum() for k, v in THEMES.items()}, "claims": moves.claims})
    assert f"came most from {(moves * np.sign(change)).idxmax()}" in text
    assert "Every series is in" in text and "ranks first" not in text and not latest.missing
    table = index.report().tables["driver-table"].frame()
    assert list(table.iloc[:-1].sum()) == pytest.approx([*scores[-2:], change], abs=1e-12)


def test_a_change_is_never_taken_across_a_missing_period():
    index = index_of(monthly().drop(118))
    assert np.isnan(index.latest.change) and np.isnan(index.latest.average)
    assert "nan" not in words(index) and "came most" not in words(index)
    assert "<svg" in index.report(sections=["findings", "series"]).html()


def test_rows_without_dates_have_no_latest_reading(crime):
    assert pr.pca(crime).index(bad="murder").latest is None


def test_trending_series_are_read_in_changes_unless_they_are_asked_for_as_they_are():
    table = monthly()
    levels = table.assign(**(table[COLUMNS] + [1, 1, 1, 1, 1, -1]).cumsum())
    expected = index_of(table.iloc[1:]).scores
    index = index_of(levels)
    assert np.corrcoef(index.scores, expected)[0, 1] > 0.7 and "changes" in words(index)
    assert list(index.transform(levels).score[1:]) == pytest.approx(list(index.scores))
    as_given = pr.pca(levels, preprocess="none").index(good="goods")
    assert len(as_given.scores) == 120 and as_given.latest.percentile > 0.9


def test_the_band_holds_the_reading_that_the_late_series_bring():
    held, widths = [], []
    for seed in range(12):
        table = monthly(seed, 60)
        final = index_of(table, component="PC1").latest.score
        table.loc[59, ["jobs", "exports"]] = np.nan
        early = index_of(table, component="PC1")
        held.append(early.latest.lower <= final <= early.latest.upper)
        widths.append(early.latest.upper - early.latest.lower)
    assert np.mean(held) >= 0.8 and np.mean(widths) < 1.1
    assert early.latest.missing == ("exports", "jobs")
    assert f"between {early.latest.lower:.2f} and {early.latest.upper:.2f}" in words(early)


def test_the_parts_of_a_revision_add_up(tmp_path):
    table = monthly()
    earlier = table.iloc[:-1].copy()
    earlier.loc[118, "jobs"] = np.nan
    earlier.loc[116, "goods"] += 1
    (then := index_of(earlier)).save(path := tmp_path / "then.json")
    index = index_of(table, previous=path)
    found = index.revisions
    assert list(found.before) == list(then.scores[-24:])
    assert list(found.now) == list(index.scores[found.index])
    assert list(found.before + found.data + found.estimation) == pytest.approx(found.now, abs=1e-14)
    assert list(found.index[found.data.abs() > 1e-12]) == ["2019-09", "2019-11"]
    assert found.data["2019-09"] == pytest.approx(-then.weights.goods / earlier.goods.std(), 0.01)
    assert f"Nov 2019 is revised from {found.before.iloc[-1]:.2f}" in words(index)
    assert (
        index_of(earlier, previous=path).revisions[["data", "estimation"]].abs().max().max() < 1e-9
    )


def test_a_previous_model_that_does_not_fit_is_refused(tmp_path, crime):
    index_of(monthly().head(60)).save(path := tmp_path / "then.json")
    with pytest.raises(pr.InputError, match="no reading for any of these dates"):
        index_of(monthly().iloc[60:], previous=path)
    with pytest.raises(pr.InputError, match='uses "claims"'):
        index_of(monthly().drop(columns="claims"), previous=path)
    for other in (pr.pca(crime), pr.pca(crime).index(bad="murder")):
        other.save(path)
        with pytest.raises(pr.InputError, match="not one of an index over time"):
            index_of(monthly(), previous=path)


def test_the_export_is_in_time_order_and_its_themes_add_up(tmp_path):
    monthly().sample(frac=1, random_state=0).to_csv(source := tmp_path / "m.csv", index=False)
    themes = [word for k, v in THEMES.items() for word in ("--theme", f"{k}={','.join(v)}")]
    assert main(["index", str(source), "--bad", "claims", *themes, "-o", f"{tmp_path}/i.csv"]) == 0
    written = pd.read_csv(tmp_path / "i.csv")
    assert list(written.month) == list(monthly().month)
    assert list(written.filter(like="From ").sum(axis=1)) == pytest.approx(written.Score, abs=1e-14)


@pytest.mark.parametrize(("n", "quantiles"), [(120, 5), (120, 100), (9, 5)])
def test_an_anonymous_report_has_no_date_reading_or_value(n, quantiles, tmp_path):
    table = monthly(n=n).assign(spell=["rare", *["usual"] * (n - 1)])
    table.iloc[-1, 1:3] = np.nan
    fit = partial(pr.pca, themes=THEMES, group="spell", preprocess="none")
    fit(table[:-2]).index("PC1", good="goods").save(previous := tmp_path / "before.json")
    index = fit(table).index("PC1", good="goods", quantiles=quantiles, previous=previous)
    pulled = fit(table).index("PC1", good="goods", quantiles=quantiles, winsorize=0.2)
    for found in index, pulled:
        report = found.report(anonymous=True)
        written = report.files("r.json").popitem()[1].decode()
        for sheet in report.document.sheets:
            written += str([np.array(cells).tolist() for part in sheet.batches() for cells in part])
        exported = np.array(re.findall(r"-?\d+\.\d{7,}", written), float)
        single = np.r_[table[COLUMNS].stack().dropna(), found.scores]
        assert len(exported) > 100 and np.abs(exported[:, None] - single).min() > 1e-9
        told = report.text() + found.summary(anonymous=True) + written
        dates = set(re.findall(r"[A-Z][a-z]{2}\s20\d\d|20\d\d-\d\d", told))
        assert len(dates) == 2 and not re.search(r"reading|\bnan\b", report.text())  # the span
