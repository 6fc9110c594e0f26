"""What a forecast's report holds: its sections, its sheets and its numbers."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Section, Sheet, Table
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, say
from pcareport.document.wording import capped, headed, if_any, p_equals, plain, say_if
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import INTERCEPT
from pcareport.methods.regression.fit.forecast.model import Forecast
from pcareport.methods.regression.fit.forecast.origins import MOST_COMPONENTS
from pcareport.methods.regression.report import predictors
from pcareport.methods.regression.report.forecast import findings, words
from pcareport.options.report import ReportOptions
from pcareport.reporting.blocks import Row, columns, figure_of, paragraph, section_of, table_of
from pcareport.reporting.contract import Contents, outline, scope
from pcareport.reporting.first_page import losses
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe, appendix_of, provenance
from pcareport.reporting.sections import data
from pcareport.reporting.sheets import in_own_units, label_header, sheet
from pcareport.reporting.sheets import sheets as component_sheets

_TOTALS = {None: "Forecast", "diff": "Forecast change", "logdiff": "Forecast growth"}


def contents(model: Forecast, options: ReportOptions | None) -> Contents:
    if options and options.plane:
        raise InputError("A forecast's report has no maps, so plane does not apply.")
    source, shows_rows = model.data, not (options and options.anonymous)
    if not shows_rows:  # dates label the rows, and a chart over time shows their values
        model = replace(model, data=replace(source, time=None))
    if options:
        model.pca.prepare_report()
    unused = findings.unused(model)
    lost = any(note.loss for note in model.data.notes)
    return Contents(
        source=source,
        recipe=Recipe(model.options, "pcr", "pcr"),
        title=say("Forecast of {target}", target=words.target(model)),
        subtitle=scope(model.data),
        lead=findings.lead(model),
        cautions=[],
        exhibits=partial(findings.exhibits, model, shows_rows),
        trust=findings.trust(model),
        left_out=[*(losses(model.data) if lost or not unused else ()), unused],
        sections=outline(
            model,
            forecast=partial(_current, shows_rows=shows_rows),
            backtest=partial(_backtest, shows_rows=shows_rows),
            meaning=lambda model: predictors.components_section(model.pca),
            data=_data,
            appendix=lambda model: appendix_of([], _methods(model)),
        ),
        tables=lambda: [
            findings.accuracy(model) if len(model.backtest) else None,
            _parts(model) if shows_rows else None,
        ],
        sheets=partial(_sheets, model),
        numbers=partial(_numbers, model),
    )


def term_names(model: Forecast) -> list[str]:
    name, design = model.target.name, model.design
    lags = [f"{name}[t-{lag}]" if lag else f"{name}[t]" for lag in range(model.lags)]
    used = [design.variables[j].name for j in model.current.used]
    return [INTERCEPT, *used, *lags, *design.names[1:][design.control_columns]]


def _current(model: Forecast, shows_rows: bool) -> Section:
    """The parts of a forecast would give away the last row's scores and target."""
    kept = model.made[:, 3].astype(int)
    equation = say(
        "The forecast rests on {kept:one component|# components} of {p} predictors{lags:, and on "
        "the target's past|}{see:parts}.",
        kept=int(model.current.kept),
        p=len(model.current.used),
        lags=bool(model.lags),
    )
    varied = "At earlier dates the number ran from {a} to {b}."
    text = paragraph(equation, say_if(np.ptp(kept), varied, a=kept.min(), b=kept.max()))
    return section_of(
        "forecast", "What drives the forecast", text, _parts(model) if shows_rows else None
    )


def _parts(model: Forecast) -> Table:
    view, (slopes, readings) = Presenter(model.pca), model.on_components
    usual, lags, controls, *parts = model.contributions
    figure = partial(words.figure, model, as_fitted=True)
    shown = capped(len(parts), MOST_COMPONENTS)
    more = len(parts) - shown
    rest = if_any(more, "One more component", "{count} more components", count=more)
    others = [
        (rest, sum(parts[shown:])),
        (say_if(model.lags, "The target's recent values"), lags),
        (say_if(model.design.controls, "The controls"), controls),
        (say(_TOTALS[model.history.step]), model.current.forecast),
    ]
    rows: list[Row] = [[say("The usual outcome"), None, None, figure(usual)]]
    rows += [
        [view.title(i), fixed(readings[i]), figure(slopes[i]), figure(parts[i])]
        for i in range(shown)
    ]
    rows += [[label, None, None, figure(value)] for label, value in others if label]
    notes = [
        say("A reading is in standard deviations from the mean, and a slope is for one of them."),
        say_if(
            model.history.step,
            "The figures are of the target's {growth:growth|change} over the horizon.",
            growth=model.history.step == "logdiff",
        ),
    ]
    headers = columns("Part", "Reading", "Slope", "Contribution")
    return table_of("parts", "The parts of the current forecast", headers, rows, *notes, footer=1)


def _backtest(model: Forecast, shows_rows: bool) -> Section | None:
    past = model.backtest
    if not (test := past.test):
        return None
    tested = say(
        "Clark and West's test asks whether the components hold anything that the forecast without "
        "them does not. "
        "It gives t = {t} on {df} degrees of freedom, and {p}, one-sided. The components "
        "count as helping only if they also lowered the error.",
        t=fixed(test.statistic),
        df=test.df,
        p=p_equals(test.pvalue),
    )
    reading = say(
        "The line rises while the components help, and falls while they do harm{see:gains}."
    )
    saved = np.cumsum(past.gains) / (len(past) * past.benchmark_rmse**2)
    line = Series("", words.positions(model, past.origins), saved, markers=False)
    axis = Axis(plain("Squared error saved so far"), "percent")
    chart = Lines(findings.time_axis(model), axis, (line,), (Guide("y", 0),))
    note = say("As a share of the squared error of all the forecasts without components.")
    figure = figure_of("gains", "When the components helped", reading, (chart,), note)
    blocks = (paragraph(tested, reading), figure) if shows_rows else (tested,)
    return section_of("backtest", "Did the components help?", *blocks)


def _data(model: Forecast) -> Section:
    history, fit = model.history, model.current
    known = slice(fit.origin + 1)
    gaps = int(np.isnan(history.predictors[known][history.rows[known] >= 0][:, fit.used]).sum())
    opening = say("This section describes the predictors of the current forecast.")
    filled = if_any(
        gaps,
        "One empty cell counts as its series' mean.",
        "In all, {n} empty cells count as their series' means.",
    )
    ranges = model.data.options.outlier_cells
    outliers = say_if(
        ranges,
        "A cell counts as empty if it lay over {ranges} interquartile ranges from its series' "
        "median when it first became known.",
        ranges=f"{ranges or 0:g}",
    )
    found = data.section(Presenter(model.pca, brief=True))
    return replace(found, blocks=(paragraph(opening, filled, outliers), *found.blocks))


def _methods(model: Forecast) -> list[Text | None]:
    fit = say(
        "The outcome is regressed directly on the components, on the target's last {lags} values, "
        "and on any controls. At each origin the scaling and the components come from the periods "
        "up to it, and the slopes from those whose outcome was known by then. A series takes part "
        "once it has half of its values.",
        lags=model.lags,
    )
    chosen = say_if(
        model.options.target_chooses,
        "Schwarz's criterion chooses among the first {most} components, afresh at each origin.",
        most=MOST_COMPONENTS,
    )
    trends = say_if(findings.trending(model), "Which series trend is judged at the first origin.")
    test = say(
        "The test's long-run variance is the mean square of the lowest cosine transforms, which "
        "allows for errors that overlap. The interval is the root mean square of the past errors, "
        "or of their last third if that is larger, times a t quantile, "
        "with one degree of freedom for each horizon that the backtest spans."
    )
    return [headed("The forecast.", fit, chosen, trends), headed("The backtest.", test)]


def _origin_labels(model: Forecast, origins: Any) -> list[str]:
    return model.data.rows.whole().labels.take(model.history.rows[origins])


def _sheets(model: Forecast) -> list[Sheet]:
    history, origins = model.history, model.made[:, 0].astype(int)
    as_fitted = {
        "Actual": history.outcome[origins],
        "Forecast": model.made[:, 1],
        "Benchmark": model.made[:, 2],
    }
    values = {name: history.restored(origins, each) for name, each in as_fitted.items()}
    for name, limit in zip(("Lower", "Upper"), model.limits(model.options.alpha), strict=True):
        values[name] = np.append(np.full(len(origins) - 1, np.nan), limit)
    table = in_own_units(values)
    table["Components"] = "count", model.made[:, 3]
    about = "By origin. The last line is the current forecast"
    equation = in_own_units({"Coefficient": np.append(model.intercept, model.slopes)})
    return [
        sheet("Forecasts", about, label_header(model.data), _origin_labels(model, origins), table),
        sheet("Coefficients", "Of the current forecast", "Term", term_names(model), equation),
        *component_sheets(Presenter(model.pca)),
    ]


def _numbers(model: Forecast) -> dict[str, Any]:
    past, (lower, upper) = model.backtest, model.limits(model.options.alpha)
    return {
        **provenance("forecast", model.data, model.options),
        "target": model.target._asdict(),
        "origin": {"labels": _origin_labels(model, [model.current.origin])},
        "forecast": {
            "value": model.value,
            "lower": lower,
            "upper": upper,
            "benchmark": model.benchmark,
        },
        "n_components": model.current.kept,
        "terms": term_names(model),
        "coefficients": np.append(model.intercept, model.slopes),
        "ratio": past.ratio if len(past) else None,
        "clark_west": past.test and {**asdict(past.test), "pvalue": past.test.pvalue},
        "backtest": {
            "labels": _origin_labels(model, past.origins),
            "actual": past.actual,
            "forecast": past.forecast,
            "benchmark": past.benchmark,
        },
    }
