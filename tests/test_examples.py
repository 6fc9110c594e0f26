"""The examples, the notebook and the docs' code all run."""

import re
import runpy
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest

from pcareport.cli import commands, main
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.regression.options import RegressionOptions
from pcareport.methods.tensor.options import TensorOptions
from pcareport.methods.typology.options import ClassOptions
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions
from pcareport.options.report import ReportOptions
from pcareport.options.score import ScoreOptions
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    ignored = shutil.ignore_patterns("output")
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True, ignore=ignored)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "examples").glob("*.py")))
def test_an_example_writes_its_output(scratch, name):
    runpy.run_path(scratch / name, run_name="__main__")
    assert any(path.stat().st_size > 10_000 for path in (scratch / "output").iterdir())


def test_the_notebook_shows_a_report(scratch):
    import nbclient
    import nbformat

    notebook = nbformat.read(scratch / "enterprises.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=120)
    shown = [
        out["data"] for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    assert any("Production efficiency" in each.get("text/html", "") for each in shown)
    assert any("image/png" in each for each in shown)


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def related(rows, names):
    """Positive columns that share one factor."""
    random = np.random.default_rng(0)
    values = random.standard_normal((rows, 1)) + random.normal(0, 0.6, (rows, len(names)))
    return pd.DataFrame(50 + 5 * values, columns=names).round(2)


def panel():
    states = ["AK", "AL", "AZ", "CA", "CO", "FL", "GA", "HI", "IA", "ID", "IL", "KS"]
    keys = pd.MultiIndex.from_product([states, range(2018, 2023)], names=["state", "year"])
    return (
        related(len(keys), ["income", "jobs", "schooling", "health"]).set_index(keys).reset_index()
    )


def households():
    survey = runpy.run_path(ROOT / "examples" / "wealth.py")["survey"]()
    return survey.drop(columns="wealth").rename(columns={"village": "psu", "members": "size"})


def fred_md():
    series = related(180, ["INDPRO", "PAYEMS", "UNRATE", "HOUST", "RPI", "CPIAUCSL"]).cumsum()
    series.insert(0, "sasdate", pd.date_range("2005", periods=180, freq="MS").strftime("%m/%d/%Y"))
    codes = pd.DataFrame([["Transform:", *"222222"]], columns=series.columns)
    return pd.concat([codes, series])


def codebook():
    return pd.DataFrame({"column": ["INDPRO", "PAYEMS", "UNRATE"], "theme": "Activity"})


# Simulated stand-ins for the files that the pages expect their reader to bring.
READERS_FILES = {
    "panel.csv": panel,
    "households.csv": households,
    "fred-md.csv": fred_md,
    "codebook.csv": codebook,
}


@pytest.mark.parametrize(
    "page", [p for p in PAGES if fenced(p, "(?:python|sh)")], ids=lambda page: page.name
)
def test_the_code_on_a_page_runs(scratch, page):
    """Blocks fenced as python, and the pcareport lines of those fenced as sh."""
    for name, table in READERS_FILES.items():
        if name in page.read_text(encoding="utf-8"):
            table().to_csv(name, index=False)
    names = {}
    for block in fenced(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    for line in "".join(fenced(page, "sh")).replace("\\\n", " ").splitlines():
        if line.startswith("pcareport "):
            assert main(shlex.split(line, comments=True)[1:]) == 0, line


def test_only_the_app_is_shown_in_a_block_that_is_not_run():
    lines = "".join(block for page in PAGES for block in fenced(page, "(?:console|text)"))
    assert set(re.findall(r"^pcareport .*", lines, re.M)) == {"pcareport app"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_options_page_lists_every_declared_option(golden):
    """Its tables are written by `pytest --update-golden`."""
    sets = {
        "Data": DataOptions,
        "PCA": PCAOptions,
        "Regression": RegressionOptions,
        "Index": IndexOptions,
        "Typology": ClassOptions,
        "Tensor PCA": TensorOptions,
        "Report": ReportOptions,
        "Scoring": ScoreOptions,
    }
    page = (ROOT / "docs" / "options.md").read_text(encoding="utf-8").partition("\n## Data\n")[0]
    shared = PCAOptions.declarations()
    for heading, options in sets.items():
        page += f"\n## {heading}\n\n| Option | Value | Default | Meaning |\n|---|---|---|---|\n"
        for name, declared in options.declarations().items():
            if options is not RegressionOptions or declared != shared.get(name):
                default = getattr(options(), name)
                flag = f" (`{declared.flag}`)" if declared.flag else ""
                printed = "" if default is None else f"`{default!r}`"
                page += (
                    f"| `{name}`{flag} | {declared.form.expected} | {printed} | {declared.help} |\n"
                )
    golden("../../docs/options.md", page)
    assert all(f"`pcareport {name}" in page for name in commands.commands)
