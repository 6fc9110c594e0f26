"""`dataset` and `from_matrix`, which say what the data are."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from pcareport.core.matrix import Matrix
from pcareport.data.load import load
from pcareport.data.model import Dataset, Note, Variable
from pcareport.errors import InputError, unknown
from pcareport.options import forms
from pcareport.options.data import DataOptions
from pcareport.options.declare import accepts
from pcareport.options.keywords import DataKeywords
from pcareport.reporting.notes import advise

log = logging.getLogger("pcareport")


def read(source: Any, options: Mapping[str, Any], **roles: Any) -> Dataset:
    """Load with the data options among `options`, and tell each decision that is new."""
    data = load(source, DataOptions.among(options), **roles)
    told = source.notes if isinstance(source, Dataset) else ()
    tell(note for note in data.notes if note not in told)
    return data


def tell(notes: Iterable[Note]) -> None:
    for note in notes:
        log.log(logging.WARNING if note.loss else logging.INFO, "%s", advise(note))


@accepts(DataOptions)
def dataset(source: Any, **options: Unpack[DataKeywords]) -> Dataset:
    """Say what the data are.

    Parameters
    ----------
    source : path, data frame or array
        A file or a folder of files, a pandas, polars or Dask frame, or a two-dimensional array.

    Returns
    -------
    Dataset
        The rows and variables as they were understood, for `pca`, `pcr` and `tensor_pca`.

    Examples
    --------
    >>> from pcareport import dataset, demo
    >>> data = dataset(demo.enterprises(), exclude=["profit"])
    >>> data.n_rows, len(data.variables)
    (160, 7)
    """
    return read(source, options)


def from_matrix(
    matrix: Any,
    n: int,
    *,
    columns: Sequence[str] | None = None,
    variable_labels: Mapping[str, str] | None = None,
) -> Matrix:
    """A published covariance or correlation matrix, as data for `pca`.

    Parameters
    ----------
    matrix : data frame, array or list of rows
        One triangle is enough: leave the other as NaN, or give rows of growing length.
    n : int
        The number of observations behind the matrix.
    columns : list of str
        The variables' names. By default, the frame's columns, or X1, X2, ….
    variable_labels : mapping
        What the report calls each variable.

    Returns
    -------
    Matrix
        Data that give components and textbook tests, but no scores.

    Examples
    --------
    >>> import pcareport as pr
    >>> matrix = pr.from_matrix([[1], [0.6, 1]], n=50, columns=["wages", "prices"])
    >>> pr.pca(matrix).eigenvalues["eigenvalue"].round(2).tolist()
    [1.6, 0.4]
    """
    values = _square(matrix)
    headers = getattr(matrix, "columns", None) if columns is None else columns
    names = [str(name) for name in headers] if headers is not None else []
    names = names or [f"X{j + 1}" for j in range(len(values))]
    if not len(set(names)) == len(names) == len(values):
        raise InputError(f"The matrix needs {len(values)} different names for its columns.")
    labels = variable_labels or {}
    for name in sorted(labels.keys() - set(names)):
        raise unknown("column", name, names)
    n = forms.count(3).checked("n", n)
    return Matrix.checked([Variable(name, labels.get(name, name)) for name in names], values, n)


def _square(matrix: Any) -> np.ndarray:
    """The matrix as an array. A frame's rows are put in the order of its columns."""
    if hasattr(matrix, "loc") and sorted(map(str, matrix.index)) == sorted(
        map(str, matrix.columns)
    ):
        matrix = matrix.rename(index=str).loc[list(map(str, matrix.columns))]
    try:
        if isinstance(matrix, list | tuple):
            matrix = [[*row, *[np.nan] * (len(matrix) - len(row))] for row in matrix]
        values = np.array(matrix, dtype=float)
    except (TypeError, ValueError):
        raise InputError("The matrix must hold numbers only, in as many rows as columns.") from None
    if values.ndim != 2 or not len(values) == values.shape[1] >= 2:
        raise InputError(f"The matrix must be square and at least 2 × 2, not {values.shape}.")
    return values
