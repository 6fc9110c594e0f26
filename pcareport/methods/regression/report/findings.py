"""The first page: the answer, what it gains and costs, and how far to trust it."""

import numpy as np

from pcareport.document.nodes import Cell, Node, Paragraph, Table
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import See, Text, Value, as_text, join, say
from pcareport.methods.regression.fit.collinearity import MODERATE, SEVERE
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.account import Account, shortened
from pcareport.reporting import cautions, first_page
from pcareport.reporting.first_page import losses
from pcareport.reporting.wording import Row, about_bold, columns, plural, rows, spelled

USUAL_ROWS, MOST_ROWS = 6, 8


def drafts(account: Account) -> first_page.Drafts:
    opening: list[Node] = [Paragraph(lead(account), "lead"), *warnings(account)]
    closing = first_page.remarks("gains", "Against ordinary least squares", against_ols(account))
    closing += first_page.closing(trust(account, remarks.influential(account)), left_out(account))
    if leading := remarks.leading(account):
        for count in range(MOST_ROWS, USUAL_ROWS - 1, -1):
            yield [*opening, Paragraph(leading), _slopes(account, count), *closing]
    for count in range(MOST_ROWS, 1, -1):
        yield [*opening, _slopes(account, count), *closing]
    yield [*opening, *closing]


def lead(account: Account) -> Text:
    return join([_fit(account), _problem(account)])


def _fit(account: Account) -> Text:
    model = account.model
    values: dict[str, Value] = {
        "regression": _regression(account),
        "target": account.target,
        "share": account.r_squared(model.kept),
        "units": account.held_out,
        "error": account.error(model.kept),
        "baseline": account.baseline,
        "usual": account.error(0),
        "see": See("dimensions"),
    }
    held_out = say(
        "On held-out {units} its typical error is {error}, against {usual} for {baseline}.",
        **values,
    )
    if model.path.exact(0):
        return say("The controls alone determine {target}; the predictors add nothing.", **values)
    if model.no_errors == "saturated":
        sentence = "{regression} reproduces {target} exactly, as so many terms are bound to."
    elif model.path.exact(model.kept):
        sentence = "{regression} reproduces {target} exactly."
    elif account.verdicts.contested:
        sentence = (
            "{regression} fits {share} of the variation in {target}, but only the textbook test, "
            "and not the robust one, finds that the components beat chance{see}."
        )
    elif not account.verdicts.explains:
        sentence = (
            "{regression} is not shown to predict {target} better than {baseline}, though it fits "
            "{share} of the variation in this sample."
            if model.path.unexplained[model.kept] < 0.9
            else "{regression} is not shown to predict {target} better than {baseline}."
        )
    elif model.design.controls:
        sentence = (
            "{regression} explains {share} of the variation in {target}; the controls alone "
            "explain {start}."
        )
    else:
        sentence = "{regression} explains {share} of the variation in {target}."
    return join([say(sentence, start=account.r_squared(0), **values), held_out])


def _regression(account: Account) -> Text:
    model = account.model
    on = plural(
        model.kept,
        "one component of the {p} predictors",
        "{n} components of the {p} predictors"
        if model.dropped
        else "all {n} components of the predictors",
        p=spelled(account.p),
    )
    controlled = "A regression on {on} and on the controls"
    return say(controlled if model.design.controls else "A regression on {on}", on=on)


def _problem(account: Account) -> Text:
    collinearity = account.verdicts.collinearity
    if absent := remarks.no_ols(account):
        return absent
    assert collinearity
    worst = collinearity.inflation.max()
    if worst < MODERATE:
        return say(
            "The predictors overlap little, so ordinary least squares (OLS) needs no remedy."
        )
    return say(
        "The predictors overlap {how}, which multiplies the standard errors of ordinary least "
        "squares (OLS) by a factor of up to {times}.",
        how=say("severely" if worst >= SEVERE else "moderately"),
        times=fixed(np.sqrt(worst), 1),
    )


def warnings(account: Account) -> list[Paragraph]:
    over_time = join([remarks.trending(account), remarks.seasonal(account)])
    units = [] if account.is_ols else cautions.on_units(account.subject)
    return [*([Paragraph(over_time, "caution")] if over_time else []), *units]


def against_ols(account: Account) -> list[Text]:
    if account.is_ols:
        return [say("No component is dropped, so this is the OLS regression itself.")]
    found = [join([remarks.signs(account), remarks.precision(account)]), remarks.cost(account)]
    return [text for text in found if text]


def trust(account: Account, *more: Text | None) -> list[Text]:
    found = [remarks.bias(account), remarks.errors(account), remarks.fragile(account), *more]
    return [text for text in found if text]


def left_out(account: Account) -> list[Text]:
    found = [*losses(account.model.data), remarks.unused_names(account)]
    found.append(remarks.dropped(account) if account.model.dropped else None)
    return [text for text in found if text]


def _slopes(account: Account, count: int) -> Table:
    model, shown = account.model, account.strongest(count)
    limits, changed = model.estimates.limits(model.options.alpha), account.verdicts.sign_changes
    headers = columns("Predictor", "Slope")
    cells: list[Row] = [
        [as_text(shortened(account.labels[j])), significant(model.coefficients[j + 1], 3)]
        for j in shown
    ]
    if not model.no_errors:
        spanner = say("{level} interval", level=account.subject.confidence)
        headers += columns("Lower", "Upper", spanner=spanner)
        for j, row in zip(shown, cells, strict=True):
            row += [significant(end[j + 1], 3) for end in (limits.lower, limits.upper)]
    if model.ols and not account.is_ols:
        headers += columns("OLS slope")
        for j, row in zip(shown, cells, strict=True):
            number = significant(model.ols.values[j + 1], 3)
            row.append(Cell(number, "strong") if j in changed else number)
    note = [
        say(
            "A slope is the change in {target} for one more unit of a predictor, the others fixed.",
            target=account.target,
        ),
        about_bold("Bold marks an opposite sign.") if set(changed) & set(shown) else None,
        say(
            "Shown are the {n} of {p} with the steepest slopes per standard deviation.",
            n=len(shown),
            p=account.p,
        )
        if len(shown) < account.p
        else None,
    ]
    return Table("slopes", say("The slopes"), headers, rows(cells), join(note))
