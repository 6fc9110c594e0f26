"""A principal-component regression. Each of its numbers is computed on first use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.core import groups
from pcareport.core.concepts import match_concepts
from pcareport.core.decomposition import Scale, resolve_scale
from pcareport.core.estimators import estimate
from pcareport.core.fit import PCAFit
from pcareport.core.inference.dependence import Dependence, Seasons, diagnose, jackknife_groups
from pcareport.core.inference.series import Calendar
from pcareport.core.moments import CrossProducts, Moments, is_counted, is_wide, screened
from pcareport.core.naming import require_position
from pcareport.core.passes import Recomputed
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.design import INTERCEPT, Design, joint
from pcareport.methods.regression.fit.diagnostics import Diagnostics
from pcareport.methods.regression.fit.equation import Equation, with_errors
from pcareport.methods.regression.fit.jackknife import Estimates, jackknife
from pcareport.methods.regression.fit.path import RegressionPath
from pcareport.methods.regression.fit.validation import Folds, Validation
from pcareport.methods.regression.fit.verdicts import Verdicts
from pcareport.methods.regression.options import RegressionOptions

FEWEST_GROUPS = 4

NoOLS = Literal["wide", "collinear", "confounded"]
NoErrors = Literal["few-units", "saturated"]


@dataclass(frozen=True)
class Regression(Recomputed):
    data: Dataset
    options: RegressionOptions
    scale: Scale
    path: RegressionPath

    @classmethod
    def of(cls, data: Dataset, options: RegressionOptions) -> Self:
        """Fit, choose the number of components, and refuse what cannot be fitted."""
        design, scale = Design.of(data), resolve_scale(options.scale, data.variables)
        path = RegressionPath.of(design, _joint_moments(data, design), scale)
        _refuse_unfit(path)
        regression = cls(data, options, scale, path)
        _ = regression.folds, regression.pca.given_names
        return regression

    @property
    def design(self) -> Design:
        return self.path.design

    @cached_property
    def _predictors(self) -> Moments:
        return self.path.moments.select(self.design.predictor_columns)

    @cached_property
    def dependence(self) -> Dependence:
        """That of the predictors; serial also if the target alone is autocorrelated."""
        found = diagnose(self.data, self._predictors)
        if found.kind != "independent" or self.data.time is None:
            return found
        target, calendar = self.data.rows.whole().target, Calendar.of(self.data)
        assert target is not None
        memory = calendar.autocorrelations(target[:, None] - self.path.moments.mean[-1])[0]
        return replace(found, kind="serial") if memory > 2 * calendar.chance else found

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
    def kept(self) -> int:
        if self.options.keep == "cv":
            start = self.validation.simplest(self.most)
            return next(k for k in range(start, self.path.rank + 1) if not self._needs_more(k))
        return self._unnamed.kept

    def _needs_more(self, k: int) -> bool:
        """Do the components after the first k add a significant and sizeable part of the fit?"""
        path, dropped = self.path, range(k, self.path.rank)
        test = None if path.exact(k) else ftests.textbook(path, dropped, path.rank)
        if test is None or ftests.share_of_fit(path, dropped) < ftests.NEGLIGIBLE:
            return False
        if self.needs_robust_test and (scores := self.scores(k)) is not None:
            test = ftests.robust(scores[:, k:]) or test
        return test.pvalue < self.options.alpha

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
        found = self.path.decomposition
        return PCAFit(estimate(self.data, self.options, self._predictors), self.options, found)

    @cached_property
    def _named(self) -> tuple[PCAFit, dict[int, str]]:
        return named_fit(self._unnamed, self.kept)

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
        return Equation(self.design, mean[:-1], coefficients, np.empty((0, len(mean))))

    @property
    def no_ols(self) -> NoOLS | None:
        if len(self.design.terms) >= min(self.data.n_rows, self.path.moments.mass):
            return "wide"
        if self.path.rank < len(self.design.variables):
            return "collinear"
        return "confounded" if self.path.aliased.any() else None

    # Standard errors

    @cached_property
    def grouping(self) -> groups.Grouping:
        return jackknife_groups(self.data, self._predictors, self.dependence)

    @cached_property
    def _parts(self) -> list[CrossProducts]:
        return groups.own_moments(self.data, self.grouping, joint)

    @property
    def _too_few_groups(self) -> bool:
        return min(self.grouping.count, self.path.moments.n) < FEWEST_GROUPS

    @property
    def no_errors(self) -> NoErrors | None:
        if self._too_few_groups:
            return "few-units"
        return "saturated" if self.path.df(self.kept) < 1 else None

    @cached_property
    def _estimates(self) -> dict[int, Estimates]:
        counts = [self.kept] if self.no_ols else [self.kept, self.path.rank]
        if self.no_errors:
            return {k: Estimates.without_errors(self.path.coefficients(k)) for k in counts}
        remainders = groups.leave_each_out(self.data, self.grouping, joint, lambda: self._parts)
        return jackknife(self.path, counts, remainders, self.scale)

    @property
    def estimates(self) -> Estimates:
        return self._estimates[self.kept]

    @property
    def ols(self) -> Estimates | None:
        return None if self.no_ols else self._estimates[self.path.rank]

    def scores(self, k: int) -> Floats | None:
        """Each group's scores, for the robust tests of the components after the first k."""
        if self._too_few_groups or is_wide(self.data) or self.path.exact(k):
            return None
        return ftests.group_scores(self.path, k, self._parts)

    @cached_property
    def equation(self) -> Equation:
        if self.no_errors:
            return self.line
        line = replace(self.line, alpha=self.options.alpha)
        return with_errors(line, self.path, self.kept, self.estimates, self.validation)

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
        return sorted(largest(sizes.round(12), most).tolist())

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self)


def _refuse_unfit(path: RegressionPath) -> None:
    design = path.design
    if INTERCEPT in design.names[1:]:
        raise InputError(f'A column is named "{INTERCEPT}", as the constant is. Rename it.')
    needed = max(design.n_control_columns + 3, 4)
    if path.moments.n < needed - 1e-9:
        what = f" with {design.n_control_columns} control columns" if design.controls else ""
        widest = max(design.controls, key=lambda each: len(each.levels or ()), default=None)
        cause = (
            widest
            and widest.levels
            and f' "{widest.variable.name}" has {len(widest.levels)} categories.'
        )
        raise InputError(
            f"A regression{what} needs at least {needed} observations, but these data amount to "
            f"{path.moments.n:.3g}.{cause or ''}"
        )
    if path.basis.shape[1] < design.n_control_columns:
        tied = np.flatnonzero(path.entangled(design.control_columns))
        names = ", ".join(dict.fromkeys(f'"{design.terms[j].variable.name}"' for j in tied))
        raise InputError(f"The controls {names} repeat one another exactly. Remove one of them.")
    if path.aliased.all():
        raise InputError(
            "The controls determine every predictor exactly, so the predictors can add nothing. "
            "Remove a control."
        )


def _joint_moments(data: Dataset, design: Design) -> Moments:
    moments, unusable = screened(data, joint)
    names = [*design.names[1:], design.target.name]
    for index in unusable:
        raise InputError(
            f'"{names[index]}" is constant, or its values are too large or differ too little to '
            "compute with, so it cannot enter a regression."
        )
    return moments


def named_fit(whole: PCAFit, kept: int) -> tuple[PCAFit, dict[int, str]]:
    """The PCA of the kept components, and the user's names that belong to dropped ones.

    The user could not know how many components cross-validation would keep.
    """
    options, rank = whole.options, whole.decomposition.rank
    keep = kept if options.keep == "cv" else options.keep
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
