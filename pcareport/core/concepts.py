"""Concepts, the user's names with their signed variables, matched to components."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.data.model import Variable
from pcareport.errors import InputError, unknown

# Above 1/√2, which a component reaches by being an even blend of two unrelated concepts.
GOOD_MATCH = 0.75

Mismatch = Literal["weak", "signs", "taken", "shared"]


@dataclass(frozen=True)
class Match:
    """A concept and the kept component closest to it."""

    name: str
    pattern: Floats  # 1, −1 or 0 per variable
    component: int
    congruence: float  # the cosine between the pattern and the standardized loadings
    correlation: float  # of the component with the concept's variables, summed
    sign: float  # what orients the component so that more of the concept is a higher score
    against: tuple[int, ...]  # the concept's variables that load the other way
    mismatch: Mismatch | None


def signed_pattern(terms: Sequence[str], variables: Sequence[Variable], owner: str) -> Floats:
    """`["a", "-b"]` as 1, −1 or 0 per variable. A variable goes by its name or its label,
    and a level as in "floor=tile"."""
    index = {variable.label: j for j, variable in enumerate(variables)}
    index |= {variable.name: j for j, variable in enumerate(variables)}
    pattern = np.zeros(len(variables))
    for term in terms:
        signed = term not in index and term[:1] in "+-−"
        name, sign = (term[1:].strip(), 1 if term[0] == "+" else -1) if signed else (term, 1)
        category, _, answer = name.partition("=")
        if name not in index and answer.casefold() in ("yes", "no", "1", "0") and category in index:
            name, sign = category, sign * (1 if answer.casefold() in ("yes", "1") else -1)
        if name not in index and (levels := [v.name for v in variables if v.category == name]):
            raise InputError(
                f'{owner}: "{name}" is a category. Name a level: {", ".join(levels[:8])}.'
            )
        if name not in index:
            cause = unknown("analysed variable", name, [each.name for each in variables])
            raise InputError(f"{owner}: {cause}")
        if pattern[index[name]]:
            raise InputError(f'{owner} lists "{name}" twice.')
        pattern[index[name]] = sign
    return pattern


def match_concepts(
    concepts: Mapping[str, Sequence[str]],
    variables: Sequence[Variable],
    components: Components,
    whole: Components | None = None,
) -> tuple[Match, ...]:
    """Each concept's best component. Where two want the same one, the closer takes it.

    A concept may list a component's leading variables, or just a few markers of it. The first
    shows in the congruence, the second in the correlation. `whole` has every component.
    """
    found = [
        _closest(name, signed_pattern(terms, variables, f'The concept "{name}"'), components, whole)
        for name, terms in concepts.items()
    ]
    good = sorted((each for each in found if not each.mismatch), key=lambda m: -m.congruence)

    def against_rivals(match: Match) -> Match:
        rivals = [each for each in good if each.component == match.component]
        if match.mismatch or len(rivals) == 1:
            return match
        blended = not all((each.pattern * rivals[0].pattern).any() for each in rivals)
        if blended and rivals[0].congruence < GOOD_MATCH:
            return replace(match, mismatch="shared")
        return match if match is rivals[0] else replace(match, mismatch="taken")

    return tuple(map(against_rivals, found))


def _closest(name: str, pattern: Floats, components: Components, whole: Components | None) -> Match:
    loadings = components.standardized_loadings
    cosines = pattern @ loadings / np.linalg.norm(loadings, axis=0) / np.linalg.norm(pattern)
    # Both signs weigh the same, so that a contrast holds nothing of a common level.
    weights = pattern / np.where(pattern > 0, (pattern > 0).sum(), (pattern < 0).sum()).clip(1)
    spread = np.linalg.norm(weights @ (whole or components).standardized_loadings)
    correlations = weights @ components.correlations / max(float(spread), 1e-8)
    closeness = np.where(np.abs(cosines) > np.abs(correlations), cosines, correlations)
    congruent = np.abs(cosines).max() >= GOOD_MATCH
    best = int(np.argmax(np.abs(cosines if congruent else closeness)))
    sign = np.copysign(1, closeness[best])
    against = tuple(np.flatnonzero(pattern * loadings[:, best] * sign < 0).tolist())
    weak = abs(closeness[best]) < GOOD_MATCH
    mismatch: Mismatch | None = "weak" if weak else "signs" if against else None
    congruence, correlation = abs(cosines[best]), abs(correlations[best])
    return Match(name, pattern, best, congruence, correlation, sign, against, mismatch)
