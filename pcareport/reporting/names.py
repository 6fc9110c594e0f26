"""What variables and components are called."""

from collections.abc import Sequence

from pcareport.arrays import Floats
from pcareport.core.components import leading_variables
from pcareport.core.naming import key
from pcareport.data.model import Variable
from pcareport.document.text import Text, say
from pcareport.reporting.wording import fitting, listing

NAME_LENGTH = 48  # characters of labels in a name that is built from them

COMMON_LEVEL = 0.7  # of the variables, all leading with one sign

STEPS = {"log": "log", "diff": "change", "logdiff": "log change"}


def variable_label(variable: Variable) -> str:
    step = STEPS.get(variable.preprocess or "")
    return f"{variable.label} ({step})" if step else variable.label


def common_step(variables: Sequence[Variable]) -> str | None:
    steps = {variable.preprocess for variable in variables}
    return steps.pop() if len(steps) == 1 else None


def variable_labels(variables: Sequence[Variable]) -> list[str]:
    """A step that all the variables share is stated once, in the report, not in each label."""
    if common_step(variables):
        return [variable.label for variable in variables]
    return [variable_label(variable) for variable in variables]


def component_title(index: int, name: str) -> Text:
    return say("{key}: {name}", key=key_text(index), name=name)


def sides(loadings: Floats) -> tuple[list[int], list[int]]:
    """The leading variables with positive loadings, and those with negative ones."""
    leading = leading_variables(loadings)
    return [j for j in leading if loadings[j] > 0], [j for j in leading if loadings[j] < 0]


def built_name(loadings: Floats, labels: Sequence[str]) -> Text:
    """A name from the leading variables and their signs. It claims no economic meaning."""
    up, down = ([labels[j] for j in side] for side in sides(loadings))

    if not down and len(up) >= max(COMMON_LEVEL * len(labels), 6):
        every = len(up) == len(labels)
        name = "Common level of all {p} variables" if every else "Common level of {n} variables"
        return say(name, n=len(up), p=len(labels))

    def listed(side: list[str]) -> Text:
        room = NAME_LENGTH * len(side) // (len(up) + len(down))
        most = fitting(side, room)
        return listing(side, most if len(side) <= min(most, 4) else min(most, 2))

    if up and down:
        return say("{up} versus {down}", up=listed(up), down=listed(down))
    return listed(up) if up else say("Low {down}", down=listed(down))


def key_text(index: int) -> Text:
    return say(key(index))


def component_mention(index: int, name: str) -> Text:
    return say("{key} (“{name}”)", key=key_text(index), name=name)
