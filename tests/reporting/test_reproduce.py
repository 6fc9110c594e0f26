"""What "How to reproduce it" prints is pasted into Python and a shell."""

import ast
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pcareport as pr
from pcareport.cli import main
from pcareport.document.nodes import PASTED_WIDTH
from pcareport.document.text import cells
from pcareport.reporting.pasting import python_call, shell_command

FILE = "R&D's  firms.csv"
ODD = 'cost, "net" $HOME'
LABELS = {"a": "Łoś `id` \\ 100%", "b": "שכר  ממוצע", ODD: "A long label that runs on - " * 4 + "!"}
REPORTS = {
    "pca": lambda: pr.pca(
        FILE, keep=2, scale=False, time=False, columns=["a", "b", ODD], variable_labels=LABELS,
        concepts={"Size, net": ["a", "b"]}, where={"year": [2001, 2002]},
    ).report(title="It's -- here", comments="One.\n\nTwo.", paper="Letter",
             sections=["findings", "appendix"]),
    "pcr": lambda: pr.pcr(FILE, ODD, keep="all", cluster="firm", alpha=0.1).report(),
    "index": lambda: pr.pca(FILE, where={"year": 2001}, keep=1).index("PC1", good="a").report(),
    "tensor": lambda: pr.tensor_pca(FILE, cluster="firm", time="year", keep=1).report(),
}  # fmt: skip

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        rng.normal(size=(72, 3)) + 2 * rng.normal(size=(72, 1)), columns=["a", "b", ODD]
    )
    table.insert(0, "firm", np.repeat([f"f{i}" for i in range(12)], 6))
    table.insert(1, "year", np.tile(np.arange(2001, 2007), 12))
    table.to_csv(tmp_path / FILE, index=False)
    monkeypatch.chdir(tmp_path)


def words(command):
    """As bash hands them to the program."""
    script = 'pcareport() { printf "%s\\0" "$@"; }\n' + command
    done = subprocess.run(["bash"], input=script.encode(), capture_output=True, check=True)
    return done.stdout.decode().split("\0")[:-1]


def pasted(text):
    code = re.search(r'^import (json|pcareport).*?^report.save\("report.pdf"\)', text, re.M | re.S)
    command = re.search(r"^pcareport (pca|pcr|index|tensor) .*?-o report.pdf", text, re.M | re.S)
    return code[0].replace("report.pdf", "python.txt"), command and command[0]


def assert_repeats(report, text):
    code, command = pasted(text)
    exec(code, {})
    assert main([*words(command)[:-1], "shell.txt"]) == 0
    assert Path("python.txt").read_text("utf-8") == report.text()
    assert Path("shell.txt").read_text("utf-8") == report.text()


@pytest.mark.parametrize("kind", REPORTS)
def test_the_text_gives_the_same_report(kind):
    assert_repeats(report := REPORTS[kind](), report.text())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_the_pdf_gives_the_same_report():
    (report := REPORTS["pca"]()).save("first.pdf")
    for mode in ([], ["-raw"], ["-layout"]):
        text = subprocess.check_output(["pdftotext", *mode, "first.pdf", "-"], encoding="utf-8")
        assert_repeats(report, text.replace("\f", ""))


def test_a_frame_gets_code_and_no_command():
    data = pd.read_csv(FILE)
    code, command = pasted(text := pr.pca(data, scale=[1, 2, 3]).report().text())
    exec(code, {"data": data})
    assert (Path("python.txt").read_text("utf-8"), command) == (text, None)


def test_options_too_long_for_a_page_are_read_from_the_export():
    names = [f"indicator number {i} " + "x" * 200 for i in range(20)]
    pd.DataFrame(np.random.default_rng(0).normal(size=(40, 20)), columns=names).to_csv("w.csv")
    report = pr.pca("w.csv", columns=names).report(sections="appendix")
    report.save("report.json")
    code, command = pasted(report.text())
    exec(code, {})
    assert len(code) < 400 and command is None
    assert Path("python.txt").read_text("utf-8") == report.text()


def squeezed(lines):
    assert max(map(cells, lines)) <= PASTED_WIDTH
    return "\n".join(" ".join(line.split()) for line in lines)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.text("ab -'\"\\$`!*\n\t\xa0é자ש\u0301", max_size=150), min_size=1, max_size=3))
def test_any_text_survives_the_loss_of_indents_and_double_spaces(texts):
    value = dict.fromkeys(texts, texts)
    call = ast.parse(squeezed(python_call("f", variable_labels=value)), mode="eval").body
    assert ast.literal_eval(call.keywords[0].value) == value
    command = shell_command([["pcareport"], *(["--name", text] for text in texts)])
    assert words(squeezed(command)) == [word for text in texts for word in ("--name", text)]
