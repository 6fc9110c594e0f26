"""`pcr`."""

from typing import Any, Unpack

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.inputs import read, tell
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.options import RegressionKeywords, RegressionOptions
from pcareport.methods.regression.result import PCRResult
from pcareport.options.data import DataOptions
from pcareport.options.declare import accepts


@accepts(RegressionOptions, DataOptions)
def pcr(data: Any, target: str | None = None, **options: Unpack[RegressionKeywords]) -> PCRResult:
    """Regress a column on the principal components of the others.

    Parameters
    ----------
    data : Dataset, or anything that `dataset` takes
        The table, with a row for each observation.
    target : str
        The column to explain. It never enters the components.

    Returns
    -------
    PCRResult
        The equation, its diagnostics and predictions, and the `summary` and `report`.

    Examples
    --------
    >>> import pcareport as pr
    >>> rows = [[1, 2, 4], [2, 1, 5], [3, 5, 11], [4, 3, 11], [6, 7, 19]]
    >>> pr.pcr(rows, target="X3", keep="all").params.round(6).tolist()[1:]
    [2.0, 1.0]
    """
    chosen = RegressionOptions.among({**options, "target": target})
    if chosen.target is None:
        raise InputError("A regression needs a target: the name of the column to explain.")
    if isinstance(data, Matrix):
        raise InputError("A matrix alone gives no regression: that takes the rows of data.")
    inherited = data.options.given() if isinstance(data, Dataset) else {}
    if DataOptions.among({**inherited, **options}).missing == "impute":
        raise InputError(
            'A regression cannot use missing="impute": filled cells are not data, and would make '
            "the errors look too small. Leave out the incomplete rows or columns."
        )
    roles = {"controls": chosen.controls or (), "absorb": chosen.absorb or ()}
    rows = read(data, options, target=chosen.target, **roles)
    model = Regression.of(rows, chosen)
    tell(model.data.notes[len(rows.notes) :])
    return PCRResult(model)
