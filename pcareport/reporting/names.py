"""What variables and components are called, and one component in words and bars."""

from collections.abc import Callable, Sequence

import numpy as np

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.components import leading_variables
from pcareport.core.inference.outcomes import Limits
from pcareport.core.naming import key
from pcareport.data.model import Variable
from pcareport.document.charts import Axis, Bars
from pcareport.document.numbers import Number, fixed
from pcareport.document.text import Text, say
from pcareport.document.wording import fitting, if_cut, listing, with_value
from pcareport.reporting.steps import WORDS, common_step

BAR_CHARACTERS = 300  # of labels in one chart; long labels take more lines
MOST_BARS = 10


def variable_label(variable: Variable) -> str:
    step = WORDS[variable.preprocess].tag
    return f"{variable.label} ({step})" if step else variable.label


def variable_labels(variables: Sequence[Variable]) -> list[str]:
    """A step that all the variables share is stated once, in the report, not in each label."""
    if common_step(variables):
        return [variable.label for variable in variables]
    return [variable_label(variable) for variable in variables]


def group_label(column: str, level: str) -> Text:
    """A bare code says nothing without its column."""
    return say("{code:{column} |}{level}", code=level.isdigit(), column=column, level=level)


def component_title(index: int, name: str) -> Text:
    return say("{key}: {name}", key=key_text(index), name=name)


def sides(loadings: Floats) -> tuple[list[int], list[int]]:
    """The leading variables with positive loadings, and those with negative ones."""
    leading = leading_variables(loadings)
    return [j for j in leading if loadings[j] > 0], [j for j in leading if loadings[j] < 0]


def key_text(index: int) -> Text:
    return say(key(index))


def component_mention(index: int, name: str) -> Text:
    return say("{key} (“{name}”)", key=key_text(index), name=name)


def direction(
    loadings: Floats,
    labels: Sequence[str],
    printed: Callable[[int], Number],
    leading: tuple[list[int], list[int]] | None = None,
) -> Text | None:
    """What a component rises and falls with. `printed` rounds a variable's loading."""
    if leading and not any(leading):
        return None

    def quoted(side: list[int]) -> Text:
        most = fitting([labels[j] for j in side[:6]], 110)
        return listing([with_value(labels[j], printed(j)) for j in side], most)

    up, down = map(quoted, leading or sides(loadings))
    rises = "It rises with {up}{down:, and falls with {down}|}."
    return say(rises if up else "It falls with {down}.", up=up, down=down)


def extremes(
    high: Sequence[tuple[str, float]], low: Sequence[tuple[str, float]], *, averaged: bool = False
) -> Text:
    """Who scores highest and lowest, as far as their labels have room."""

    def quoted(scored: Sequence[tuple[str, float]]) -> Text:
        scored = scored[: fitting([label for label, _ in scored], 80)]
        return listing([with_value(label, fixed(score)) for label, score in scored])

    return say(
        "{averaged:On average over the periods, it|It} is {high:highest for {high}{low:, and "
        "lowest for {low}|}|lowest for {low}}.",
        averaged=averaged,
        high=quoted(high),
        low=quoted(low),
    )


def largest_with_room(sizes: Floats, labels: Sequence[str], most: int = MOST_BARS) -> Ints:
    """The variables that one bar chart can show, the largest first."""
    shown = largest(sizes, most)
    return shown[: fitting([labels[j] for j in shown], BAR_CHARACTERS)]


def loading_bars(
    loadings: Floats, labels: Sequence[str], axis: Axis, limits: Limits | None = None
) -> Bars:
    """The largest loadings, with the leading ones in colour."""
    shown = largest_with_room(np.abs(loadings), labels)
    shown = shown[np.argsort(-loadings[shown], kind="stable")]
    cut = if_cut(len(shown), len(loadings), "The {n} largest of {total} loadings")
    title = cut or say("Loadings")
    leading = np.isin(shown, leading_variables(loadings))
    ends = (limits.lower[shown], limits.upper[shown]) if limits else ()
    return Bars(tuple(labels[j] for j in shown), loadings[shown], axis, leading, str(title), *ends)
