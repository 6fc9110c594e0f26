"""Predictions for new rows, from an equation alone."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pcareport.analysis.regression.design import terms_of
from pcareport.analysis.regression.equation import Equation
from pcareport.data.model import Dataset
from pcareport.results import frames

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series


def _read(equation: Equation, new: Any) -> tuple[Dataset, "Index[Any]"]:
    """A pandas frame keeps its own index, so that predictions can be assigned to it."""
    import pandas as pd

    design = equation.design
    data = design.reading.new_rows(new, design.variables, design.controls)
    return data, new.index if isinstance(new, pd.DataFrame) else frames.row_index(data)


def predict(equation: Equation, new: Any) -> "Series[float]":
    data, index = _read(equation, new)
    values = np.concatenate([equation.predict(terms_of(block)) for block in data.rows])
    return frames.series(values, index, equation.design.target.name)


def intervals(equation: Equation, new: Any, alpha: float) -> "DataFrame":
    data, index = _read(equation, new)
    values = [
        np.column_stack([equation.predict(terms), limits.lower, limits.upper])
        for terms in map(terms_of, data.rows)
        for limits in [equation.limits(terms, alpha)]
    ]
    return frames.frame(np.vstack(values), index, ["predicted", "lower", "upper"])
