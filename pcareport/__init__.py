"""From a table to a finished principal-component report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pcareport.errors import InputError
from pcareport.version import VERSION as __version__

if TYPE_CHECKING:
    from pcareport.data.model import Dataset
    from pcareport.inputs import dataset, from_matrix
    from pcareport.methods.pca.function import pca
    from pcareport.methods.pca.model import PCAModel
    from pcareport.methods.pca.result import PCAResult
    from pcareport.methods.ranking.result import IndexResult
    from pcareport.methods.regression.function import pcr
    from pcareport.methods.regression.model import PCRModel
    from pcareport.methods.regression.result import PCRResult
    from pcareport.methods.tensor.function import tensor_pca
    from pcareport.methods.tensor.result import TensorResult
    from pcareport.report import Report
    from pcareport.results.hypotheses import HypothesisTest
    from pcareport.saved.load import load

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
    "dataset": "inputs",
    "from_matrix": "inputs",
    "load": "saved.load",
    "PCAModel": "methods.pca.model",
    "PCRModel": "methods.regression.model",
    "pca": "methods.pca.function",
    "pcr": "methods.regression.function",
    "tensor_pca": "methods.tensor.function",
    "IndexResult": "methods.ranking.result",
    "PCRResult": "methods.regression.result",
    "TensorResult": "methods.tensor.result",
    "Dataset": "data.model",
    "HypothesisTest": "results.hypotheses",
    "PCAResult": "methods.pca.result",
    "Report": "report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pcareport' has no attribute {name!r}")
    return getattr(import_module(f"pcareport.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
