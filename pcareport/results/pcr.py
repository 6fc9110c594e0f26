"""The result of `pcr`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pcareport.analysis.regression.model import Regression
from pcareport.results import frames

if TYPE_CHECKING:
    from pandas import DataFrame, Series


@dataclass(frozen=True, repr=False, eq=False)
class PCRResult:
    """A principal-component regression. Each table is a new pandas frame."""

    _model: Regression

    @property
    def n_components(self) -> int:
        return self._model.kept

    @property
    def params(self) -> "Series[float]":
        return frames.series(self._model.coefficients, self._model.design.names, "coefficient")

    @property
    def bse(self) -> "Series[float]":
        return frames.series(self._model.estimates.errors, self._model.design.names, "std_error")

    def conf_int(self) -> "DataFrame":
        limits = self._model.estimates.limits(self._model.options.alpha)
        values = np.column_stack([limits.lower, limits.upper])
        return frames.frame(values, self._model.design.names, ["lower", "upper"])
