"""`pca`."""

from typing import Any, Unpack

from pcareport.core.fit import PCAFit
from pcareport.core.matrix import Matrix
from pcareport.errors import InputError
from pcareport.inputs import log, read
from pcareport.methods.pca.result import PCAResult
from pcareport.options.data import DataOptions
from pcareport.options.declare import accepts
from pcareport.options.keywords import PCAKeywords
from pcareport.options.model import PCAOptions
from pcareport.reporting.presenter import Presenter


@accepts(PCAOptions, DataOptions)
def pca(data: Any, **options: Unpack[PCAKeywords]) -> PCAResult:
    """Find the principal components.

    Parameters
    ----------
    data : Dataset, or anything that `dataset` takes, or the result of `from_matrix`
        The table, with a row for each observation.

    Returns
    -------
    PCAResult
        The components, their scores and tests, and the `summary` and `report`.

    Examples
    --------
    >>> import pcareport as pr
    >>> fit = pr.pca([[2, 3], [8, 2], [10, 7]], keep=1)
    >>> round(float(fit.eigenvalues.loc["PC1", "share"]), 4)
    0.7724
    """
    chosen = PCAOptions.among(options)
    if not isinstance(data, Matrix):
        study = PCAFit.of(read(data, options), chosen)
        for warning in Presenter(study).description.warnings:
            log.warning("%s", warning)
        return PCAResult(study)
    for name in DataOptions.among(options).given():
        raise InputError(f"{name} applies to rows of data, not to a matrix.")
    return PCAResult(PCAFit.of(data, chosen))
