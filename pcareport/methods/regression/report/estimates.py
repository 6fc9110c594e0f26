"""The regression: its equations, its table beside OLS, and each slope's path."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.charts import Axis, Guide, Lines, Ranges, Series
from pcareport.document.nodes import Cell, Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, significant
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.report import equations, remarks
from pcareport.methods.regression.report.account import MOST_CONTROLS, Account, shortened
from pcareport.reporting import names
from pcareport.reporting.wording import Entry, Row, columns, listing, paragraph, rows

MOST_PATHS, PATHS_PER_PANEL = 16, 4
MOST_MARKERS = 15

_STANDARDIZED = (
    "A standardized slope counts standard deviations of the target, per standard deviation of "
    "the predictor."
)


def section(account: Account) -> Section:
    comparison = [remarks.no_ols(account), remarks.signs(account), remarks.precision(account)]
    if account.is_ols:
        comparison = [say("No component is dropped, so these are the OLS coefficients.")]
    paths = say(
        "A slope that swings as the last components enter depends on directions in which the "
        "predictors hardly vary{see}.",
        see=See("paths"),
    )
    blocks: list[Node] = [
        *equations.in_components(account),
        *equations.in_variables(account),
        paragraph(*comparison, remarks.bias(account), remarks.fragile(account)),
        table(account),
    ]
    if account.model.ols and not (account.is_ols or account.model.no_errors):
        blocks.append(_ranges(account))
    if account.model.path.rank > 1:
        blocks += [paragraph(paths), _paths(account)]
    return Section("regression", say("The regression"), tuple(blocks))


def _error(estimates: Estimates, index: int) -> Entry:
    error = estimates.errors[index]
    return None if np.isnan(error) else Cell(significant(error), "parentheses")


def table(account: Account) -> Table:
    model = account.model
    ours, ols = model.estimates, None if account.is_ols else model.ols
    limits, changed = ours.limits(model.options.alpha), account.verdicts.sign_changes
    predictors = account.strongest(account.room)
    terms = [*predictors, *range(account.p, len(account.labels))[:MOST_CONTROLS]]
    cells: list[Row] = []
    for j in [*terms, -1]:
        label = say("Intercept") if j < 0 else as_text(account.labels[j])
        numbers = (ours.values, limits.lower, limits.upper)
        cells.append([label, *(significant(each[j + 1]) for each in numbers)])
        errors: Row = [None, _error(ours, j + 1), None, None]
        if ols:
            cells[-1] += [significant(ols.values[j + 1]), say("Opposite") if j in changed else None]
            errors += [_error(ols, j + 1), None]
        if any(errors):
            cells.append(errors)
    level = account.subject.confidence
    spanner = say("Principal-component regression, with {level} limits", level=level)
    headers = columns("Term") + columns("Coefficient", "Lower", "Upper", spanner=spanner)
    if ols:
        headers += columns("Coefficient", "Sign", spanner=say("OLS"))
    footer = _footer(account, ols is not None)
    width = len(headers) - int(ols is not None and not set(changed) & set(terms))
    return Table(
        "coefficients",
        say("The regression of {target}", target=account.target),
        headers[:width],
        rows(row[:width] for row in [*cells, *footer]),
        _note(account, len(predictors)),
        len(footer),
    )


def _footer(account: Account, with_ols: bool) -> list[Row]:
    model = account.model

    def figures(k: int) -> list[Entry]:
        fit = account.r_squared(k)
        return [
            count(model.data.n_rows),
            count(k),
            fixed(fit.value, fit.digits + 2),
            account.error(k),
        ]

    labels = map(say, ("Observations", "Components", "R²", "Held-out error"))
    return [
        [label, ours, None, None, *([theirs, None] if with_ols else [])]
        for label, ours, theirs in zip(
            labels, figures(model.kept), figures(model.path.rank), strict=True
        )
    ]


def _note(account: Account, shown: int) -> Text:
    model = account.model
    bases = [
        say(
            "{label}: {level}",
            label=shortened(names.variable_label(each.variable)),
            level=shortened(each.levels[0]),
        )
        for each in model.design.controls
        if each.levels
    ]
    hidden = model.design.n_control_columns - MOST_CONTROLS
    return join(
        [
            remarks.errors(account)
            if model.no_errors
            else say(
                "Standard errors, in parentheses, come from a jackknife that refits everything "
                "without each of {n} groups.",
                n=model.grouping.count,
            ),
            None if account.is_ols else say("There are no stars, because the slopes are biased."),
            say("Levels are compared with {bases}.", bases=listing(bases, 4)) if bases else None,
            account.shown_note(shown),
            say("The exports also hold {n} more terms of the controls.", n=hidden)
            if hidden > 0
            else None,
        ]
    )


def _ranges(account: Account) -> Figure:
    model, shown = account.model, account.strongest(account.room)
    assert model.ols
    limits = model.estimates.limits(model.options.alpha)
    values, lower, upper, ols = (
        account.standardized(each[1:])[shown]
        for each in (model.coefficients, limits.lower, limits.upper, model.ols.values)
    )
    ours = say("With {kept}", kept=account.components(model.kept))
    labels = tuple(shortened(account.labels[j]) for j in shown)
    axis, legend = Axis(str(say("Standardized slope"))), (str(ours), str(say("OLS")))
    chart = Ranges(labels, values, lower, upper, axis, ols, legend, (Guide("x", 0),))
    alt = join([say("The standardized slopes beside those of OLS."), remarks.signs(account)])
    lines = say("Lines are {level} intervals.", level=account.subject.confidence)
    note = join([say(_STANDARDIZED), lines, account.shown_note(len(shown))])
    return Figure("ranges", say("The slopes beside those of OLS"), str(alt), (chart,), note)


def _paths(account: Account) -> Figure:
    model, rank = account.model, account.model.path.rank
    slopes = account.standardized(model.path.all_slopes(rank)[:, 1:])
    shown, ks = account.strongest(min(MOST_PATHS, account.room)), np.arange(1.0, rank + 1)
    x, y = Axis(str(say("Components")), "integer"), Axis(str(say("Standardized slope")))
    guides = (Guide("y", 0), Guide("x", model.kept, str(say("Kept"))))

    def panel(terms: Ints) -> Lines:
        series = tuple(
            Series(shortened(account.labels[j]), ks, slopes[j], markers=rank <= MOST_MARKERS)
            for j in terms
        )
        return Lines(x, y, series, guides)

    panels = map(panel, np.array_split(np.array(shown), -(-len(shown) // PATHS_PER_PANEL)))
    note = [
        say(_STANDARDIZED),
        None if model.no_ols else say("The last point is OLS."),
        account.shown_note(len(shown)),
    ]
    caption = say("Each slope against the number of components")
    alt = say("Line charts of the standardized slopes against the number of components.")
    return Figure("paths", caption, str(alt), tuple(panels), join(note))
