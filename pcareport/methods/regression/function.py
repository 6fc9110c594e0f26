"""`pcr`."""

from dataclasses import replace
from typing import Any, Unpack, overload

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.inputs import read, tell
from pcareport.methods.regression.fit.forecast.model import Forecast
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.options import RegressionKeywords, RegressionOptions
from pcareport.methods.regression.result.forecast import ForecastResult
from pcareport.methods.regression.result.regression import PCRResult
from pcareport.options.data import DataOptions
from pcareport.options.declare import accepts


@overload
def pcr(
    data: Any,
    target: str | None = None,
    *,
    horizon: None = None,
    **options: Unpack[RegressionKeywords],
) -> PCRResult: ...
@overload
def pcr(
    data: Any, target: str | None = None, *, horizon: int, **options: Unpack[RegressionKeywords]
) -> ForecastResult: ...
@accepts(RegressionOptions, DataOptions)
def pcr(
    data: Any,
    target: str | None = None,
    *,
    horizon: int | None = None,
    **options: Unpack[RegressionKeywords],
) -> PCRResult | ForecastResult:
    """Regress a column on the principal components of the others.

    Parameters
    ----------
    data : Dataset, or anything that `dataset` takes
        The table, with a row for each observation.
    target : str
        The column to explain. It never enters the components.
    horizon : int, optional
        Forecast the target so many periods ahead, with a backtest.

    Returns
    -------
    PCRResult
        The equation, its diagnostics and predictions, and the `summary` and `report`.
    ForecastResult
        With a `horizon`: the `forecast` and its `backtest`.

    Examples
    --------
    >>> import pcareport as pr
    >>> rows = [[1, 2, 4], [2, 1, 5], [3, 5, 11], [4, 3, 11], [6, 7, 19]]
    >>> pr.pcr(rows, target="X3", keep="all").params.round(6).tolist()[1:]
    [2.0, 1.0]
    """
    chosen = RegressionOptions.among({**options, "target": target, "horizon": horizon})
    if chosen.target is None:
        raise InputError("A regression needs a target: the name of the column to explain.")
    if isinstance(data, Matrix):
        raise InputError("A matrix alone gives no regression: that takes the rows of data.")
    inherited = data.options.given() if isinstance(data, Dataset) else {}
    given = DataOptions.among({**inherited, **options})
    roles = {
        "target": chosen.target,
        "controls": chosen.controls or (),
        "absorb": chosen.absorb or (),
    }
    if chosen.horizon:
        # Gaps and outliers are dealt with at each origin, so that no later period has a say.
        missing = "impute" if given.missing == "auto" else given.missing
        source = data.source if isinstance(data, Dataset) else data
        rows = read(source, {**given.given(), "missing": missing, "outlier_cells": None}, **roles)
        return ForecastResult(Forecast.of(replace(rows, options=given), chosen))
    if given.missing == "impute":
        raise InputError(
            'A regression cannot use missing="impute": filled cells are not data, and would make '
            "the errors look too small. Leave out the incomplete rows or columns."
        )
    rows = read(data, options, **roles)
    model = Regression.of(rows, chosen)
    tell(model.data.notes[len(rows.notes) :])
    return PCRResult(model)
