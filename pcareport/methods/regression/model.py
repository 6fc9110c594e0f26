"""What a regression can do without its data. A saved model is this much, and a result is more."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pcareport.core.passes import stacked
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.methods.regression.fit.equation import Equation
from pcareport.methods.regression.options import RegressionOptions
from pcareport.results import frames
from pcareport.results.model_file import Savable

if TYPE_CHECKING:
    from pandas import DataFrame, Index, Series


class FittedEquation(Savable):
    """An equation that predicts new rows."""

    @property
    @abstractmethod
    def _equation(self) -> Equation: ...

    @property
    def _line(self) -> Equation:
        """The equation, perhaps without the errors that are costly to find."""
        return self._equation

    @property
    def _fitted(self) -> Equation:
        return self._equation

    def _alpha(self, alpha: float | None) -> float:
        return self._equation.alpha if alpha is None else RegressionOptions(alpha=alpha).alpha

    def _why_no_errors(self) -> str:
        return "The model was saved without them."

    def _read(self, new: Any) -> tuple[Dataset, "Index[Any]"]:
        """A pandas frame keeps its own index, so that predictions can be assigned to it."""
        import pandas as pd

        design = self._line.design
        data = design.reading.new_rows(new, design.variables, design.controls)
        return data, new.index if isinstance(new, pd.DataFrame) else frames.row_index(data)

    def predict(self, new: Any) -> "Series[float]":
        """The target for new rows.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        Series
            NaN for a row with a gap.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> fit.predict(demo.enterprises().head(3)).name
        'profit'
        """
        data, index = self._read(new)
        values = stacked(data, self._line.predict)
        return frames.series(values, index, self._line.design.target.name)

    def predict_interval(self, new: Any, alpha: float | None = None) -> "DataFrame":
        """The target for new rows, with prediction intervals.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.
        alpha : float, optional
            The intervals cover 1 − alpha. By default, the fit's.

        Returns
        -------
        DataFrame
            `predicted`, with `lower` and `upper` limits for a new observation of the target.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> fit.predict_interval(demo.enterprises().head(3)).columns.tolist()
        ['predicted', 'lower', 'upper']
        """
        if not self._equation.has_errors:
            raise InputError(f"There are no prediction intervals. {self._why_no_errors()}")
        data, index = self._read(new)
        values = stacked(data, partial(self._equation.with_limits, alpha=self._alpha(alpha)))
        return frames.frame(values, index, ["predicted", "lower", "upper"])


@dataclass(frozen=True, repr=False, eq=False)
class PCRModel(FittedEquation):
    """A saved regression, as `load` returns it."""

    _saved: Equation

    @property
    def _equation(self) -> Equation:
        return self._saved

    @property
    def params(self) -> "Series[float]":
        """The coefficients in the original units: `Intercept`, the predictors, the controls."""
        mean, slopes = self._saved.coefficients[0], self._saved.coefficients[1:]
        values = np.append(mean - self._saved.center @ slopes, slopes)
        return frames.series(values, self._saved.design.names, "coefficient")

    def __repr__(self) -> str:
        design = self._saved.design
        return f"<PCRModel: {design.target.name} on {len(design.variables)} predictors>"
