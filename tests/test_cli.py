import errno
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport import demo
from pcareport.cli import main
from tests.conftest import ROOT


@pytest.fixture
def run(crime, tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds crime.csv."""
    monkeypatch.chdir(tmp_path)
    crime.to_csv("crime.csv")

    def run(*arguments):
        status = main(arguments)
        return status, *capsys.readouterr()

    return run


def test_the_summary_is_that_of_python(run):
    status, printed, _ = run("pca", "crime.csv", "--no-scale", "--keep", "2")
    assert status == 0
    assert printed.strip() == pr.pca("crime.csv", scale=False, keep=2).summary().strip()


def test_json_holds_the_numbers(run, crime, tmp_path):
    status, printed, told = run("pca", "crime.csv", "-o", "r.json", "-o", "scores.csv")
    assert (status, printed) == (0, "")
    assert "Wrote r.json" in told
    numbers, fit = json.loads((tmp_path / "r.json").read_text()), pr.pca(crime)
    assert numbers["eigenvalues"] == pytest.approx(np.linalg.eigvalsh(crime.corr())[::-1])
    assert numbers["components"]["PC2"]["loadings"] == pytest.approx(fit.loadings.PC2.to_numpy())
    assert numbers["tests"]["diagonality"]["textbook"]["df"] == 21
    assert numbers["scores"]["labels"] == list(crime.index.str.strip())
    scores = pd.read_csv("scores.csv", index_col=0)
    assert scores.to_numpy() == pytest.approx(np.hstack([fit.scores, fit.z_scores]))
    quoted = scores["PC1 in standard deviations"]
    assert f"{quoted.idxmax()} ({quoted.max():.2f})" in " ".join(fit.report().text().split())


def test_flags_and_a_config_file_work_as_python_does(run, tmp_path):
    options = {
        "rotation": "varimax",
        "names": {"PC2": "Schooling", "PC3": "Town, not country"},
        "concepts": {"Safety": ["-violent", "-murder", "-single", "white"]},
        "variable_labels": {"hs_grad": "Graduates"},
    }
    expected = pr.pca("crime.csv", **options).report(title="Zażółć").text()
    (tmp_path / "report.toml").write_text(
        'title = "Zażółć"\nrotation = "promax"\nnames.PC2 = "Schooling"\n'
        '[concepts]\nSafety = ["-violent", "-murder", "-single", "white"]\n'
        '[variable_labels]\nhs_grad = "Graduates"\n',
        encoding="utf-8-sig",
    )
    shared = ["pca", "crime.csv", "--rotation", "varimax", "-o", "r.txt"]
    for own in (
        ["--config", "report.toml"],
        [
            *[
                "--title",
                "Zażółć",
                "--name",
                "PC2=Schooling",
                "--variable-label",
                "hs_grad=Graduates",
            ],
            *["--concept", "Safety=-violent,-murder,-single,white"],
        ],
    ):
        assert run(*shared, *own, "--name", "PC3=Town, not country")[0] == 0
        assert (tmp_path / "r.txt").read_text(encoding="utf-8") == expected


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (None, ["absent.csv"], "absent.csv"),
        (None, ["crime.csv", "--columns", "murder,povrty"], 'Did you mean "poverty"'),
        (None, ["crime.csv", "--keep", "9"], "only 7 components"),
        (None, ["crime.csv", "--keep", "1.5"], "keep must be"),
        (None, ["crime.csv", "--name", "Size"], "NAME=VALUE"),
        (None, ["crime.csv", "--config", "absent.toml"], "absent.toml"),
        (None, ["crime.csv", "-o", "crime.csv"], "it is the input"),
        (None, ["crime.csv", "-o", "r.png"], "r.png"),
        (None, ["crime.csv", "-o", "absent/r.html"], "no folder"),
        ("kep = 2", ["crime.csv", "--config", "bad.csv"], 'Did you mean "keep"'),
        ("keep = ", ["crime.csv", "--config", "bad.csv"], "not valid TOML"),
        ("a,b\nx,y\nz,w\nu,v\n", ["bad.csv"], "numbers"),
        ("a,b\n1,2\n3,inf\n4,5\n6,1\n", ["bad.csv"], '"b"'),
        ("a,b\n1.5,2\n3,7\n", ["bad.csv"], "rows"),
        ("a,b\n1e200,2\n3e200,7\n2e200,1\n", ["bad.csv"], '"a" are too large'),
        ("", ["bad.csv"], "empty"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(run, tmp_path, content, arguments, cause):
    (tmp_path / "old.html").write_text("earlier")
    if content is not None:
        (tmp_path / "bad.csv").write_text(content)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, printed, told = run("pca", *arguments, "-o", "old.html")
    assert (status, printed, told.count("Error:")) == (2, "", 1)
    assert cause in told.partition("Error:")[2]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_model_that_cannot_be_written_takes_the_report_with_it(run, tmp_path, monkeypatch):
    def full(stream):
        raise OSError(errno.ENOSPC, "No space")

    monkeypatch.setattr(pr.PCAResult, "to_json", lambda self: full)
    status, _, told = run("pca", "crime.csv", "-o", "r.txt", "--save-model", "model.json")
    assert (status, "the disk is full" in told) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["crime.csv"]


@pytest.mark.parametrize(
    ("keys", "header", "first"),
    [
        ({"": [f"r{i}" for i in range(48)]}, "Row", "r0"),
        ({"year": range(1950, 1998)}, "year", "1950"),
        (
            {"firm": np.repeat(list("abcdefgh"), 6), "year": [*range(2000, 2006)] * 8},
            "firm year",
            "a 2000",
        ),
        ({}, "Row", "1"),
    ],
)
def test_every_export_labels_its_rows_alike(run, crime, keys, header, first):
    pd.DataFrame(keys | crime[:48].to_dict("list")).to_csv("t.csv", index=False)
    assert "Column 1" not in run("pca", "t.csv", "-o", "a.csv", "--save-model", "m.json")[2]
    run("score", "m.json", "t.csv", "-o", "b.csv")
    run("index", "t.csv", "--component", "pc 1", "--bad", "murder", "-o", "c.csv")
    tables = [pd.read_csv(f"{name}.csv", dtype=str) for name in "abc"]
    # A ranking keeps a panel's entity and date in columns of their own.
    labels = [t[header] if header in t else t[header.split()].agg(" ".join, axis=1) for t in tables]
    assert labels[0][0] == first
    assert set(labels[0]) == set(labels[1]) == set(labels[2])


def test_another_packages_name_for_an_option_is_translated(crime):
    with pytest.raises(pr.InputError, match='Here it is called "keep"'):
        pr.pca(crime, n_components=2)


def test_the_demo_names_both_components(run, tmp_path):
    assert run("demo")[0] == 0
    page = (tmp_path / "pcareport-demo.html").read_text(encoding="utf-8")
    assert "PC1: Production efficiency" in page
    assert "PC2: Size of production resources" in page
    assert "simulated" in page
    assert (tmp_path / "pcareport-demo.pdf").read_bytes().startswith(b"%PDF")


def test_the_example_table_is_the_demos():
    saved = pd.read_csv(ROOT / "examples" / "enterprises.csv")
    assert saved.to_dict("list") == demo.enterprises().to_dict(as_series=False)


def imported_by(*arguments, first="sys"):
    script = f"import sys, {first}, pcareport.cli as c; c.main(sys.argv[1:]); print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script, *arguments], text=True).split()


def test_help_imports_nothing_heavy():
    words = imported_by("pca", "--help")
    assert "--concept" in words
    assert not {"numpy", "polars", "jinja2"} & set(words)


def test_a_report_from_a_csv_file_does_without_the_slowest_imports(run):
    modules = imported_by("pca", "crime.csv", "-o", "r.html", first="matplotlib")
    assert "pcareport.render.figures" in modules
    assert not {"pandas", "scipy.stats", "statsmodels", "matplotlib.pyplot"} & set(modules)


def test_a_second_process_draws_the_same_figures(run, tmp_path):
    loaded = imported_by("pca", "crime.csv", "-o", "apart.html", "-o", "r.csv")
    assert "matplotlib.figure" not in loaded
    imported_by("pca", "crime.csv", "-o", "within.html", first="matplotlib")
    assert (tmp_path / "apart.html").read_bytes() == (tmp_path / "within.html").read_bytes()
