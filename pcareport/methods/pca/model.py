"""A fitted PCA without its data: what is saved and loaded, and what its result builds on."""

from collections.abc import Mapping
from typing import Any, Self, Unpack

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.categories import FoldedComponents, mean_scores
from pcareport.core.components import Components
from pcareport.core.gaps.fillers import FactorModel, Filler, JointNormal
from pcareport.core.passes import stacked
from pcareport.core.recoding import Recoding
from pcareport.core.scorer import Scorer
from pcareport.data.model import Dataset
from pcareport.document.nodes import Sheet
from pcareport.late import pd
from pcareport.options.score import ScoreKeywords, takes_new_rows
from pcareport.reporting.sheets import score_sheet
from pcareport.results import frames
from pcareport.results.model_file import Fields
from pcareport.results.savable import Savable
from pcareport.results.schema import Schema


class PCAModel(Savable):
    """Components that score new rows. Each table is a new pandas frame."""

    _kind = "pca"

    def __init__(self, schema: Schema, scorer: Scorer) -> None:
        self._schema, self._scorer = schema, scorer

    @classmethod
    def _from_fields(cls, schema: Schema, fields: Fields) -> Self:
        parts = fields.parts("components", 1)
        p, k = len(schema.variables), len(parts)
        components = Components(
            center=fields.numbers("center", p),
            scale=fields.numbers("scale", p, positive=True),
            spread=fields.numbers("spread", p, positive=True),
            weights=np.column_stack([part.numbers("weights", p) for part in parts]),
            loadings=np.column_stack([part.numbers("loadings", p) for part in parts]),
            variances=np.array([part.numbers("variance", positive=True) for part in parts]),
            intercorrelations=np.array([part.numbers("correlations", k) for part in parts]),
        )
        names = tuple(part.get("name", str) for part in parts)
        filler = None if fields.is_null("gaps") else _filler_of(fields.part("gaps"), p)
        return cls(
            schema, Scorer(schema.variables, components, names, filler, _recoding_of(fields, p))
        )

    @property
    def _components(self) -> Components:
        return self._scorer.components

    @property
    def variables(self) -> list[str]:
        """The names of the analysed columns."""
        return [variable.name for variable in self._scorer.folding.variables]

    @property
    def _columns(self) -> list[str]:
        """The same, with each level of a category on its own."""
        return [variable.name for variable in self._scorer.variables]

    @property
    def _folded(self) -> FoldedComponents:
        return FoldedComponents.of(self._components, self._scorer.folding)

    def _by_variable(self, values: Floats) -> "pd.DataFrame":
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
    def variances(self) -> "pd.Series[float]":
        """Of the kept components' scores. Without a rotation these are the eigenvalues."""
        keys = frames.keys(self.n_components)
        return frames.series(self._components.variances, keys, "variance")

    @property
    def loadings(self) -> "pd.DataFrame":
        """Eigenvectors times the roots of their eigenvalues, after any rotation. A category has
        the root of its levels' sum of squares."""
        return self._by_variable(self._folded.loadings)

    @property
    def correlations(self) -> "pd.DataFrame":
        """Of the variables with the components; for a category, the correlation ratio."""
        return self._by_variable(self._folded.correlations)

    @property
    def communalities(self) -> "pd.Series[float]":
        """The share of each variable's variance that the kept components carry."""
        return frames.series(self._folded.communalities, self.variables, "communality")

    @property
    def contributions(self) -> "pd.DataFrame":
        """Each variable's share of a component's squared loadings. Columns sum to 1."""
        return self._by_variable(self._folded.contributions)

    @property
    def cos2(self) -> "pd.DataFrame":
        """The variables' squared cosines: their squared correlations with the components."""
        return self._by_variable(self._folded.correlations**2)

    @property
    def levels(self) -> "pd.DataFrame":
        """Each level's `share` of the rows and their mean z-scores, keyed as in "floor=tile"."""
        found, columns = self._components, self._scorer.variables
        chosen = [
            j for j, each in enumerate(columns) if each.category and not self._scorer.recoding
        ]
        shares = found.center[chosen]
        values = np.column_stack([shares, mean_scores(found.correlations[chosen], shares)])
        names = [f"{columns[j].category}={columns[j].level}" for j in chosen]
        return frames.frame(values, names, ["share", *frames.keys(self.n_components)])

    @takes_new_rows
    def transform(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.DataFrame":
        """The scores of new rows.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        DataFrame
            Rows by components. A row with gaps gets its expected scores, or NaN if it has under
            half of its values or the fit had `missing="drop"` or `"error"`.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.transform(demo.enterprises().head(3)).shape
        (3, 2)
        """
        data = self._read(new, options)
        scores = stacked(data, self._scorer.scores)
        return frames.frame(scores, frames.row_index(data), frames.keys(self.n_components))

    @takes_new_rows
    def filled_cells(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.Series[float]":
        """How many filled cells each row's scores rest on.

        Parameters
        ----------
        new : anything that `transform` takes
            The fitted table will do.

        Returns
        -------
        Series
            Indexed as `transform` is. NaN for a row that gets no score.

        Examples
        --------
        >>> import pcareport as pr
        >>> rows = [[1, 2, 4], [2, 1, None], [3, 5, 11], [4, 3, 11], [6, 7, 19]]
        >>> fit = pr.pca(rows)
        >>> fit.filled_cells([[5, 5, 15], [5, None, 15], [5, None, None]]).tolist()
        [0.0, 1.0, nan]
        """
        data = self._read(new, options)
        counts = stacked(data, self._scorer.filled_cells)
        return frames.series(counts, frames.row_index(data), "filled_cells")

    def _read(self, new: Any, options: Mapping[str, Any]) -> Dataset:
        return self._schema.read(new, options, self._scorer.filled_cells)

    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        scorer, data = self._scorer, self._read(new, options)
        filled = scorer.filled_cells if scorer.filler and data.gaps is not None else None
        return score_sheet(data, scorer.components, scorer.names, scorer.scores, filled)

    def _fields(self) -> dict[str, Any]:
        components, filler = self._components, self._scorer.filler
        return {
            "center": components.center,
            "scale": components.scale,
            "spread": components.spread,
            "components": [
                {
                    "name": name,
                    "variance": components.variances[index],
                    "weights": components.weights[:, index],
                    "loadings": components.loadings[:, index],
                    "correlations": components.intercorrelations[index],
                }
                for index, name in enumerate(self._scorer.names)
            ],
            "gaps": filler and _filler_fields(filler),
        } | _recoding_fields(self._scorer.recoding)

    def _reconstructed(self, scores: "pd.DataFrame") -> "pd.DataFrame":
        values = self._components.reconstruct(scores.to_numpy())
        recoding = self._scorer.recoding
        values = recoding.undone(values) if recoding else values
        return frames.frame(values, scores.index, self._columns)

    def __repr__(self) -> str:
        shape = f"{self.n_components} components of {len(self.variables)} variables"
        return f"<{type(self).__name__}: {shape}>"

    @takes_new_rows
    def reconstruct(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.DataFrame":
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
        return self._reconstructed(self.transform(new, **options))


def _filler_fields(filler: Filler) -> dict[str, Any]:
    frame = {"center": filler.center, "scale": filler.scale}
    frame |= {} if filler.bounds is None else {"bounds": filler.bounds}
    if isinstance(filler, FactorModel):
        return frame | {"loadings": filler.loadings, "noise": filler.noise}
    assert isinstance(filler, JointNormal)
    return frame | {"covariance": filler.covariance}


def _filler_of(fields: Fields, p: int) -> Filler:
    frame = fields.numbers("center", p), fields.numbers("scale", p, positive=True)
    bounds = fields.numbers("bounds", 2, p) if "bounds" in fields.found else None
    if "covariance" in fields.found:
        return JointNormal(*frame, fields.numbers("covariance", p, p), bounds=bounds)
    loadings, noise = fields.numbers("loadings", p, None), fields.numbers("noise", p, positive=True)
    return FactorModel(*frame, loadings, noise, bounds=bounds)


def _recoding_fields(recoding: Recoding | None) -> dict[str, Any]:
    if recoding is None:
        return {}
    pairs = zip(recoding.values, recoding.scores, strict=True)
    return {"recoding": [{"values": values, "scores": scores} for values, scores in pairs]}


def _recoding_of(fields: Fields, p: int) -> Recoding | None:
    if "recoding" not in fields.found:
        return None
    parts = fields.parts("recoding", p)
    values = tuple(part.numbers("values", None) for part in parts)
    fields.require("recoding", len(parts) == p and all((np.diff(x) > 0).all() for x in values))
    scores = (part.numbers("scores", len(x)) for part, x in zip(parts, values, strict=True))
    return Recoding(values, tuple(scores))
