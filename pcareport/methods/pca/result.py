"""The result of `pca`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.core import rowwise
from pcareport.core.fit import PCAFit
from pcareport.core.naming import require_position
from pcareport.core.scorer import Scorer
from pcareport.errors import InputError, unknown
from pcareport.late import pd
from pcareport.methods.pca.model import PCAModel
from pcareport.methods.pca.report.contents import contents
from pcareport.methods.ranking.options import IndexKeywords, IndexOptions
from pcareport.methods.typology.options import ClassKeywords, ClassOptions
from pcareport.options import forms
from pcareport.options.declare import accepts
from pcareport.options.report import ReportOptions
from pcareport.options.score import ScoreKeywords, takes_new_rows
from pcareport.reporting import hypotheses
from pcareport.reporting.contract import Contents
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames
from pcareport.results.comparisons import Comparing
from pcareport.results.inference import HypothesisTest, interval_table
from pcareport.results.reportable import Reportable
from pcareport.results.schema import Schema

if TYPE_CHECKING:
    from pcareport.methods.ranking.result import IndexResult
    from pcareport.methods.typology.result import TypologyResult


@dataclass(frozen=True, repr=False, eq=False)
class PCAResult(PCAModel, Comparing, Reportable):
    """Principal components, with their tests. Each table is a new pandas frame."""

    _study: PCAFit

    @cached_property
    def _view(self) -> Presenter:
        return Presenter(self._study)

    @cached_property
    def _schema(self) -> Schema:  # type: ignore[override]
        return Schema.of(self._study.require_given("scores"))

    @cached_property
    def _scorer(self) -> Scorer:  # type: ignore[override]
        study = self._study
        filler = study.estimate.filler(study.decomposition)
        return Scorer(
            study.variables,
            study.components,
            tuple(self._view.names),
            filler,
            study.estimate.recoding,
        )

    @cached_property
    def _rows(self) -> "pd.Index[Any]":
        return frames.row_index(self._study.require_rows("scores"))

    def _by_row(self, values: Floats, columns: list[str] | None = None) -> "pd.DataFrame":
        return frames.frame(values, self._rows.copy(), columns or frames.keys(self.n_components))

    # Components

    @property
    def eigenvalues(self) -> "pd.DataFrame":
        """`eigenvalue`, `share` and `cumulative` of every non-null component, unrotated."""
        found = self._study.decomposition
        values = np.column_stack([found.values, found.shares, found.cumulative])
        return frames.frame(values, frames.keys(found.rank), ["eigenvalue", "share", "cumulative"])

    @property
    def residual_variance(self) -> float:
        """The sum of the dropped eigenvalues."""
        return float(self._study.decomposition.values[self.n_components :].sum())

    @cached_property
    def changes(self) -> "PCAResult | None":
        """For trending series, the same analysis of their changes or growth rates; else None."""
        return PCAResult(self._study.changes) if self._study.changes else None

    # Variables

    @property
    def eigenvectors(self) -> "pd.DataFrame":
        """The unit eigenvectors of the kept components, before any rotation."""
        study = self._study
        axes = study.unrotated(study.kept) if study.rotation else study.components
        return frames.frame(axes.weights, self._columns, frames.keys(study.kept))

    # Observations

    @property
    def scores(self) -> "pd.DataFrame":
        """The rows' coordinates on the kept components."""
        return self._by_row(self._study.scores)

    @property
    def z_scores(self) -> "pd.DataFrame":
        """The scores, divided by their standard deviations."""
        return self._by_row(self._study.components.z_scores(self._study.scores))

    @property
    def row_contributions(self) -> "pd.DataFrame":
        """Each row's share of a component's variance. Columns sum to 1."""
        return self._by_row(rowwise.contributions(self._study))

    @property
    def row_cos2(self) -> "pd.DataFrame":
        """How much of each row's squared distance from the mean lies along each component."""
        return self._by_row(rowwise.squared_cosines(self._study))

    @property
    def residuals(self) -> "pd.DataFrame":
        """The data less their reconstruction, in the variables' own units."""
        return self._by_row(rowwise.residuals(self._study), self._columns)

    @property
    def outliers(self) -> "pd.DataFrame":
        """Every row's `score_distance` and `residual_distance`, and whether it is an `outlier`."""
        distances, cutoffs = rowwise.distances(self._study), self._study.cutoffs
        table = self._by_row(distances, ["score_distance", "residual_distance"])
        far, off = distances[:, 0] > cutoffs.score, distances[:, 1] > cutoffs.residual
        return table.assign(outlier=far | off)

    @takes_new_rows
    def reconstruct(self, new: Any = None, **options: Unpack[ScoreKeywords]) -> "pd.DataFrame":
        """The data, or new rows, as far as the kept components carry them.

        Parameters
        ----------
        new : anything that `transform` takes, optional
            By default, the analysed rows.

        Returns
        -------
        DataFrame
            Rows by variables, in the variables' own units, after any preprocessing.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.reconstruct().shape
        (160, 8)
        """
        return self._reconstructed(self.scores if new is None else self.transform(new, **options))

    @takes_new_rows
    def nearest(
        self, label: Any, count: int = 5, **options: Unpack[ScoreKeywords]
    ) -> "pd.DataFrame":
        """An observation's closest peers in the space of the kept components.

        Parameters
        ----------
        label : label, or one new row
            A row's label, or a new row in any form that `transform` takes.
        count : int
            How many peers to give.

        Returns
        -------
        DataFrame
            Each peer's `distance` and scores, the closest first.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.nearest("Firm 001", count=3).columns.tolist()
        ['distance', 'PC1', 'PC2']
        """
        count, scores = forms.count(1).checked("count", count), self._study.scores
        row = self._position(label) if isinstance(label, Hashable) else None
        point = self.transform(label, **options).to_numpy() if row is None else scores[[row]]
        if len(point) != 1 or np.isnan(point).any():
            raise InputError("nearest takes a label, or exactly one row with no gaps.")
        distances = rowwise.distances_from(self._study, point)
        peers = [peer for peer in largest(-distances, count + 1) if peer != row][:count]
        values = np.column_stack([distances[peers], scores[peers]])
        return frames.frame(values, self._rows[peers], ["distance", *frames.keys(len(scores.T))])

    def _position(self, label: Hashable) -> int:
        """By the index of `scores`, or by the label that the report prints."""
        if label in self._rows and isinstance(found := self._rows.get_loc(label), int):
            return found
        printed = frames.row_labels(self._study.require_rows("scores"))
        if str(label) not in printed:
            raise unknown("observation", label, printed)
        return printed.index(str(label))

    # Inference

    def conf_int(
        self,
        method: Literal["robust", "textbook"] = "robust",
        *,
        of: Literal["eigenvalues", "cumulative", "loadings"] = "eigenvalues",
    ) -> "pd.DataFrame":
        """Confidence intervals for the eigenvalues, the cumulative shares or the loadings.

        Parameters
        ----------
        method : "robust" or "textbook"
            The textbook limits are for eigenvalues, and hold for normal, independent rows only.
        of : "eigenvalues", "cumulative" or "loadings"
            Eigenvalues that are not shown to differ share one interval, and the loadings of their
            components have none.

        Returns
        -------
        DataFrame
            `lower` and `upper` limits, by component; for loadings, by component and variable.
            Where there is no robust interval they are NaN, and `attrs["reason"]` says why.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> limits = fit.conf_int().loc["PC1"]
        >>> print(limits["lower"] < fit.variances["PC1"] < limits["upper"])
        True
        """
        return interval_table(self._view, method, of)

    def wilks_test(self) -> HypothesisTest:
        """Is the correlation matrix the identity?

        Returns
        -------
        HypothesisTest
            Its textbook and robust forms, and the verdict.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> print(fit.wilks_test().rejected)
        True
        """
        return HypothesisTest.of(self._view, hypotheses.WILKS, self._study.inference.wilks)

    def diagonality_test(self) -> HypothesisTest:
        """Is the covariance matrix diagonal? This is Bartlett's test.

        Returns
        -------
        HypothesisTest
            Its textbook and robust forms, and the verdict.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> print(fit.diagonality_test().rejected)
        True
        """
        outcome = self._study.inference.diagonality
        return HypothesisTest.of(self._view, hypotheses.DIAGONALITY, outcome)

    def multiplicity_test(self, components: Iterable[int | str]) -> HypothesisTest:
        """Are these adjacent eigenvalues equal?

        Parameters
        ----------
        components : list
            Two or more adjacent components, by their keys or their numbers from 1.

        Returns
        -------
        HypothesisTest
            Its textbook and robust forms, and the verdict.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> print(fit.multiplicity_test([2, 3]).rejected)
        True
        """
        block = _adjacent(components, self._study.decomposition.rank)
        null = hypotheses.equal_eigenvalues(self._view, block)
        return HypothesisTest.of(self._view, null, self._study.inference.multiplicity(block))

    @property
    def kmo(self) -> float:
        """Overall Kaiser–Meyer–Olkin sampling adequacy; NaN for a singular matrix."""
        adequacy = self._study.inference.adequacy
        return adequacy.overall if adequacy else np.nan

    @property
    def kmo_by_variable(self) -> "pd.Series[float]":
        """Each variable's sampling adequacy; NaN for a singular matrix."""
        adequacy = self._study.inference.adequacy
        values = adequacy.by_variable if adequacy else np.full(len(self.variables), np.nan)
        return frames.series(values, self.variables, "kmo")

    @property
    def n_dimensions(self) -> int | None:
        """How many components are larger than unrelated variables would give. It is None for
        trending levels, for unstandardized variables, and under pair weights."""
        return self._study.n_dimensions

    @property
    def retention(self) -> dict[str, int]:
        """How many components each rule would keep."""
        return self._study.retention.counts(self._study.target_share)

    @accepts(IndexOptions)
    def index(
        self, component: str | None = None, **options: Unpack[IndexKeywords]
    ) -> "IndexResult":
        """A composite index: a ranking, a wealth index, or an index over time.

        Parameters
        ----------
        component : str, optional
            The key or name of the one component to rank by, or "all" for the kept ones. By default
            the index uses the dimensions that stand out and have a direction.

        Returns
        -------
        IndexResult
            Scores, ranks and their intervals, and the `summary` and `report`.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> ranking = fit.index("PC1", good=["margin"], bad=["unit_cost"])
        >>> ranking.table["rank"].head(3).tolist()
        [1, 2, 3]
        """
        from pcareport.methods.ranking.result import IndexResult

        return IndexResult.of(self._view, IndexOptions.among({**options, "component": component}))

    @accepts(ClassOptions)
    def typology(
        self, classes: int | None = None, **options: Unpack[ClassKeywords]
    ) -> "TypologyResult":
        """Sort the rows into classes by their components, and say whether these are natural.

        Parameters
        ----------
        classes : int, optional
            How many classes to form. By default it is chosen.

        Returns
        -------
        TypologyResult
            Each row's class, the classes' profiles and stability, and the `summary` and `report`.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> typology = pca(demo.enterprises()).typology(3)
        >>> typology.n_classes, typology.natural
        (3, False)
        """
        from pcareport.methods.typology.result import TypologyResult

        return TypologyResult.of(self._study, ClassOptions.among({**options, "classes": classes}))

    # Documents

    def _contents(self, options: ReportOptions | None) -> Contents:
        view = Presenter(self._study, options.plane) if options and options.plane else self._view
        return contents(view, options)


def _adjacent(components: Iterable[int | str], rank: int) -> range:
    typed = forms.COLUMNS.checked("components", components)
    numbers = sorted(require_position(each, rank) for each in typed)
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[-1] + 1)):
        raise InputError(
            "The multiplicity test takes two or more adjacent components, such as [2, 3]."
        )
    return range(numbers[0], numbers[-1] + 1)
