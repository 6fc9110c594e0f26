"""The examples, the notebook and the docs' code all run."""

import re
import runpy
import shlex
import shutil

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


@pytest.mark.parametrize(
    "page", [p for p in PAGES if fenced(p, "(?:python|sh)")], ids=lambda page: page.name
)
def test_the_code_on_a_page_runs(scratch, page):
    """Blocks fenced as python, and the pcareport lines of those fenced as sh."""
    names = {}
    for block in fenced(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    for line in "".join(fenced(page, "sh")).replace("\\\n", " ").splitlines():
        if line.startswith("pcareport "):
            assert main(shlex.split(line, comments=True)[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
