"""From a table to a finished principal-component report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pcareport.errors import InputError
from pcareport.version import VERSION as __version__

if TYPE_CHECKING:
    from pcareport.api.data import dataset, from_matrix
    from pcareport.api.models import load
    from pcareport.api.pca import pca
    from pcareport.api.pcr import pcr
    from pcareport.api.tensor import tensor_pca
    from pcareport.data.model import Dataset
    from pcareport.report import Report
    from pcareport.results.hypotheses import HypothesisTest
    from pcareport.results.index import IndexResult
    from pcareport.results.pca import PCAResult
    from pcareport.results.pca_model import PCAModel
    from pcareport.results.pcr import PCRResult
    from pcareport.results.pcr_model import PCRModel
    from pcareport.results.tensor import TensorResult

__all__ = [
    "Dataset",
    "HypothesisTest",
    "IndexResult",
    "InputError",
    "PCAModel",
    "PCAResult",
    "PCRModel",
    "PCRResult",
    "Report",
    "TensorResult",
    "__version__",
    "dataset",
    "from_matrix",
    "load",
    "pca",
    "pcr",
    "tensor_pca",
]

# Imported on first use, so that `pcareport --help` does not wait for numpy.
_HOMES = {
    "dataset": "api.data",
    "from_matrix": "api.data",
    "load": "api.models",
    "PCAModel": "results.pca_model",
    "PCRModel": "results.pcr_model",
    "pca": "api.pca",
    "pcr": "api.pcr",
    "tensor_pca": "api.tensor",
    "IndexResult": "results.index",
    "PCRResult": "results.pcr",
    "TensorResult": "results.tensor",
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
