"""Which end of each component is the better one, since a component's own sign is arbitrary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components, leading_variables
from pcareport.core.concepts import Match, signed_pattern
from pcareport.core.fit import MOST_DESCRIBED, PCAFit
from pcareport.core.naming import key
from pcareport.errors import InputError
from pcareport.methods.ranking.options import IndexOptions

CLEAR_LOADING = 0.3  # a declared variable below this has no say, unless it leads the component
OVERRULED = 0.5  # of the largest declared loading; a larger one against it is a contradiction


@dataclass(frozen=True)
class Direction:
    component: int
    reversed: bool  # from the sign that the PCA gave it
    anchors: Floats  # 1 or −1 for the variables that say which way is up, and 0 for the rest
    by_concept: bool


def declared_pattern(fit: PCAFit, options: IndexOptions) -> Floats:
    """1 for a good variable, −1 for a bad one, and 0 for the rest."""
    good = signed_pattern(options.good or (), fit.variables, "good")
    bad = signed_pattern(options.bad or (), fit.variables, "bad")
    for j in np.flatnonzero(good * bad):
        raise InputError(f'"{fit.variables[j].name}" is declared both good and bad.')
    return good - bad


def direction_of(fit: PCAFit, component: int, declared: Floats, combined: bool) -> Direction:
    """Oriented by the good and bad variables, or by a concept if none of them loads clearly."""
    components = fit.components
    votes = declared * components.standardized_loadings[:, component]
    heard = np.abs(votes) >= CLEAR_LOADING
    heard[leading_variables(components.loadings[:, component])] = True
    votes *= heard
    if not votes.any():
        if component in fit.matched:
            return Direction(component, False, fit.matched[component].pattern, by_concept=True)
        raise InputError(_undeclared(fit, component, declared) + _one_only(combined))
    weaker, stronger = sorted([votes.max(initial=0), -votes.min(initial=0)])
    if weaker >= OVERRULED * stronger:
        pair = sorted([int(votes.argmax()), int(votes.argmin())])
        raise InputError(_contradictory(fit, component, declared, pair) + _one_only(combined))
    sign = 1 if votes.max() == stronger else -1
    return Direction(component, sign < 0, declared * (sign * votes > 0), by_concept=False)


def _undeclared(fit: PCAFit, component: int, declared: Floats) -> str:
    leading = leading_variables(fit.components.loadings[:, component])
    names = [f'"{fit.variables[j].name}"' for j in leading[:4]]
    causes = ["None of the good or bad variables loads clearly on it."] if declared.any() else []
    causes += [
        f'The concept "{match.name}" does not match it well enough.'
        for match in fit.matches
        if match.component == component
    ]
    return " ".join(
        [
            f"Nobody has said which way is up for {key(component)}, so the ranking could come out "
            "upside down.",
            *causes,
            f"It is led by {', '.join(names)}. Declare one of these good or bad, as in "
            f"good=[{names[0]}] or bad=[{names[0]}] (--good or --bad on the command line), or "
            "define a concept that matches it.",
        ]
    )


def _contradictory(fit: PCAFit, component: int, declared: Floats, pair: Sequence[int]) -> str:
    loadings = fit.components.standardized_loadings[:, component]
    first, second = (
        f'"{fit.variables[j].name}" is {"good" if declared[j] > 0 else "bad"} and loads '
        f"{loadings[j]:.2f}"
        for j in pair
    )
    return (
        f"The direction of {key(component)} is contradictory: {first}, but {second}, so neither "
        "end of it is the better one. Declare only the variable that should decide"
        + ("." if fit.rotation else ', or separate them with rotation="varimax".')
    )


def _one_only(combined: bool) -> str:
    return ' To rank by one component alone, name it: component="PC1".' if combined else ""


@dataclass(frozen=True, kw_only=True)
class OrientedFit(PCAFit):
    """A PCA in which a higher score is better on every component of an index.

    A reversed component's name and concept are reversed too, so that the report agrees with the
    ranking.
    """

    original: PCAFit
    directions: tuple[Direction, ...]
    opposite: Callable[[str], str]  # what a name becomes when its component is reversed

    @classmethod
    def along(
        cls, fit: PCAFit, directions: Sequence[Direction], opposite: Callable[[str], str]
    ) -> Self:
        shared = {each.name: getattr(fit, each.name) for each in fields(PCAFit) if each.init}
        return cls(**shared, original=fit, directions=tuple(directions), opposite=opposite)

    @property
    def chosen(self) -> list[int]:
        """The components of the index."""
        return [each.component for each in self.directions]

    @cached_property
    def _signs(self) -> Floats:
        signs = np.ones(self.kept)
        signs[[each.component for each in self.directions if each.reversed]] = -1
        return signs

    @property
    def described(self) -> range:
        """Up to the index's last component, and the two on the maps."""
        needed = max(self.directions[-1].component + 1, 2)
        return range(min(needed, self.kept, MOST_DESCRIBED))

    @cached_property
    def components(self) -> Components:
        return self.original.components.flipped(self._signs)

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        return tuple(
            replace(each, name=self.opposite(each.name), pattern=-each.pattern, sign=-each.sign)
            if self._signs[each.component] < 0 and not each.mismatch
            else each
            for each in self.original.matches
        )

    @cached_property
    def given_names(self) -> dict[int, str]:
        return {
            index: self.opposite(name) if self._signs[index] < 0 else name
            for index, name in self.original.given_names.items()
        }
