"""A fitted regression without its data: what is saved and loaded, and what its result builds on."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self, Unpack

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.passes import gather, stacked
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.text import say
from pcareport.document.wording import level, listing
from pcareport.inputs import log
from pcareport.late import pd
from pcareport.methods.regression.fit.design import Design, terms_of
from pcareport.methods.regression.fit.equation import Equation, Offsets
from pcareport.methods.regression.fit.spread import Spread
from pcareport.methods.regression.options import RegressionOptions
from pcareport.options.score import ScoreKeywords, takes_new_rows
from pcareport.reporting.names import variable_label
from pcareport.reporting.sheets import by_row
from pcareport.results import frames
from pcareport.results.model_file import Fields
from pcareport.results.savable import Savable
from pcareport.results.schema import Schema, variable_fields, variable_of

_TRENDING = (
    "The target may trend over time, and is not clearly shown to keep with the predictors, so the "
    "errors of later periods may be far larger than the fitted ones. Forecast it with horizon."
)


class PCRModel(Savable):
    """An equation that predicts new rows."""

    _kind = "pcr"

    def __init__(self, schema: Schema, equation: Equation) -> None:
        self._schema, self._equation = schema, equation

    @classmethod
    def _from_fields(cls, schema: Schema, fields: Fields) -> Self:
        target = variable_of(fields.part("target"))
        design = Design.of_columns(schema.variables, schema.controls, target)
        terms = len(design.terms)
        center = fields.numbers("center", terms)
        coefficients = np.append(fields.numbers("mean"), fields.numbers("slopes", terms))
        offsets = _offsets(design, fields)
        line = Equation(design, center, coefficients, np.empty((0, terms + 1)), offsets=offsets)
        if fields.is_null("errors"):
            trending = "trending" in fields.found and fields.get("trending", bool)
            return cls(schema, replace(line, trending=trending))
        errors = fields.part("errors")
        errors.require("residual_variance", errors.numbers("residual_variance") >= 0)
        errors.require("alpha", 0 < errors.numbers("alpha") < 0.5)
        equation = replace(
            line,
            root=errors.numbers("covariance_root", None, terms + 1),
            root_df=float(errors.numbers("covariance_df", positive=True)),
            residual_variance=float(errors.numbers("residual_variance")),
            residual_df=float(errors.numbers("residual_df", positive=True)),
            alpha=float(errors.numbers("alpha")),
            spread=None if errors.is_null("spread") else _spread(errors, terms),
        )
        return cls(schema, equation)

    @property
    def _line(self) -> Equation:
        """The equation, perhaps without the errors that are costly to find."""
        return self._equation

    def _alpha(self, alpha: float | None) -> float:
        return self._equation.alpha if alpha is None else RegressionOptions(alpha=alpha).alpha

    def _why_no_errors(self) -> str:
        return "The model was saved without them."

    def _warn_of_no_limits(self) -> str:
        why = _TRENDING if self._equation.trending else self._why_no_errors()
        log.warning("%s", reason := f"There are no prediction intervals. {why}")
        return reason

    def _read(self, new: Any, options: Mapping[str, Any]) -> Dataset:
        data = self._schema.read(new, options, _none_filled)
        if (effects := self._line.design.effects) and (count := gather(data, _new_levels)):
            sentence = (
                "No fixed effect of {columns} was fitted for {n} of the {rows} rows, so there is "
                "no prediction for them."
            )
            columns = listing([each.variable.name for each in effects], word="or")
            log.warning("%s", say(sentence, columns=columns, n=count, rows=data.n_rows))
        return data

    @takes_new_rows
    def predict(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.Series[float]":
        """The target for new rows.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        Series
            NaN for a row with a gap, or with a level whose fixed effect was not fitted.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> fit.predict(demo.enterprises().head(3)).name
        'profit'
        """
        data = self._read(new, options)
        values = stacked(data, self._line.predict)
        return frames.series(values, frames.row_index(data, new), self._line.design.target.name)

    @takes_new_rows
    def predict_interval(
        self, new: Any, alpha: float | None = None, **options: Unpack[ScoreKeywords]
    ) -> "pd.DataFrame":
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
            Where the model has none they are NaN, and `attrs["reason"]` says why.

        Examples
        --------
        >>> from pcareport import demo, pcr
        >>> fit = pcr(demo.enterprises(), "profit", keep=2)
        >>> fit.predict_interval(demo.enterprises().head(3)).columns.tolist()
        ['predicted', 'lower', 'upper']
        """
        data = self._read(new, options)
        values = stacked(data, partial(self._equation.with_limits, alpha=self._alpha(alpha)))
        table = frames.frame(values, frames.row_index(data, new), ["predicted", "lower", "upper"])
        if not self._equation.has_errors:
            table.attrs["reason"] = self._warn_of_no_limits()
        return table

    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        equation = self._equation
        headers = [say("Predicted {target}", target=variable_label(equation.design.target))]
        ends = "Lower {level} limit", "Upper {level} limit"
        headers += [say(end, level=level(1 - equation.alpha)) for end in ends]
        limits = partial(equation.with_limits, alpha=equation.alpha)
        kinds: dict[str, Kind] = dict.fromkeys(map(str, headers), "significant")
        data = self._read(new, options)
        if not equation.has_errors:
            self._warn_of_no_limits()
        return by_row("Predictions", "", data, kinds.items(), lambda block, _: limits(block).T)

    def _fields(self) -> dict[str, Any]:
        equation, spread = self._equation, self._equation.spread
        errors = {
            # A triangular root says no more than the covariance does. Replicates would betray rows.
            "covariance_root": np.linalg.qr(equation.root).R,
            "covariance_df": equation.root_df,
            "residual_variance": equation.residual_variance,
            "residual_df": equation.residual_df,
            "alpha": equation.alpha,
            "spread": spread
            and {
                "knots": spread.knots,
                "curve": spread.curve,
                "slopes": spread.slopes,
                "bounds": spread.bounds,
            },
        }
        return {
            "target": variable_fields(equation.design.target),
            "center": equation.center,
            "mean": equation.coefficients[0],
            "slopes": equation.coefficients[1:],
            "effects": [
                {"values": each.values, "variances": each.variances} for each in equation.offsets
            ],
            "errors": errors if equation.has_errors else None,
        } | ({"trending": True} if equation.trending else {})

    @property
    def params(self) -> "pd.Series[float]":
        """The coefficients in the original units: `Intercept`, the predictors, the controls."""
        mean, slopes = self._line.coefficients[0], self._line.coefficients[1:]
        values = np.append(mean - self._line.center @ slopes, slopes)
        return frames.series(values, self._line.design.names, "coefficient")

    def __repr__(self) -> str:
        design = self._line.design
        return f"<PCRModel: {design.target.name} on {len(design.variables)} predictors>"


def _none_filled(block: Block) -> Floats:
    return np.where(np.isnan(terms_of(block)).any(axis=1), np.nan, 0)


def _new_levels(block: Block) -> int:
    return 0 if block.effects is None else int((block.effects < 0).any(axis=1).sum())


def _offsets(design: Design, fields: Fields) -> tuple[Offsets, ...]:
    parts = fields.parts("effects", 0)
    fields.require("effects", len(parts) == len(design.effects))
    sizes = (len(each.levels or ()) for each in design.effects)
    return tuple(
        Offsets(part.numbers("values", size), part.numbers("variances", size, positive=True))
        for part, size in zip(parts, sizes, strict=True)
    )


def _spread(errors: Fields, terms: int) -> Spread:
    part = errors.part("spread")
    knots, bounds = part.numbers("knots", None), part.numbers("bounds", 2)
    part.require("knots", len(knots) and (np.diff(knots) > 0).all())
    part.require("bounds", -100 < bounds[0] <= bounds[1] < 100)
    slopes = None if part.is_null("slopes") else part.numbers("slopes", terms)
    return Spread(knots, part.numbers("curve", len(knots)), slopes, bounds)
