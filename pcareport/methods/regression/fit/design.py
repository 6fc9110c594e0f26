"""The columns of a regression: the predictors, then the controls, then the target."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.model import Block, Control, Dataset, Variable

INTERCEPT = "Intercept"


@dataclass(frozen=True)
class Term:
    """What a slope multiplies: a variable, or the dummy for one of its levels."""

    variable: Variable
    level: str | None = None

    @property
    def name(self) -> str:
        return self.variable.name if self.level is None else f"{self.variable.name}[{self.level}]"


@dataclass(frozen=True)
class Design:
    variables: tuple[Variable, ...]
    controls: tuple[Control, ...]
    target: Variable
    effects: tuple[Control, ...] = ()  # the absorbed controls, which have no terms
    absorbed: int = 0  # the degrees of freedom that they take

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.target is not None
        return cls.of_columns(data.variables, data.controls, data.target)

    @classmethod
    def of_columns(
        cls, variables: tuple[Variable, ...], controls: tuple[Control, ...], target: Variable
    ) -> Self:
        shown = tuple(each for each in controls if not each.absorbed)
        return cls(variables, shown, target, tuple(each for each in controls if each.absorbed))

    @cached_property
    def terms(self) -> list[Term]:
        terms = [Term(variable) for variable in self.variables]
        for control in self.controls:
            levels = control.levels[1:] if control.levels else [None]
            terms += [Term(control.variable, level) for level in levels]
        return terms

    @property
    def names(self) -> list[str]:
        """Of the coefficients."""
        return [INTERCEPT, *(term.name for term in self.terms)]

    @property
    def predictor_columns(self) -> slice:
        return slice(len(self.variables))

    @property
    def control_columns(self) -> slice:
        return slice(len(self.variables), len(self.terms))

    @property
    def n_control_columns(self) -> int:
        return len(self.terms) - len(self.variables)


def terms_of(block: Block) -> Floats:
    return block.values if block.controls is None else np.hstack([block.values, block.controls])


def joint(block: Block, rows: slice = slice(None)) -> Floats:
    parts = (block.values, block.controls, block.target)
    return np.column_stack([part[rows] for part in parts if part is not None])
