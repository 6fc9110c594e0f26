"""What reports say of the steps of `preprocess`."""

from collections.abc import Sequence
from typing import NamedTuple

from pcareport.data.model import Dataset, Variable
from pcareport.document.text import Text, say


class StepWords(NamedTuple):
    tag: str  # after a variable's label
    size: str  # in a subtitle
    everywhere: str  # where all the variables share the step


_PLAIN = "{n} observations of {p} {predictors:predictors|variables}"
WORDS = {
    None: StepWords("", _PLAIN, ""),
    "log": StepWords(
        "log",
        "{n} observations of {p} {predictors:predictors|variables} in logarithms",
        "Every variable enters as its natural logarithm.",
    ),
    "diff": StepWords(
        "change",
        "{n} changes in {p} {predictors:predictors|variables}",
        "Every variable enters as its change from one period to the next.",
    ),
    "diff2": StepWords(
        "second difference",
        "{n} second differences of {p} {predictors:predictors|variables}",
        "Every variable enters as its second difference: the change in its change.",
    ),
    "logdiff": StepWords(
        "log change",
        "{n} growth rates of {p} {predictors:predictors|variables}",
        "Every variable enters as the change in its logarithm, which is close to its growth rate.",
    ),
    "logdiff2": StepWords(
        "change in log change",
        "{n} changes in the growth rates of {p} {predictors:predictors|variables}",
        "Every variable enters as the second difference of its logarithm, which is close to the "
        "change in its growth rate.",
    ),
    "growthdiff": StepWords(
        "change in growth",
        "{n} changes in the growth rates of {p} {predictors:predictors|variables}",
        "Every variable enters as the change in its growth rate.",
    ),
    "logratio": StepWords(
        "log-ratio",
        "{n} observations of {p} parts of a whole",
        "Every variable enters as the logarithm of its ratio to the geometric mean of all the "
        "parts.",
    ),
    "logratiodiff": StepWords(
        "change in log-ratio",
        "{n} changes in {p} parts of a whole",
        "Every variable enters as the change in the logarithm of its ratio to the geometric mean "
        "of all the parts.",
    ),
}


def common_step(variables: Sequence[Variable]) -> str | None:
    steps = {variable.preprocess for variable in variables}
    return steps.pop() if len(steps) == 1 else None


def entering(variables: Sequence[Variable]) -> Text:
    """The step that all the variables share, as a sentence; or nothing."""
    return say(WORDS[common_step(variables)].everywhere)


def within(data: Dataset | None) -> Text | None:
    if not (data and data.options.within and data.conventions.within):
        return None
    return say(
        "Each {column}'s own means were taken out first, so this is about movements within each, "
        "not about who is high or low."
        if data.options.within == "entity"
        else "Each period's means were taken out first, so this is about differences at one date, "
        "not about what all share over time.",
        column=data.conventions.within.columns[0],
    )
