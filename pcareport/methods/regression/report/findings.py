"""The first page: the answer, what it gains and costs, and how far to trust it."""

from collections.abc import Iterator

import numpy as np

from pcareport.document.nodes import Node, Paragraph, Table
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import Text, Value, as_text, join, say
from pcareport.document.wording import (
    about_bold,
    capped,
    confidence,
    if_cut,
    listing,
    say_if,
    spelled,
)
from pcareport.methods.regression.fit.collinearity import MODERATE, SEVERE
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import estimates, remarks, trust, words
from pcareport.reporting import cautions
from pcareport.reporting.blocks import Row, bold_if, columns, table_of
from pcareport.reporting.presenter import Presenter

USUAL_ROWS, MOST_ROWS, MOST_CONTROLS = 6, 10, 4
VAST = 100  # times a standard error; beyond it, the figure says nothing more

_FIT = (
    "A regression on {dropped:{kept:one component|# components} of |}the {p} predictors"
    "{controls: and {dropped:on |}the controls|} {verdict:"
    "saturated=reproduces {changes:the changes in |}{target} exactly, as so many terms are bound to"
    "|exact=reproduces {changes:the changes in |}{target} exactly"
    "|spurious=fits {share} of the variation in {changes:the changes in |}{target}"
    "|contested=fits {share} of the variation in {changes:the changes in |}{target}{within: that "
    "the fixed effects of {effects} leave|}, but the evidence that this is more than chance is "
    "mixed{see:dimensions}"
    "|unproven=is not shown to predict {changes:the changes in |}{target} better than {baseline:"
    "mean=the mean|controls=the controls|effects=the fixed effects|both=the controls and fixed "
    "effects} alone{fits:, though it fits {share} of the variation in this sample|}"
    "|explains=explains {share} of the variation in {changes:the changes in |}{target}{within: "
    "that the fixed effects of {effects} leave|}{controls:; the controls alone explain {start}|}}."
)


def lead(model: Regression) -> Text:
    if model.identity:
        return join([trust.identity(model), remarks.no_ols(model)])
    if model.adjusted:
        reasons = {each.spurious: each for each in model.adjustments}
        trends = say_if(
            "trends" in reasons,
            "{target} and its predictors trend over time, and trends alone can give a close fit, "
            "so the answer rests on the changes from one period to the next.",
            target=words.target_name(model),
        )
        seasons = trust.seasonal(reasons["seasons"]) if "seasons" in reasons else None
        return join([trends, seasons, _fit(model.answer, bool(trends)), _directions(model.answer)])
    return join([_fit(model), _directions(model), remarks.no_ols(model)])


def _overlap(model: Regression) -> Text | None:
    if model.no_ols or not model.verdicts.collinearity:
        return None
    worst = model.verdicts.collinearity.inflation.max()
    if worst < MODERATE:
        return say(
            "The predictors overlap little, so ordinary least squares (OLS) needs no remedy."
            if model.is_ols
            else "The predictors overlap little."
        )
    return say(
        "The predictors overlap {severe:severely|moderately}, which makes the standard errors of "
        "ordinary least squares (OLS) up to {times} times as large."
        if worst < VAST**2
        else "The predictors overlap severely: some are almost exact combinations of the others, "
        "so ordinary least squares (OLS) can hardly tell their slopes apart.",
        severe=bool(worst >= SEVERE),
        times=fixed(np.sqrt(worst), 1 if worst < 100 else 0),
    )


def _fit(model: Regression, changes: bool = False) -> Text:
    values: dict[str, Value] = {
        "target": words.target_name(model),
        "changes": changes,
        "dropped": bool(model.dropped),
        "kept": int(model.kept),
        "p": spelled(model.p),
        "share": words.r_squared(model, model.kept),
        "start": words.r_squared(model, 0),
        "fits": bool(model.path.unexplained[model.kept] < 0.9),
        "controls": bool(model.design.controls),
        "baseline": words.baseline(model),
        "within": bool(model.effects),
        "effects": listing(words.effects_of(model)),
    }
    if model.path.exact(0):
        return say(
            "The controls alone determine {changes:the changes in |}{target}; the predictors add "
            "nothing.",
            **values,
        )
    if model.no_errors == "saturated":
        verdict = "saturated"
    elif model.path.exact(model.kept):
        verdict = "exact"
    elif model.spurious:
        return say(_FIT, verdict="spurious", **values)
    elif model.verdicts.contested:
        verdict = "contested"
    else:
        verdict = "explains" if model.verdicts.explains else "unproven"
    held_out = say(
        "On held-out {units:rows=observations|clusters=clusters|periods=periods, fitted from "
        "earlier and later ones alike,} its typical error is {error}, against {usual} for "
        "{baseline:mean=the mean|controls=the controls|effects=the fixed effects|both=the "
        "controls and fixed effects} alone.",
        units=model.folds.unit,
        error=words.held_out_error(model, model.kept),
        usual=words.held_out_error(model, 0),
        **values,
    )
    return join([say(_FIT, verdict=verdict, **values), held_out])


def _directions(model: Regression) -> Text | None:
    """The terms whose intervals leave out zero, the steepest first."""
    limits = model.errors.limits(model.options.alpha)
    sizes = model.standardized(model.coefficients[1:])
    terms = [*(range(model.p) if model.verdicts.explains else ()), *_controls(model)]
    terms.sort(key=lambda j: -abs(sizes[j].round(12)))
    up, down = ([j for j in terms if side[j + 1]] for side in (limits.lower > 0, limits.upper < 0))
    if not (up or down):
        unclear = model.verdicts.explains and not np.isnan(limits.lower[1:]).all()
        return say_if(unclear, "No single predictor's slope is shown to differ from zero.")
    return say(
        "With the others fixed, {target} rises with {up}{down:, and falls with {down}|}."
        if up
        else "With the others fixed, {target} falls with {down}.",
        target=words.target_name(model),
        up=words.listed(model, up, 90),
        down=words.listed(model, down, 90),
    )


def _controls(model: Regression) -> list[int]:
    """Those of interest: numbers, and choices between two levels."""
    single = {c.variable for c in model.design.controls if len(c.levels or ()) <= 2}
    return [j for j, term in enumerate(model.design.terms) if term.variable in single]


def warnings(model: Regression) -> list[Text | None]:
    units = None if model.is_ols else cautions.on_units(Presenter(model.pca))
    answer = model.answer
    doubts = join([trust.trending(answer), trust.seasonal(answer)]) if answer.spurious else None
    return [trust.disguised(model), doubts, units]


def as_ols(model: Regression) -> Text | None:
    same = say("No component is dropped, so this is the OLS regression itself.")
    return join([_overlap(model), same]) if model.is_ols and not model.identity else None


def against_ols(model: Regression) -> list[Text | None]:
    if model.identity or model.is_ols or model.adjusted:
        return []
    return [
        join([_overlap(model), remarks.signs(model), remarks.precision(model)]),
        remarks.cost(model),
    ]


def exhibits(model: Regression) -> Iterator[list[Node]]:
    answer = model.answer
    leading = remarks.leading(model) if model.dropped and answer is model else None
    said = [Paragraph(leading)] if leading else []
    most = capped(answer.p, MOST_ROWS)
    # Fewer rows are tried only where the cut saves more than a few.
    counts = [n for n in range(most, 1, -1) if n == most or capped(answer.p, n) == n]
    for count in (n for n in counts if n >= min(most, USUAL_ROWS)):
        if figure := estimates.ranges(answer, _shown(answer, count), "first-slopes", brief=True):
            yield [*said, slopes(model, count), figure]
            yield [slopes(model, count), figure]
    yield [*said, slopes(model, most)]
    for count in counts:
        yield [slopes(model, count)]
    yield []


def _shown(model: Regression, count: int) -> list[int]:
    controls = _controls(model)
    return [*model.strongest(count), *controls[: capped(len(controls), MOST_CONTROLS)]]


def slopes(levels: Regression, count: int) -> Table:
    model = levels.answer
    shown, changed = _shown(model, count), model.verdicts.sign_changes
    headers, values = columns("Predictor", "Slope"), [model.coefficients]
    limits = model.errors.limits(model.options.alpha)
    if not (model.identity or np.isnan(limits.lower[1:][shown]).all()):
        spanner = say("{level} interval", level=confidence(model.options.alpha))
        headers += columns("Lower", "Upper", spanner=spanner)
        values += [limits.lower, limits.upper]
    other = None
    if model is not levels:
        by_name = dict(zip(levels.design.names, levels.coefficients, strict=True))
        other, changed = np.array([by_name[name] for name in model.design.names]), []
        headers += columns("Slope in levels" if levels.spurious == "trends" else "Unadjusted")
    elif model.ols and not model.is_ols:
        other, headers = model.ols.values, headers + columns("OLS slope")

    def row(j: int) -> Row:
        ours = [None if np.isnan(x[j + 1]) else significant(x[j + 1], 3) for x in values]
        theirs = [] if other is None else [bold_if(j in changed, significant(other[j + 1], 3))]
        return [as_text(words.shortened(words.term_label(model, j))), *ours, *theirs]

    meaning = say(
        "A slope is the change in {target} for one more unit of a predictor, the others "
        "fixed{within:, with fixed effects of {effects}|}.",
        target=words.target_name(model),
        within=bool(levels.effects),
        effects=listing(words.effects_of(levels)),
    )
    cut = "Shown are the {n} of {total} predictors with the steepest slopes per standard deviation."
    bold = about_bold("Bold marks an opposite sign.") if set(changed) & set(shown) else None
    notes = meaning, bold, if_cut(min(count, model.p), model.p, cut)
    caption = say(
        "The slopes{adjusted:, {cause:trends=from the changes|seasons=within seasons}|}",
        adjusted=bool(levels.adjusted),
        cause=levels.spurious or "",
    )
    return table_of("slopes", caption, headers, map(row, shown), *notes)
