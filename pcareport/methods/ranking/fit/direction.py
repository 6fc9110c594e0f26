"""Which components make the index, and which end of each is the better one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, combinations, product
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.core.components import Components, leading_variables
from pcareport.core.concepts import Match, signed_pattern
from pcareport.core.fit import MOST_DESCRIBED, PCAFit
from pcareport.core.moments import CHUNK_CELLS
from pcareport.core.naming import key
from pcareport.errors import InputError
from pcareport.methods.ranking.options import IndexOptions

CLEAR_LOADING = 0.3  # a declared variable below this has no say, unless it leads the component
OVERRULED = 0.5  # of the declared loadings on one side; as much on the other is a contradiction
NEARLY_LARGEST = 0.6  # of a variable's loadings; it belongs to the dimensions that reach this
MOST_BLENDED = 8  # dimensions, of which every choice of signs is tried

Lack = Literal["undeclared", "contrast", "reflected"]  # why a dimension is not counted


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
    """Of a component that was asked for: by the declared variables, or else by its concept."""
    votes = _votes(fit, component, declared)
    weaker, stronger = sorted([votes[votes > 0].sum(), -votes[votes < 0].sum()])
    if weaker < OVERRULED * stronger or (not stronger and component in fit.matched):
        return _turned(fit, component, declared, np.sign(votes.sum()) or 1)
    alone = ' To rank by one component alone, name it: component="PC1".' if combined else ""
    raise InputError(_lack_of_direction(fit, component, declared) + alone)


def standing_out(fit: PCAFit, declared: Floats) -> tuple[list[Direction], dict[int, Lack]]:
    """The dimensions of the default index, and why the others that stand out are not among them.

    The data alone decide which blends of dimensions are possible. Each gains from a declaration
    that it bears out, and loses by one whose opposite it bears out. The simplest of the best wins.
    So a further declaration that the winner bears out cannot change it: no rival gains more.
    """
    # The later components of categories are mostly curves of the first.
    categories = fit.folding.categorical.any()
    count = fit.kept if fit.rotation else 1 if categories else min(fit.n_dimensions or 1, fit.kept)
    components, said = fit.components, np.flatnonzero(declared)
    loadings = components.standardized_loadings[:, :count]
    heard = np.column_stack([_heard(fit, i) for i in range(count)])
    sizes = np.abs(loadings).max(axis=1)
    belongs = heard & (np.abs(loadings) >= NEARLY_LARGEST * sizes[:, None])

    def is_separate(i: int, others: Sequence[int]) -> bool:
        squares, taken = loadings[:, i] ** 2, belongs[:, others].any(axis=1)
        return bool(fit.rotation or i in fit.matched or squares @ taken < squares @ ~taken)

    def gains(blends: Floats) -> Floats:
        """Each array here is blends × declared variables."""
        parts, used = blends * components.variances[:count], blends != 0
        variances = (parts @ components.intercorrelations[:count, :count] * parts).sum(axis=1)
        ways = np.sign(blends * np.sqrt(np.abs(parts)) @ components.weights[said, :count].T)
        covariances = ways * (parts @ components.correlations[said, :count].T)
        clear = (covariances >= CLEAR_LOADING * np.sqrt(variances)[:, None]) & (
            used @ heard[said].T
        )
        verdicts = declared[said] * ways * (clear | (used @ belongs[said].T))
        return np.where(verdicts < 0, -1 / OVERRULED, verdicts) @ sizes[said]

    named = [i for i in fit.matched if i < count]
    free = sorted({*range(count)} - {*named}, key=lambda i: not heard[said, i].any())[:MOST_BLENDED]
    blends = np.array(list(_blends(count, named, sorted(free), is_separate)))
    batches = np.array_split(blends, len(blends) * len(said) // CHUNK_CELLS + 1)
    signs = blends[np.concatenate(list(map(gains, batches))).round(9).argmax()]
    chosen = np.flatnonzero(signs).tolist()
    # Variables that belong elsewhere are too weak a reason to turn a dimension either way.
    if not (belongs[said][:, chosen].any() or fit.matched.keys() & chosen):
        raise InputError(_lack_of_direction(fit, 0, declared * (not chosen)))

    def lack(i: int) -> Lack:
        votes = _votes(fit, i, declared * belongs[:, i])
        if votes.min() < 0 < votes.max() or not is_separate(i, [j for j in chosen if j < i]):
            return "contrast"
        return "reflected" if votes.any() else "undeclared"

    directions = [_turned(fit, i, declared, signs[i]) for i in chosen]
    return directions, {i: lack(i) for i in range(count) if not signs[i]}


def _blends(
    count: int, named: list[int], free: list[int], is_separate: Callable[..., bool]
) -> Iterator[Floats]:
    """Each dimension's sign in a possible index, or 0; from the fewest and largest dimensions.

    Those that a concept names are always in. No other may mainly contrast an earlier one's
    variables.
    """
    for more in chain.from_iterable(combinations(free, size) for size in range(len(free) + 1)):
        chosen = sorted([*named, *more])
        if all(is_separate(i, chosen[:place]) for place, i in enumerate(chosen)):
            for turns in product((1, -1), repeat=min(len(chosen), MOST_BLENDED)):
                signs = np.zeros(count)
                signs[chosen] = 1
                signs[chosen[:MOST_BLENDED]] = turns
                yield signs


def _heard(fit: PCAFit, component: int) -> Mask:
    heard = np.abs(fit.components.standardized_loadings[:, component]) >= CLEAR_LOADING
    heard[leading_variables(fit.components.loadings[:, component])] = True
    return heard


def _votes(fit: PCAFit, component: int, declared: Floats) -> Floats:
    return declared * fit.components.standardized_loadings[:, component] * _heard(fit, component)


def _turned(fit: PCAFit, component: int, declared: Floats, sign: float) -> Direction:
    anchors = declared * (sign * _votes(fit, component, declared) > 0)
    if by_concept := component in fit.matched and not anchors.any():
        pattern = fit.matched[component].pattern
        leaning = pattern @ fit.components.standardized_loadings[:, component]
        anchors = sign * np.sign(leaning) * pattern
    return Direction(component, bool(sign < 0), anchors, by_concept)


def _lack_of_direction(fit: PCAFit, component: int, declared: Floats) -> str:
    votes, names = _votes(fit, component, declared), [f'"{each.name}"' for each in fit.variables]
    if votes.min() < 0 < votes.max():
        first, second = (
            f"{names[j]} is {'good' if declared[j] > 0 else 'bad'} and loads "
            f"{votes[j] * declared[j]:.2f}"
            for j in sorted([votes.argmax(), votes.argmin()])
        )
        return (
            f"The direction of {key(component)} is contradictory: {first}, but {second}, so "
            "neither end of it is the better one. Declare only the variable that should decide"
            + ("." if fit.rotation else ', or separate them with rotation="varimax".')
        )
    leading = [names[j] for j in leading_variables(fit.components.loadings[:, component])[:4]]
    causes = ["None of the good or bad variables loads clearly on it. "] * bool(declared.any())
    near = (match.name for match in fit.matches if match.component == component)
    causes += [f'The concept "{name}" does not match it well enough. ' for name in near]
    return (
        f"Nobody has said which way is up for {key(component)}, so the ranking could come out "
        f"upside down. {''.join(causes)}It is led by {', '.join(leading)}. Declare one of these "
        f"good or bad, as in good=[{leading[0]}] or bad=[{leading[0]}] (--good or --bad on the "
        "command line), or define a concept that matches it."
    )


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
