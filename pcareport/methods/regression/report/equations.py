"""The equation in components and in the original variables, with digits enough to use."""

import math
from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.nodes import Listing, Node
from pcareport.document.numbers import Number, significant
from pcareport.document.text import Value, say
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report.terms import shortened, target_name, term_labels
from pcareport.reporting.blocks import paragraph
from pcareport.reporting.names import component_mention
from pcareport.reporting.presenter import Presenter

MOST_TERMS = 30
MOST_COMPONENT_TERMS = 12
FEWEST_DIGITS, MOST_DIGITS = 3, 17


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
    lines = [say("{target} = {constant}", target=target_name(model), constant=constant)]
    for value, label, error in zip(values[1:], labels, allowed[1:], strict=True):
        line = "    − {size} × {label}" if value < 0 else "    + {size} × {label}"
        lines.append(say(line, size=_rounded(abs(value), error), label=label))
    return Listing(tuple(lines))


def _labels(model: Regression) -> list[str]:
    short = list(map(shortened, labels := term_labels(model)))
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
    reading = say("With each component in standard deviations from its mean, the equation is:")
    rotated = say("The rotation changes this equation, but not the slopes of the predictors.")
    sizes = np.append(reach[-model.kept :], reach[controls])
    return [
        paragraph(rotated if model.pca.rotation else None, reading),
        _listing(model, values, [*named, *_labels(model)[controls]], sizes),
    ]


def in_variables(model: Regression) -> list[Node]:
    terms = len(term_labels(model))
    if terms > MOST_TERMS:
        return _too_long(terms, reduced=False)
    reading = say(
        "In the original variables and units, with digits enough to give every fitted value to "
        "within {error}:",
        error=significant(tolerance(model), 1),
    )
    reach = model.diagnostics.sample.reach.max(axis=0)[:terms]
    return [paragraph(reading), _listing(model, model.coefficients, _labels(model), reach)]
