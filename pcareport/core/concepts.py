"""Concepts, the user's names with their signed variables, matched to components."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.data.model import Variable
from pcareport.errors import InputError, unknown

# Above 1/√2, which a component reaches by being an even blend of two unrelated concepts.
GOOD_CONGRUENCE = 0.75

Mismatch = Literal["weak", "signs", "taken"]


@dataclass(frozen=True)
class Match:
    """A concept and the kept component closest to it."""

    name: str
    pattern: Floats  # 1, −1 or 0 per variable
    component: int
    congruence: float  # the cosine between the pattern and the standardized loadings
    sign: float  # what orients the component so that more of the concept is a higher score
    against: tuple[int, ...]  # the concept's variables that load the other way
    mismatch: Mismatch | None


def signed_pattern(terms: Sequence[str], variables: Sequence[Variable], owner: str) -> Floats:
    """`["a", "-b"]` as 1, −1 or 0 per variable. A variable goes by its name or its label."""
    index = {variable.label: j for j, variable in enumerate(variables)}
    index |= {variable.name: j for j, variable in enumerate(variables)}
    pattern = np.zeros(len(variables))
    for term in terms:
        signed = term not in index and term[:1] in "+-−"
        name = term[1:].strip() if signed else term
        if name not in index:
            cause = unknown("analysed variable", name, [each.name for each in variables])
            raise InputError(f"{owner}: {cause}")
        if pattern[index[name]]:
            raise InputError(f'{owner} lists "{name}" twice.')
        pattern[index[name]] = -1 if signed and term[0] != "+" else 1
    return pattern


def match_concepts(
    concepts: Mapping[str, Sequence[str]], variables: Sequence[Variable], components: Components
) -> tuple[Match, ...]:
    """Each concept's best component. Where two want the same one, the closer takes it."""
    loadings = components.standardized_loadings
    loadings = loadings / np.linalg.norm(loadings, axis=0)
    patterns = {
        name: signed_pattern(terms, variables, f'The concept "{name}"')
        for name, terms in concepts.items()
    }
    cosines = {name: each @ loadings / np.linalg.norm(each) for name, each in patterns.items()}
    matches: dict[str, Match] = {}
    for name in sorted(concepts, key=lambda name: -np.abs(cosines[name]).max()):
        best = int(np.argmax(np.abs(cosines[name])))
        congruence, sign = abs(cosines[name][best]), np.copysign(1, cosines[name][best])
        against = tuple(np.flatnonzero(patterns[name] * loadings[:, best] * sign < 0).tolist())
        mismatch: Mismatch | None = None
        if congruence < GOOD_CONGRUENCE:
            mismatch = "weak"
        elif against:
            mismatch = "signs"
        elif any(each.component == best and not each.mismatch for each in matches.values()):
            mismatch = "taken"
        matches[name] = Match(name, patterns[name], best, congruence, sign, against, mismatch)
    return tuple(matches[name] for name in concepts)
