"""What becomes of a component when the row that drives it is left out."""

from dataclasses import dataclass

import numpy as np

from pcareport.core.components import Components
from pcareport.core.decomposition import decompose
from pcareport.core.groups import Grouping, leave_each_out
from pcareport.core.passes import positions
from pcareport.core.study import Study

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
    if not study.data or study.pair_weights:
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
    decomposition = decompose(next(leave_each_out(study.require_rows("refit"), apart)), study.scale)
    components = Components.leading(decomposition, min(study.kept, decomposition.rank))
    return components.rotated(study.rotation) if study.rotation and len(components) else components
