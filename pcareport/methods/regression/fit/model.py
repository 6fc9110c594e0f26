"""A principal-component regression. Each of its numbers is computed on first use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.core.concepts import match_concepts
from pcareport.core.decomposition import Scale, resolve_scale
from pcareport.core.estimators import estimate
from pcareport.core.fit import PCAFit
from pcareport.core.inference.dependence import Dependence, Seasons, diagnose
from pcareport.core.inference.series import Calendar
from pcareport.core.moments import Moments, is_counted
from pcareport.core.naming import require_position
from pcareport.core.passes import Recomputed
from pcareport.data import limits
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.methods.regression.fit import rows
from pcareport.methods.regression.fit.design import Design
from pcareport.methods.regression.fit.diagnostics import Diagnostics
from pcareport.methods.regression.fit.effects import ENOUGH_CLUSTERS, Effects
from pcareport.methods.regression.fit.equation import Equation, Offsets, with_errors
from pcareport.methods.regression.fit.errors import Errors, NoErrors
from pcareport.methods.regression.fit.identities import Identity, disguises
from pcareport.methods.regression.fit.jackknife import Estimates
from pcareport.methods.regression.fit.path import RegressionPath
from pcareport.methods.regression.fit.preparation import Prepared, prepare, refuse_unfit
from pcareport.methods.regression.fit.selection import Selection
from pcareport.methods.regression.fit.spread import Spread
from pcareport.methods.regression.fit.trends import Trends
from pcareport.methods.regression.fit.validation import Folds, Validation
from pcareport.methods.regression.fit.verdicts import Verdicts
from pcareport.methods.regression.options import RegressionOptions

NoOLS = Literal["wide", "collinear", "confounded"]


@dataclass(frozen=True)
class Regression(Recomputed):
    given: Dataset  # the rows as they were read
    data: Dataset  # the same, less any fixed effects
    effects: Effects | None
    options: RegressionOptions
    scale: Scale
    path: RegressionPath

    @classmethod
    def of(cls, data: Dataset, options: RegressionOptions) -> Self:
        """Fit, choose the number of components, and refuse what cannot be fitted."""
        scale = resolve_scale(options.scale, data.variables)
        return cls._fitted(prepare(data), options, scale, data)

    @classmethod
    def _fitted(
        cls, found: Prepared, options: RegressionOptions, scale: Scale, scaled: Dataset
    ) -> Self:
        """`scale` is that of the variables of `scaled`, some of which may have been left out."""
        if isinstance(scale, np.ndarray):
            scale = scale[[each in found.design.variables for each in scaled.variables]]
        path = RegressionPath.of(found.design, found.moments, scale)
        refuse_unfit(path)
        regression = cls(found.given, found.within, found.effects, options, scale, path)
        _ = regression.folds, regression.pca.given_names
        return regression

    @property
    def design(self) -> Design:
        return self.path.design

    @cached_property
    def predictors(self) -> Moments:
        return self.path.moments.select(self.design.predictor_columns)

    # Rows in time

    @cached_property
    def dependence(self) -> Dependence:
        """That of the predictors; serial also if the target alone is autocorrelated."""
        if self.data.cluster and len(self.data.cluster.levels) >= ENOUGH_CLUSTERS:
            return Dependence("clustered")
        found = diagnose(self.data, self.predictors)
        if found.kind != "independent" or self.data.time is None:
            return found
        target, calendar = self.data.rows.whole().target, Calendar.of(self.data)
        assert target is not None
        memory = calendar.autocorrelations(target[:, None] - self.path.moments.mean[-1])[0]
        return replace(found, kind="serial") if memory > 2 * calendar.chance else found

    @property
    def ordered(self) -> bool:
        return self.data.time is not None or self.dependence.kind == "serial"

    @cached_property
    def _calendar(self) -> Calendar | None:
        data = self.data
        held = data.n_rows * len(data.variables) <= limits.CELLS_IN_MEMORY
        if self.dependence.kind != "serial" or is_counted(data) or not held:
            return None
        return Calendar.of(data)

    @cached_property
    def _slow(self) -> Trends | None:
        if self._calendar is None or self.path.exact(self.kept) or self.identity:
            return None
        return Trends.of(self, self._calendar)

    @property
    def trends(self) -> Trends | None:
        return self._slow if self._slow and self._slow.suspect else None

    @cached_property
    def spurious(self) -> Literal["trends", "seasons"] | None:
        """What may account for the fit by itself."""
        if self.trends and not self.trends.lasting:
            return "trends"
        exact = self.path.exact(self.kept) or self.identity
        return "seasons" if self.uncontrolled_seasons and not exact else None

    @cached_property
    def adjusted(self) -> "Regression | None":
        """For a fit that may be spurious: that of the changes, or that within seasons."""
        options = RegressionOptions(alpha=self.options.alpha, scale=self.scale is not False)
        try:
            if self.spurious == "trends" and self._calendar:
                found = prepare(rows.changes(self.data, self._calendar), self.path.moments)
            elif self.spurious and (seasons := self.uncontrolled_seasons):
                found = prepare(rows.by_season(self.data, seasons.cycle))
            else:
                return None
            return self._fitted(found, options, self.scale, self.data)
        except InputError:  # too little is left
            return None

    @property
    def adjustments(self) -> list["Regression"]:
        """The fits that gave way to another, this one first."""
        return [self, *self.adjusted.adjustments] if self.adjusted else []

    @cached_property
    def identity(self) -> Identity | None:
        return Identity.of(self.given, self.path)

    @cached_property
    def disguises(self) -> list[int]:
        """The predictors that restate the target, and are there all the same."""
        names = disguises(self.given)
        return [j for j, each in enumerate(self.design.variables) if each.name in names]

    @property
    def answer(self) -> "Regression":
        """What the report leads with."""
        return self.adjusted.answer if self.adjusted else self

    @property
    def uncontrolled_seasons(self) -> Seasons | None:
        seasons, time = self.dependence.seasons, self.data.time
        if not (seasons and seasons.notable and time):
            return None
        controls = self.data.rows.whole().controls
        return None if controls is not None and seasons.spanned_by(controls, time) else seasons

    # How many components

    @cached_property
    def folds(self) -> Folds:
        return Folds.of(self.data, self.path, self.dependence, self.options.folds)

    @cached_property
    def validation(self) -> Validation:
        return Validation.of(self.data, self.path, self.scale, self.folds)

    @cached_property
    def most(self) -> int:
        """The most components that leave a degree of freedom."""
        return next((k for k in range(self.path.rank, 1, -1) if self.path.df(k) >= 1), 1)

    @cached_property
    def selection(self) -> Selection:
        return Selection(self)

    @cached_property
    def kept(self) -> int:
        if self.options.keep == "auto":
            return self.selection.earned
        return self.selection.fewest if self.options.keep == "cv" else self._unnamed.kept

    @property
    def needs_robust_test(self) -> bool:
        """The textbook test miscounts rows that are dependent, or sampled with weights."""
        sampled = self.data.weighting is not None and not is_counted(self.data)
        return sampled or self.dependence.kind != "independent"

    @property
    def dropped(self) -> range:
        return range(self.kept, self.path.rank)

    @cached_property
    def _unnamed(self) -> PCAFit:
        scale = tuple(self.scale) if isinstance(self.scale, np.ndarray) else bool(self.scale)
        options = replace(self.options, scale=scale)
        found = estimate(self.data, options, self.predictors)
        return PCAFit(found, options, self.path.decomposition)

    @cached_property
    def _named(self) -> tuple[PCAFit, dict[int, str]]:
        return named_fit(self._unnamed, self.kept, self.options.target_chooses)

    @property
    def pca(self) -> PCAFit:
        """The principal-component analysis of the predictors."""
        return self._named[0]

    @property
    def dropped_names(self) -> dict[int, str]:
        """The user's names for components that are not kept."""
        return self._named[1]

    # Coefficients

    @cached_property
    def coefficients(self) -> Floats:
        return self.path.coefficients(self.kept)

    @property
    def component_coefficients(self) -> Floats:
        """Of the constant, the kept components' z-scores (as rotated), and the controls."""
        components, mean = self.pca.components, self.path.moments.mean
        slopes, controls = np.split(self.coefficients[1:], [len(self.design.variables)])
        constant = mean[-1] - mean[self.design.control_columns] @ controls
        on_scores = (slopes * components.scale) @ components.loadings
        return np.concatenate([[constant], on_scores, controls])

    @cached_property
    def line(self) -> Equation:
        """The equation without its errors, which take a jackknife."""
        mean = self.path.moments.mean
        coefficients = np.append(mean[-1], self.coefficients[1:])
        line = Equation(self.design, mean[:-1], coefficients, np.empty((0, len(mean))))
        if not (effects := self.effects):
            return line
        values = effects.table @ np.append(-self.coefficients[1:], 1)
        unit = self.path.moments.mass / self.path.moments.n
        by_factor = (np.split(each, effects.starts[1:]) for each in (values, unit / effects.masses))
        return replace(line, offsets=tuple(map(Offsets, *by_factor)))

    @property
    def no_ols(self) -> NoOLS | None:
        terms = len(self.design.terms) + self.design.absorbed
        if terms >= self.data.n_rows:
            return "wide"
        if self.path.rank < len(self.design.variables):
            return "collinear"
        return "confounded" if self.path.aliased.any() else None

    # Standard errors

    @cached_property
    def errors(self) -> Errors:
        return Errors(self)

    @property
    def no_errors(self) -> NoErrors | None:
        return self.errors.reason

    @property
    def estimates(self) -> Estimates:
        return self.errors.by_count[self.kept]

    @property
    def ols(self) -> Estimates | None:
        return None if self.no_ols else self.errors.by_count[self.path.rank]

    @cached_property
    def equation(self) -> Equation:
        if self.no_errors:
            return self.line
        if self._slow and not self._slow.bounded:
            return replace(self.line, alpha=self.options.alpha, trending=True)
        line = replace(self.line, alpha=self.options.alpha, spread=self.spread)
        serial = self.dependence.kind == "serial"
        return with_errors(line, self.path, self.kept, self.estimates, self.validation, serial)

    @cached_property
    def spread(self) -> Spread | None:
        if self.diagnostics.reason:
            return None
        components, controls = self.pca.components, self.design.n_control_columns
        to_regressors = np.zeros((len(self.design.terms), self.kept + controls))
        to_regressors[: self.p, : self.kept] = components.z_scores(
            components.weights / components.scale[:, None]
        )
        to_regressors[self.p :, self.kept :] = np.eye(controls)
        # With fixed effects the regressors are within them, which a new row's are not.
        dependent = self.dependence.kind != "independent"
        return Spread.of(
            self.diagnostics.sample, None if self.effects else to_regressors, dependent
        )

    @property
    def p(self) -> int:
        """The number of predictors."""
        return len(self.design.variables)

    @property
    def is_ols(self) -> bool:
        return not self.dropped and not self.no_ols

    @property
    def by_information(self) -> int:
        """How many components reach the usual share of the predictors' variance."""
        return self.pca.retention.by_information(self.pca.target_share)

    def standardized(self, slopes: Floats) -> Floats:
        """In standard deviations of the target, per standard deviation of each term."""
        sd = self.path.moments.sd
        return (slopes.T * sd[:-1]).T / sd[-1]

    def strongest(self, most: int) -> list[int]:
        """The predictors with the largest standardized slopes, in the order of the data."""
        sizes = np.abs(self.standardized(self.coefficients[1:])[: self.p])
        # A slope of its own goes before a share of one.
        sizes = sizes.round(12) - self.path.inseparable[: self.p] * (1 + sizes.max())
        return sorted(largest(sizes - sizes.min(), most).tolist())

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self)


def named_fit(whole: PCAFit, kept: int, chosen: bool) -> tuple[PCAFit, dict[int, str]]:
    """The PCA of the kept components, and the user's names that belong to dropped ones.

    The user could not know how many components cross-validation would keep.
    """
    options, rank = whole.options, whole.decomposition.rank
    keep = kept if chosen else options.keep
    fit = replace(whole, options=replace(options, keep=keep, names=None))
    concepts, dropped = dict(options.concepts or {}), {}
    if unmatched := {each.name: concepts[each.name] for each in fit.matches if each.mismatch}:
        for match in match_concepts(unmatched, fit.variables, fit.unrotated(rank)):
            if match.component >= kept and not match.mismatch:
                dropped[match.component] = match.name
                del concepts[match.name]
    names = {}
    for asked, name in (options.names or {}).items():
        if (index := require_position(asked, rank)) < kept:
            names[asked] = name
        else:
            dropped[index] = name
    options = replace(options, keep=keep, names=names, concepts=concepts)
    return replace(whole, options=options), dict(sorted(dropped.items()))
