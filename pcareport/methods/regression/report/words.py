"""How a regression's terms, components and measures of fit are printed."""

from collections.abc import Iterable

from pcareport.document.numbers import Number, share, significant
from pcareport.document.text import Text, as_text
from pcareport.document.wording import brief_listing, capped, decimals_to_show, if_cut, room_for
from pcareport.methods.regression.fit.model import Regression
from pcareport.reporting.names import component_mention, key_text, variable_label

MOST_PREDICTORS, MOST_CONTROLS = 16, 10  # in a printed table
LONGEST_LABEL = 60  # in a sentence


def shortened(label: str, most: int = LONGEST_LABEL) -> str:
    """The middle gives way, since long labels tend to differ at their ends."""
    return label if len(label) <= most else f"{label[: most - 21]}…{label[-20:]}"


def percent(value: float) -> Number:
    """A share, with enough decimals not to print as 0% or 100% unless it is."""
    margin = min(abs(value), abs(1 - value))
    return share(value, decimals_to_show(margin, 6) if margin > 0.5e-8 else 1)


def target_name(model: Regression) -> Text:
    return as_text(shortened(variable_label(model.design.target)))


def term_label(model: Regression, j: int) -> str:
    term = model.design.terms[j]
    label = variable_label(term.variable)
    return label if term.level is None else f"{label}: {term.level}"


def term_labels(model: Regression) -> list[str]:
    """Those of the predictors, and then of the controls' columns."""
    return [term_label(model, j) for j in range(len(model.design.terms))]


def listed(model: Regression, terms: Iterable[int], characters: int = 70) -> Text:
    return brief_listing([shortened(term_label(model, j)) for j in terms], characters, 8)


def room(model: Regression) -> int:
    """How many predictors a table has room for."""
    return capped(model.p, room_for(term_labels(model)[: model.p], MOST_PREDICTORS))


def shown_note(model: Regression, shown: int) -> Text | None:
    sentence = (
        "Shown are the {n} of {total} predictors with the largest effects per standard deviation. "
        "The Excel and JSON exports hold them all."
    )
    return if_cut(shown, model.p, sentence)


def dropped_name(model: Regression, index: int) -> Text:
    """A dropped component has a name only if the user gave it one."""
    name = model.dropped_names.get(index)
    return component_mention(index, shortened(name)) if name else key_text(index)


def baseline(model: Regression) -> str:
    """A code for what predicts the target when no component does."""
    if model.design.effects:
        return "both" if model.design.controls else "effects"
    return "controls" if model.design.controls else "mean"


def effects_of(model: Regression) -> list[str]:
    return [shortened(each.variable.label) for each in model.design.effects]


def r_squared(model: Regression, k: int) -> Number:
    return percent(1 if model.path.exact(k) else max(1 - model.path.unexplained[k], 0))


def held_out_error(model: Regression, k: int) -> Number:
    return significant(model.validation.rmse[k], 3)
