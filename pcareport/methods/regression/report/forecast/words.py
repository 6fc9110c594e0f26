"""How a forecast's dates, figures and benchmark are printed."""

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.document.numbers import Number, fixed, share
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import in_units
from pcareport.methods.regression.fit.forecast.backtest import Backtest
from pcareport.methods.regression.fit.forecast.model import Forecast
from pcareport.methods.regression.report.words import shortened
from pcareport.options.steps import step_of

TOO_SHORT = say("The backtest is too short to give an interval or a test.")


def horizon(model: Forecast) -> Text:
    return say(
        "{period:week={n:one week|# weeks}|month={n:one month|# months}|quarter={n:one quarter|"
        "# quarters}|year={n:one year|# years}|other={n:one period|# periods}}",
        period=model.data.conventions.period,
        n=int(model.history.horizon),
    )


def date(model: Forecast, period: int) -> Text:
    row, time = model.history.rows[period], model.data.time
    if time is None:
        return say("period {n}", n=int(period) + 1)
    return as_text(time.periods[int(time.steps[row])])


def span(model: Forecast, past: Backtest) -> dict[str, Text]:
    """The dates of the `first` and the `last` forecast."""
    return {"first": date(model, past.origins[0]), "last": date(model, past.origins[-1])}


def positions(model: Forecast, periods: Ints) -> Floats:
    """On a chart's axis."""
    time = model.data.time
    return time.years[model.history.rows[periods]] if time else periods + 1.0


def target(model: Forecast) -> Text:
    return as_text(shortened(model.target.label))


def is_growth(model: Forecast) -> bool:
    step = step_of(model.target.preprocess)
    return not step.has_unit and not step.parts


def outcome(model: Forecast) -> str:
    """A code for what is forecast."""
    step = step_of(model.target.preprocess)
    if step.lags == 0:
        return "log" if step.log else "level"
    return ("growth" if is_growth(model) else "change") + "2" * (step.lags == 2)


def figure(model: Forecast, value: float, as_fitted: bool = False) -> Number:
    """A value of the outcome, as precise as the outcome's spread deserves."""
    history = model.history
    spread = float(np.nanstd(history.outcome)) or 1.0
    if is_growth(model) or (as_fitted and history.step == "logdiff"):
        return share(value, int(np.clip(-np.floor(np.log10(spread)) - 1, 1, 6)))
    scale = history.level[model.current.origin] if history.step == "logdiff" else 1
    return in_units(value, spread * scale)


def ratio(past: Backtest) -> Number:
    """With digits enough to show on which side of 1 it lies."""
    return fixed(past.ratio, 3 if abs(past.ratio - 1) < 0.005 else 2)
