"""A composite index and its ranking. Each number is computed on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.fit import PCAFit
from pcareport.core.inference.outcomes import Reason
from pcareport.core.naming import key, position
from pcareport.data.model import Block, Dataset
from pcareport.errors import InputError, unknown
from pcareport.methods.ranking.fit.direction import OrientedFit, declared_pattern, direction_of
from pcareport.methods.ranking.fit.ranks import (
    RankIntervals,
    blend,
    percentiles_of,
    project,
    quantiles_of,
    rank_intervals,
    ranks_of,
    with_unit_variance,
)
from pcareport.methods.ranking.options import IndexOptions, RankingOptions

MOST_ROWS = 5_000_000
SMALLEST_ALPHA = 0.002  # a wider interval would take more than a thousand refits
NO_WEIGHT = 1e-9


@dataclass(frozen=True)
class Ranking:
    pca: OrientedFit
    options: IndexOptions
    data: Dataset
    declared: Floats  # per variable: 1 if good, −1 if bad, else 0

    @classmethod
    def of(
        cls,
        fit: PCAFit,
        names: Sequence[str],
        options: IndexOptions,
        opposite: Callable[[str], str],
    ) -> Self:
        """By the component in `options`, or by all the kept ones. Refuses a doubtful direction."""
        asked = options.component
        chosen = range(fit.kept) if asked is None else [_ranked_by(fit, names, asked)]
        data = fit.require_rows("ranking")
        if data.n_rows > MOST_ROWS:
            raise InputError(
                f"A ranking takes at most {MOST_ROWS:,} rows, not {data.n_rows:,}. Choose some "
                "with where, or use the components' scores."
            )
        if fit.options.alpha < SMALLEST_ALPHA:
            raise InputError(f"Rank intervals need an alpha of at least {SMALLEST_ALPHA}.")
        declared = declared_pattern(fit, options)

        directions = [direction_of(fit, each, declared, len(chosen) > 1) for each in chosen]
        return cls(OrientedFit.along(fit, directions, opposite), options, data, declared)

    @property
    def all_options(self) -> RankingOptions:
        return RankingOptions(**self.pca.options.given(), **self.options.given())

    @cached_property
    def block(self) -> Block:
        return self.data.rows.whole()

    def __len__(self) -> int:
        return self.data.n_rows

    # The index

    @property
    def chosen(self) -> list[int]:
        return self.pca.chosen

    @property
    def component_weights(self) -> Floats:
        variances = self.pca.components.variances[self.chosen]
        return variances / variances.sum()

    @cached_property
    def _covariances(self) -> Decomposition:
        """The decomposition of the variables' own moments, even if the fit reweighted them."""
        found = self.pca.estimate
        return decompose(found.moments, found.scale) if found.reweighted else self.pca.decomposition

    @cached_property
    def weights(self) -> Floats:
        """What a rise of one standard deviation in each variable adds to the score."""
        blended = blend(self.pca.components, self.chosen)
        return with_unit_variance(self._covariances, blended) * self.pca.moments.sd

    @cached_property
    def correlations(self) -> Floats:
        """Of the variables with the index."""
        found = self._covariances
        along = (self.weights / found.spread) @ found.vectors
        return found.vectors @ (found.values * along) / found.spread

    @property
    def shares(self) -> Floats:
        """Each variable's part of the index's variance: its contribution's covariance with it."""
        return self.weights * self.correlations

    @property
    def contrary(self) -> list[int]:
        """The declared variables that the index counts the other way, the heaviest first."""
        agreement = self.declared * self.weights
        return np.argsort(agreement, kind="stable")[: (agreement < -NO_WEIGHT).sum()].tolist()

    @property
    def undeclared(self) -> int:
        """How many variables have a direction from neither a declaration nor a concept."""
        anchors = [direction.anchors for direction in self.pca.directions]
        return int((~np.any([self.declared, *anchors], axis=0)).sum())

    def contributions(self, rows: Ints | slice) -> Floats:
        """Rows × variables. Each row adds up to its score."""
        moments = self.pca.moments
        return (self.block.values[rows] - moments.mean) * (self.weights / moments.sd)

    def _scored(self, weights: Floats) -> Floats:
        moments = self.pca.moments
        return project(self.block.values, moments.mean, (weights / moments.sd)[None])[0]

    # The rows

    @cached_property
    def scores(self) -> Floats:
        return self._scored(self.weights)

    @cached_property
    def ranks(self) -> Ints:
        return ranks_of(self.scores)

    @cached_property
    def order(self) -> Ints:
        """The rows from first to last; tied ones keep their order in the data."""
        return np.argsort(self.ranks, kind="stable")

    @cached_property
    def percentiles(self) -> Floats:
        return percentiles_of(self.ranks, self.block.weights)

    @cached_property
    def quantiles(self) -> Ints:
        return quantiles_of(self.percentiles, self.options.quantiles)

    @cached_property
    def equal_ranks(self) -> Ints:
        """Under equal weights, each variable counting as declared, or else as in the index."""
        as_indexed = np.sign(self.weights) * (np.abs(self.weights) > NO_WEIGHT)
        signs = np.where(self.declared, self.declared, as_indexed)
        return ranks_of(self._scored(signs / len(signs)))

    @property
    def reason(self) -> Reason | None:
        """Why there are no rank intervals. A refit can do without a column that is constant."""
        found = self.pca.inference.no_intervals
        return None if found == "fragile-column" else found

    @cached_property
    def intervals(self) -> RankIntervals | None:
        if self.reason:
            return None
        return rank_intervals(self.pca, self.block, self.ranks)

    @cached_property
    def moves(self) -> Ints:
        """The places that each row gains under equal weights."""
        return self.ranks - self.equal_ranks

    def ends(self, each: int) -> Ints:
        """The first and the last rows of the ranking; all of them if they are few."""
        return self.order if len(self) <= 2 * each else np.r_[self.order[:each], self.order[-each:]]

    def labels(self, rows: Ints) -> list[str]:
        return self.block.labels.spoken(rows)

    def columns(self) -> dict[str, Floats | Ints]:
        """Everything that is known of each row, in the order of the data."""
        intervals, unknown = self.intervals, np.full(len(self.block), np.nan)
        return {
            "score": self.scores,
            "rank": self.ranks,
            "rank_lower": intervals.best if intervals else unknown,
            "rank_upper": intervals.worst if intervals else unknown,
            "percentile": self.percentiles,
            "quantile": self.quantiles,
            "equal_weights_rank": self.equal_ranks,
        }


def _ranked_by(fit: PCAFit, names: Sequence[str], asked: str) -> int:
    """The index of the kept component with this name, key or number."""
    rank, kept = fit.rank, fit.kept
    index = position(asked, rank, names)
    if index is None:
        for match in fit.matches:
            if match.name.casefold() == asked.casefold():
                raise InputError(
                    f'The concept "{match.name}" names no component, so it cannot rank the rows. '
                    f"The closest is {key(match.component)}, with a congruence of "
                    f"{match.congruence:.2f}: rank by that, and declare variables good or bad."
                )
        raise unknown("component", asked, [*fit.given_names.values(), *map(key, range(kept))])
    if index >= kept:
        raise InputError(f"{key(index)} is not kept. Set keep to {index + 1} to rank by it.")
    return index
