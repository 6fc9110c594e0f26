"""The columns of a regression: the predictors, then the controls, then the target."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.analysis import groups
from pcareport.analysis.moments import (
    CenteredRows,
    CrossProducts,
    Moments,
    is_counted,
    is_wide,
    screened,
)
from pcareport.analysis.passes import gather
from pcareport.arrays import Floats
from pcareport.data.model import Block, Control, Dataset, Variable
from pcareport.data.reading import Reading
from pcareport.errors import InputError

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
    reading: Reading

    @classmethod
    def of(cls, data: Dataset) -> Self:
        assert data.target is not None
        return cls(data.variables, data.controls, data.target, Reading.of(data))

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


def joint(block: Block) -> Floats:
    parts = (block.values, block.controls, block.target)
    return np.column_stack([part for part in parts if part is not None])


def joint_moments(data: Dataset, design: Design) -> Moments:
    moments, unusable = screened(data, joint)
    names = [*design.names[1:], design.target.name]
    for index in unusable:
        raise InputError(
            f'"{names[index]}" is constant, or its values are too large or differ too little to '
            "compute with, so it cannot enter a regression."
        )
    return moments


def own_moments(data: Dataset, grouping: groups.Grouping) -> list[CrossProducts]:
    """The joint moments of each group's rows."""
    counted = is_counted(data)
    return gather(data, lambda block: groups.group_moments(block, grouping, counted, joint))


def splits(data: Dataset, grouping: groups.Grouping) -> Iterator[tuple[Moments, Moments]]:
    """For each group in turn: the moments of all other rows, and those of its own."""
    if not is_wide(data):
        parts = own_moments(data, grouping)
        yield from zip(groups.complements(parts), parts, strict=True)
        return
    block = data.rows.whole()
    deal, values = grouping.deal(block), joint(block)
    for group, rest in enumerate(groups.leave_each_out(data, grouping, joint)):
        inside = deal.groups == group
        weights = None if deal.weights is None else deal.weights[inside]
        masses = np.bincount(deal.rows[inside], weights, len(block)).astype(np.float64)
        yield rest, CenteredRows.of(values[masses > 0], masses[masses > 0], is_counted(data))


def scatter_times(moments: Moments, combinations: Floats) -> Floats:
    """The centered cross-products of the columns with some combinations of them."""
    if isinstance(moments, CrossProducts):
        return moments.scatter @ combinations
    assert isinstance(moments, CenteredRows)
    rows = moments.shifted - np.outer(moments.roots, moments.offset)
    return rows.T @ (rows @ combinations)


def products_about(center: Moments, moments: Moments, combinations: Floats) -> Floats:
    """The same, about the mean of other rows."""
    shift = center.gap_to(moments)
    return scatter_times(moments, combinations) + np.outer(
        moments.mass * shift, shift @ combinations
    )
