"""The result of `PCAResult.typology`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from pcareport.core.fit import PCAFit
from pcareport.late import pd
from pcareport.methods.pca.result import PCAResult
from pcareport.methods.typology.fit.profiles import Classifier
from pcareport.methods.typology.fit.typology import Typology
from pcareport.methods.typology.model import TypologyModel
from pcareport.methods.typology.options import ClassOptions
from pcareport.methods.typology.report.contents import contents
from pcareport.methods.typology.report.view import ClassView
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames
from pcareport.results.reportable import Reportable
from pcareport.results.schema import Schema


@dataclass(frozen=True, repr=False, eq=False)
class TypologyResult(TypologyModel, Reportable):
    """Classes of rows, and whether to believe in them. Each table is a new pandas frame."""

    _typology: Typology

    @classmethod
    def of(cls, fit: PCAFit, options: ClassOptions) -> Self:
        return cls(Typology.of(fit, options))

    @cached_property
    def pca(self) -> PCAResult:  # type: ignore[override]
        """The components on which the classes were found."""
        return PCAResult(self._typology.pca)

    @cached_property
    def _view(self) -> ClassView:
        return ClassView(self._typology, Presenter(self._typology.pca, brief=True))

    @cached_property
    def _schema(self) -> Schema:  # type: ignore[override]
        return self.pca._schema

    @cached_property
    def _classifier(self) -> Classifier:  # type: ignore[override]
        return self._typology.classifier

    @cached_property
    def _names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self._view.names)

    @property
    def classes(self) -> "pd.Series[int]":
        """Each row's class, from 1. Classes are numbered along the first component."""
        numbers = self._typology.classes + 1.0
        return frames.series(numbers, self.pca._rows.copy(), "class").astype(int)

    @property
    def natural(self) -> bool:
        """Whether gaps part all these classes. If not, some of the split is a convenience."""
        return self._typology.natural

    @property
    def n_natural(self) -> int:
        """How many groups the data show gaps between. It is 1 for a single cloud."""
        return self._typology.n_natural

    @property
    def stability(self) -> "pd.Series[float]":
        """How well each class comes back in a resample: its mean Jaccard overlap, from 0 to 1."""
        return frames.series(self._typology.stability, [*self.names], "stability").rename_axis(
            "class"
        )

    @property
    def profiles(self) -> "pd.DataFrame":
        """Classes by variables: the means in own units, and geometric means for logarithms."""
        means = self._typology.profiles.levels[:-1]
        names = [column.name for column in self._typology.columns]
        return frames.frame(means, [*self.names], names).rename_axis("class")

    @property
    def typical(self) -> dict[int, list[str]]:
        """The labels of the five rows that are nearest to each class's center."""
        return {c + 1: self._view.typical(c) for c in self._view}

    def _contents(self, options: ReportOptions | None) -> Contents:
        options = options or ReportOptions()
        pca = Presenter(self._typology.pca, options.plane, brief=True)
        return contents(ClassView(self._typology, pca, options.anonymous))
