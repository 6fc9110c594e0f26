"""One tensor PCA. Centered and scaled, a cell is about Σ score × loading × strength."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.components import TIE, usual_signs
from pcareport.core.decomposition import resolve_scale
from pcareport.core.moments import EPSILON, in_range
from pcareport.core.naming import given_names
from pcareport.core.retention import ROUNDING
from pcareport.data.model import Dataset, Variable
from pcareport.errors import InputError
from pcareport.methods.tensor.fit.panel import BalancedPanel
from pcareport.methods.tensor.fit.terms import RankOneTerm, terms_of
from pcareport.methods.tensor.options import MOST_FOR_A_SHARE, TensorOptions

MOST_CELLS = 30_000_000
MOST_DESCRIBED = 4
MOSTLY = 0.5  # of the sum of a vector's sizes: a sum above it shows one prevailing sign

# The axes that each kind of centering averages over.
_AVERAGED = {"period": (0,), "overall": (0, 2), "entity": (2,)}
_WITHIN = {"period": " between entities", "entity": " over time"}


@dataclass(frozen=True)
class TensorFit:
    data: Dataset
    options: TensorOptions
    panel: BalancedPanel
    center: Floats  # it broadcasts against the panel's values
    scale: Floats  # per indicator
    spread: Floats  # per indicator: the root mean square once centered and scaled
    terms: tuple[RankOneTerm, ...]

    @classmethod
    def of(cls, data: Dataset, options: TensorOptions) -> Self:
        if (cells := data.n_rows * len(data.variables)) > MOST_CELLS:
            raise InputError(f"Tensor PCA takes at most {MOST_CELLS:,} cells, not {cells:,}.")
        panel = BalancedPanel.of(data)
        center, centered, sizes = _centered(data, panel, options.center)
        chosen = resolve_scale(options.scale, data.variables)
        scale = sizes if chosen is True else np.ones(len(sizes)) if chosen is False else chosen
        centered /= scale[:, None]
        terms = _enough_terms(centered, options.keep)
        fit = cls(data, options, panel, center, scale, sizes / scale, terms)
        _ = fit.given_names
        return fit

    @property
    def kept(self) -> int:
        return len(self.terms)

    @property
    def rank(self) -> int:
        """No component is found beyond those that are kept."""
        return self.kept

    @property
    def described(self) -> range:
        """The components that a report describes one by one."""
        return range(min(self.kept, MOST_DESCRIBED))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.data.variables

    @property
    def standardized(self) -> bool:
        return self.options.scale is True

    @property
    def share_margin(self) -> float:
        """How near a total comes to the target that it misses, or to the whole."""
        gaps = np.subtract.outer([1, min(self.options.keep, 1)], self.cumulative)
        return gaps[gaps > 1e-9].min(initial=1)

    def highest(self, index: int, count: int, sign: int = 1) -> Ints:
        """The entities that score highest, or lowest for `sign` −1; never more than half."""
        scores = sign * self.scores[:, index].round(9)
        found = largest(scores, min(count, len(scores) // 2))
        return found[scores[found] > scores.min()]

    @cached_property
    def given_names(self) -> dict[int, str]:
        return given_names(self.options.names, self.kept, self.kept, {})

    # The three modes, each with a column per component

    @cached_property
    def _modes(self) -> list[Floats]:
        """Unit vectors. The entities take whatever sign the other two modes leave them."""
        loadings, signed = np.column_stack([term.vectors[1] for term in self.terms]), []
        signs = usual_signs(loadings, loadings, self.variables)
        for term, across in zip(self.terms, signs, strict=True):
            entities, indicators, periods = term.vectors
            along = _period_sign(periods)
            signed.append((entities * across * along, indicators * across, periods * along))
        return [np.column_stack(mode) for mode in zip(*signed, strict=True)]

    @cached_property
    def scores(self) -> Floats:
        """Of the entities, with a root mean square of 1."""
        return self._modes[0] * np.sqrt(len(self.panel.entities))

    @cached_property
    def strengths(self) -> Floats:
        """Of the periods, with a root mean square of 1."""
        return self._modes[2] * np.sqrt(len(self.panel.periods))

    @cached_property
    def loadings(self) -> Floats:
        """Of the indicators. They carry the size of the term."""
        rows = len(self.panel.entities) * len(self.panel.periods)
        return self._modes[1] * [term.size for term in self.terms] / np.sqrt(rows)

    # The fit

    @cached_property
    def shares(self) -> Floats:
        """What each component takes off the sum of squares that the earlier ones leave."""
        return (self.loadings**2).sum(axis=0) / (self.spread @ self.spread)

    @property
    def cumulative(self) -> Floats:
        return np.minimum(np.cumsum(self.shares), 1)

    @property
    def falls_short(self) -> bool:
        """Whether the share that was asked for would take too many components."""
        return self.options.keep < 1 and self.cumulative[-1] < self.options.keep - ROUNDING

    @property
    def overlaps(self) -> list[Floats]:
        """For each mode, the cosines between the components' vectors."""
        return [mode.T @ mode for mode in self._modes]

    def _fitted(self) -> Floats:
        patterns = np.einsum("jk,tk->kjt", self.loadings, self.strengths)
        return np.tensordot(self.scores, patterns, 1)

    def reconstruct(self) -> Floats:
        return self.center + self._fitted() * self.scale[:, None]

    @cached_property
    def misfits(self) -> list[tuple[Floats, Floats]]:
        """For each mode: its members' sums of squares, and those of their residuals."""
        scaled = (self.panel.values - self.center) / self.scale[:, None]
        squares, left = scaled**2, (scaled - self._fitted()) ** 2
        return [(squares.sum(others), left.sum(others)) for others in ((1, 2), (0, 2), (0, 1))]

    def fits(self, mode: int) -> Floats:
        """The share of each member's sum of squares that is explained; NaN where it has none."""
        squares, left = self.misfits[mode]
        return 1 - left / np.where(squares > EPSILON * squares.mean(), squares, np.nan)


def _centered(data: Dataset, panel: BalancedPanel, how: str) -> tuple[Floats, Floats, Floats]:
    """The center, the centered values, and each indicator's root mean square about the center."""
    values, center = panel.values, np.zeros((1, 1, 1))
    with np.errstate(over="ignore", invalid="ignore"):
        if how in _AVERAGED:
            center = values.mean(axis=_AVERAGED[how], keepdims=True)
            center += (values - center).mean(axis=_AVERAGED[how], keepdims=True)
        centered = values - center
        sizes = np.sqrt(
            np.einsum("ijt,ijt->j", centered, centered) * len(data.variables) / values.size
        )
    for j in np.flatnonzero(sizes <= 4 * EPSILON * np.abs(center).max(axis=(0, 2))):
        raise InputError(
            f'"{data.variables[j].name}" does not vary{_WITHIN.get(how, "")}, so centering leaves '
            "nothing of it. Exclude it" + (', or give center="overall".' if how in _WITHIN else ".")
        )
    for j in np.flatnonzero(~in_range(sizes)):
        raise InputError(
            f'The values of "{data.variables[j].name}" are too large or too small to compute with. '
            "Rescale the column, or exclude it."
        )
    return center, centered, sizes


def _enough_terms(array: Floats, keep: float) -> tuple[RankOneTerm, ...]:
    found: list[RankOneTerm] = []
    wanted = (keep - ROUNDING) * np.vdot(array, array) if keep < 1 else np.inf
    for term in terms_of(array):
        found.append(term)
        wanted -= term.size**2
        if wanted <= 0 or len(found) == (MOST_FOR_A_SHARE if keep < 1 else keep):
            break
    if len(found) < keep:
        raise InputError(f"keep is {keep}, but nothing is left after component {len(found)}.")
    return tuple(found)


def _period_sign(vector: Floats) -> float:
    """Strengths are mostly positive. Where no sign prevails they rise, or at least end positive."""
    if abs(vector.sum()) > MOSTLY * np.abs(vector).sum():
        return np.sign(vector.sum())
    rise = vector @ np.linspace(-1, 1, len(vector))
    return float(np.sign(rise if abs(rise) > TIE else vector[np.abs(vector) > TIE][-1]))
