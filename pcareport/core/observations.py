"""What the second pass finds in the rows: extremes, outliers, groups and a sample to draw."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.components import Components
from pcareport.core.moments import CrossProducts
from pcareport.core.passes import Standardized, Sums, lots, positions

FEW_ROWS = 60  # so few that all of them keep their labels
EXTREMES = 10
SAMPLE_SIZE = 20_000
NAMED_ROWS = 5_000
DOMINANT_SHARE = 0.25
FEWEST_FOR_SHAPE = 30
CURVED = 0.06  # a normal cloud has 0.5, and a uniform disc 0.17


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
    """The scores and distances of some rows, in their order in the data."""

    positions: Ints
    scores: Floats  # on the shown components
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
class NotableRows:
    """The rows that are extreme on some measure, with their labels."""

    points: Points
    labels: tuple[str, ...]
    farthest: Ints  # the variable in which each row is most extreme

    def __add__(self, later: Self) -> Self:
        points, labels = self.points + later.points, self.labels + later.labels
        rows, farthest = points.notable(), np.append(self.farthest, later.farthest)
        return type(self)(points[rows], tuple(labels[row] for row in rows), farthest[rows])


@dataclass(frozen=True)
class ObservationSums(Sums):
    """What the job finds in a block of rows. Those of all blocks add up."""

    notables: NotableRows
    sample: Points
    sample_labels: tuple[str, ...]  # empty for all but about `NAMED_ROWS` of them
    squares: Floats  # the weighted sums of squared scores
    outlying: Ints  # rows beyond the score cutoff, the residual cutoff, and either
    group_rows: Ints
    group_sums: Floats  # per group: its mass, then its weighted sums of scores
    supplementary: list[CrossProducts]  # of each such variable and the scores, where it is present


@dataclass(frozen=True, eq=False)
class ObservationJob:
    """The second-pass job that scores the rows on the `shown` components of `axes`.

    `axes` begins with the `kept` components, in which the distances are measured.
    """

    kept: Components
    axes: Components
    shown: tuple[int, ...]
    cutoffs: Cutoffs
    n_rows: int
    n_groups: int

    def __call__(self, rows: Standardized) -> ObservationSums:
        block, points = rows.block, self._points(rows)
        notable = points.notable()
        labels = tuple(block.labels.spoken(notable))
        far = points.score_distances > self.cutoffs.score
        off = points.residual_distances > self.cutoffs.residual
        places = lots(-1 - points.positions) * self.n_rows
        drawn, named = places <= SAMPLE_SIZE, np.flatnonzero(places <= NAMED_ROWS)
        names = np.full(len(points), "", object)
        names[named] = block.labels.spoken(named)
        grouped = points[points.groups >= 0]
        masses = [grouped.weights, *(grouped.scores.T * grouped.weights)]
        sums = [np.bincount(grouped.groups, each, self.n_groups) for each in masses]
        return ObservationSums(
            notables=NotableRows(points[notable], labels, rows.squares[notable].argmax(axis=1)),
            sample=points[drawn],
            sample_labels=tuple(names[drawn]),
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


@dataclass(frozen=True)
class Observations:
    """The rows on the components. A component goes by its index, and a row by its place in
    `notables`."""

    job: ObservationJob
    sums: ObservationSums
    alpha: float

    @property
    def labels(self) -> tuple[str, ...]:
        return self.sums.notables.labels

    @property
    def notables(self) -> Points:
        return self.sums.notables.points

    def scores(self, component: int, points: Points | None = None) -> Floats:
        points = self.notables if points is None else points
        return points.scores[:, self.job.shown.index(component)]

    def z_scores(self, component: int) -> Floats:
        return self.scores(component) / np.sqrt(self.job.axes.variances[component])

    def highest(self, component: int, count: int, sign: int = 1) -> Ints:
        """The rows that score highest, or lowest for `sign` −1; only those on that side of zero."""
        scores = sign * self.z_scores(component)
        rows = largest(scores, min(count, max(self.job.n_rows // 2, 1)))
        return rows[scores[rows] >= 0.005]

    def ends(self, component: int, count: int) -> tuple[Ints, Ints]:
        """The highest rows and the lowest."""
        return self.highest(component, count), self.highest(component, count, -1)

    def _squares(self, component: int) -> float:
        return self.sums.squares[self.job.shown.index(component)]

    def contributions(self, component: int) -> Floats:
        """Each row's share of the component's variance."""
        return self.notables.weights * self.scores(component) ** 2 / self._squares(component)

    def dominant(self, component: int) -> int | None:
        """The row with a quarter of the component's variance, if chance does not explain that."""
        n, contributions = self.job.n_rows, self.contributions(component)
        by_chance = special.betainccinv(0.5, (n - 2) / 2, self.alpha / n) * (n - 1) / n
        row = int(np.argmax(contributions))
        return row if contributions[row] > max(DOMINANT_SHARE, by_chance) else None

    @cached_property
    def outlyingness(self) -> Floats:
        """The larger of a row's two distances, as a multiple of its cutoff."""
        cutoffs, rows = self.job.cutoffs, self.notables
        return np.maximum(
            rows.score_distances / cutoffs.score, rows.residual_distances / cutoffs.residual
        )

    def outliers(self, count: int) -> Ints:
        rows = largest(self.outlyingness, count)
        return rows[self.outlyingness[rows] > 1]

    def group_means(self, component: int) -> Floats:
        """Of the scores; NaN for a group with no rows."""
        sums = self.sums.group_sums
        masses = np.where(sums[:, 0] > 0, sums[:, 0], np.nan)
        return sums[:, 1 + self.job.shown.index(component)] / masses

    def between_groups(self, component: int) -> float:
        """The share of the component's variance that lies between the groups."""
        present = self.sums.group_rows > 0
        masses, means = self.sums.group_sums[present, 0], self.group_means(component)[present]
        between = masses @ (means - np.average(means, weights=masses)) ** 2
        return float(between / self._squares(component))

    def supplementary_correlations(self, component: int) -> Floats:
        """NaN where the variable is present in too few rows, or constant."""
        pair = np.array([0, 1 + self.job.shown.index(component)])
        return np.array(
            [
                each.correlation(pair)[0, 1]
                if each.mass and each.n > 2 and not each.constant[pair].any()
                else np.nan
                for each in self.sums.supplementary
            ]
        )

    @cached_property
    def curved(self) -> bool:
        """Whether the bulk of the rows hugs a conic in the plane of the first two components."""
        if self.job.shown[:2] != (0, 1):
            return False
        plane = self.sums.sample.scores[:, :2]
        plane = plane / np.sqrt(self.job.axes.variances[:2])
        bulk = plane[(plane**2).sum(axis=1) < 3.5**2]
        return len(bulk) >= FEWEST_FOR_SHAPE and distance_to_conic(bulk) < CURVED


def distance_to_conic(points: Floats) -> float:
    """The mean squared distance from whitened points to the closest conic, by Taubin's measure."""
    directions, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    if sizes[1] <= 1e-6 * sizes[0]:
        return np.inf
    x, y = directions.T * np.sqrt(len(points))
    terms = np.column_stack([x, y, x * x, x * y, y * y])
    # For whitened points, the terms' gradients are orthogonal, with these mean squares.
    slopes = np.sqrt([1, 1, 4, 2, 4])
    return float(np.linalg.eigvalsh(np.cov((terms / slopes).T))[0])


@dataclass(frozen=True)
class Descriptives:
    """Each variable's range and skewness."""

    minimum: Floats
    maximum: Floats
    mass: float
    squares: Floats
    cubes: Floats

    @classmethod
    def of(cls, rows: Standardized) -> Self:
        z, values, weights = rows.z, rows.block.values, rows.weights
        seen = True if rows.block.filled is None else ~rows.block.filled
        return cls(
            minimum=values.min(axis=0, where=seen, initial=np.inf),
            maximum=values.max(axis=0, where=seen, initial=-np.inf),
            mass=float(weights.sum()),
            squares=weights @ rows.squares,
            cubes=np.einsum("i,ij,ij->j", weights, rows.squares, z),
        )

    def __add__(self, later: Self) -> Self:
        return type(self)(
            minimum=np.minimum(self.minimum, later.minimum),
            maximum=np.maximum(self.maximum, later.maximum),
            mass=self.mass + later.mass,
            squares=self.squares + later.squares,
            cubes=self.cubes + later.cubes,
        )

    @property
    def skewness(self) -> Floats:
        return self.cubes / self.mass / (self.squares / self.mass) ** 1.5
