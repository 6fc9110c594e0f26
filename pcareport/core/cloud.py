"""What the tally of the rows shows: extremes, outliers, groups, and the cloud's shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.observations import Points, Survey, Tally

DRIVING_SHARE = 0.25
FEWEST_FOR_SHAPE = 30
CURVED = 0.06  # a normal cloud has 0.5, and a uniform disc 0.17


@dataclass(frozen=True)
class Cloud:
    """Components go by their index in the study; rows, by their place among the notables."""

    survey: Survey
    tally: Tally
    alpha: float

    @property
    def labels(self) -> tuple[str, ...]:
        return self.tally.notables.labels

    @property
    def notables(self) -> Points:
        return self.tally.notables.points

    def scores(self, component: int, points: Points | None = None) -> Floats:
        points = self.notables if points is None else points
        return points.scores[:, self.survey.shown.index(component)]

    def z_scores(self, component: int) -> Floats:
        return self.scores(component) / np.sqrt(self.survey.axes.variances[component])

    def highest(self, component: int, count: int, sign: int = 1) -> Ints:
        """The rows that score highest, or lowest for `sign` −1; only those on that side of zero."""
        scores = sign * self.z_scores(component)
        rows = largest(scores, min(count, max(self.survey.n_rows // 2, 1)))
        return rows[scores[rows] >= 0.005]

    def ends(self, component: int, count: int) -> tuple[Ints, Ints]:
        """The highest rows and the lowest."""
        return self.highest(component, count), self.highest(component, count, -1)

    def _squares(self, component: int) -> float:
        return self.tally.squares[self.survey.shown.index(component)]

    def contributions(self, component: int) -> Floats:
        """Each row's share of the component's variance."""
        return self.notables.weights * self.scores(component) ** 2 / self._squares(component)

    def driver(self, component: int) -> int | None:
        """The row with a quarter of the component's variance, if chance does not explain that."""
        n, contributions = self.survey.n_rows, self.contributions(component)
        by_chance = special.betainccinv(0.5, (n - 2) / 2, self.alpha / n) * (n - 1) / n
        row = int(np.argmax(contributions))
        return row if contributions[row] > max(DRIVING_SHARE, by_chance) else None

    @cached_property
    def outlyingness(self) -> Floats:
        """The larger of a row's two distances, as a multiple of its cutoff."""
        cutoffs, rows = self.survey.cutoffs, self.notables
        return np.maximum(
            rows.score_distances / cutoffs.score, rows.residual_distances / cutoffs.residual
        )

    def outliers(self, count: int) -> Ints:
        rows = largest(self.outlyingness, count)
        return rows[self.outlyingness[rows] > 1]

    def group_means(self, component: int) -> Floats:
        """Of the scores; NaN for a group with no rows."""
        sums = self.tally.group_sums
        masses = np.where(sums[:, 0] > 0, sums[:, 0], np.nan)
        return sums[:, 1 + self.survey.shown.index(component)] / masses

    def between_groups(self, component: int) -> float:
        """The share of the component's variance that lies between the groups."""
        present = self.tally.group_rows > 0
        masses, means = self.tally.group_sums[present, 0], self.group_means(component)[present]
        between = masses @ (means - np.average(means, weights=masses)) ** 2
        return float(between / self._squares(component))

    def supplementary_correlations(self, component: int) -> Floats:
        """NaN where the variable is present in too few rows, or constant."""
        pair = np.array([0, 1 + self.survey.shown.index(component)])
        return np.array(
            [
                each.correlation(pair)[0, 1]
                if each.mass and each.n > 2 and not each.constant[pair].any()
                else np.nan
                for each in self.tally.supplementary
            ]
        )

    @cached_property
    def curved(self) -> bool:
        """Whether the bulk of the rows hugs a conic in the plane of the first two components."""
        if self.survey.shown[:2] != (0, 1):
            return False
        plane = self.tally.sample.scores[:, :2]
        plane = plane / np.sqrt(self.survey.axes.variances[:2])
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
