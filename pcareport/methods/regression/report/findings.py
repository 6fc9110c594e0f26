"""The first page: the answer, what it gains and costs, and how far to trust it."""

from collections.abc import Iterator

import numpy as np

from pcareport.document.nodes import Node, Paragraph, Table
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import Text, Value, as_text, join, say
from pcareport.document.wording import about_bold, confidence, if_cut, plural, spelled
from pcareport.methods.regression.fit.collinearity import MODERATE, SEVERE
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.terms import (
    held_out_error,
    r_squared,
    shortened,
    target_name,
    term_label,
)
from pcareport.reporting import cautions
from pcareport.reporting.blocks import Row, bold_if, columns, table_of
from pcareport.reporting.presenter import Presenter

USUAL_ROWS, MOST_ROWS = 6, 8


def lead(model: Regression) -> Text:
    return join([_fit(model), remarks.no_ols(model) or _overlap(model)])


def _overlap(model: Regression) -> Text:
    assert model.verdicts.collinearity
    worst = model.verdicts.collinearity.inflation.max()
    return say(
        "The predictors overlap little, so ordinary least squares (OLS) needs no remedy."
        if worst < MODERATE
        else "The predictors overlap {severe:severely|moderately}, which multiplies the standard "
        "errors of ordinary least squares (OLS) by a factor of up to {times}.",
        severe=bool(worst >= SEVERE),
        times=fixed(np.sqrt(worst), 1),
    )


def _fit(model: Regression) -> Text:
    values: dict[str, Value] = {
        "regression": _regression(model),
        "target": target_name(model),
        "share": r_squared(model, model.kept),
        "units": model.folds.unit,
        "error": held_out_error(model, model.kept),
        "controls": bool(model.design.controls),
        "usual": held_out_error(model, 0),
    }
    held_out = say(
        "On held-out {units:rows=observations|clusters=clusters|periods=periods} its typical "
        "error is {error}, against {usual} for the {controls:controls|mean} alone.",
        **values,
    )
    if model.path.exact(0):
        return say("The controls alone determine {target}; the predictors add nothing.", **values)
    if model.no_errors == "saturated":
        sentence = "{regression} reproduces {target} exactly, as so many terms are bound to."
    elif model.path.exact(model.kept):
        sentence = "{regression} reproduces {target} exactly."
    elif model.verdicts.contested:
        sentence = (
            "{regression} fits {share} of the variation in {target}, but only the textbook test, "
            "and not the robust one, finds that the components beat chance{see:dimensions}."
        )
    elif not model.verdicts.explains:
        sentence = (
            "{regression} is not shown to predict {target} better than the "
            "{controls:controls|mean} alone{fits:, though it fits {share} of the variation in "
            "this sample|}."
        )
        values["fits"] = bool(model.path.unexplained[model.kept] < 0.9)
    else:
        sentence = (
            "{regression} explains {share} of the variation in {target}{controls:; the controls "
            "alone explain {start}|}."
        )
    return join([say(sentence, start=r_squared(model, 0), **values), held_out])


def _regression(model: Regression) -> Text:
    """The model's name, which is the subject of the lead."""
    return plural(
        model.kept,
        "A regression on one component of the {p} predictors{controls: and on the controls|}",
        "A regression on {n} components of the {p} predictors{controls: and on the controls|}"
        if model.dropped
        else "A regression on all {n} components of the predictors{controls: and on the controls|}",
        p=spelled(model.p),
        controls=bool(model.design.controls),
    )


def warnings(model: Regression) -> list[Text | None]:
    units = None if model.is_ols else cautions.on_units(Presenter(model.pca))
    return [join([remarks.trending(model), remarks.seasonal(model)]), units]


def against_ols(model: Regression) -> list[Text | None]:
    if model.is_ols:
        return [say("No component is dropped, so this is the OLS regression itself.")]
    return [join([remarks.signs(model), remarks.precision(model)]), remarks.cost(model)]


def exhibits(model: Regression) -> Iterator[list[Node]]:
    if leading := remarks.leading(model):
        for count in range(MOST_ROWS, USUAL_ROWS - 1, -1):
            yield [Paragraph(leading), _slopes(model, count)]
    for count in range(MOST_ROWS, 1, -1):
        yield [_slopes(model, count)]
    yield []


def _slopes(model: Regression, count: int) -> Table:
    shown, changed = model.strongest(count), model.verdicts.sign_changes
    headers, values = columns("Predictor", "Slope"), [model.coefficients]
    if not model.no_errors:
        limits = model.estimates.limits(model.options.alpha)
        spanner = say("{level} interval", level=confidence(model.options.alpha))
        headers += columns("Lower", "Upper", spanner=spanner)
        values += [limits.lower, limits.upper]
    if ols := None if model.is_ols else model.ols:
        headers += columns("OLS slope")

    def row(j: int) -> Row:
        ours = [significant(each[j + 1], 3) for each in values]
        theirs = [bold_if(j in changed, significant(ols.values[j + 1], 3))] if ols else []
        return [as_text(shortened(term_label(model, j))), *ours, *theirs]

    meaning = (
        "A slope is the change in {target} for one more unit of a predictor, the others fixed."
    )
    cut = "Shown are the {n} of {total} with the steepest slopes per standard deviation."
    bold = about_bold("Bold marks an opposite sign.") if set(changed) & set(shown) else None
    notes = say(meaning, target=target_name(model)), bold, if_cut(len(shown), model.p, cut)
    return table_of("slopes", "The slopes", headers, map(row, shown), *notes)
