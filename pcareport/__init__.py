"""From a table to a finished principal-component report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pcareport.errors import InputError
from pcareport.version import VERSION as __version__

if TYPE_CHECKING:
    from pcareport.api import dataset, from_matrix, pca
    from pcareport.data.model import Dataset
    from pcareport.report import Report
    from pcareport.results.hypotheses import HypothesisTest
    from pcareport.results.pca import PCAResult

__all__ = [
    "Dataset",
    "HypothesisTest",
    "InputError",
    "PCAResult",
    "Report",
    "__version__",
    "dataset",
    "from_matrix",
    "pca",
]

# Imported on first use, so that `pcareport --help` does not wait for numpy.
_HOMES = {
    "dataset": "api",
    "from_matrix": "api",
    "pca": "api",
    "Dataset": "data.model",
    "HypothesisTest": "results.hypotheses",
    "PCAResult": "results.pca",
    "Report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pcareport' has no attribute {name!r}")
    return getattr(import_module(f"pcareport.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
