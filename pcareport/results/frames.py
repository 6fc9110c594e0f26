"""Arrays → labelled pandas frames. Each is a new copy, so a result cannot be changed through it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.data.model import Dataset
from pcareport.late import pd


def keys(count: int) -> list[str]:
    return [key(index) for index in range(count)]


def frame(values: Floats, index: Any, columns: Sequence[str]) -> "pd.DataFrame":
    return pd.DataFrame(values, index=index, columns=list(columns), copy=True)


def series(values: Floats, index: Any, name: str) -> "pd.Series[float]":
    return pd.Series(values, index=index, name=name, copy=True)


def row_labels(data: Dataset) -> list[str]:
    return [label for block in data.rows for label in block.all_labels()]


def row_index(data: Dataset, like: Any = None) -> "pd.Index[Any]":
    """A frame's own index if it labels the rows, or else their labels or numbers.

    A result that is meant as a column of the frame `like` takes its index in any case.
    """
    if isinstance(like, pd.DataFrame) and len(like) == data.n_rows:
        return like.index
    parts = [block.labels for block in data.rows]
    numbers = np.concatenate([labels.rows for labels in parts])
    if data.index is not None:
        return data.index[numbers]
    if parts[0].texts is None:
        return pd.Index(numbers)
    return pd.Index(row_labels(data), name=data.id_column)
