"""The residuals: their plots, their tests, and the observations that weigh most."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy import special

from pcareport.document.charts import Axis, Chart, Guide, Label, Lines, Scatter, Series
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, pvalue, significant
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import in_units, plain, say_if
from pcareport.methods.regression.fit.diagnostics import INFLUENTIAL, MOST_REGRESSORS
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import trust
from pcareport.methods.regression.report.words import shortened
from pcareport.reporting.blocks import (
    Cells,
    Row,
    by_column,
    columns,
    figure_of,
    paragraph,
    section_of,
    table_of,
)

MOST_INFLUENTIAL = 3
MOST_QUANTILES = 300

_NO_CHECKS = {
    "exact": "The fit is exact, so there are no residuals to check.",
    "few-df": "The regression leaves too few degrees of freedom to check its residuals.",
    "many-terms": "With more than {most} components and controls, the residuals are drawn but not "
    "tested.",
}


def section(model: Regression) -> Section:
    titled = partial(section_of, "diagnostics", "Do the residuals behave?")
    if reason := model.diagnostics.reason:
        drawn = (_basis(model), _plots(model)) if reason == "many-terms" else ()
        return titled(say(_NO_CHECKS[reason], most=MOST_REGRESSORS), *drawn)
    text = paragraph(_basis(model), _spread(model), _memory(model))
    return titled(text, trust.trending(model), _tests(model), _plots(model), *_influence(model))


def _basis(model: Regression) -> Text:
    return say(
        "These checks take the components as given{sampled:, and use a sample of {n} "
        "observations|}{see:checks}.",
        sampled=model.diagnostics.sampled,
        n=len(model.diagnostics.sample),
    )


def _spread(model: Regression) -> Text:
    check = model.diagnostics.heteroscedasticity
    assert check
    if check.pvalue >= model.options.alpha:
        return say("The residuals' spread is not shown to vary with the regressors.")
    return say(
        "The residuals' spread varies with the regressors. The slopes' standard errors allow for "
        "that{follows:, and the width of prediction intervals follows it|}.",
        follows=bool(model.spread),
    )


def _memory(model: Regression) -> Text | None:
    check, correlation = model.diagnostics.autocorrelation, model.diagnostics.lag_correlation
    if check is None or correlation is None:
        undated = "The observations have no dates, so there is no verdict on autocorrelation."
        return say_if(not model.data.time, undated)
    if check.pvalue >= model.options.alpha:
        return say("A residual is not shown to depend on the one before it.")
    found = say("Each residual is correlated with the one before it, at {r}.", r=fixed(correlation))
    allowed = model.dependence.kind != "independent"
    return join([found, say_if(allowed, "The standard errors allow for that.")])


def _tests(model: Regression) -> Table:
    found, lag = model.diagnostics, say("No autocorrelation at lag 1")
    checks = [
        (say("Breusch–Pagan"), say("The spread is constant"), found.heteroscedasticity),
        (say("Breusch–Godfrey"), lag, found.autocorrelation),
    ]
    cells: list[Row] = [
        [*test, fixed(x.statistic), count(x.df), pvalue(x.pvalue)] for *test, x in checks if x
    ]
    dependent = "It also allows for rows that depend on one another."
    notes = [
        say("Breusch–Pagan is in Koenker's form, which does not assume normal errors."),
        say("Its p-value must also hold without the observation that adds most to it."),
        say_if(model.dependence.kind != "independent", dependent),
        say_if(found.autocorrelation, "Breusch–Godfrey's p-value is corrected for small samples."),
    ]
    if found.durbin_watson is not None:
        cells.append([say("Durbin–Watson"), lag, fixed(found.durbin_watson), None, None])
        notes.append(say("Durbin–Watson is near 2 under its hypothesis."))
        notes.append(say_if(not model.data.time, "Here it reflects only the order of the rows."))
    if model.trends and (test := model.trends.test):
        null = say("The residuals have a unit root")
        cells.append([say("Engle–Granger"), null, fixed(test.statistic), None, None])
        notes.append(say("Engle–Granger rejects at 5% below {x}.", x=fixed(test.critical_value)))
    headers = columns("Test", "Null hypothesis", "Statistic", "df", "p-value")
    return table_of("checks", "Tests of the residuals", headers, cells, *notes)


def _plots(model: Regression) -> Figure:
    diagnostics, data = model.diagnostics, model.data
    sample, axis = diagnostics.sample, Axis(plain("Residual"))
    residuals, zero = sample.residuals, (Guide("y", 0),)
    labels = tuple(
        Label(shortened(sample.labels[row]), sample.fitted[row], residuals[row])
        for row in diagnostics.most_influential(MOST_INFLUENTIAL)
    )
    points = np.column_stack([sample.fitted, residuals])
    cloud = Scatter(Axis(plain("Fitted")), axis, points, labels=labels, guides=zero)
    cloud = replace(cloud, title=plain("Against the fit"), point_names=tuple(sample.labels))
    panels: list[Chart] = [cloud, _quantiles(model, axis)]
    if data.time and not data.cluster:
        series = Series("", data.time.years[sample.positions], residuals, markers=len(sample) < 40)
        panels.append(Lines(Axis(scale="years"), axis, (series,), zero, plain("Over time")))
    alt = say("The residuals against the fitted values, and against the normal distribution.")
    note = say("The labelled observations have the most influence.") if labels else None
    return figure_of("residuals", "The residuals", alt, panels, note)


def _quantiles(model: Regression, axis: Axis) -> Lines:
    residuals = np.sort(model.diagnostics.sample.residuals)
    normal = special.ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
    even = np.linspace(normal[0], normal[-1], MOST_QUANTILES)
    drawn = np.unique(np.searchsorted(normal, even).clip(max=len(normal) - 1))
    ends = normal[[0, -1]]
    expected = residuals.mean() + ends * residuals.std()
    series = (
        Series("", normal[drawn], residuals[drawn], markers=len(drawn) <= 60),
        Series("", ends, expected, role="reference", markers=False),
    )
    return Lines(Axis(plain("Normal quantile")), axis, series, title=plain("Against normal errors"))


def _influence(model: Regression) -> list[Node]:
    found, sample = model.diagnostics.influence, model.diagnostics.sample
    assert found
    shown = model.diagnostics.most_influential(MOST_INFLUENTIAL)
    spread = np.sqrt(model.path.variance * model.path.unexplained[model.kept])
    cells: Cells = {
        "Observation": [as_text(sample.labels[row]) for row in shown],
        "Actual": [in_units(value, spread) for value in sample.target[shown]],
        "Fitted": [in_units(value, spread) for value in sample.fitted[shown]],
        "Residual": [in_units(value, spread) for value in sample.residuals[shown]],
        "Leverage": [significant(value, 2) for value in found.leverages[shown]],
        "Cook's distance": [significant(value, 2) for value in found.distances[shown]],
    }
    meaning = (
        "Cook's distance measures how far the coefficients move without an "
        "observation{see:influence}."
    )
    verdict = say(
        "It passes the usual limit of {limit} for {row}."
        if found.distances[shown[0]] > INFLUENTIAL
        else "It stays within the usual limit of {limit} for all that were checked.",
        limit=fixed(INFLUENTIAL, 0),
        row=shortened(sample.labels[shown[0]]),
    )
    alone = "An observation that has a coefficient to itself has no such distance."
    text = paragraph(say(meaning), verdict, say_if(np.isnan(found.distances).any(), alone))
    return [text, by_column("influence", "The most influential observations", cells)]
