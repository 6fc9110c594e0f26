"""Where the rows lie: the extreme ones, the outlying ones, and a sample to draw."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.components import Components
from pcareport.core.moments import CrossProducts
from pcareport.core.passes import Standardized, Sums, positions, scramble

FEW_ROWS = 60  # so few that all of them keep their labels
EXTREMES = 10
SAMPLE_SIZE = 20_000


@dataclass(frozen=True)
class Cutoffs:
    """Distances that some row of a normal sample of this size passes with probability alpha."""

    score: float
    residual: float  # infinite when nothing is dropped

    @classmethod
    def of(cls, kept: int, dropped: Floats, n_rows: int, alpha: float) -> Self:
        tail, score, residual = alpha / n_rows, np.inf, np.inf
        if kept < n_rows - 1:
            bound = special.betainccinv(kept / 2, (n_rows - kept - 1) / 2, tail)
            score = np.sqrt(bound / n_rows) * (n_rows - 1)
        if len(dropped):  # Box's approximation to a weighted sum of squares
            factor = (dropped**2).sum() / dropped.sum()
            residual = np.sqrt(factor * special.chdtri(dropped.sum() / factor, tail))
        return cls(float(score), float(residual))


@dataclass(frozen=True)
class Points:
    """Some rows, in their order in the data."""

    positions: Ints
    scores: Floats  # on the surveyed components
    score_distances: Floats
    residual_distances: Floats
    weights: Floats
    groups: Ints

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __add__(self, later: Self) -> Self:
        parts = ((getattr(self, each.name), getattr(later, each.name)) for each in fields(self))
        return type(self)(*map(np.concatenate, parts))

    def notable(self) -> Ints:
        """The rows that are extreme on some measure, or all of them when they are few."""
        if len(self) <= FEW_ROWS:
            return np.arange(len(self))
        scores = self.scores.T
        measures = [*scores, *-scores, self.score_distances, self.residual_distances]
        if np.ptp(self.weights):
            measures.extend(scores**2 * self.weights)
        return np.unique(np.concatenate([largest(each, EXTREMES) for each in measures]))


@dataclass(frozen=True)
class Notables:
    points: Points
    labels: tuple[str, ...]
    farthest: Ints  # the variable in which each row is most extreme

    def __add__(self, later: Self) -> Self:
        points, labels = self.points + later.points, self.labels + later.labels
        rows, farthest = points.notable(), np.append(self.farthest, later.farthest)
        return type(self)(points[rows], tuple(labels[row] for row in rows), farthest[rows])


@dataclass(frozen=True)
class Tally(Sums):
    notables: Notables
    sample: Points
    squares: Floats  # the weighted sums of squared scores
    outlying: Ints  # rows beyond the score cutoff, the residual cutoff, and either
    group_rows: Ints
    group_sums: Floats  # per group: its mass, then its weighted sums of scores
    supplementary: list[CrossProducts]  # of each such variable and the scores, where it is present


@dataclass(frozen=True, eq=False)
class Survey:
    """The second-pass job that tallies the rows on the `shown` components of `axes`.

    `axes` begins with the `kept` components, in which the distances are measured.
    """

    kept: Components
    axes: Components
    shown: tuple[int, ...]
    cutoffs: Cutoffs
    n_rows: int
    n_groups: int

    def __call__(self, rows: Standardized) -> Tally:
        block, points = rows.block, self._points(rows)
        notable = points.notable()
        labels = tuple(block.labels.spoken(notable))
        far = points.score_distances > self.cutoffs.score
        off = points.residual_distances > self.cutoffs.residual
        drawn = scramble(-1 - points.positions) / 2.0**63 <= SAMPLE_SIZE / self.n_rows
        grouped = points[points.groups >= 0]
        masses = [grouped.weights, *(grouped.scores.T * grouped.weights)]
        sums = [np.bincount(grouped.groups, each, self.n_groups) for each in masses]
        return Tally(
            notables=Notables(points[notable], labels, rows.squares[notable].argmax(axis=1)),
            sample=points[drawn],
            squares=points.weights @ points.scores**2,
            outlying=np.array([far.sum(), off.sum(), (far | off).sum()]),
            group_rows=np.bincount(grouped.groups, minlength=self.n_groups),
            group_sums=np.column_stack(sums).astype(float),
            supplementary=[
                _with_scores(column, points)
                for column in ([] if block.supplementary is None else block.supplementary.T)
            ],
        )

    def _points(self, rows: Standardized) -> Points:
        kept, block = self.kept, rows.block
        spread = rows.sd / kept.scale
        scores = rows.z @ (self.axes.weights * spread[:, None])
        kept_scores = scores[:, : len(kept)]
        residuals = np.zeros(len(block))
        if np.isfinite(self.cutoffs.residual):
            pattern = kept.z_scores(kept.loadings).T / spread
            gaps = np.matmul(kept_scores, pattern, out=np.empty_like(rows.z))
            gaps -= rows.z
            gaps *= gaps
            residuals = np.sqrt(gaps @ spread**2)
        whitened = kept.whitened(kept_scores)
        return Points(
            positions=positions(block),
            scores=scores[:, self.shown],
            score_distances=np.sqrt(np.einsum("ij,ij->i", whitened, whitened)),
            residual_distances=residuals,
            weights=rows.weights,
            groups=np.full(len(block), -1) if block.groups is None else block.groups,
        )


def _with_scores(column: Floats, points: Points) -> CrossProducts:
    present = np.isfinite(column)
    values = np.column_stack([column, points.scores])
    return CrossProducts.of(values[present], points.weights[present])
