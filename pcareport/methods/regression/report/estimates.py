"""The regression: its equations, its table beside OLS, and each slope's path."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.document.charts import Axis, Guide, Lines, Ranges, Series
from pcareport.document.nodes import Figure, Listing, Node, Section, Table
from pcareport.document.numbers import Number, count, fixed, significant
from pcareport.document.text import Text, Value, as_text, join, say
from pcareport.document.wording import capped, confidence, listing, plain, say_if
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import remarks, trust, words
from pcareport.reporting.blocks import (
    Entry,
    Row,
    columns,
    figure_of,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.names import component_mention, variable_label
from pcareport.reporting.presenter import Presenter

MOST_PATHS, PATHS_PER_PANEL = 16, 4
MOST_MARKERS = 15

_STANDARDIZED = (
    "A standardized slope counts standard deviations of the target, per standard deviation of "
    "the predictor."
)
MOST_TERMS = 30
MOST_COMPONENT_TERMS = 12
FEWEST_DIGITS, MOST_DIGITS = 3, 17


def section(model: Regression) -> Section:
    comparison = [remarks.no_ols(model), remarks.signs(model), remarks.precision(model)]
    same = say_if(model.is_ols, "No component is dropped, so these are the OLS coefficients.")
    text = paragraph(same, *comparison, trust.bias(model), trust.fragile(model))
    blocks = [*in_components(model), *in_variables(model), text, table(model)]
    if not model.is_ols and (figure := ranges(model, model.strongest(words.room(model)), "ranges")):
        blocks.append(figure)
    if model.path.rank > 1:
        reading = say(
            "A slope that swings as the last components enter depends on directions in which the "
            "predictors hardly vary{see:paths}."
        )
        blocks += [paragraph(reading), _paths(model)]
    return section_of("regression", "The regression", *blocks)


def table(model: Regression) -> Table:
    ours, ols = model.estimates, None if model.is_ols else model.ols
    limits, changed = model.errors.limits(model.options.alpha), model.verdicts.sign_changes
    predictors = model.strongest(words.room(model))
    controls = range(model.p, len(model.design.terms))
    terms = [*predictors, *controls[: capped(len(controls), words.MOST_CONTROLS)]]
    sound = not (model.spurious or model.no_ols == "wide")

    def error(found: Estimates | None, j: int) -> Entry:
        value = found.errors[j + 1] if found and sound else np.nan
        return None if np.isnan(value) else replace(significant(value), style="parentheses")

    cells: list[Row] = []
    for j in terms if model.effects else [*terms, -1]:
        label = say("Intercept") if j < 0 else as_text(words.term_label(model, j))
        figures = (each[j + 1] for each in (ours.values, limits.lower, limits.upper))
        numbers = [None if np.isnan(each) else significant(each) for each in figures]
        if j < 0:  # with skewed errors, the intercept's limits cover too seldom
            numbers[1:] = None, None
        theirs = significant(ols.values[j + 1]) if ols else None
        cells.append([label, *numbers, theirs, say_if(j in changed, "Opposite")])
        errors: Row = [None, error(ours, j), None, None, error(ols, j), None]
        cells += [errors] if any(errors) else []
    # The limits and OLS have columns only where they say something.
    printed = [i for i in range(6) if i < 2 or any(row[i] for row in cells)]
    title = "Principal-component regression, with {level} limits"
    spanner = say(title, level=confidence(model.options.alpha)) if 2 in printed else None
    headers = columns("Term") + columns("Coefficient", "Lower", "Upper", spanner=spanner)
    headers += columns("Coefficient", "Sign", spanner=say("OLS"))
    footer = _footer(model)
    head, body = (
        [headers[i] for i in printed],
        ([row[i] for i in printed] for row in cells + footer),
    )
    caption = say("The regression of {target}", target=words.target_name(model))
    notes = _notes(model, len(predictors), len(terms) - len(predictors))
    return table_of("coefficients", caption, head, body, *notes, footer=len(footer))


def _footer(model: Regression) -> list[Row]:
    def row(label: Text, figure: Callable[[int], Entry]) -> Row:
        return [label, figure(model.kept), None, None, figure(model.path.rank), None]

    def fit(k: int) -> Number:
        return fixed((share := words.r_squared(model, k)).value, share.digits + 2)

    effects = (say("{column} effects", column=each) for each in words.effects_of(model))
    return [
        *(row(each, lambda _: say("Yes")) for each in effects),
        row(say("Observations"), lambda _: count(model.data.n_rows)),
        row(say("Components"), count),
        row(say("Within R²" if model.effects else "R²"), fit),
        row(say("Held-out error"), lambda k: words.held_out_error(model, k)),
    ]


def _notes(model: Regression, shown: int, controls: int) -> list[Text | None]:
    bases = [
        f"{words.shortened(variable_label(each.variable))}: {words.shortened(each.levels[0])}"
        for each in model.design.controls
        if each.levels
    ]
    hidden = model.design.n_control_columns - controls
    errors = (
        "Standard errors, in parentheses, come from a jackknife that refits everything without "
        "each of {n} groups."
    )
    if model.spurious:
        errors = (
            "The series {cause:trends=trend|seasons=are seasonal}, so any limits are those of the "
            "first page's regression, stretched to include each slope."
        )
    elif model.no_ols == "wide":
        errors = ""
    return [
        trust.errors(model)
        if model.no_errors
        else say(errors, n=model.errors.grouping.count, cause=model.spurious or ""),
        say_if(
            model.dropped and model.ols and not (model.no_errors or model.spurious),
            "The limits are those of OLS, stretched to include each slope.",
        ),
        say_if(bases, "Levels are compared with {bases}.", bases=listing(bases, 4)),
        words.shown_note(model, shown),
        say_if(hidden > 0, "The exports also hold {n} more terms of the controls.", n=hidden),
    ]


def ranges(model: Regression, terms: list[int], id: str, brief: bool = False) -> Figure | None:
    """These terms' slopes with their intervals, if they all have one."""
    limits = model.errors.limits(model.options.alpha)
    values, lower, upper = (
        model.standardized(each[1:])[terms]
        for each in (model.coefficients, limits.lower, limits.upper)
    )
    if model.identity or np.isnan(lower).any():
        return None
    labels = tuple(words.shortened(words.term_label(model, j)) for j in terms)
    axis, caption = Axis(plain("Standardized slope")), "The slopes on one scale"
    chart = Ranges(labels, values, lower, upper, axis, guides=(Guide("x", 0),))
    if model.ols and not model.is_ols:
        legend = plain("With {k:one component|# components}", k=int(model.kept)), plain("OLS")
        others = model.standardized(model.ols.values[1:])[terms]
        chart, caption = (
            replace(chart, others=others, legend=legend),
            "The slopes beside those of OLS",
        )
    alt = join([say("The standardized slopes, with their intervals."), remarks.signs(model)])
    lines = say("Lines are {level} intervals.", level=confidence(model.options.alpha))
    cut = words.shown_note(model, sum(j < model.p for j in terms))
    if brief:
        units = say("Each is in standard deviations of the target, per one of the predictor.")
        return figure_of(id, caption, alt, (chart,), units, lines)
    return figure_of(id, caption, alt, (chart,), say(_STANDARDIZED), lines, cut)


def _paths(model: Regression) -> Figure:
    rank = model.path.rank
    slopes = model.standardized(model.path.all_slopes(rank)[:, 1:])
    shown = model.strongest(min(capped(model.p, MOST_PATHS), words.room(model)))
    ks = np.arange(1.0, rank + 1)
    x, y = Axis(plain("Components"), "integer"), Axis(plain("Standardized slope"))
    guides = (Guide("y", 0), Guide("x", model.kept, plain("Kept")))

    def panel(terms: Ints) -> Lines:
        series = tuple(
            Series(
                words.shortened(words.term_label(model, j)),
                ks,
                slopes[j],
                markers=rank <= MOST_MARKERS,
            )
            for j in terms
        )
        return Lines(x, y, series, guides)

    panels = map(panel, np.array_split(np.array(shown), -(-len(shown) // PATHS_PER_PANEL)))
    note = say(_STANDARDIZED), say_if(not model.no_ols, "The last point is OLS.")
    caption = say("Each slope against the number of components")
    alt = say("Line charts of the standardized slopes against the number of components.")
    return figure_of("paths", caption, alt, panels, *note, words.shown_note(model, len(shown)))


def tolerance(model: Regression) -> float:
    """Half a unit in the third digit of the residuals' typical size."""
    path, k = model.path, model.kept
    spread = math.sqrt(path.variance * max(path.unexplained[k], 1e-6))
    return 0.5 * 10.0 ** (math.floor(math.log10(spread)) - 2)


def _rounded(value: float, allowed: float) -> Number:
    if abs(value) <= allowed / 1000:
        return significant(0)
    digits = math.floor(math.log10(abs(value))) + 1 - math.floor(math.log10(2 * allowed))
    return significant(value, int(np.clip(digits, FEWEST_DIGITS, MOST_DIGITS)))


def _listing(model: Regression, values: Floats, labels: Sequence[Value], reach: Floats) -> Listing:
    """`values` begin with the constant, and `reach` holds each term's largest size."""
    allowed = tolerance(model) / len(values) / np.append(1, reach)
    constant = _rounded(values[0], allowed[0])
    lines = [say("{target} = {constant}", target=words.target_name(model), constant=constant)]
    for value, label, error in zip(values[1:], labels, allowed[1:], strict=True):
        line = "    − {size} × {label}" if value < 0 else "    + {size} × {label}"
        lines.append(say(line, size=_rounded(abs(value), error), label=label))
    return Listing(tuple(lines))


def _labels(model: Regression) -> list[str]:
    short = list(map(words.shortened, labels := words.term_labels(model)))
    return short if len(set(short)) == len(short) else labels


def _too_long(terms: int, reduced: bool) -> list[Node]:
    sentence = (
        "In {reduced:components|the original variables} the equation has {n} terms, too many to "
        "print. The Excel and JSON exports hold every digit of it."
    )
    return [paragraph(say(sentence, reduced=reduced, n=terms + 1))]


def in_components(model: Regression) -> list[Node]:
    controls = model.design.control_columns
    values = model.component_coefficients
    if len(values) - 1 > MOST_COMPONENT_TERMS:
        return _too_long(len(values) - 1, reduced=True)
    reach = model.diagnostics.sample.reach.max(axis=0)
    named = map(component_mention, range(model.kept), Presenter(model.pca).names)
    reading = say(
        "With each component in standard deviations from its mean{within:, and the fixed effects "
        "taken out|}, the equation is:",
        within=bool(model.effects),
    )
    rotated = say("The rotation changes this equation, but not the slopes of the predictors.")
    sizes = np.append(reach[-model.kept :], reach[controls])
    return [
        paragraph(rotated if model.pca.rotation else None, reading),
        _listing(model, values, [*named, *_labels(model)[controls]], sizes),
    ]


def in_variables(model: Regression) -> list[Node]:
    terms = len(words.term_labels(model))
    if terms > MOST_TERMS:
        return _too_long(terms, reduced=False)
    reading = say(
        "In the original variables and units, with digits enough to give every fitted value to "
        "within {error}:",
        error=significant(tolerance(model), 1),
    )
    reach = model.diagnostics.sample.reach.max(axis=0)[:terms]
    lines = _listing(model, model.coefficients, _labels(model), reach).lines
    effects = (say("    + the effect of {column}", column=each) for each in words.effects_of(model))
    return [paragraph(reading), Listing((*lines, *effects))]
