"""What a PCA can do without its data. A saved model is this much, and a result is more."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.passes import stacked
from pcareport.core.scorer import Scorer
from pcareport.results import frames
from pcareport.results.model_file import Savable

if TYPE_CHECKING:
    from pandas import DataFrame, Series


class FittedComponents(Savable):
    """Components that score new rows. Each table is a new pandas frame."""

    @property
    @abstractmethod
    def _scorer(self) -> Scorer: ...

    @property
    def _components(self) -> Components:
        return self._scorer.components

    @property
    def _fitted(self) -> Scorer:
        return self._scorer

    @property
    def variables(self) -> list[str]:
        """The names of the analysed columns."""
        return [variable.name for variable in self._scorer.variables]

    def _by_variable(self, values: Floats) -> "DataFrame":
        return frames.frame(values, self.variables, frames.keys(self.n_components))

    @property
    def n_components(self) -> int:
        """How many components are kept."""
        return len(self._components)

    @property
    def names(self) -> dict[str, str]:
        """The kept components' names, keyed PC1, PC2, …."""
        return dict(zip(frames.keys(self.n_components), self._scorer.names, strict=True))

    @property
    def variances(self) -> "Series[float]":
        """Of the kept components' scores. Without a rotation these are the eigenvalues."""
        keys = frames.keys(self.n_components)
        return frames.series(self._components.variances, keys, "variance")

    @property
    def loadings(self) -> "DataFrame":
        """Eigenvectors times the roots of their eigenvalues, after any rotation."""
        return self._by_variable(self._components.loadings)

    @property
    def correlations(self) -> "DataFrame":
        """Of the variables with the components."""
        return self._by_variable(self._components.correlations)

    @property
    def communalities(self) -> "Series[float]":
        """The share of each variable's variance that the kept components carry."""
        return frames.series(self._components.communalities, self.variables, "communality")

    @property
    def contributions(self) -> "DataFrame":
        """Each variable's share of a component's squared loadings. Columns sum to 1."""
        return self._by_variable(self._components.contributions)

    @property
    def cos2(self) -> "DataFrame":
        """The variables' squared cosines: their squared correlations with the components."""
        return self._by_variable(self._components.correlations**2)

    def transform(self, new: Any) -> "DataFrame":
        """The scores of new rows.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        DataFrame
            Rows by components. A row with a gap scores NaN, unless the fit filled gaps.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.transform(demo.enterprises().head(3)).shape
        (3, 2)
        """
        scorer = self._scorer
        data = scorer.require_reading().new_rows(new, scorer.variables)
        scores = stacked(data, scorer.scores)
        return frames.frame(scores, frames.row_index(data), frames.keys(self.n_components))

    def _reconstructed(self, scores: "DataFrame") -> "DataFrame":
        values = self._components.reconstruct(scores.to_numpy())
        return frames.frame(values, scores.index, self.variables)

    def __repr__(self) -> str:
        shape = f"{self.n_components} components of {len(self.variables)} variables"
        return f"<{type(self).__name__}: {shape}>"


@dataclass(frozen=True, repr=False, eq=False)
class PCAModel(FittedComponents):
    """A saved PCA, as `load` returns it."""

    _saved: Scorer

    @property
    def _scorer(self) -> Scorer:
        return self._saved

    def reconstruct(self, new: Any) -> "DataFrame":
        """New rows, as far as the components carry them.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        DataFrame
            Rows by variables, in the variables' own units, after any preprocessing.

        Examples
        --------
        >>> from pcareport import demo, load, pca
        >>> pca(demo.enterprises()).save("model.json")
        >>> load("model.json").reconstruct(demo.enterprises().head(3)).shape
        (3, 8)
        """
        return self._reconstructed(self.transform(new))
