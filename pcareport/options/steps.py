"""The steps that `preprocess` names, and what each does to a series."""

from typing import NamedTuple


class Step(NamedTuple):
    log: bool = False
    lags: int = 0  # how often the previous period is subtracted
    growth: bool = False  # the first of those times, it is divided by instead
    parts: bool = False  # the logarithms are centered across the columns that have this step

    @property
    def has_unit(self) -> bool:
        """Whether the result depends on the unit of the series."""
        return not (self.growth or self.parts or (self.log and self.lags))


STEPS = {
    "none": Step(),
    "diff": Step(lags=1),
    "diff2": Step(lags=2),
    "log": Step(log=True),
    "logdiff": Step(log=True, lags=1),
    "logdiff2": Step(log=True, lags=2),
    "growthdiff": Step(lags=2, growth=True),
    "logratio": Step(log=True, parts=True),
    "logratiodiff": Step(log=True, lags=1, parts=True),
}
MOST_LAGS = max(step.lags for step in STEPS.values())


def step_of(name: str | None) -> Step:
    return STEPS[name or "none"]


def differenced_again(name: str | None) -> str | None:
    """The step that gives the changes in this step's result, if there is one."""
    wanted = step_of(name)._replace(lags=step_of(name).lags + 1)
    return next((name for name, step in STEPS.items() if step == wanted), None)
