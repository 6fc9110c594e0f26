"""Increasing functions that replace the variables' values before anything else is done."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.model import Block

MOST_KNOTS = 10_000


@dataclass(frozen=True)
class Recoding:
    """Straight between the knots, and level beyond them. A variable with none keeps its values."""

    values: tuple[Floats, ...]  # by variable
    scores: tuple[Floats, ...]

    @classmethod
    def through(cls, values: list[Floats], scores: list[Floats]) -> Self:
        """Of very many knots, it keeps some that are evenly spaced in their scores."""

        def thinned(own: Floats) -> np.ndarray:
            if len(own) <= MOST_KNOTS:
                return np.arange(len(own))
            marks = np.searchsorted(own, np.linspace(own[0], own[-1], MOST_KNOTS // 2))
            return np.unique(np.clip([marks - 1, marks], 0, len(own) - 1))

        kept = list(map(thinned, scores))
        return cls(*(tuple(map(np.take, side, kept)) for side in (values, scores)))

    def __call__(self, block: Block) -> Block:
        return replace(block, values=_mapped(block.values, self.values, self.scores))

    def undone(self, scores: Floats) -> Floats:
        return _mapped(scores, self.scores, self.values)


def _mapped(table: Floats, before: tuple[Floats, ...], after: tuple[Floats, ...]) -> Floats:
    found = np.array(table, order="F")
    for column, x, y in zip(found.T, before, after, strict=True):
        if len(x):
            column[:] = np.interp(column, x, y)
    return found
