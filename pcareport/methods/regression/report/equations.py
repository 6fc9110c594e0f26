"""The equation in components and in the original variables, with digits enough to use."""

import math
from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.document.nodes import Listing, Node
from pcareport.document.numbers import Number, significant
from pcareport.document.text import Text, Value, say
from pcareport.methods.regression.report.account import Account, shortened
from pcareport.reporting.wording import paragraph

MOST_TERMS = 30
MOST_COMPONENT_TERMS = 12
FEWEST_DIGITS, MOST_DIGITS = 3, 17


def tolerance(account: Account) -> float:
    """Half a unit in the third digit of the residuals' typical size."""
    path, k = account.model.path, account.model.kept
    spread = math.sqrt(path.variance * max(path.unexplained[k], 1e-6))
    return 0.5 * 10.0 ** (math.floor(math.log10(spread)) - 2)


def _rounded(value: float, allowed: float) -> Number:
    if abs(value) <= allowed / 1000:
        return significant(0)
    digits = math.floor(math.log10(abs(value))) + 1 - math.floor(math.log10(2 * allowed))
    return significant(value, int(np.clip(digits, FEWEST_DIGITS, MOST_DIGITS)))


def _listing(account: Account, values: Floats, labels: Sequence[Value], reach: Floats) -> Listing:
    """`values` begin with the constant, and `reach` holds each term's largest size."""
    allowed = tolerance(account) / len(values) / np.append(1, reach)
    constant = _rounded(values[0], allowed[0])
    lines = [say("{target} = {constant}", target=account.target, constant=constant)]
    for value, label, error in zip(values[1:], labels, allowed[1:], strict=True):
        line = "    − {size} × {label}" if value < 0 else "    + {size} × {label}"
        lines.append(say(line, size=_rounded(abs(value), error), label=label))
    return Listing(tuple(lines))


def _labels(account: Account) -> list[str]:
    short = [shortened(label) for label in account.labels]
    return short if len(set(short)) == len(short) else account.labels


def _too_long(form: str, terms: int) -> Text:
    return say(
        "In {form} the equation has {n} terms, too many to print. The Excel and JSON exports hold "
        "every digit of it.",
        form=say(form),
        n=terms + 1,
    )


def in_components(account: Account) -> list[Node]:
    model, controls = account.model, account.model.design.control_columns
    values = model.component_coefficients
    if len(values) - 1 > MOST_COMPONENT_TERMS:
        return [paragraph(_too_long("components", len(values) - 1))]
    reach = account.diagnostics.sample.reach.max(axis=0)
    named = [
        say("{key} (“{name}”)", key=say(key(index)), name=name)
        for index, name in enumerate(account.subject.names)
    ]
    reading = say("With each component in standard deviations from its mean, the equation is:")
    rotated = say("The rotation changes this equation, but not the slopes of the predictors.")
    sizes = np.append(reach[-model.kept :], reach[controls])
    return [
        paragraph(rotated if model.study.rotation else None, reading),
        _listing(account, values, [*named, *_labels(account)[controls]], sizes),
    ]


def in_variables(account: Account) -> list[Node]:
    model, terms = account.model, len(account.labels)
    if terms > MOST_TERMS:
        return [paragraph(_too_long("the original variables", terms))]
    reading = say(
        "In the original variables and units, with digits enough to give every fitted value to "
        "within {error}:",
        error=significant(tolerance(account), 1),
    )
    reach = account.diagnostics.sample.reach.max(axis=0)[:terms]
    return [paragraph(reading), _listing(account, model.coefficients, _labels(account), reach)]
