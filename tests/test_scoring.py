"""A saved model scores new rows rightly, or refuses."""

import csv
import io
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
    found = pd.read_csv("scores.csv", index_col=0, converters={0: str})
    return found.loc[:, found.columns.str.match("PC1|Predicted").cumsum() > 0]  # after the keys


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


# Tables as people save them


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("decimal-comma.csv", {"decimal": ","}),
        ("newest-first.csv", {"preprocess": "diff", "time": False}),
    ],
)
def test_the_model_remembers_how_its_table_was_read(name, options):
    assert_own_scores(pr.pca(CASES / name, **options), CASES / name)


def test_gap_codes_add_to_the_models():
    table = CASES / "coded-gaps.csv"
    fit = pr.pca(table, missing_values=[-999], exclude_rows=["F2"], missing="drop")
    assert_own_scores(fit, table, "--missing-values", "-888", missing_values=[-888])
    found = by_command(table, "--missing-values", "-888")
    assert list(found.index[found.iloc[:, 0].isna()]) == ["F1", "F2"]


def test_another_declared_unit_is_refused(capsys):
    fit = pr.pca(CASES / "kilograms.csv")
    assert_refused(fit, CASES / "grams.csv", r"(?=.*income)(?=.*\bkg\b)(?=.*\bg\b)", capsys)


@pytest.mark.parametrize("order", [1, -1])
def test_percentages_are_never_taken_for_fractions(order, capsys):
    fitted, new = [CASES / "percent.xlsx", CASES / "percent.csv"][::order]
    fit = pr.pca(fitted)
    try:
        fit.transform(new)
    except pr.InputError:
        assert_refused(fit, new, '"margin".*percent', capsys)
    else:
        assert_own_scores(fit, new)


def test_a_frame_may_hold_the_percentages_bare_but_not_as_fractions():
    fit = pr.pca(CASES / "percent.csv")
    frame = pd.read_csv(CASES / "percent.csv", converters={"margin": lambda x: float(x[:-1])})
    assert_allclose(fit.transform(frame), fit.scores)
    for rows in (frame, frame[:1]):
        with pytest.raises(pr.InputError, match=r'"margin" seems to hold fractions'):
            fit.transform(rows.assign(margin=rows.margin / 100))


def test_no_difference_is_taken_across_a_skipped_period(capsys):
    model = saved(pr.pca(CASES / "annual.csv", preprocess="diff"))
    assert model.transform(CASES / "five-years-apart.csv").isna().all(axis=None)
    assert by_command(CASES / "five-years-apart.csv").isna().all(axis=None)
    assert "two of the 2 rows have no result" in capsys.readouterr().err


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
    reading = fields.pop("reading")["options"]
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
    """Rows r1 to r6 lack 0, 1, 4, 5, 7 and 8 of their 8 values."""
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


def test_so_they_are_in_the_fits_own_scores(gappy, capsys):
    assert not {"r4", "r5", "r6"} & set(gappy.scores.index)
    assert main(["pca", "gappy.csv", "--missing", "impute", "-o", "own.csv", "-o", "own.json"]) == 0
    assert json.loads(Path("own.json").read_text())["scores"]["filled_cells"][:4] == [0, 1, 4, 0]
    assert pd.read_csv("own.csv")["Filled cells"][:4].tolist() == [0, 1, 4, 0]
    assert "two of the 97 rows rest on filled cells" in capsys.readouterr().err


# Any options, on any dialect


def random_table(random):
    """A table as its rows of text, and options for it. Numbers are still floats."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    shape, n, options = pick("firms", "series", "panel"), 36, {}
    keys = {"firm": [f"Größe {i}" for i in range(n)]}
    if shape == "series":
        pattern, step = pick(("%Y", "YS"), ("%Y-%m", "MS"), ("%d/%m/%Y", "MS"), ("%m/%d/%Y", "D"))
        keys = {"date": pd.date_range("1980", periods=n, freq=step).strftime(pattern)}
        if "/" in pattern:
            options["date_format"] = pattern
        if pattern == "%Y":
            keys = {"year": keys["date"]}
    elif shape == "panel":
        keys = {"firm": np.repeat(list("ABCDEF"), 6), "year": [*map(str, range(2015, 2021))] * 6}
    sizes = 10.0 ** random.integers(0, 4, 4)
    values = (3 + random.random((n, 1)) + random.random((n, 4))) * sizes
    frame = pd.DataFrame(keys | dict(zip(["rent", "café", "fuel", "wages"], values.T, strict=True)))
    frame["area"], frame["weight"] = np.resize(["North", "South"], n), random.uniform(1, 2, n)
    frame = frame.round(pick(1, 3)).astype(object).iloc[pick(slice(None), slice(None, None, -1))]
    options |= pick({"weights": "weight"}, {"exclude": ["weight"]}, {"columns": ["rent", "fuel"]})
    options |= pick({}, {"group": "area"}, {"units": {"rent": "€"}})
    steps = [None, "log", "diff", "logdiff", {"rent": "logdiff", "fuel": "log"}]
    options["preprocess"] = pick(*steps)
    differenced = options["preprocess"] not in (None, "log")
    if shape == "firms":  # named rows have no order in time
        options |= pick({"id": False}, *([] if differenced else [{}, {"id": "firm"}]))
    elif shape == "series":
        options |= pick({}, {}, {"time": next(iter(keys))}, {"time": False})
    else:
        options |= pick({}, {"cluster": "firm", "time": "year"})
    if (gap := pick(None, "", "n/a", "-999", "refused")) is not None:
        frame.loc[[8, 21], "fuel"] = gap
        options["missing"] = pick("drop", "impute")
        options["missing_values"] = [gap] if gap in ("-999", "refused") else None
    if "year" in keys and options.get("time") is not False and (layout := pick(0, "long", "wide")):
        frame = frame.melt(list(keys), ["rent", "café", "fuel", "wages"], "Indicator", "Value")
        for name in ("weights", "exclude", "group", "time"):
            options.pop(name, None)
        options |= pick({}, {"variables_from": "Indicator"})
        if layout == "wide":
            rows = [key for key in frame if key not in ("year", "Value")]
            frame = frame.pivot(index=rows, columns="year", values="Value").reset_index()
    return [list(frame.columns), *frame.to_numpy().tolist()], options


def in_random_dialect(random, rows):
    """The saved file, and the options that say how to read it."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    options = {}
    if pick(False, True):
        rows = [["Annual survey"], [], *rows]
        options |= pick({}, {"header": 3})
    if pick(False, False, False, True):
        with pd.ExcelWriter("table.xlsx") as book:
            if pick(False, True):
                tables.factors(0, 5, 2).to_excel(book, sheet_name="Other")
                options["sheet"] = "Data"
            pd.DataFrame(map(dict, map(enumerate, rows))).to_excel(
                book, sheet_name="Data", header=False, index=False
            )
        return "table.xlsx", options
    sep, decimal, grouped = pick(",", ";", "\t", "|"), pick(".", ","), pick("", ",")
    encoding, marks = pick("utf-8", "utf-8-sig", "utf-16", "cp1252"), str.maketrans(".,", ",.")

    def typed(cell):
        text = f"{cell:{grouped}}" if isinstance(cell, float) else cell
        return text.translate(marks) if isinstance(cell, float) and decimal == "," else text

    writer = csv.writer(text := io.StringIO(), delimiter=sep, lineterminator=pick("\n", "\r\n"))
    writer.writerows([map(typed, row) for row in rows])
    Path("table.csv").write_bytes(text.getvalue().encode(encoding))
    stated = {"sep": sep, "decimal": decimal, "encoding": encoding}
    return "table.csv", options | {name: stated[name] for name in stated if pick(False, True)}


@pytest.mark.parametrize("seed", range(80))
def test_a_model_gives_its_own_file_its_own_scores(seed):
    random = np.random.default_rng(seed)
    rows, options = random_table(random)
    table, dialect = in_random_dialect(random, rows)
    assert_own_scores(pr.pca(table, **options, **dialect), table)
    if options.pop("missing", None) != "impute":
        fit = pr.pcr(table, "wages", keep=1, **options, **dialect)
        own = fit.fittedvalues.rename(index=str)
        assert_allclose(saved(fit).predict(table).rename(index=str)[own.index], own)
        assert_allclose(by_command(table).iloc[:, 0][own.index], own)


def dated_panel():
    random = np.random.default_rng(0)
    values = 50 + random.standard_normal((120, 1)) + random.standard_normal((120, 4))
    keys = {"country": np.repeat(["Chad", "Mali", "Peru"], 40), "year": [*range(1980, 2020)] * 3}
    table = pd.DataFrame(keys).join(pd.DataFrame(values, columns=list("abcd")))
    table.loc[[20, 119], "a"] = 90, 10
    return table.assign(floor=random.choice(["earth", "tile", "wood"], 120))


@pytest.mark.parametrize(
    "options",
    [
        {"outlier_cells": 5},
        {"outlier_cells": 5, "preprocess": "logdiff", "start": 1990, "end": 2010},
        {"outlier_cells": 5, "within": "entity"},
        {"outlier_cells": 5, "categorical": ["floor"]},
        {"within": "entity", "start": 1990, "end": 2010},
        {"within": "period"},
        {"categorical": True},
    ],
    ids=str,
)
def test_a_prepared_table_gets_its_own_scores(options):
    dated_panel().to_csv("panel.csv", index=False)
    assert_own_scores(pr.pca("panel.csv", keep=2, **options), "panel.csv")


def test_a_file_with_transformation_codes_gets_its_own_scores():
    header, body = dated_panel().loc[:39, "year":"d"].to_csv(index=False).split("\n", 1)
    Path("coded.csv").write_text(f"{header}\nTransform:,5,2,4,6\n{body}")
    fit = pr.pca("coded.csv", keep=2, outlier_cells=5, start=1985)
    assert_own_scores(fit, "coded.csv")


def test_new_cells_are_judged_by_the_fitted_fences(capsys):
    table = dated_panel()
    fit = pr.pca(table, keep=2, outlier_cells=5)
    assert saved(fit).filled_cells(table[-2:]).tolist() == [0, 1]
    table.assign(b=table.b * 1000).to_csv("thousands.csv", index=False)
    assert_refused(fit, "thousands.csv", "another unit", capsys)
