"""Excluded columns, contact details and `anonymous`, in every format of every kind of report."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.document.charts import Scatter
from pcareport.document.rewrite import leaves

N = 72
PEAK = 98765.4321


def people():
    random = np.random.default_rng(0)
    values = 50 + 5 * (random.normal(size=(N, 1)) + random.normal(size=(N, 4)))
    table = pd.DataFrame(values, columns=["pay", "hours", "tenure", "bonus"])
    table.loc[3, "pay"], table.loc[7, "hours"] = PEAK, np.nan
    table.insert(0, "name", [f"Zq{chr(97 + i // 26)}{chr(97 + i % 26)} Doe" for i in range(N)])
    table.insert(1, "email", [f"zq{i}@example.org" for i in range(N)])
    return table


def panel():
    table = people().drop(columns="email").fillna(50)
    return table.assign(
        name=np.repeat(table["name"][:12].to_numpy(), 6), year=[*range(2001, 2007)] * 12
    )


KINDS = {
    "pca": (people, pr.pca),
    "panel": (panel, pr.pca),
    "pcr": (people, lambda table, **options: pr.pcr(table, "pay", **options)),
    "index": (
        people,
        lambda table, **options: pr.pca(table, **options).index("PC1", good=["bonus"]),
    ),
    "typology": (people, lambda table, **options: pr.pca(table, **options).typology()),
    "panel typology": (panel, lambda table, **options: pr.pca(table, **options).typology()),
    "tensor": (panel, pr.tensor_pca),
}


def everything(report):
    """The document with its charts, from which all printed formats come, and the data exports."""
    found = [repr(report.document.sections), repr(report.document.subtitle), report.text()]
    for content in report.files("r.xlsx", "r.json", "r.csv").values():
        if callable(content):
            content(file := io.BytesIO())
            content = file.getvalue()
        if content.startswith(b"PK"):
            book = zipfile.ZipFile(io.BytesIO(content))
            content = b"".join(map(book.read, book.namelist()))
        found.append(content.decode())
    return "\n".join(found)


@pytest.mark.parametrize("kind", KINDS)
def test_anonymous_reports_hold_no_label_and_no_single_value(kind):
    table, analyse = KINDS[kind]
    fit = analyse(table(), exclude_rows=["Zqab Doe"])
    assert "Zq" in everything(fit.report())
    report = fit.report(anonymous=True)
    assert not re.findall(r".{20}(?:[Zz]q|98,?765\b).{20}", everything(report))
    assert "Zq" not in fit.summary(anonymous=True)
    assert all(chart.points is None for chart in leaves(report.document.sections, Scatter))
    numbers = report.files("r.json").popitem()[1]
    assert not any(len(found) in (N - 1, N - 2, 11) for found in lists(json.loads(numbers)))
    assert "left out on request." in " ".join(report.text().split())
    assert len(report.tables) > 2


def lists(value):
    children = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )
    yield from [value] * isinstance(value, list)
    for child in children:
        yield from lists(child)


def test_anonymous_reports_do_not_point_to_rows_by_number_or_date():
    table = people().iloc[:, 2:]
    assert not re.search(r"row \d", everything(pr.pca(table).report(anonymous=True)))
    dated = table.assign(date=pd.date_range("2001-01-01", periods=N, freq="MS"))
    assert "Apr 2001" in pr.pca(dated).report().text()
    assert "Apr 2001" not in everything(pr.pca(dated).report(anonymous=True))


@pytest.mark.parametrize("named", [False, True])
def test_an_anonymous_forecast_holds_no_period_and_no_reading(named):
    table = people().assign(date=pd.date_range("2001-01-01", periods=N, freq="MS"))
    fit = pr.pcr(table if named else table.iloc[:, 2:], "bonus", horizon=1, lags=1, keep=1)
    reading = f"{fit.report().tables['parts'].frame()['Reading'].iloc[1]:.2f}"
    report, actual = fit.report(anonymous=True), f"{fit.backtest.actual.iloc[5]:.9f}"[:9]
    assert actual in everything(fit.report())
    assert not re.findall(rf"[Zz]q|98,?765\b|{actual}|200[2-5]\b(?![\d.])", report.text())
    assert not re.findall(rf"Zq|98765|{actual}|2003-|Mar 2003", everything(report))
    assert "parts" not in report.tables
    assert f" {reading.replace('-', '−')} " in fit.summary()
    assert "Reading" not in fit.summary(anonymous=True)
    assert set(report.figures) <= {"correlations"}
    assert "accuracy" in report.tables


@pytest.mark.parametrize("kind", KINDS)
def test_an_excluded_column_never_appears(kind):
    table, analyse = KINDS[kind]
    fit = analyse(table(), exclude=["name"], exclude_rows=["Zqab Doe"])
    assert not re.findall(r".{20}[Zz]q.{20}", everything(fit.report()))


def test_an_excluded_entity_or_date_keeps_its_part_in_the_inference():
    hidden, shown = pr.pca(panel(), exclude=["name", "year"]), pr.pca(panel())
    assert np.allclose(hidden.conf_int(), shown.conf_int(), equal_nan=True)
    assert not re.search(r"\b200[1-6]\b", hidden.report().text())


def test_an_excluded_column_neither_qualifies_labels_nor_names_totals():
    table = people().fillna(50).assign(town=["Ely", "Ely", *(f"Town {i}" for i in range(N - 2))])
    table.loc[N] = {**table.iloc[:, 2:6].sum(), "name": "Zq total"}
    fit = pr.pca(table, id="town", exclude=["name"])
    assert len(fit.scores) == N
    assert "zq" not in everything(fit.report()).lower()


@pytest.mark.parametrize(
    ("column", "form"),
    [
        ("contact", "zq{}@example.org"),
        ("contact", "+44 20 7946 0{}"),
        ("contact", "(555) 010-1{}"),
        ("contact", "555-010-1{}"),
        ("Phone number", "5550101{}"),
    ],
)
@pytest.mark.parametrize("asked", [False, True])
def test_contact_details_never_label_rows(column, form, asked):
    table = people().iloc[:, 2:].assign(**{column: [form.format(100 + 7 * i) for i in range(N)]})
    fit = pr.pca(table, id=column if asked else None)
    assert len(fit.variables) == 4
    assert not re.search(
        r"zq|20 7946|\b555\W*010", everything(fit.report(sections=["findings", "meaning"]))
    )


def test_one_address_among_names_gives_way_to_its_row_number():
    table = people().drop(columns="email")
    table.loc[3, "name"] = "someone@example.org"
    assert "@" not in pr.pca(table).report().text()
