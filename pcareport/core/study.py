"""One principal-component analysis: every number of it, computed on first use."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import gaps
from pcareport.core.cloud import Cloud
from pcareport.core.components import Components
from pcareport.core.concepts import Match, match_concepts
from pcareport.core.declined import Declined
from pcareport.core.decomposition import Decomposition, Scale, decompose, resolve_scale, scale_of
from pcareport.core.descriptives import Descriptives
from pcareport.core.gaps import Imputation
from pcareport.core.inference.suite import Inference
from pcareport.core.lazy import Recomputed
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts, Moments, screened
from pcareport.core.naming import given_names
from pcareport.core.observations import Cutoffs, Survey
from pcareport.core.pairs import pair_moments
from pcareport.core.passes import SecondPass, stacked
from pcareport.core.retention import ROUNDING, Retention
from pcareport.data.model import Dataset, Variable
from pcareport.errors import InputError
from pcareport.options.model import DEFAULT_SHARE, ComponentOptions, PCAOptions

MOST_DESCRIBED = 6


@dataclass(frozen=True)
class Study(Recomputed):
    source: Dataset | Matrix
    options: ComponentOptions
    moments: Moments
    scale: Scale
    decomposition: Decomposition
    imputation: Imputation | None = None  # if gaps were filled; `source` then holds the fills
    _surveys: dict[tuple[int, ...], Survey] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, source: Dataset | Matrix, options: ComponentOptions) -> "Study":
        """Run the first pass and the decomposition, and refuse options that do not fit them."""
        scale = resolve_scale(options.scale, source.variables)
        imputation = None
        if isinstance(source, Dataset) and source.options.missing == "impute":
            source, imputation = gaps.filled(source)
        moments = decomposed = checked_moments(source)
        if isinstance(options, PCAOptions) and options.pair_weights:
            scale = scale_of(moments, scale)
            decomposed = pair_moments(source, moments, scale, options)
        study = cls(source, options, moments, scale, decompose(decomposed, scale), imputation)
        _ = study.kept, study.given_names
        return study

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

    @property
    def pair_weights(self) -> str | None:
        return self.options.pair_weights if isinstance(self.options, PCAOptions) else None

    @property
    def descriptive(self) -> bool:
        """Whether the analysis only describes the data, with no test or interval."""
        return bool(self.pair_weights or self.imputation)

    @cached_property
    def retention(self) -> Retention:
        return Retention(self.decomposition, self.moments.n, self.scale is True)

    @cached_property
    def kept(self) -> int:
        return self.retention.count(self.options.keep)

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
        return leading.signed([variable.name for variable in self.variables])

    @cached_property
    def _unoriented(self) -> Components:
        components = self.unrotated(self.kept)
        if self.rotation:
            components = components.rotated(self.rotation)
            components = components.signed([variable.name for variable in self.variables])
        return components

    @cached_property
    def matches(self) -> tuple[Match, ...]:
        concepts = self.options.concepts
        return match_concepts(concepts, self.variables, self._unoriented) if concepts else ()

    @cached_property
    def matched(self) -> dict[int, Match]:
        return {match.component: match for match in self.matches if not match.mismatch}

    @cached_property
    def components(self) -> Components:
        signs = np.ones(self.kept)
        for index, match in self.matched.items():
            signs[index] = match.sign
        return self._unoriented.flipped(signs)

    def extended(self, count: int) -> Components:
        """The kept components, and dropped ones after them up to `count`."""
        if count <= self.kept:
            return self.components
        return self.components.followed_by(self.unrotated(count))

    @cached_property
    def given_names(self) -> dict[int, str]:
        concepts = {index: match.name for index, match in self.matched.items()}
        return given_names(self.options.names, self.kept, self.decomposition.rank, concepts)

    # What needs the rows again

    @cached_property
    def second_pass(self) -> SecondPass:
        return SecondPass(self.require_rows("scores"), self.moments.mean, self.moments.sd)

    @cached_property
    def inference(self) -> Inference:
        rows = self.second_pass if self.data else None
        fit = self.moments, self.decomposition, self.scale, self.kept, self.options.alpha
        if self.descriptive:
            return Declined(*fit, rows, obstacle="pair-weights" if self.pair_weights else "filled")
        return Inference(*fit, rows)

    @property
    def descriptives(self) -> Descriptives:
        return self.second_pass.result(Descriptives.of)

    @cached_property
    def cutoffs(self) -> Cutoffs:
        dropped, n_rows = self.decomposition.values[self.kept :], self.require_rows("scores").n_rows
        return Cutoffs.of(self.kept, dropped, n_rows, self.options.alpha)

    def _survey(self, also: tuple[int, ...]) -> Survey:
        data, values = self.require_rows("scores"), self.decomposition.values
        shown = tuple(sorted({*self.described, *range(min(len(values), 2)), *also}))
        if shown not in self._surveys:
            n_groups = len(data.group.levels) if data.group else 0
            axes = self.extended(shown[-1] + 1)
            survey = Survey(self.components, axes, shown, self.cutoffs, data.n_rows, n_groups)
            self._surveys[shown] = survey
        return self._surveys[shown]

    def cloud(self, also: tuple[int, ...] = ()) -> Cloud:
        """The rows on the described components, and on those in `also`."""
        survey = self._survey(also)
        return Cloud(survey, self.second_pass.result(survey), self.options.alpha)

    def prepare_report(self, also: tuple[int, ...] = ()) -> None:
        """Gather everything that a report needs of the rows in a single pass."""
        if self.data:
            self.second_pass.run(*self.inference.jobs, Descriptives.of, self._survey(also))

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
    def standardized(self) -> bool:
        return self.options.scale is True

    @property
    def target_share(self) -> float:
        return self.options.keep if isinstance(self.options.keep, float) else DEFAULT_SHARE

    @property
    def share_margin(self) -> float:
        """How near a total comes to the target that it misses, or to the whole."""
        short = self.target_share - self.cumulative
        return min([*short[short > ROUNDING], 1 - self.cumulative[self.kept - 1] or 1])

    @cached_property
    def above_chance(self) -> int | None:
        """How many components beat parallel analysis; for dependent rows, that may be too many."""
        applies = self.scale is True and not self.descriptive
        return self.retention.by_rule("parallel") if applies else None


def checked_moments(source: Dataset | Matrix) -> Moments:
    if isinstance(source, Matrix):
        return CrossProducts.from_covariance(source.values, source.n)
    moments, unusable = screened(source)
    for index in unusable:
        raise InputError(
            f'The values of "{source.variables[index].name}" are too large, or differ too little, '
            "to compute with. Rescale the column, or exclude it."
        )
    return moments
