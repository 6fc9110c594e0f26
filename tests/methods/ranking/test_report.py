"""What the report on a ranking claims, and how long it is."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.document.nodes import Bullets, Paragraph
from tests import tables
from tests.conftest import ROOT
from tests.golden_forms import form, has_pango, pdf_pages


def prose(report):
    nodes = list(report.document.walk())
    texts = [node.text for node in nodes if isinstance(node, Paragraph)]
    texts += [item for node in nodes if isinstance(node, Bullets) for item in node.items]
    return " ".join(map(str, texts)).replace("−", "-")


def number(word):
    spelled = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    return spelled.index(word) if word in spelled else int(word.replace(",", ""))


def any_index(seed):
    """Sizes from tiny to wide, with ties, weights and either direction."""
    random = np.random.default_rng(seed)
    n, p = [(3, 2), (8, 2), (12, 30), (40, 6), (70, 5), (150, 9)][seed % 6]
    table = tables.noise(seed, n, p) if seed % 5 == 0 else tables.factors(seed, n, p)
    if seed % 4 == 1 and n > 3:
        table = (table > table.median()).astype(float)
    options = {"scale": seed % 7 != 3}
    if seed % 4 == 2 and n > 3:
        table, options["weights"] = table.assign(w=random.lognormal(0, 0.8, n)), "w"
    fit = pr.pca(table, **options)
    declared = {random.choice(["good", "bad"]): [fit.loadings.PC1.abs().idxmax()]}
    return fit.index("PC1", quantiles=int(random.choice([2, 5, 7, 100])), **declared)


@pytest.mark.parametrize("seed", range(18))
def test_every_claim_follows_from_the_numbers(seed, few_refits):
    index = any_index(seed)
    table, report = index.table, index.report()
    text = prose(report)
    assert not re.search(r"[{}]|\bnan\b|  |\s[.,]", text)

    opening = re.match(r"Of (\d+) observations, (.*?) (ranks|share) first.*? and (r.*?) last", text)
    first = table.index[table["rank"] == 1]
    assert int(opening[1]) == len(table) and (opening[3] == "share") == (len(first) > 1)
    assert set(re.findall(r"r\d+", opening[2])) <= set(first)
    assert (table["rank"][re.findall(r"r\d+", opening[4])] == table["rank"].max()).all()

    high, _, low = re.search(r"It mainly (.*?)\.", text)[1].partition("falls with")
    assert (index.weights[re.findall(r"v\d+", high)] > 0).all()
    assert (index.weights[re.findall(r"v\d+", low)] < 0).all()
    assert np.corrcoef(index.pca.scores.PC1, index.scores)[0, 1] == pytest.approx(1)

    choices = report.tables["choices"].frame()
    choices.columns = choices.columns.get_level_values(-1)
    moves, equal = (table["rank"] - table.equal_weights_rank).abs(), choices.loc["Equal weights"]
    assert equal["Mean move"] == pytest.approx(moves.mean())
    assert not moves.any() or moves[equal.Who] == moves.max() == abs(equal.From - equal.To)
    assert choices["Mean move"].is_monotonic_decreasing
    if moved := re.search(r"by (\S+) places on average. None moves further than (r\d+)", text):
        assert float(moved[1]) == pytest.approx(choices["Mean move"].iloc[0], abs=0.0501)
        assert moved[2] == choices.Who.iloc[0]
    else:
        assert not choices["Mean move"].any() and "changes any rank" in text

    assert table.sampling_lower.isna().all() == ("no margins of sampling error" in text)
    inner = table[["rank", "equal_weights_rank", "sampling_lower", "sampling_upper"]]
    assert (table.rank_lower <= inner.min(axis=1)).all()
    assert (table.rank_upper >= inner.max(axis=1)).all()
    assert ("Only the range of" in text) == ((table.rank_lower == 1).sum() == 1)
    places = table.rank_upper - table.rank_lower + 1
    typical = re.search(r"has a range of (\w+) places", text)
    assert (number(typical[1]) if typical else 1) == places.quantile(0.5, "lower")

    causes = re.findall(r"(gain|loss) for (r\d+) is (\S+), from a (\w+) value of (v\d+)", text)
    assert [cause[1] for cause in causes] == list(table.index[[0, -1]])
    for kind, row, part, side, name in causes:
        assert (index.contributions.loc[row, name] * index.weights[name] > 0) == (side == "high")
        parts = index.contributions.loc[row] * (1 if kind == "gain" else -1)
        assert (parts.max(), float(part)) == pytest.approx((parts[name],) * 2, abs=0.00501)

    printed = report.tables["ranks"].frame().drop("…", errors="ignore")
    printed.columns = printed.columns.get_level_values(-1)
    assert list(printed.Score) == pytest.approx(list(table.score[printed.index]))
    assert list(printed.Rank) == list(table["rank"][printed.index])
    groups = report.tables["quantile-table"].frame()
    groups.columns = groups.columns.get_level_values(-1)
    sizes = table["quantile"].value_counts()
    assert list(groups.Observations) == [sizes[int(group)] for group in groups.index]


def test_noise_is_called_chance_on_the_first_page(few_refits):
    fit = pr.pca(tables.noise(1))
    index = fit.index("PC1", good=[fit.loadings.PC1.idxmax()])
    assert "may be no more than chance" in prose(index.report(sections=["findings"]))


def test_the_maps_appear_when_asked_for(crime, few_refits):
    index = pr.pca(crime).index("PC1", bad="murder")
    assert "score-map" not in index.report().figures
    assert "score-map" in index.report(plane=["PC1", "PC3"]).figures
    assert "score-map" in index.report(sections=["ranking", "observations"]).figures


@pytest.mark.parametrize("name", ["ranking", "activity", "wealth"])
def test_golden_report(golden, name):
    report = runpy.run_path(str(ROOT / "examples" / f"{name}.py"))["report"]()
    golden(f"{name}.txt", form(report, "txt"))


def test_golden_report_on_a_panel(golden, shared):
    themes = {
        "Economy": ["income", "unemployment", "employment_rate", "gsp_growth"],
        "Roads": ["miles_per_driver", "road_deaths", "young_drivers"],
    }
    fit = pr.pca(shared / "data/state-panel.csv", themes=themes)
    index = fit.index(good=["income"], bad=["unemployment", "road_deaths"])
    golden("state-panel-ranking.txt", form(index.report(), "txt"))


def largest_index(n, length):
    """Eight named components of 40 variables, with labels of this length."""
    table = tables.blocks(0, dict(zip("abcdefgh", [8, 7, 6, 5, 4, 4, 3, 3], strict=True)), n)
    table.iloc[0, :8] += 12
    table.iloc[5, 3] = np.nan
    table = table.rename(
        columns=lambda name: f"{name} long words of a label".ljust(length, "x")[:length]
    )
    table.index = pd.Index(
        [f"{row} long words of a name".ljust(length, "x")[:length] for row in table.index]
    )
    concepts = {f"Concept {c}": [name for name in table if name[0] == c] for c in "abcdefgh"}
    return pr.pca(table, keep=8, rotation="varimax", concepts=concepts).index(bad=table.columns[:1])


@pytest.mark.skipif(not has_pango(), reason="Pango is absent")
@pytest.mark.parametrize(("n", "length"), [(300, 50)])
def test_the_findings_take_one_page_and_the_report_at_most_fourteen(n, length, few_refits):
    pages, _ = pdf_pages(largest_index(n, length).report(paper="Letter"))
    assert len(pages) <= 14
    assert "can differ." in " ".join(pages[0].split())
    assert not re.search("[α-ωΑ-Ω]", pages[0])
