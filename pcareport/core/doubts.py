"""Why a component's name may be tentative."""

from dataclasses import dataclass
from typing import Literal

from pcareport.core.study import Study


@dataclass(frozen=True)
class Doubt:
    reason: Literal["no-structure", "tied", "untested"]
    pairs: tuple[range, ...] = ()  # the eigenvalues that are not shown to be distinct


def doubt_about(study: Study, component: int) -> Doubt | None:
    inference = study.inference
    if inference.wilks.rejected is False:
        return Doubt("untested" if inference.inconclusive else "no-structure")
    # A rotation undoes any mixing among the kept components, so only the cut matters.
    firsts = [study.kept - 1] if study.rotation else [component - 1, component]
    pairs = [range(i, i + 2) for i in firsts if 0 <= i < study.decomposition.rank - 1]
    verdicts = {pair: inference.distinct(pair) for pair in pairs}
    if tied := tuple(pair for pair in pairs if verdicts[pair] is False):
        return Doubt("tied", tied)
    return Doubt("untested") if None in verdicts.values() else None
