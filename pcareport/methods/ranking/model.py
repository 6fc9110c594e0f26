"""A fitted index without its data: what is saved and loaded, and what its result builds on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, Unpack

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.passes import stacked
from pcareport.data.model import Dataset
from pcareport.document.nodes import Sheet
from pcareport.errors import InputError
from pcareport.late import pd
from pcareport.methods.pca.model import PCAModel
from pcareport.methods.ranking.fit.formula import Formula, on_hundred
from pcareport.methods.ranking.fit.ranks import periods_of, ranks_of
from pcareport.methods.ranking.fit.study import Results
from pcareport.methods.ranking.report import export
from pcareport.options.score import ScoreKeywords, takes_new_rows
from pcareport.results import frames, model_file
from pcareport.results.model_file import Fields
from pcareport.results.savable import Savable
from pcareport.results.schema import Schema


class IndexModel(Savable):
    """An index that scores new rows. Each table is a new pandas frame."""

    _kind = "index"

    def __init__(self, schema: Schema, formula: Formula) -> None:
        self._schema, self._formula = schema, formula

    @classmethod
    def _from_fields(cls, schema: Schema, fields: Fields) -> Self:
        scorer = PCAModel._from_fields(schema, fields)._scorer
        p = len(scorer.variables)
        limits = None if fields.is_null("limits") else fields.numbers("limits", 2, p)
        span, boundaries = fields.numbers("span", 2), fields.numbers("boundaries", None)
        fields.require("span", span[0] < span[1])
        fields.require("boundaries", (np.diff(boundaries) >= 0).all())
        dated = not fields.is_null("readings")
        readings = fields.numbers("readings", None, 2) if dated else np.empty((0, 2))
        return cls(schema, Formula(scorer, limits, span, boundaries, readings))

    @property
    def weights(self) -> "pd.Series[float]":
        """What a rise of one standard deviation in each variable adds to the score."""
        scorer = self._formula.scorer
        names = [variable.name for variable in scorer.variables]
        return frames.series(scorer.components.weights[:, 0], names, "weight")

    @takes_new_rows
    def transform(self, new: Any, **options: Unpack[ScoreKeywords]) -> "pd.DataFrame":
        """New rows on the fitted weights, scale and quantile groups.

        Parameters
        ----------
        new : path, data frame, array, or one row
            Columns are matched by name, and preprocessed as the fitted ones were.

        Returns
        -------
        DataFrame
            Each row's `score`, its `rank` among the new rows of its period, its `quantile`,
            `score_100` and `filled_cells`, and the sub-indices.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> index = pca(demo.enterprises()).index(good=["margin"])
        >>> sorted(index.transform(demo.enterprises().head(3))["rank"])
        [1.0, 2.0, 3.0]
        """
        data, results, subindices = self._results(new, options)
        values = np.column_stack([*results.values(), subindices]).astype(float)
        names = [*results, *self._formula.scorer.names[1:]]
        return frames.frame(values, frames.row_index(data), names)

    def _results(self, new: Any, options: Mapping[str, Any]) -> tuple[Dataset, Results, Floats]:
        formula = self._formula
        data = self._schema.read(new, options, formula.scorer.filled_cells)
        found, periods = stacked(data, formula.scores), periods_of(data)
        scores, ranks = found[:, 0], np.full(len(found), np.nan)
        if (scored := ~np.isnan(scores)).any():
            ranks[scored] = ranks_of(scores[scored], None if periods is None else periods[scored])
        results = {
            "score": scores,
            "rank": ranks,
            "quantile": formula.quantiles(scores),
            "score_100": on_hundred(scores, *formula.span),
            "filled_cells": stacked(data, formula.scorer.filled_cells),
        }
        return data, results, found[:, 1:]

    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        data, results, subindices = self._results(new, options)
        order = np.arange(data.n_rows)
        more = export.as_subindices(self._formula.scorer.names[1:], subindices)
        return export.results_sheet("Scores", "On the saved index", data, order, results, more)

    def _fields(self) -> dict[str, Any]:
        formula = self._formula
        return PCAModel(self._schema, formula.scorer)._fields() | {
            "limits": formula.limits,
            "span": formula.span,
            "boundaries": formula.boundaries,
            "readings": formula.readings if len(formula.readings) else None,
        }

    def __repr__(self) -> str:
        return f"<IndexModel: {len(self._formula.scorer.variables)} variables>"


def earlier_formula(path: Path) -> Formula:
    fields = model_file.read(path)
    if fields.get("kind", str) != IndexModel._kind or fields.is_null("readings"):
        raise InputError(f'"{path}" is a saved model, but not one of an index over time.')
    return IndexModel._from_fields(Schema.from_fields(fields), fields)._formula
