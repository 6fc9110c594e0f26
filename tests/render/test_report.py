import csv
import dataclasses
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pcareport.document.nodes import Sheet
from pcareport.errors import InputError
from pcareport.render import figures
from pcareport.report import Report


def test_json_is_strict_and_takes_numpy(make, tmp_path):
    numbers = {"a": np.array([[1, np.nan]]), "Łoś": (np.int64(2), -np.inf, np.True_), 3: None}
    Report(make.document(), lambda: numbers).save(tmp_path / "r.json")
    read = json.loads((tmp_path / "r.json").read_bytes(), parse_constant=pytest.fail)
    assert read == {"a": [[1, None]], "Łoś": [2, None, True], "3": None}


def test_csv_keeps_every_digit_and_no_formula(make, tmp_path):
    labels = ["=1+1", " @x", "-5", 'Łoś, "b"\nc']
    batch = [labels, np.array([0.1 + 0.2, -1e-300, np.nan, 4]), np.arange(4.0)]
    sheet = Sheet("S", ("+a", "x", "n"), (None, "fixed", "count"), lambda: iter([batch, batch]))
    make.report(make.document(sheets=(sheet,))).save(tmp_path / "r.csv")
    rows = [
        ["'=1+1", "0.30000000000000004", "0"],
        ["' @x", "-1e-300", "1"],
        ["-5", "", "2"],
        [labels[3], "4.0", "3"],
    ]
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'+a", "x", "n"], *rows, *rows]


def test_one_impossible_format_stops_them_all(make, tmp_path):
    with pytest.raises(InputError, match="no rows"):
        make.report(make.document()).save(tmp_path / "r.txt", tmp_path / "r.csv")
    assert not list(tmp_path.iterdir())


def test_saving_needs_a_name_that_is_not_the_input(make, tmp_path):
    (source := tmp_path / "data.xlsx").write_bytes(b"data")
    report = make.report(make.document(), (source,))
    with pytest.raises(InputError, match="it is the input"):
        report.save(str(source))
    with pytest.raises(InputError, match="Name a file"):
        report.save()
    assert source.read_bytes() == b"data"


def test_a_figure_is_drawn_once_for_html_and_pdf(make, tmp_path, monkeypatch):
    calls, export = [], figures.export
    monkeypatch.setattr(figures, "export", lambda *given: calls.append(1) or export(*given))
    make.report(make.document(make.figure("f"))).save(tmp_path / "r.html", tmp_path / "r.pdf")
    assert len(calls) == 1


def test_figures_and_tables_are_found_by_id(sample):
    assert list(sample.figures) == ["overview", "first", "second", "third"]
    assert sample.figures["first"].axes
    assert sample.figures["first"] is not sample.figures["first"]
    with pytest.raises(KeyError, match='Did you mean "eigenvalues"'):
        sample.tables["eigenvalue"]
    assert repr(sample.tables["eigenvalues"]).startswith("Table. Eigenvalues")


def test_a_frame_holds_unrounded_numbers(sample):
    assert sample.tables["eigenvalues"].frame().loc["PC7", ("Robust interval", "Lower")] == 9 / 7
    frame = sample.tables["statistics"].frame()
    assert frame.loc["Labour productivity", "Mean"] == 12345.678
    assert [dtype.kind for dtype in frame.dtypes[:4]] == ["i", "f", "f", "f"]


def test_a_report_is_immutable(make):
    report = make.report(make.document())
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.document = None


def test_the_same_document_gives_the_same_bytes(make, tmp_path):
    table = make.table("t", ["a", "b"], [["Việt ₽ ℵ", "x"]])
    document = make.document(make.prose("f"), table, make.figure("f"))
    names = ["r.html", "r.pdf", "r.docx", "r.xlsx", "r.tex"]
    environment = dict(os.environ)
    make.report(document).save(*(tmp_path / name for name in names))
    assert dict(os.environ) == environment
    (again := tmp_path / "again").mkdir()
    code = (
        "import pickle, sys; from pcareport.report import Report;"
        "Report(pickle.load(sys.stdin.buffer), dict).save(*sys.argv[1:])"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, *names],
        input=pickle.dumps(document),
        cwd=again,
        env=environment | {"PYTHONHASHSEED": "7", "TZ": "Asia/Seoul"},
        capture_output=True,
        check=True,
    )
    assert done.stdout == b""
    assert [line[:15] for line in done.stderr.splitlines()] == [b'Compile "r.tex"']
    for name in [*names, Path("r-files/f.pdf")]:
        assert (again / name).read_bytes() == (tmp_path / name).read_bytes(), name
