"""Rows that were not part of the fit, scored on its components."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pcareport.analysis.study import Study
from pcareport.arrays import Floats
from pcareport.errors import InputError, unknown

if TYPE_CHECKING:
    from pandas import Index


def new_scores(study: Study, new: Any) -> tuple["Index[Any]", Floats]:
    raise NotImplementedError


def locate(study: Study, rows: "Index[Any]", label: Any) -> tuple[int | None, Floats]:
    """The position and the scores of a labelled row, or the scores of one new row."""
    if np.ndim(label) == 0 and not isinstance(label, dict):
        labels = list(map(str, rows))
        if str(label) not in labels:
            raise unknown("observation", label, labels)
        row = labels.index(str(label))
        return row, study.scores[row]
    scores = new_scores(study, label)[1]
    if len(scores) != 1 or np.isnan(scores).any():
        raise InputError("nearest takes a label, or exactly one row with no gaps.")
    return None, scores[0]
