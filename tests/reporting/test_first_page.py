"""The first page: its title, its lead, its one figure, and the ends of its components."""

import re

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.document.charts import Bars, Heatmap, Lines
from pcareport.document.nodes import Figure
from pcareport.document.rewrite import leaves
from pcareport.document.wording import listing
from pcareport.reporting.standouts import span

NAMES = ["wages", "rents", "prices", "output", "trade", "credit", "jobs", "hours", "sales"]


def factors(n=300, k=2, noise=0.9, seed=0):
    random = np.random.default_rng(seed)
    common = random.normal(size=(n, k)) * np.linspace(1.3, 1, k)
    return pd.DataFrame(
        common[:, np.arange(9) % k] + noise * random.normal(size=(n, 9)), columns=NAMES
    )


def monthly(table):
    return table.assign(date=pd.date_range("1990-01-01", periods=len(table), freq="MS"))


def page(fit, **options):
    return fit.report(sections=["findings"], **options)


def words(report):
    return " ".join(report.text().split())


def cells(report, row=0):
    return [str(cell) for cell in report.tables["components"].table.rows[row]]


def test_the_lead_counts_what_stands_out_and_the_table_adds_what_the_target_takes():
    fit = pr.pca(factors())
    report, shares = page(fit), fit.eigenvalues["cumulative"]
    text, (lower, upper) = words(report), fit.conf_int().loc["PC1"] / 9
    assert (fit.n_dimensions, fit.n_components) == (2, 5)
    assert f"two components stand out from chance, and together they carry {shares.PC2:.1%}" in text
    assert f"of the largest component lies between {lower:.1%} and {upper:.1%}" in text
    rest = "The other seven, each too small to stand out"
    assert cells(report, 2)[:2] == [rest, f"{1 - shares.PC2:.1%}"]
    assert "keeping 85% of their variation would still take five components" in text
    assert not re.search("kept|dimension|left out", text)
    assert "The first three components together" in words(page(pr.pca(factors(), keep=3)))


@pytest.mark.parametrize("seed", range(25))
def test_the_conclusion_holds_pair_by_pair_and_the_figure_has_its_variables(seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(150, 3)) @ random.normal(size=(3, 9))
    table = pd.DataFrame(values + 1.5 * random.normal(size=(150, 9)), columns=NAMES)
    fit = pr.pca(table)
    report = page(fit)
    conclusion = str(report.document.sections[0].blocks[0].text).split("This pattern")[0]
    ends = re.findall(r"(high|low) values of (.*?)(?= tend|, and|\.)", conclusion)
    signs = {x: 1 if end == "high" else -1 for end, some in ends for x in NAMES if x in some}
    first, *others = signs
    links = [signs[first] * signs[x] * table[first].corr(table[x]) for x in others]
    assert "strongest contrast" in conclusion or min(links) >= 0.2
    assert all(signs[x] * fit.loadings.PC1[x] > 0 for x in signs)
    assert {*signs} == {*fit.loadings.PC1.abs().nlargest(len(signs)).index}
    (figure,) = leaves(report.document.sections, Figure)
    assert {*signs} <= {*leaves(figure.panels, str)}


def test_rows_are_called_what_their_header_calls_them():
    table = factors(40, k=1).assign(Country=[f"Land {chr(65 + i % 26)}{i}" for i in range(40)])
    assert "Scores rank the countries" in words(page(pr.pca(table)))
    assert "Scores rank the months" in words(page(pr.pca(monthly(factors()))))


def test_a_stem_that_pulls_both_ways_is_no_name():
    table = factors(k=3, noise=0.5).set_axis(
        [f"{x}{i}" for i in (1, 2, 3) for x in ("price", "sales", "stock")], axis=1
    )
    assert pr.pca(table).names["PC1"] == "price"
    assert pr.pca(table.assign(price3=-table.price3)).names["PC1"].endswith("versus price3")


def test_a_heavy_loss_of_rows_is_told_once_and_agrees_with_the_subtitle():
    table = factors()
    table.iloc[:100, :7] = np.nan
    text = words(page(pr.pca(table)))
    assert "200 observations" in text and "leave only 200 of the 300 rows" in text
    assert "left out" not in text


def test_a_logarithm_does_not_count_beside_its_variable():
    table = factors(k=3, noise=0.6).iloc[:, :7].assign(wages=lambda t: np.exp(t.wages / 4))
    twice = pr.pca(table.assign(lwages=np.log(table.wages)))
    other = pr.pca(table.assign(lwages=table.wages + 0.01 * table.rents))
    assert "wages" in twice.names["PC1"] and "lwages" not in twice.names["PC1"]
    assert "wages is in the data twice: also as lwages" in words(page(twice))
    assert not other._view.namer.twins()


def test_many_small_components_are_not_passed_off_as_a_summary():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(size=(2000, 9)), 2, axis=1) + random.normal(size=(2000, 18))
    report = page(pr.pca(values))
    assert "No one pattern sums up these data." in words(report)
    assert cells(report, 3)[0] == "Another six that stand out"


@pytest.mark.parametrize("sentences", range(0, 50, 10))
def test_the_table_keeps_its_components_beside_a_long_comment(sentences):
    report = page(pr.pca(factors(2000, 4, 0.4)), comments="A long remark. " * sentences)
    assert [cells(report, row)[0][:3] for row in range(4)] == ["PC1", "PC2", "PC3", "PC4"]


def test_a_component_that_the_user_named_is_in_the_table():
    table = factors(noise=3).set_axis([f"Firm {i}" for i in range(300)])
    report = page(pr.pca(table, keep="all", names={"PC8": "Luck"}))
    assert cells(report, 7)[0].startswith("PC8: Luck")


def test_the_cells_and_the_figure_have_the_variables_in_the_names():
    random = np.random.default_rng(0)
    values = random.normal(size=(400, 3)) @ random.normal(size=(3, 26))
    names = [3 * letter for letter in "abcdefghijklmnopqrstuvwxyz"]
    report = page(pr.pca(pd.DataFrame(values + random.normal(size=(400, 26)), columns=names)))
    (figure,) = leaves(report.document.sections, Figure)
    for row in range(3):
        title, _, high, low = cells(report, row)
        named = [name for name in names if name in title]
        assert len(named) == 3
        assert all(x in high and x in low and x in figure.panels[0].rows for x in named)


def test_growth_is_not_worded_as_a_level():
    text = words(page(pr.pca(np.exp(factors(k=1).cumsum() / 100), preprocess="logdiff")))
    assert "fast growth in" in text and "high values" not in text


def test_the_target_is_not_mentioned_where_the_quoted_share_reaches_it():
    text = words(page(pr.pca(factors(noise=0.2))))
    assert "two components stand out" in text and "85%" not in text


def test_a_limit_that_is_a_bound_is_left_out():
    table = factors(40, k=1, noise=0.6)
    table.iloc[0] += 8
    fit = pr.pca(table)
    assert fit.conf_int(of="cumulative").iloc[0, 1] > 0.9995
    text = words(page(fit))
    assert "is at least" in text and "100.0%" not in text


def yields():
    places, random = np.linspace(-1, 1, 7), np.random.default_rng(0)
    shapes = np.array([3 + 0 * places, places, 0.5 * (places**2 - 0.45)])
    values = random.normal(size=(200, 3)) @ shapes + 0.03 * random.normal(size=(200, 7))
    return pd.DataFrame(values, columns=[f"{years} Yr" for years in (1, 2, 3, 5, 7, 10, 20)])


@pytest.mark.parametrize(
    ("table", "id", "kind"),
    [
        (factors(), "make-up", Heatmap),
        (factors(k=1), "make-up", Bars),
        (monthly(factors()), "first-over-time", Lines),
        (yields(), "shapes", Lines),
        (factors(noise=100), "make-up", Bars),
    ],
)
def test_there_is_one_figure_and_it_suits_the_data(table, id, kind):
    fit = pr.pca(table)
    (figure,) = leaves(page(fit).document.sections, Figure)
    assert (figure.id, type(figure.panels[0])) == (id, kind)
    for options in ({"anonymous": True}, {"comments": "A long remark. " * 150}):
        assert len([*leaves(page(fit, **options).document.sections, Figure)]) == 1


def test_slope_and_curvature_are_shown_though_one_component_is_kept():
    fit = pr.pca(yields())
    assert fit.n_components == 1
    (figure,) = leaves(page(fit).document.sections, Figure)
    level, slope, curvature = figure.panels[0].series
    assert "Slope" in slope.label and "too small to stand out" in curvature.label
    assert np.allclose(level.y, yields().corrwith(fit.scores.PC1))
    assert "PC2 and PC3 do not stand out" in str(fit.report().tables["loadings"].table.note)


def test_extremes_in_time_are_episodes():
    table = factors(k=1, noise=0.3)
    table.loc[[224, 225, 226, 227]] -= 12
    table.loc[[60]] -= 9
    assert cells(page(pr.pca(monthly(table))))[3].startswith("Sep to Dec 2008; Jan 1995")


@pytest.mark.parametrize(
    ("first", "last", "printed"),
    [
        ("Nov 2008", "Apr 2009", "Nov 2008 to Apr 2009"),
        ("13 Jun 2022", "14 Jun 2022", "13 to 14 Jun 2022"),
        ("2008Q3", "2009Q1", "2008Q3 to 2009Q1"),
        ("1980", "1980", "1980"),
    ],
)
def test_spans(first, last, printed):
    assert span(first, last) == printed


@pytest.mark.parametrize(
    ("frequency", "printed"),
    [
        ("YS", "yearly from 1900 to 1939"),
        ("QE", "quarterly from 1900Q1 to 1909Q4"),
        ("ME", "monthly from Jan 1900 to Apr 1903"),
        ("D", "daily from 1 Jan 1900 to 9 Feb 1900"),
    ],
)
def test_dates_print_at_their_frequency_and_results_keep_their_labels(frequency, printed):
    dates = pd.date_range("1900-01-01", periods=40, freq=frequency)
    fit = pr.pca(factors(40).assign(date=dates))
    assert printed in words(page(fit))
    assert list(fit.scores.index) == list(dates.strftime("%Y-%m-%d"))
    assert "1900-" not in fit.report().text()


@pytest.mark.parametrize("labels", [None, "{}", "HH{:05}", "Respondent {}"])
def test_numbers_and_codes_give_way_to_what_each_end_is_like(labels):
    table = factors()
    given = table.assign(id=[labels.format(7 * i) for i in range(300)]) if labels else table
    fit = pr.pca(given)
    top = table[(fit.scores["PC1"].rank(ascending=False) <= 60).to_numpy()].mean()
    described = dict(each.split(":\u00a0") for each in cells(page(fit))[2].split("; "))
    assert described == {name: f"{top[name]:.1f}" for name in described}


def test_a_panel_names_each_entity_once():
    table = factors(k=1, noise=0.2).assign(year=[*range(2001, 2011)] * 30)
    table["firm"] = np.repeat([f"Firm {i}" for i in range(30)], 10)
    table.iloc[:10, :9] += 4
    highest = cells(page(pr.pca(table)))[2]
    assert highest.startswith("Firm 0 ") and highest.count("Firm 0 ") == 1


def test_the_page_says_how_groups_differ():
    table = factors()
    table["area"] = np.where(table["wages"] > 0, "town", "country")
    assert "the mean score is highest for town" in words(page(pr.pca(table, group="area")))


@pytest.mark.parametrize(
    ("file", "title"),
    [
        ("oecd_better-life.csv", "OECD better life"),
        ("export (2).csv", "wages, rents, prices and six other variables"),
    ],
)
def test_the_title_says_what_the_data_are(file, title, tmp_path):
    factors().to_csv(tmp_path / file, index=False)
    assert str(page(pr.pca(tmp_path / file)).document.title) == title


def test_all_that_was_set_aside_is_named_in_one_item():
    table = factors().assign(sex=["f", "m"] * 150, rate=5, blank=np.nan)
    expected = "blank (mostly or wholly empty); sex (text or categories); rate (no variation)"
    expected += "; jobs (on request)."
    assert f"Not analysed: {expected}" in words(page(pr.pca(table, exclude=["jobs"])))


@pytest.mark.parametrize("role", ["group", "supplementary"])
@pytest.mark.parametrize("step", [None, "logdiff"])
def test_a_column_of_noughts_and_ones_shades_the_charts(role, step):
    table = monthly(np.exp(factors().cumsum() / 100))
    table["recession"] = table["date"].between("2008-01-01", "2009-06-01").astype(int)
    report = pr.pca(table, preprocess=step, **{role: "recession"}).report(
        sections=["findings", "time"]
    )
    for chart in leaves(report.document.sections, Lines):
        assert np.allclose(chart.shaded, [(2008 - 1 / 24, 2009.5 - 1 / 24)], atol=0.01)
    assert len(report.figures["first-over-time"].axes[0].patches) == 1


def test_an_episode_is_not_listed_over_a_higher_stretch_that_was_passed_over():
    table = factors(k=1, noise=0.1) / 10
    table.loc[100] += 12
    table.loc[101] += 6.5
    table.loc[200] += 4
    assert cells(page(pr.pca(monthly(table))))[2] == "May 1998"


def test_names_with_commas_are_listed_with_semicolons():
    assert str(listing(["Rice, Thai", "Rice, Viet", "Tea"])) == "Rice, Thai; Rice, Viet and Tea"
