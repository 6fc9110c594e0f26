"""Which components make the index, and which end of each is the better one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.components import Components, leading_variables
from pcareport.core.concepts import Match, signed_pattern
from pcareport.core.fit import MOST_DESCRIBED, PCAFit
from pcareport.core.naming import key
from pcareport.errors import InputError
from pcareport.methods.ranking.options import IndexOptions

CLEAR_LOADING = 0.3  # a declared variable below this has no say, unless it leads the component
OVERRULED = 0.5  # of the declared loadings on one side; as much on the other is a contradiction
NEARLY_LARGEST = 0.6  # of a variable's loadings; the first component to reach it owns the variable

Lack = Literal["undeclared", "contrast"]  # why a component has no direction


@dataclass(frozen=True)
class Direction:
    component: int
    reversed: bool  # from the sign that the PCA gave it
    anchors: Floats  # 1 or −1 for the variables that say which way is up, and 0 for the rest
    by_concept: bool


def declared_pattern(fit: PCAFit, options: IndexOptions) -> Floats:
    """1 for a good variable, −1 for a bad one, and 0 for the rest. Options overrule a codebook."""
    good = signed_pattern(options.good or (), fit.variables, "good")
    bad = signed_pattern(options.bad or (), fit.variables, "bad")
    for j in np.flatnonzero(good * bad):
        raise InputError(f'"{fit.variables[j].name}" is declared both good and bad.')
    return np.where(good - bad, good - bad, [each.direction for each in fit.variables])


def direction_of(fit: PCAFit, component: int, declared: Floats, combined: bool) -> Direction:
    """Of a component that was asked for. One without a direction is refused."""
    found = _oriented(fit, component, declared)
    if isinstance(found, Direction):
        return found
    explained = _undeclared if found == "undeclared" else _contradictory
    raise InputError(explained(fit, component, declared) + _one_only(combined))


def standing_out(fit: PCAFit, declared: Floats) -> tuple[list[Direction], dict[int, Lack]]:
    """The dimensions that stand out and have a direction, and why the others have none.

    The data alone decide which component owns each variable. One that mainly sets the variables of
    earlier ones against each other is a contrast, whatever is declared. And a declaration that an
    earlier component already bears out has no say in a later one. So it does not matter which of a
    dimension's variables are declared.
    """
    # The later components of categories are mostly curves of the first.
    categories = fit.folding.categorical.any()
    count = fit.kept if fit.rotation else 1 if categories else min(fit.n_dimensions or 1, fit.kept)
    sizes = np.abs(fit.components.standardized_loadings[:, :count])
    near = sizes >= (1 if fit.rotation else NEARLY_LARGEST) * sizes.max(axis=1, keepdims=True)
    free, unheard = np.ones(len(sizes), bool), declared.copy()
    found: dict[int, Direction | Lack] = {}
    for i, squares in enumerate(sizes.T**2):
        own = free & near[:, i] & _heard(fit, i)
        separate = fit.rotation or i in fit.matched or 2 * squares[free].sum() > squares.sum()
        voters = unheard * (own if unheard[own].any() or fit.rotation else free)
        found[i] = verdict = _oriented(fit, i, voters) if separate else "contrast"
        if verdict != "contrast":
            free &= ~own
        if isinstance(verdict, Direction) and not fit.rotation:
            unheard[_votes(fit, i, declared) * (-1 if verdict.reversed else 1) > 0] = 0
    if not any(isinstance(each, Direction) for each in found.values()):
        found[0] = direction_of(fit, 0, declared, combined=False)
    lacking = {i: each for i, each in found.items() if not isinstance(each, Direction)}
    return [each for each in found.values() if isinstance(each, Direction)], lacking


def _heard(fit: PCAFit, component: int) -> Mask:
    heard = np.abs(fit.components.standardized_loadings[:, component]) >= CLEAR_LOADING
    heard[leading_variables(fit.components.loadings[:, component])] = True
    return heard


def _votes(fit: PCAFit, component: int, declared: Floats) -> Floats:
    return declared * fit.components.standardized_loadings[:, component] * _heard(fit, component)


def _oriented(fit: PCAFit, component: int, declared: Floats) -> Direction | Lack:
    """By the good and bad variables, or by a concept if none of them loads clearly."""
    votes = _votes(fit, component, declared)
    if not votes.any():
        if component not in fit.matched:
            return "undeclared"
        pattern = fit.matched[component].pattern
        anchors = pattern * np.sign(pattern @ fit.components.standardized_loadings[:, component])
        return Direction(component, False, anchors, by_concept=True)
    weaker, stronger = sorted([votes[votes > 0].sum(), -votes[votes < 0].sum()])
    if weaker >= OVERRULED * stronger:
        return "contrast"
    sign = np.sign(votes.sum())
    return Direction(component, bool(sign < 0), declared * (sign * votes > 0), by_concept=False)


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


def _contradictory(fit: PCAFit, component: int, declared: Floats) -> str:
    loadings = fit.components.standardized_loadings[:, component]
    votes = _votes(fit, component, declared)
    first, second = (
        f'"{fit.variables[j].name}" is {"good" if declared[j] > 0 else "bad"} and loads '
        f"{loadings[j]:.2f}"
        for j in sorted([votes.argmax(), votes.argmin()])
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

    @property
    def is_general(self) -> bool:
        """Whether the index sums up all the variables, and not one aspect of them."""
        return len(self.chosen) > 1 or (self.chosen == [0] and not self.rotation)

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
