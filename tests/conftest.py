import difflib
import json
from pathlib import Path

import pytest
from statsmodels.datasets import statecrime
from threadpoolctl import threadpool_limits

ROOT = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite tests/golden/")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """Test processes run side by side, and idle BLAS threads would spin on each other's cores."""
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real tables and reference results beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture(scope="session")
def r_results(shared):
    return json.loads((shared / "reference" / "r.json").read_text())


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
