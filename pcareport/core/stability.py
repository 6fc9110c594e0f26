"""How stable a component is: whether it is tied with another, or rests on one row."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.core.components import Components
from pcareport.core.decomposition import decompose
from pcareport.core.fit import PCAFit
from pcareport.core.groups import Grouping, leave_each_out
from pcareport.core.inference.loadings import loading_limits
from pcareport.core.inference.outcomes import Limits
from pcareport.core.passes import positions

SAME_PATTERN = 0.95


@dataclass(frozen=True)
class DominantRow:
    """A row that supplies much of a component's variance, and what a refit without it gives."""

    label: str
    component: int
    contribution: float  # the row's share of the component's variance
    share_without: float  # of the most similar component in a refit without the row
    congruence: float  # of that component's loadings with these

    @property
    def survives(self) -> bool:
        return self.congruence >= SAME_PATTERN


def dominant_rows(fit: PCAFit, components: range) -> list[DominantRow]:
    if not fit.data or fit.estimate.reweighted:
        return []
    observations = fit.observations()
    rows = {index: row for index in components if (row := observations.dominant(index)) is not None}
    refits = {
        row: _refit(fit, int(observations.notables.positions[row])) for row in set(rows.values())
    }
    found = []
    for index, row in rows.items():
        ours, theirs = fit.components.loadings[:, index], refits[row].loadings
        cosines = np.abs(ours @ theirs) / np.linalg.norm(ours) / np.linalg.norm(theirs, axis=0)
        share = refits[row].shares[np.argmax(cosines)] if len(cosines) else 0.0
        contribution = float(observations.contributions(index)[row])
        congruence = float(cosines.max(initial=0))
        found.append(
            DominantRow(observations.labels[row], index, contribution, float(share), congruence)
        )
    return found


def _refit(fit: PCAFit, position: int) -> Components:
    apart = Grouping.of_rows(2, lambda block: (positions(block) != position).astype(np.int64))
    decomposition = decompose(
        next(leave_each_out(fit.require_rows("refit"), apart)), fit.estimate.scale
    )
    components = Components.leading(decomposition, min(fit.kept, decomposition.rank))
    return components.rotated(fit.rotation) if fit.rotation and len(components) else components


@dataclass(frozen=True)
class Doubt:
    """Why a component's name is tentative."""

    reason: Literal["no-structure", "tied", "untested"]
    pairs: tuple[range, ...] = ()  # the eigenvalues that are not shown to be distinct


def doubt_about(fit: PCAFit, component: int) -> Doubt | None:
    inference = fit.inference
    if inference.wilks.rejected is False:
        return Doubt("untested" if inference.inconclusive else "no-structure")
    # A rotation undoes any mixing among the kept components, so only the cut matters.
    firsts = [fit.kept - 1] if fit.rotation else [component - 1, component]
    pairs = [range(i, i + 2) for i in firsts if 0 <= i < fit.decomposition.rank - 1]
    verdicts = {pair: inference.distinct(pair) for pair in pairs}
    if tied := tuple(pair for pair in pairs if verdicts[pair] is False):
        return Doubt("tied", tied)
    return Doubt("untested") if None in verdicts.values() else None


def loading_intervals(fit: PCAFit, count: int) -> Limits:
    """For the first so many components; NaN for any that another sample could mix with others."""
    lower, upper = np.full((2, len(fit.variables), count), np.nan)
    stable = [i for i in range(count) if fit.inference.jackknife and not doubt_about(fit, i)]
    if stable:
        loadings = fit.loadings if fit.rotation else fit.loadings[:, : stable[-1] + 1]
        found = loading_limits(fit.inference, loadings, fit.rotation)
        lower[:, stable], upper[:, stable] = found.lower[:, stable], found.upper[:, stable]
    return Limits(lower, upper)
