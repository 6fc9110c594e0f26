"""A fitted typology without its data: what is saved and loaded, and what its result builds on."""

from typing import Any, Self, Unpack

import numpy as np

from pcareport.core.passes import stacked
from pcareport.document.nodes import Sheet
from pcareport.late import pd
from pcareport.methods.pca.model import PCAModel
from pcareport.methods.typology.fit.profiles import Classifier
from pcareport.methods.typology.report.export import class_sheet
from pcareport.options.score import ScoreKeywords, takes_new_rows
from pcareport.results import frames
from pcareport.results.model_file import Fields
from pcareport.results.savable import Savable
from pcareport.results.schema import Schema


class TypologyModel(Savable):
    """Classes that take in new rows. `pca` has the components on which they were found."""

    _kind = "typology"

    def __init__(self, pca: PCAModel, classifier: Classifier, names: tuple[str, ...]) -> None:
        self.pca, self._schema, self._classifier, self._names = pca, pca._schema, classifier, names

    @classmethod
    def _from_fields(cls, schema: Schema, fields: Fields) -> Self:
        pca, parts = PCAModel._from_fields(schema, fields), fields.parts("classes", 2)
        centers = np.array([part.numbers("center", pca.n_components) for part in parts])
        names = tuple(part.get("name", str) for part in parts)
        axes = fields.numbers("axes", pca.n_components, pca.n_components)
        return cls(pca, Classifier(axes, centers), names)

    @property
    def n_classes(self) -> int:
        """How many classes there are."""
        return len(self._classifier.centers)

    @property
    def names(self) -> dict[int, str]:
        """The classes' names, by their numbers from 1."""
        return dict(enumerate(self._names, 1))

    @takes_new_rows
    def predict(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.Series[int]":
        """The classes of new rows: for each, the one whose center is nearest.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        Series
            Numbers from 1, and NA for a row with too many gaps to be scored.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> typology = pca(demo.enterprises()).typology(3)
        >>> typology.predict(demo.enterprises().head(2)).tolist() == typology.classes[:2].tolist()
        True
        """
        data = self.pca._read(new, options)
        classes, distances = self._classifier.classify(stacked(data, self.pca._scorer.scores))
        numbers = np.where(np.isnan(distances), np.nan, classes + 1)
        return frames.series(numbers, frames.row_index(data), "class").astype("Int64")

    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        data = self.pca._read(new, options)
        return class_sheet(data, self._classifier, self._names, self.pca._scorer.scores)

    def _fields(self) -> dict[str, Any]:
        pairs = zip(self._names, self._classifier.centers, strict=True)
        classes = [{"name": name, "center": center} for name, center in pairs]
        return self.pca._fields() | {"classes": classes, "axes": self._classifier.axes}

    def __repr__(self) -> str:
        shape = f"{self.n_classes} classes on {self.pca.n_components} components"
        return f"<{type(self).__name__}: {shape}>"
