import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pcareport as pr

BOOK = {
    "column": ["a", "b", "c", "elsewhere"],
    "label": ["Wages, hourly", None, "Rents", "Other"],
    "unit": ["$", None, None, None],
    "theme": ["Pay", "Pay", None, None],
    "direction": ["good", "-1", None, None],
    "preprocess": [None, None, "log", None],
}


def table(names="abcd"):
    return pd.DataFrame(np.random.default_rng(0).lognormal(size=(30, len(names))), columns=[*names])


def themes(source, **options):
    return [each.theme for each in pr.dataset(source, **options).variables]


@pytest.mark.parametrize("form", ["csv", "tsv", "xlsx", "parquet", "pandas", "polars", "mapping"])
def test_a_codebook_in_any_form(form, tmp_path):
    frame, book = pd.DataFrame(BOOK), tmp_path / f"book.{form}"
    if form in ("csv", "tsv"):
        frame.to_csv(book, sep="," if form == "csv" else "\t", index=False)
    elif form == "xlsx":
        frame.to_excel(book, index=False, startrow=2)
    elif form == "parquet":
        pl.DataFrame(BOOK).write_parquet(book)
    else:
        book = {"pandas": frame, "polars": pl.DataFrame(BOOK), "mapping": BOOK}[form]
    data = pr.dataset(table(), codebook=book)
    assert [(v.label, v.unit, v.theme, v.direction, v.preprocess) for v in data.variables] == [
        ("Wages, hourly", "$", "Pay", 1, None),
        ("b", None, "Pay", -1, None),
        ("Rents", None, None, 0, "log"),
        ("d", None, None, 0, None),
    ]
    assert np.allclose(data.rows.whole().values[:, 2], np.log(table()["c"]))
    assert [n.facts["columns"] for n in data.notes if "codebook" in n.code] == [["elsewhere"]]
    pr.pca(data).report().save(tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["variables"][0]["theme"] == "Pay"


def test_options_beat_the_codebook():
    options = {"variable_labels": {"a": "A"}, "preprocess": {"c": "none"}, "themes": {"T": "b"}}
    a, b, c, _ = pr.dataset(table(), codebook=BOOK, **options).variables
    assert (a.label, a.theme, b.theme, c.preprocess) == ("A", "Pay", "T", None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"codebook": {"name": ["a"], "theme": ["T"]}}, 'named "column"'),
        ({"codebook": {"column": ["x"], "theme": ["T"]}}, "none of the table's columns"),
        ({"codebook": {"column": ["a", "a"], "theme": ["T", "U"]}}, "twice"),
        ({"codebook": {"column": ["a"], "direction": ["left"]}}, "good, bad"),
        ({"codebook": {"column": ["a"], "preprocess": ["cube"]}}, 'preprocess for "a"'),
        ({"codebook": 3}, "a file or a data frame"),
        ({"themes": {"T": ["a"], "U": ["a"]}}, "two themes"),
        ({"themes": {"T": ["z"]}}, '"z"'),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pr.InputError, match=message):
        pr.dataset(table(), **options)


def test_the_upper_line_of_a_header(write):
    rows = table().set_axis([f"Town {c}" for c in "abcdefghijklmnopqrstuvwxyzABCD"]).to_csv()
    assert themes(write(",Pay,,Costs,\ntown" + rows)) == ["Pay", "Pay", "Costs", "Costs"]
    assert themes(write("Source:,Our survey\ntown" + rows)) == [None] * 4


def test_shared_stems():
    items = ["N1", "N2", "N3", "trust_1", "trust_2", "trust_3", "age"]
    assert themes(table(items)) == [*["N1–N3"] * 3, *["trust"] * 3, None]
    assert themes(table(["x1", "x2", "x3", "x4"])) == [None] * 4
