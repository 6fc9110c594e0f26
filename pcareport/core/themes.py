"""Themes, the named groups of variables, and how components load on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Variable

RUNNER_UP = 0.6  # of the first theme's mean squared loading
COVERED = 0.5  # of a component's squared loadings, for themes to describe it
ONE_SIGN = 0.75  # of a theme's squared loadings, for it to stand at one end of a component
LEANING = 0.6  # will do, opposite a theme that stands at the other


@dataclass(frozen=True)
class Themes:
    names: tuple[str, ...]
    members: tuple[Ints, ...]

    @classmethod
    def of(cls, variables: Sequence[Variable]) -> Self:
        found: dict[str, list[int]] = {}
        for j, variable in enumerate(variables):
            if variable.theme:
                found.setdefault(variable.theme, []).append(j)
        return cls(tuple(found), tuple(map(np.array, found.values())))

    def __len__(self) -> int:
        return len(self.names)

    def mean_squares(self, loadings: Floats) -> Floats:
        """By theme. Of correlations, these are the mean R²."""
        return np.array([(loadings[each] ** 2).mean(axis=0) for each in self.members])

    def leading(self, loadings: Floats) -> list[int]:
        """The themes of one component, the strongest first; none if they miss half of it."""
        if not self.names:
            return []
        means = self.mean_squares(loadings).round(12)
        held = means * list(map(len, self.members)) / (loadings @ loadings)
        order = np.argsort(-means, kind="stable")
        enough = int(np.searchsorted(np.cumsum(held[order]), COVERED))
        if enough == len(order):
            return []
        return order[: max(enough + 1, (means >= RUNNER_UP * means.max()).sum())].tolist()

    def side(self, theme: int, loadings: Floats, needed: float = ONE_SIGN) -> int:
        """1 or −1; 0 for a theme whose variables pull both ways."""
        own = loadings[self.members[theme]]
        rising = (own[own > 0] ** 2).sum() / max(own @ own, 1e-300)
        return int(rising >= needed) - int(rising <= 1 - needed)
