"""The result of `tensor_pca`."""

from dataclasses import dataclass

import numpy as np

from pcareport.late import pd
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.report.contents import contents
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames
from pcareport.results.reportable import Reportable


@dataclass(frozen=True, repr=False, eq=False)
class TensorResult(Reportable):
    """The components of a panel. Centered and scaled, a cell is about the sum over the components
    of score × loading × strength. Each table is a new pandas frame."""

    _study: TensorFit

    @property
    def _keys(self) -> list[str]:
        return frames.keys(self.n_components)

    @property
    def variables(self) -> list[str]:
        """The names of the indicators."""
        return [variable.name for variable in self._study.data.variables]

    @property
    def n_components(self) -> int:
        """How many components were found."""
        return self._study.kept

    @property
    def names(self) -> dict[str, str]:
        """The components' names, keyed PC1, PC2, …."""
        return dict(zip(self._keys, Presenter(self._study).names, strict=True))

    @property
    def converged(self) -> bool:
        """Whether the search converged for every component."""
        return all(term.converged for term in self._study.terms)

    @property
    def components(self) -> "pd.DataFrame":
        """Each component's `singular_value`, `share`, `cumulative` share, and if it `converged`."""
        study = self._study
        values = np.column_stack([[t.size for t in study.terms], study.shares, study.cumulative])
        table = frames.frame(values, self._keys, ["singular_value", "share", "cumulative"])
        return table.assign(converged=np.array([term.converged for term in study.terms]))

    @property
    def scores(self) -> "pd.DataFrame":
        """Of the entities. Each column has a root mean square of 1."""
        return frames.frame(self._study.scores, list(self._study.panel.entities), self._keys)

    @property
    def loadings(self) -> "pd.DataFrame":
        """Of the indicators, in the units analysed."""
        return frames.frame(self._study.loadings, self.variables, self._keys)

    @property
    def strengths(self) -> "pd.DataFrame":
        """Of the periods. Each column has a root mean square of 1."""
        return frames.frame(self._study.strengths, list(self._study.panel.dates), self._keys)

    def reconstruct(self) -> "pd.DataFrame":
        """The panel, as far as the components carry it.

        Returns
        -------
        DataFrame
            A row for each entity and period, and a column for each indicator.

        Examples
        --------
        >>> import pcareport as pr
        >>> fit = pr.tensor_pca([[[1, 2], [2, 4]], [[2, 4], [4, 8]], [[6, 12], [12, 24]]])
        >>> fit.reconstruct().round(6).iloc[-1].tolist()
        [12.0, 24.0]
        """
        panel, values = self._study.panel, self._study.reconstruct().transpose(0, 2, 1)
        index = pd.MultiIndex.from_product(
            [panel.entities, panel.dates], names=["entity", "period"]
        )
        return frames.frame(values.reshape(len(index), -1), index, self.variables)

    def _contents(self, options: ReportOptions | None) -> Contents:
        return contents(self._study, options)

    def __repr__(self) -> str:
        shape = " × ".join(map(str, self._study.panel.values.shape))
        return f"<TensorResult: {self.n_components} components of {shape} cells>"
