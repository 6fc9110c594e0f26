"""The residuals: their plots, their tests, and the observations that weigh most."""

import numpy as np
from scipy import special

from pcareport.document.charts import Axis, Chart, Guide, Label, Lines, Scatter, Series
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, pvalue, significant
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.methods.regression.fit.diagnostics import INFLUENTIAL, MOST_REGRESSORS, Check
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.account import Account, shortened
from pcareport.reporting.wording import Row, columns, in_units, paragraph, rows

MOST_INFLUENTIAL = 3
MOST_QUANTILES = 300

_OBSTACLES = {
    "exact": "The fit is exact, so there are no residuals to check.",
    "few-df": "The regression leaves too few degrees of freedom to check its residuals.",
    "many-terms": "With more than {most} components and controls, the residuals are drawn but not "
    "tested.",
}


def section(account: Account) -> Section:
    diagnostics = account.diagnostics
    blocks: list[Node]
    if diagnostics.obstacle:
        blocks = [paragraph(say(_OBSTACLES[diagnostics.obstacle], most=MOST_REGRESSORS))]
        if diagnostics.obstacle == "many-terms":
            blocks += [paragraph(_basis(account)), _plots(account)]
    else:
        blocks = [
            paragraph(_basis(account), _spread(account), _memory(account)),
            *([paragraph(trending)] if (trending := remarks.trending(account)) else []),
            _tests(account),
            _plots(account),
            *_influence(account),
        ]
    return Section("diagnostics", say("Do the residuals behave?"), tuple(blocks))


def _basis(account: Account) -> Text:
    diagnostics = account.diagnostics
    if not diagnostics.sampled:
        return say("These checks take the components as given{see}.", see=See("checks"))
    return say(
        "These checks take the components as given, and use a sample of {n} observations{see}.",
        n=len(diagnostics.sample),
        see=See("checks"),
    )


def _rejects(account: Account, check: Check) -> bool:
    return check.pvalue < account.model.options.alpha


def _spread(account: Account) -> Text:
    check = account.diagnostics.heteroscedasticity
    assert check
    if not _rejects(account, check):
        return say("The residuals' spread is not shown to vary with the regressors.")
    return say(
        "The residuals' spread varies with the regressors. The slopes' standard errors allow for "
        "that, but prediction intervals will be too wide for some observations and too narrow "
        "for others."
    )


def _memory(account: Account) -> Text | None:
    diagnostics, model = account.diagnostics, account.model
    check, correlation = diagnostics.autocorrelation, diagnostics.lag_correlation
    if check is None or correlation is None:
        undated = say("The observations have no dates, so there is no verdict on autocorrelation.")
        return None if model.data.time else undated
    if not _rejects(account, check):
        return say("A residual is not shown to depend on the one before it.")
    found = say("Each residual is correlated with the one before it, at {r}.", r=fixed(correlation))
    allowed = model.dependence.kind != "independent"
    return join([found, say("The standard errors allow for that.") if allowed else None])


def _tests(account: Account) -> Table:
    diagnostics = account.diagnostics
    checks = {
        ("Breusch–Pagan", "The spread is constant"): diagnostics.heteroscedasticity,
        ("Breusch–Godfrey", "No autocorrelation at lag 1"): diagnostics.autocorrelation,
    }
    cells: list[Row] = [
        [say(name), say(null), fixed(check.statistic), count(check.df), pvalue(check.pvalue)]
        for (name, null), check in checks.items()
        if check
    ]
    note = [say("Breusch–Pagan is in Koenker's form, which does not assume normal errors.")]
    if account.model.dependence.kind != "independent":
        note.append(say("It does assume independent ones, so here it may reject too often."))
    if diagnostics.durbin_watson is not None:
        null = say("No autocorrelation at lag 1")
        cells.append([say("Durbin–Watson"), null, fixed(diagnostics.durbin_watson), None, None])
        note.append(say("Durbin–Watson is near 2 under its hypothesis."))
        if not account.model.data.time:
            note.append(say("Here it reflects only the order of the rows."))
    if diagnostics.drift and (test := diagnostics.drift.test):
        null = say("The residuals have a unit root")
        cells.append([say("Engle–Granger"), null, fixed(test.statistic), None, None])
        sentence = "Engle–Granger rejects at 5% below {value}."
        note.append(say(sentence, value=fixed(test.critical_value)))
    headers = columns("Test", "Null hypothesis", "Statistic", "df", "p-value")
    return Table("checks", say("Tests of the residuals"), headers, rows(cells), join(note))


def _plots(account: Account) -> Figure:
    diagnostics, data = account.diagnostics, account.model.data
    sample, axis = diagnostics.sample, Axis(str(say("Residual")))
    residuals, zero = sample.residuals, (Guide("y", 0),)
    labels = tuple(
        Label(shortened(sample.labels[row]), sample.fitted[row], residuals[row])
        for row in diagnostics.most_influential(MOST_INFLUENTIAL)
    )
    points = np.column_stack([sample.fitted, residuals])
    title = str(say("Against the fit"))
    panels: list[Chart] = [
        Scatter(Axis(str(say("Fitted"))), axis, points, labels=labels, guides=zero, title=title),
        _quantiles(account, axis),
    ]
    if data.time and not data.cluster:
        series = Series("", data.time.years[sample.positions], residuals, markers=len(sample) < 40)
        panels.append(Lines(Axis(scale="years"), axis, (series,), zero, str(say("Over time"))))
    alt = say("The residuals against the fitted values, and against the normal distribution.")
    note = say("The labelled observations have the most influence.") if labels else None
    return Figure("residuals", say("The residuals"), str(alt), tuple(panels), note)


def _quantiles(account: Account, axis: Axis) -> Lines:
    residuals = np.sort(account.diagnostics.sample.residuals)
    normal = special.ndtri((np.arange(len(residuals)) + 0.5) / len(residuals))
    even = np.linspace(normal[0], normal[-1], MOST_QUANTILES)
    drawn = np.unique(np.searchsorted(normal, even).clip(max=len(normal) - 1))
    ends = normal[[0, -1]]
    expected = residuals.mean() + ends * residuals.std()
    series = (
        Series("", normal[drawn], residuals[drawn], markers=len(drawn) <= 60),
        Series("", ends, expected, role="reference", markers=False),
    )
    return Lines(
        Axis(str(say("Normal quantile"))), axis, series, title=str(say("Against normal errors"))
    )


def _influence(account: Account) -> list[Node]:
    diagnostics, path = account.diagnostics, account.model.path
    found, sample = diagnostics.influence, diagnostics.sample
    assert found
    shown = diagnostics.most_influential(MOST_INFLUENTIAL)
    spread = np.sqrt(path.variance * path.unexplained[account.model.kept])
    cells: list[Row] = [
        [
            as_text(sample.labels[row]),
            *(
                in_units(each[row], spread)
                for each in (sample.target, sample.fitted, sample.residuals)
            ),
            significant(found.leverages[row], 2),
            significant(found.distances[row], 2),
        ]
        for row in shown
    ]
    reading = say(
        "Cook's distance measures how far the coefficients move without an observation{see}. "
        "It passes the usual limit of {limit} for {row}."
        if found.distances[shown[0]] > INFLUENTIAL
        else "Cook's distance measures how far the coefficients move without an observation{see}. "
        "It stays within the usual limit of {limit} for all that were checked.",
        see=See("influence"),
        limit=fixed(INFLUENTIAL, 0),
        row=shortened(sample.labels[shown[0]]),
    )
    alone = say("An observation that has a coefficient to itself has no such distance.")
    headers = columns("Observation", "Actual", "Fitted", "Residual", "Leverage", "Cook's distance")
    return [
        paragraph(reading, alone if np.isnan(found.distances).any() else None),
        Table("influence", say("The most influential observations"), headers, rows(cells)),
    ]
