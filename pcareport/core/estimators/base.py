"""The interface behind which each way of estimating the matrix sits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pcareport.core.decomposition import Decomposition, Scale, decompose, standardizes
from pcareport.core.gaps.fillers import Filler
from pcareport.core.gaps.imputation import Imputation, filler_for
from pcareport.core.groups import Grouping, own_moments
from pcareport.core.inference.suite import Inference
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts, Moments, refuse_extremes, screened
from pcareport.core.recoding import Recoding
from pcareport.data.model import Dataset
from pcareport.document.text import Text
from pcareport.options.model import ComponentOptions, PCAOptions


@dataclass(frozen=True)
class Description:
    """What a report says of an estimate."""

    title: Text
    scaling: Text  # opens the section on the data, after `source`
    source: Text | None = None  # in place of the count of rows and variables
    weighted: bool = False  # shares are of weighted variation
    cautions: tuple[Text, ...] = ()  # for the first page
    estimated: tuple[Text, ...] = ()  # for its list of how far to trust the result
    warnings: tuple[Text, ...] = ()  # for the analyst, at the time of the fit
    methods: tuple[Text, ...] = ()  # for the appendix
    descriptives: bool = True  # whether the variables' own statistics are worth a table
    descriptives_note: Text | None = None
    shows_scales: bool = False  # whether that table has a column of scales
    no_inference: Text | None = None  # why there are no tests, as a clause after "because"


@dataclass(frozen=True)
class Estimate:
    """The matrix to decompose, and what may be inferred from it."""

    given: Dataset | Matrix  # with its own values, and its gaps still empty
    source: Dataset | Matrix
    options: ComponentOptions
    estimators: tuple["Estimator", ...]
    scale: Scale = False
    standardized: bool = False  # the variables were divided by their standard deviations
    known: Moments | None = None  # the variables' moments, where a pass would not give them
    reweighted: Moments | None = None  # what is decomposed, if not the variables' own moments
    shown: Moments | None = None  # whose correlations a report shows, if not the variables' own
    recoding: Recoding | None = None  # of the values, in `source` and in new rows
    imputation: Imputation | None = None  # how gaps are filled, in `source` and in new rows
    inference: Callable[..., Inference] = Inference  # makes the tests and intervals that hold

    @cached_property
    def moments(self) -> Moments:
        if self.known:
            return self.known
        assert isinstance(self.source, Dataset)
        moments, unusable = screened(self.source)
        refuse_extremes(self.source, unusable)
        return moments

    def parts(self, grouping: Grouping) -> list[CrossProducts]:
        """The variables' moments by group, such that those of the others add up to a refit."""
        if self.imputation:
            return self.imputation.parts(grouping)
        assert isinstance(self.source, Dataset)
        return own_moments(self.source, grouping)

    @property
    def normalized(self) -> bool:
        """Whether loadings are correlations."""
        return standardizes(self.scale)

    def filler(self, found: Decomposition) -> Filler | None:
        """What predicts the gaps in new rows, unless the user would have none estimated."""
        if self.imputation:
            return self.imputation.filler
        if isinstance(self.source, Matrix) or self.source.options.missing in ("drop", "error"):
            return None
        moments = self.moments
        return filler_for(
            moments,
            lambda: (
                found if self.scale is True and not self.reweighted else decompose(moments, True)
            ),
        )

    def decompose(self) -> Decomposition:
        return decompose(self.reweighted or self.moments, self.scale)

    def describe(self, labels: Sequence[str]) -> Description:
        told = Description(Text(), Text())
        for estimator in self.estimators:
            told = estimator.describe(told, self, labels)
        return told


def correlation_of(options: ComponentOptions) -> str:
    """The kind that was asked for. Only a PCA's options offer a choice."""
    return options.correlation if isinstance(options, PCAOptions) else "pearson"


class Estimator(ABC):
    """One way to estimate the matrix. Those that apply take turns, so they can be combined."""

    @abstractmethod
    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool: ...

    def estimate(self, so_far: Estimate) -> Estimate:
        """Change the estimate, and state which inference the result supports."""
        return so_far

    @abstractmethod
    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        """Add to what the report says. `found` is the estimate after all the estimators."""
