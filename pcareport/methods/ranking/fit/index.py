"""A composite index: the one fit behind all three reports. Numbers are computed on first use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask, are_markers
from pcareport.core.components import Components
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.fit import PCAFit
from pcareport.core.naming import key, position
from pcareport.core.passes import weights_of
from pcareport.core.themes import Themes
from pcareport.data.model import Block, Dataset
from pcareport.errors import InputError, unknown
from pcareport.methods.ranking.fit import direction, prepare
from pcareport.methods.ranking.fit.direction import CLEAR_LOADING, Lack, OrientedFit
from pcareport.methods.ranking.fit.formula import fill_errors
from pcareport.methods.ranking.fit.ranks import percentiles_of, periods_of, quantiles_of, ranks_of
from pcareport.methods.ranking.fit.weights import blend, project, with_unit_variance
from pcareport.methods.ranking.options import IndexOptions, Kind

MOST_ROWS = 5_000_000
SMALLEST_ALPHA = 0.002  # a wider interval would take more than a thousand refits
NO_WEIGHT = 1e-9
ALL = "all"


@dataclass(frozen=True)
class Index:
    pca: OrientedFit
    options: IndexOptions
    given: Dataset  # before gaps were filled and values pulled in
    declared: Floats  # per variable: 1 if good, −1 if bad, else 0
    lacking: dict[int, Lack]  # the dimensions that stand out, and have no direction
    limits: Floats | None  # the lower and the upper ones, if values are winsorized
    members: Floats | None
    differenced: bool  # the series trend, so their changes took their place

    @classmethod
    def of(
        cls,
        fit: PCAFit,
        names: Sequence[str],
        options: IndexOptions,
        opposite: Callable[[str], str],
        in_levels: bool = False,
    ) -> Self:
        """Refuses a doubtful direction. A series `in_levels` stays so, even if it trends."""
        _check_size(fit)
        asked = options.component
        chosen = None if asked is None else _ranked_by(fit, names, asked)
        levels = fit = prepare.with_every_row(fit)
        if prepare.kind_of(fit.require_given("ranking"), options) == "series" and not in_levels:
            fit = prepare.without_trends(fit)
        differenced = fit is not levels
        given, limits = fit.require_given("ranking"), None
        if options.winsorize:
            limits = prepare.tails(given, options.winsorize)
            fit = prepare.winsorized(fit, limits)
        declared, lacking = direction.declared_pattern(fit, options), dict[int, Lack]()
        if asked is None:
            fit = prepare.without_noise(fit)
            found, lacking = direction.standing_out(fit, declared)
        else:
            wanted = range(fit.kept) if chosen is None else [chosen]
            if (i := wanted[0]) >= fit.kept:
                raise InputError(f"{key(i)} is not kept. Set keep to {i + 1} to rank by it.")
            found = [direction.direction_of(fit, i, declared, len(wanted) > 1) for i in wanted]
        members = prepare.members_of(given, options.members) if options.members else None
        oriented = OrientedFit.along(fit, found, opposite)
        return cls(oriented, options, given, declared, lacking, limits, members, differenced)

    @property
    def data(self) -> Dataset:
        return self.pca.require_rows("ranking")

    @cached_property
    def kind(self) -> Kind:
        return prepare.kind_of(self.data, self.options)

    @cached_property
    def block(self) -> Block:
        return self.data.rows.whole()

    @cached_property
    def given_values(self) -> Floats:
        return self.block.values if self.given is self.data else self.given.rows.whole().values

    def __len__(self) -> int:
        return self.data.n_rows

    # The weights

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

    def correlations_with(self, weights: Floats) -> Floats:
        found = self._covariances
        along = (weights / found.spread) @ found.vectors
        return found.vectors @ (found.values * along) / found.spread

    @cached_property
    def slopes(self) -> Floats:
        """What a rise of one unit in each variable adds to the score."""
        return with_unit_variance(self._covariances, blend(self.pca.components, self.chosen))

    @cached_property
    def weights(self) -> Floats:
        """What a rise of one standard deviation adds."""
        return self.slopes * self.pca.moments.sd

    @cached_property
    def correlations(self) -> Floats:
        """Of the variables with the index."""
        return self.correlations_with(self.weights)

    @property
    def shares(self) -> Floats:
        """Each variable's part of the index's variance: its contribution's covariance with it."""
        return self.weights * self.correlations

    @cached_property
    def columns(self) -> list[Ints]:
        """Of each variable. A category has one for each level."""
        return np.split(np.arange(len(self.weights)), self.pca.folding.firsts[1:])

    @cached_property
    def sizes(self) -> Floats:
        """How much each variable weighs, with all its levels."""
        return np.abs(self.pca.folding.lengths(self.weights))

    @cached_property
    def binary(self) -> Mask:
        """The columns that hold only 0 and 1, as Yes and No or a category's levels do."""
        return are_markers(self.given_values)

    @property
    def by_answers(self) -> bool:
        """Whether the variables are mostly such."""
        return bool(self.binary.mean() > 0.5)

    @cached_property
    def listed(self) -> Ints:
        """The columns by the weight of their variable, and a category's best level first."""
        ordered = (self.columns[i] for i in np.argsort(-self.sizes.round(12), kind="stable"))
        return np.concatenate([own[np.argsort(-self.slopes[own])] for own in ordered])

    @cached_property
    def signs(self) -> Floats:
        """Each variable's direction: as declared, or else as in the index. An index of one aspect
        gives none to the variables that have little to do with it."""
        signs = np.sign(self.weights) * (np.abs(self.weights) > NO_WEIGHT)
        signs = np.where(self.declared, self.declared, signs)
        sizes = np.abs(self.correlations)
        return signs * (self.pca.is_general | (sizes >= min(CLEAR_LOADING, sizes.max())))

    def contrary(self, weights: Floats) -> list[int]:
        """The declared variables that these weights count the other way, the heaviest first."""
        agreement = self.declared * weights
        return np.argsort(agreement, kind="stable")[: (agreement < -NO_WEIGHT).sum()].tolist()

    @property
    def undeclared(self) -> list[int]:
        """The variables that have a direction from neither a declaration nor a concept."""
        said = np.any([self.declared, *(each.anchors for each in self.pca.directions)], axis=0)
        return [i for i, own in enumerate(self.columns) if not said[own].any()]

    # Pillars

    @cached_property
    def themes(self) -> dict[str, Ints]:
        """Their columns. One theme that holds every variable is the index itself."""
        found = Themes.of(self.pca.variables)
        pairs = zip(found.names, found.members, strict=True)
        return {name: own for name, own in pairs if len(own) < len(self.weights)}

    @cached_property
    def pillars(self) -> dict[str, Floats]:
        """The weights of each theme's sub-index: the first component of its own variables, turned
        as they are declared, or else towards the index."""
        fit, found = self.pca, dict[str, Floats]()
        for name, own in self.themes.items():
            moments = (fit.estimate.reweighted or fit.moments).select(own)
            axes = decompose(moments, fit.decomposition.scale[own])
            weights: Floats = np.zeros(len(self.weights))
            weights[own] = axes.vectors[:, 0] / axes.scale
            weights = with_unit_variance(self._covariances, weights) * fit.moments.sd
            leaning = np.round(weights @ self.declared, 9) or weights @ self.correlations
            found[name] = weights * np.copysign(1, leaning)
        return found

    @cached_property
    def subindices(self) -> Floats:
        """Rows × pillars."""
        weights = np.reshape([*self.pillars.values()], (-1, len(self.weights)))
        return self.scored(weights / self.pca.moments.sd).T

    @cached_property
    def parts(self) -> list[Ints]:
        """The columns of each theme, and then of each variable that is in none."""
        alone = (own for own in self.columns if self.pca.variables[own[0]].theme not in self.themes)
        return [*self.themes.values(), *alone]

    def by_part(self, values: Floats) -> Floats:
        """Sums along the last axis, which is that of the columns."""
        return np.stack([values[..., own].sum(axis=-1) for own in self.parts], axis=-1)

    def by_variable(self, values: Floats) -> Floats:
        return self.pca.folding.sum(values.T).T

    @property
    def components(self) -> Components:
        """The index and its sub-indices, in the form that scores new rows."""
        weights, moments = np.column_stack([self.weights, *self.pillars.values()]), self.pca.moments
        loadings = np.column_stack(list(map(self.correlations_with, weights.T)))
        frame = moments.mean, moments.sd, np.ones(len(weights))
        return Components(*frame, weights, loadings, np.ones(len(weights.T)), weights.T @ loadings)

    # The rows

    def contributions(self, rows: Ints | slice = slice(None)) -> Floats:
        """Rows × variables. Each row adds up to its score."""
        return (self.block.values[rows] - self.pca.moments.mean) * self.slopes

    def scored(self, weights: Floats) -> Floats:
        """Under other weights on the centered variables: one set, or one in each row."""
        found = project(self.block.values, self.pca.moments.mean, np.atleast_2d(weights))
        return found.reshape(*weights.shape[:-1], len(self))

    @cached_property
    def scores(self) -> Floats:
        return self.scored(self.slopes)

    @cached_property
    def equal_scores(self) -> Floats:
        widths = self.pca.folding.widths[self.pca.folding.owners]
        return self.scored(self.signs / widths / len(self.signs) / self.pca.moments.sd)

    @cached_property
    def filled_cells(self) -> Ints:
        found = self.pca.estimate.imputation
        return (found.filled_cells(self.block) if found else np.zeros(len(self))).astype(np.int64)

    @cached_property
    def fill_errors(self) -> Floats:
        """The standard deviation of what each row's true values would add to its score."""
        errors, found = np.zeros(len(self)), self.pca.estimate.imputation
        if found and self.block.filled is not None:
            rows = np.flatnonzero(self.filled_cells)
            errors[rows] = fill_errors(found.filler, self.slopes, self.block.filled[rows])
        return errors

    # Their order

    @cached_property
    def periods(self) -> Ints | None:
        return periods_of(self.data)

    @cached_property
    def ranks(self) -> Ints:
        return ranks_of(self.scores, self.periods)

    @cached_property
    def order(self) -> Ints:
        """From first to last, and a panel's latest period first. Ties keep the data's order."""
        return np.lexsort((self.ranks,) if self.periods is None else (self.ranks, -self.periods))

    @cached_property
    def current(self) -> Ints:
        """The rows that a report is about, from first to last. Of a panel, those of the latest
        period that has half as many as the fullest."""
        if self.periods is None:
            return self.order
        sizes = np.bincount(self.periods)
        latest = np.flatnonzero(2 * sizes >= sizes.max())[-1]
        return self.order[self.periods[self.order] == latest]

    @cached_property
    def masses(self) -> Floats:
        """What each row counts for in the groups."""
        return weights_of(self.block) * (1 if self.members is None else self.members)

    @cached_property
    def percentiles(self) -> Floats:
        return percentiles_of(self.ranks, self.masses, self.periods)

    @cached_property
    def quantiles(self) -> Ints:
        return quantiles_of(self.percentiles, self.options.quantiles)


def _check_size(fit: PCAFit) -> None:
    if (count := fit.require_rows("ranking").n_rows) > MOST_ROWS:
        raise InputError(
            f"A ranking takes at most {MOST_ROWS:,} rows, not {count:,}. Choose some with where, "
            "or use the components' scores."
        )
    if fit.options.alpha < SMALLEST_ALPHA:
        raise InputError(f"Rank intervals need an alpha of at least {SMALLEST_ALPHA}.")


def _ranked_by(fit: PCAFit, names: Sequence[str], asked: str) -> int | None:
    """The component with this name, key or number. None stands for all the kept ones."""
    index = position(asked, fit.rank, names)
    if index is None and asked.casefold() != ALL:
        for match in fit.matches:
            if match.name.casefold() == asked.casefold():
                raise InputError(
                    f'The concept "{match.name}" names no component, so it cannot rank the rows. '
                    f"The closest is {key(match.component)}, with a congruence of "
                    f"{match.congruence:.2f}: rank by that, and declare variables good or bad."
                )
        raise unknown("component", asked, [*fit.given_names.values(), *map(key, range(fit.kept))])
    return index
