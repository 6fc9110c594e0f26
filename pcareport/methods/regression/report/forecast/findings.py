"""A forecast's first page: the figure, and how such forecasts have done."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from pcareport.document.charts import Axis, Lines, Series
from pcareport.document.nodes import Figure, Node, Table
from pcareport.document.numbers import count
from pcareport.document.text import Text, join, say
from pcareport.document.wording import brief_listing, confidence, if_any, p_equals, plain, say_if
from pcareport.methods.regression.fit.forecast.backtest import Backtest
from pcareport.methods.regression.fit.forecast.model import Forecast
from pcareport.methods.regression.report.forecast import words
from pcareport.options.steps import step_of
from pcareport.reporting.blocks import Row, columns, figure_of, table_of

SLIGHT = 0.98  # a ratio of errors above which a gain is hardly one


def lead(model: Forecast) -> Text:
    lower, upper = model.limits(model.options.alpha)
    forecast = say(
        "The forecast of {outcome:level=|log=the logarithm of |growth=the growth of |change=the "
        "change in |growth2=the change in the growth rate of |change2=the change in the change in "
        "}{target} {summed:over the |}{horizon} after {origin} is {value}{bounded:, with a {level} "
        "interval of {lower} to {upper}|}.",
        outcome=words.outcome(model),
        target=words.target(model),
        summed=bool(step_of(model.target.preprocess).lags),
        horizon=words.horizon(model),
        origin=words.date(model, model.current.origin),
        value=words.figure(model, model.value),
        bounded=model.backtest.is_long,
        level=confidence(model.options.alpha),
        lower=words.figure(model, lower),
        upper=words.figure(model, upper),
    )
    alone = say(
        "From {lags:its own past{controls: and the controls|}|{controls:the controls|its mean}} "
        "alone it would be {value}.",
        lags=bool(model.lags),
        controls=bool(model.design.controls),
        value=words.figure(model, model.benchmark),
    )
    return join([forecast, alone, verdict(model), over_time(model)])


def verdict(model: Forecast) -> Text:
    past = model.backtest
    if past.test is None:
        return words.TOO_SHORT if not past.is_long else say("The components changed no forecast.")
    lesser = "chance" if past.ratio < 1 else "none"
    return say(
        "In forecasts made from {first} to {last}, {found:"
        "helped=the components helped: the error was {ratio} times that without them ({p})"
        "|chance=the error with the components was {ratio} times that without them, a gain that "
        "chance could give ({p})"
        "|none=the components did not help: the error was {ratio} times that without them}.",
        found="helped" if past.beats(model.options.alpha) else lesser,
        ratio=words.ratio(past),
        p=p_equals(past.test.pvalue),
        **words.span(model, past),
    )


def over_time(model: Forecast) -> Text | None:
    """The latest parts of the backtest, where they tell another story than the whole."""
    past, since = model.backtest, None
    if past.test is None:
        return None
    helped = past.ratio < SLIGHT
    for start, stop in reversed(list(pairwise(past.cuts))[1:]):
        if (past.between(start, stop).ratio < SLIGHT) == helped:
            break
        since = past.between(start, len(past))
    if since is None:
        return None
    return say(
        "But since {date} they have {harm:done harm|hardly helped}, with {ratio} times the error."
        if helped
        else "Since {date}, though, the error has been {ratio} times that without them.",
        date=words.date(model, since.origins[0]),
        harm=since.ratio > 1,
        ratio=words.ratio(since),
    )


def trust(model: Forecast) -> list[Text | None]:
    past, history, fit = model.backtest, model.history, model.current
    real_time = say_if(
        len(past),
        "Each of the {n} past forecasts was refitted on the periods known at its date. The "
        "figures are as they stand today, with any later revisions.",
        n=len(past),
    )
    interval = say_if(
        past.is_long, "The interval assumes that the next error is like those of the past."
    )
    late = [
        history.variables[j].label for j in fit.used if np.isnan(history.predictors[fit.origin, j])
    ]
    ragged = if_any(
        len(late),
        "{series} has no value for {date}, and is inferred from the other series.",
        "{series} have no value for {date}, and are inferred from the other series.",
        series=brief_listing(late, 60),
        date=words.date(model, fit.origin),
    )
    logs = say_if(words.is_growth(model), "Growth is the change in the natural logarithm.")
    return [join([real_time, interval]), ragged, join([trending(model), logs])]


def trending(model: Forecast) -> Text | None:
    pairs = zip(model.history.variables, model.data.variables, strict=False)
    names = [given.label for used, given in pairs if used.preprocess != given.preprocess]
    names += [model.target.label] if model.history.step else []
    return if_any(
        len(names),
        "{series} trends over time, so it enters as its changes or growth rates.",
        "{series} trend over time, so they enter as their changes or growth rates.",
        series=brief_listing(names, 70),
    )


def unused(model: Forecast) -> Text | None:
    used = set(model.current.used.tolist())
    names = [each.label for j, each in enumerate(model.data.variables) if j not in used]
    return if_any(
        len(names),
        "{series} is not in the current forecast: it is mostly empty, or does not vary.",
        "{series} are not in the current forecast: they are mostly empty, or do not vary.",
        series=brief_listing(names, 70),
    )


def exhibits(model: Forecast, shows_rows: bool) -> Iterator[list[Node]]:
    if len(model.backtest) > 1:
        if shows_rows:
            yield [record(model), accuracy(model)]
        yield [record(model) if shows_rows else accuracy(model)]
    yield []


def time_axis(model: Forecast) -> Axis:
    return Axis(plain("When the forecast was made"), "years" if model.data.time else "integer")


def record(model: Forecast) -> Figure:
    past, history = model.backtest, model.history
    origins = model.made[:, 0].astype(int)
    forecasts = history.restored(origins, model.made[:, 1])
    x, lower, upper = words.positions(model, origins), *model.limits(model.options.alpha)[:, None]
    limits = (lower, upper) if past.is_long else (None, None)
    known = words.positions(model, past.origins)
    series = (
        Series(plain("Outcome"), known, past.actual, role="other", markers=False),
        Series(plain("Forecast"), x, forecasts, markers=False),
        Series("", x[-1:], forecasts[-1:], *limits),
    )
    axis = Axis("", "percent" if words.is_growth(model) else "linear")
    titled = partial(
        say,
        "Forecasts of {outcome:level=|log=the logarithm of |growth=the growth of |change=the "
        "change in |growth2=the change in the growth rate of |change2=the change in the change in "
        "}{target}, {horizon} ahead{alt: and what happened.|}",
        outcome=words.outcome(model),
        target=words.target(model),
        horizon=words.horizon(model),
    )
    note = "The last point is the current forecast{bounded:, with its interval|}."
    charts = [Lines(time_axis(model), axis, series)]
    return figure_of(
        "record", titled(alt=False), titled(alt=True), charts, say(note, bounded=past.is_long)
    )


def accuracy(model: Forecast) -> Table:
    whole = model.backtest

    def row(past: Backtest) -> Row:
        errors = (words.figure(model, each) for each in (past.rmse, past.benchmark_rmse))
        dates = say("{first} to {last}", **words.span(model, past))
        return [dates, count(len(past)), *errors, words.ratio(past)]

    parts = [whole.between(*ends) for ends in pairwise(whole.cuts)] if len(whole.cuts) > 2 else []
    headers = columns("Forecasts made", "Number")
    headers += columns("With components", "Without", "Ratio", spanner=say("Typical error"))
    note = say("The typical error is a root mean square. A ratio below 1 favours the components.")
    rows = map(row, [*parts, whole])
    return table_of("accuracy", "How past forecasts did", headers, rows, note, footer=bool(parts))
