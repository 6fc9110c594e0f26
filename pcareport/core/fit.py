"""A principal-component analysis. Each of its numbers is computed on first use."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.categories import Folding
from pcareport.core.components import Components
from pcareport.core.concepts import Match, match_concepts
from pcareport.core.decomposition import Decomposition
from pcareport.core.estimators import estimate
from pcareport.core.estimators.base import Estimate
from pcareport.core.inference.suite import Inference
from pcareport.core.matrix import Matrix
from pcareport.core.moments import Moments
from pcareport.core.naming import given_names, key, positions
from pcareport.core.observations import Cutoffs, Descriptives, ObservationJob, Observations
from pcareport.core.passes import Recomputed, SecondPass, stacked
from pcareport.core.retention import ROUNDING, Retention
from pcareport.data.model import Dataset, Variable
from pcareport.data.rows.changes import changes_of
from pcareport.errors import InputError
from pcareport.options.model import DEFAULT_SHARE, ComponentOptions

MOST_DESCRIBED = 6
WIDE = 20  # series, and periods, from which a table is one for a factor model
REFILLED_CELLS = 1e6
SAME_PATTERN = 0.9  # the congruence of two components' loadings


@dataclass(frozen=True)
class PCAFit(Recomputed):
    """The estimate, its decomposition, and the components that the options keep and name."""

    estimate: Estimate
    options: ComponentOptions
    decomposition: Decomposition
    _jobs: dict[tuple[int, ...], ObservationJob] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, source: Dataset | Matrix, options: ComponentOptions) -> "PCAFit":
        """Run the first pass and the decomposition, and refuse options that do not fit them."""
        found = estimate(source, options)
        fit = cls(found, options, found.decompose())
        _ = fit.kept, fit.given_names, options.reverse and fit.components
        return fit

    @property
    def source(self) -> Dataset | Matrix:
        return self.estimate.source

    @property
    def moments(self) -> Moments:
        return self.estimate.moments

    @property
    def standardized(self) -> bool:
        return self.estimate.standardized

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.source.variables

    @property
    def data(self) -> Dataset | None:
        return self.source if isinstance(self.source, Dataset) else None

    def require_rows(self, purpose: str) -> Dataset:
        if self.data is None:
            raise InputError(f"A matrix alone gives no {purpose}: that takes the rows of data.")
        return self.data

    def require_given(self, purpose: str) -> Dataset:
        """The rows before any estimator changed them."""
        self.require_rows(purpose)
        assert isinstance(self.estimate.given, Dataset)
        return self.estimate.given

    @cached_property
    def folding(self) -> Folding:
        return Folding.of(self.variables)

    @cached_property
    def retention(self) -> Retention:
        n, dated = self.moments.n, bool(self.data and self.data.time)
        factors = self.options.keep == "bai-ng" or (dated and min(n, len(self.variables)) >= WIDE)
        most, chance = int(self.folding.dimensions.sum()), lambda: self.inference.by_chance()
        found = self.decomposition, most, n, chance, factors, self._with_gaps
        return Retention(*found, unrelated=lambda: self.inference.wilks.rejected is False)

    def _with_gaps(self) -> Floats | None:
        """Where McCracken and Ng's way with gaps applies, and is affordable."""
        data = self.estimate.given
        if not (
            isinstance(data, Dataset) and data.gaps is not None and self.estimate.scale is True
        ):
            return None
        plain = not data.weighting and data.n_rows * len(data.variables) <= REFILLED_CELLS
        return data.rows.whole().values if plain else None

    @cached_property
    def kept(self) -> int:
        """Unless the user set a number, the components of the concepts are kept too."""
        count = self.retention.count(self.options.keep)
        if self.options.concepts and not (self.options.rotation or "keep" in self.options.given()):
            found = self._match(self.unrotated(min(max(count, MOST_DESCRIBED), self.rank)))
            count = max([count, *(each.component + 1 for each in found if not each.mismatch)])
        return count

    @property
    def described(self) -> range:
        """The components that a report describes one by one."""
        return range(min(self.kept, MOST_DESCRIBED))

    @property
    def rotation(self) -> str | None:
        return self.options.rotation if self.kept > 1 else None

    # Components and their names

    def unrotated(self, count: int) -> Components:
        leading = Components.leading(self.decomposition, count)
        return leading.signed(self.variables)

    @cached_property
    def _unoriented(self) -> Components:
        components = self.unrotated(self.kept)
        if self.rotation:
            components = components.rotated(self.rotation)
            components = components.signed(self.variables)
        return components

    def _match(self, components: Components) -> tuple[Match, ...]:
        whole = Components.leading(self.decomposition, self.rank)
        return match_concepts(self.options.concepts or {}, self.variables, components, whole)

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        return self._match(self._unoriented) if self.options.concepts else ()

    @cached_property
    def matched(self) -> dict[int, Match]:
        return {match.component: match for match in self.matches if not match.mismatch}

    @cached_property
    def components(self) -> Components:
        signs = np.ones(self.kept)
        for index, match in self.matched.items():
            signs[index] = match.sign
        for index in positions(self.options.reverse or (), self.kept, self.given_names):
            if concept := self.matched.get(index):
                raise InputError(
                    f'The concept "{concept.name}" gives {key(index)} its direction, so it cannot '
                    "be reversed. Change the concept's signs instead."
                )
            signs[index] = -1
        return self._unoriented.flipped(signs)

    def extended(self, count: int) -> Components:
        """The kept components, followed by dropped ones up to `count` in all."""
        if count <= self.kept:
            return self.components
        return self.components.followed_by(self.unrotated(count))

    @cached_property
    def given_names(self) -> dict[int, str]:
        concepts = {index: match.name for index, match in self.matched.items()}
        return given_names(self.options.names, self.kept, self.decomposition.rank, concepts)

    # Trending series

    @cached_property
    def changes(self) -> "PCAFit | None":
        """The same analysis of the changes from one period to the next, if the levels trend."""
        given = self.estimate.given
        if not (isinstance(given, Dataset) and self.inference.dependence.trending):
            return None
        if not (data := changes_of(given, comparable=self.options.scale is not True)):
            return None
        options = replace(self.options, names=None, reverse=None)
        try:
            found = estimate(data, options)
            axes = found.decompose()
            if isinstance(options.keep, int):
                options = replace(options, keep=min(options.keep, axes.rank))
            return PCAFit(found, options, axes)._named_like(self)
        except InputError:  # the options need a series that has no changes to speak of
            return None

    def _named_like(self, levels: "PCAFit") -> "PCAFit":
        """A component with the same pattern as its namesake in levels takes its name and sign."""
        names, reverse = {}, []
        same = len(self.variables) == len(levels.variables)
        for index in range(min(self.kept, levels.kept) if same else 0):
            ours, theirs = self.loadings[:, index], levels.loadings[:, index]
            congruence = ours @ theirs / np.linalg.norm(ours) / np.linalg.norm(theirs)
            if abs(congruence) >= SAME_PATTERN and index not in self.matched:
                reverse += [key(index)] if congruence < 0 else []
                if index in levels.given_names and index not in levels.matched:
                    names[key(index)] = levels.given_names[index]
        options = replace(self.options, names=names or None, reverse=tuple(reverse) or None)
        return PCAFit(self.estimate, options, self.decomposition)

    @property
    def answer(self) -> "PCAFit":
        """What a report leads with: the changes, unless the user asked for the table as it is."""
        as_given = self.data is None or self.data.options.preprocess == "none"
        return self if as_given else self.changes or self

    # What needs the rows again

    @cached_property
    def second_pass(self) -> SecondPass:
        return SecondPass(self.require_rows("scores"), self.moments.mean, self.moments.sd)

    @cached_property
    def inference(self) -> Inference:
        found = self.estimate.shown or self.moments, self.decomposition, self.estimate.scale
        return self.estimate.inference(
            *found, lambda: self.kept, self.options.alpha, lambda: self.second_pass
        )

    @property
    def descriptives(self) -> Descriptives:
        return self.second_pass.result(Descriptives.of)

    @cached_property
    def cutoffs(self) -> Cutoffs:
        dropped, n_rows = self.decomposition.values[self.kept :], self.require_rows("scores").n_rows
        return Cutoffs.of(self.kept, dropped, n_rows, self.options.alpha)

    def _observation_job(self, also: tuple[int, ...]) -> ObservationJob:
        data, values = self.require_rows("scores"), self.decomposition.values
        shown = tuple(sorted({*self.described, *range(min(len(values), 2)), *also}))
        if shown not in self._jobs:
            n_groups = len(data.group.levels) if data.group else 0
            axes = self.extended(shown[-1] + 1)
            job = ObservationJob(self.components, axes, shown, self.cutoffs, data.n_rows, n_groups)
            self._jobs[shown] = job
        return self._jobs[shown]

    def observations(self, also: tuple[int, ...] = ()) -> Observations:
        """The rows on the described components, and on those in `also`."""
        job = self._observation_job(also)
        return Observations(job, self.second_pass.result(job), self.options.alpha)

    def prepare_report(self, also: tuple[int, ...] = ()) -> None:
        """Gather everything that a report needs of the rows in a single pass."""
        if self.data:
            self.second_pass.run(*self.inference.jobs, Descriptives.of, self._observation_job(also))

    @cached_property
    def scores(self) -> Floats:
        return stacked(self.require_rows("scores"), lambda b: self.components.scores(b.values))

    @property
    def rank(self) -> int:
        return self.decomposition.rank

    @property
    def loadings(self) -> Floats:
        return self.components.loadings

    @property
    def spread(self) -> Floats:
        return self.decomposition.spread

    @property
    def cumulative(self) -> Floats:
        return self.decomposition.cumulative

    @property
    def target_share(self) -> float:
        return self.options.keep if isinstance(self.options.keep, float) else DEFAULT_SHARE

    @property
    def share_margin(self) -> float:
        """How near a total comes to the target that it misses, or to the whole."""
        short = self.target_share - self.cumulative
        return min([*short[short > ROUNDING], 1 - self.cumulative[self.kept - 1] or 1])

    @cached_property
    def n_dimensions(self) -> int | None:
        """How many components stand out from chance. There is no such number for trending
        levels, for variables in unlike units, or for an estimate with no sampling theory."""
        unknown = self.inference.descriptive or self.inference.dependence.trending
        if unknown or not self.standardized:
            return None
        return self.inference.dimensions(lambda: self.retention.by_rule("parallel"))
