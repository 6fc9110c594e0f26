import difflib
import gc
import json
from pathlib import Path

import pytest
from statsmodels.datasets import statecrime
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).parents[1]
NO_REAL_FILES = "../shared/data is absent"


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite tests/golden/")
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def refuse_skip(report, config):
    """Under --no-skips, only the tests of the real files may be left out."""
    if report.skipped and config.getoption("--no-skips"):
        why = report.longrepr[2] if isinstance(report.longrepr, tuple) else "Expected to fail"
        if not why.endswith(NO_REAL_FILES):
            report.outcome, report.longrepr = "failed", f"{why}. --no-skips forbids that."
            vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip((yield), collector.config)


def pytest_collection_finish():
    """Laying out a PDF sets off many collections, and each would walk every imported library."""
    gc.freeze()
    gc.set_threshold(200_000)


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """Test processes run side by side, and idle BLAS threads would spin on each other's cores."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout whose `data` holds real files that we may not publish."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip(NO_REAL_FILES)
    return folder


@pytest.fixture(scope="session")
def r_results():
    return json.loads((ROOT / "tests" / "reference" / "r.json").read_text())


@pytest.fixture
def crime():
    """US states in 2009, as statsmodels ships them."""
    return statecrime.load_pandas().data


@pytest.fixture
def golden(request):
    """Compare text with a file in tests/golden/."""

    def compare(name, text):
        path = ROOT / "tests" / "golden" / name
        if request.config.getoption("--update-golden"):
            path.write_text(text, encoding="utf-8", newline="\n")
        expected = path.read_text(encoding="utf-8")
        if text != expected:
            diff = difflib.unified_diff(expected.splitlines(), text.splitlines(), name, "now", n=1)
            pytest.fail("\n".join(diff), pytrace=False)

    return compare
