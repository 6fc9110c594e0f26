"""How stable a component is: whether it is tied with another, or rests on one row."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.core.components import Components
from pcareport.core.decomposition import decompose
from pcareport.core.fit import Study
from pcareport.core.groups import Grouping, leave_each_out
from pcareport.core.passes import positions

SAME_PATTERN = 0.95


@dataclass(frozen=True)
class Driver:
    label: str
    component: int
    contribution: float  # the row's share of the component's variance
    share_without: float  # of the most similar component in a refit without the row
    congruence: float  # of that component's loadings with these

    @property
    def survives(self) -> bool:
        return self.congruence >= SAME_PATTERN


def drivers(study: Study, components: range) -> list[Driver]:
    if not study.data or study.estimate.reweighted:
        return []
    cloud = study.cloud()
    rows = {index: row for index in components if (row := cloud.driver(index)) is not None}
    refits = {row: _refit(study, int(cloud.notables.positions[row])) for row in set(rows.values())}
    found = []
    for index, row in rows.items():
        ours, theirs = study.components.loadings[:, index], refits[row].loadings
        cosines = np.abs(ours @ theirs) / np.linalg.norm(ours) / np.linalg.norm(theirs, axis=0)
        share = refits[row].shares[np.argmax(cosines)] if len(cosines) else 0.0
        contribution = float(cloud.contributions(index)[row])
        congruence = float(cosines.max(initial=0))
        found.append(Driver(cloud.labels[row], index, contribution, float(share), congruence))
    return found


def _refit(study: Study, position: int) -> Components:
    apart = Grouping.of_rows(2, lambda block: (positions(block) != position).astype(np.int64))
    decomposition = decompose(
        next(leave_each_out(study.require_rows("refit"), apart)), study.estimate.scale
    )
    components = Components.leading(decomposition, min(study.kept, decomposition.rank))
    return components.rotated(study.rotation) if study.rotation and len(components) else components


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
