from .data.model import Dataset as Dataset
from .errors import InputError as InputError
from .inputs import dataset as dataset
from .inputs import from_matrix as from_matrix
from .methods.pca.function import pca as pca
from .methods.pca.model import PCAModel as PCAModel
from .methods.pca.result import PCAResult as PCAResult
from .methods.ranking.model import IndexModel as IndexModel
from .methods.ranking.result import IndexResult as IndexResult
from .methods.regression.function import pcr as pcr
from .methods.regression.model import PCRModel as PCRModel
from .methods.regression.result.forecast import ForecastResult as ForecastResult
from .methods.regression.result.regression import PCRResult as PCRResult
from .methods.tensor.function import tensor_pca as tensor_pca
from .methods.tensor.result import TensorResult as TensorResult
from .methods.typology.model import TypologyModel as TypologyModel
from .methods.typology.result import TypologyResult as TypologyResult
from .report import Report as Report
from .results.inference import HypothesisTest as HypothesisTest
from .saved import load as load

__version__: str
