"""`tensor_pca`."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.inputs import log, read
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.options import TensorKeywords, TensorOptions
from pcareport.methods.tensor.report.findings import unbalanced, unconverged
from pcareport.methods.tensor.result import TensorResult
from pcareport.options.data import DataOptions
from pcareport.options.declare import accepts

_ENTITY, _PERIOD = "entity", "period"


@accepts(TensorOptions, DataOptions)
def tensor_pca(
    data: Any,
    *,
    entities: Iterable[Any] | None = None,
    indicators: Iterable[Any] | None = None,
    periods: Iterable[Any] | None = None,
    **options: Unpack[TensorKeywords],
) -> TensorResult:
    """Find the components of a panel, each a pattern over entities, indicators and periods.

    Parameters
    ----------
    data : Dataset, or anything that `dataset` takes, or a three-dimensional array
        A table has a row for each entity and period, whose columns are recognised or named by
        `cluster` and `time`. An array's axes are entities, indicators and periods.
    entities, indicators, periods : list
        Labels along an array's axes. Periods are dates, years or whole numbers.

    Returns
    -------
    TensorResult
        The components' scores, loadings and strengths, and the `summary` and `report`.

    Examples
    --------
    >>> import pcareport as pr
    >>> fit = pr.tensor_pca([[[1, 2], [2, 4]], [[2, 4], [4, 8]], [[6, 12], [12, 24]]])
    >>> fit.n_components
    1
    """
    chosen = TensorOptions.among(options)
    roles: dict[str, Any] = {}
    labels = {"entities": entities, "indicators": indicators, "periods": periods}
    if isinstance(data, list | tuple) or getattr(data, "ndim", 0) > 2:
        data = _long_table(data, labels)
        roles = {"cluster": _ENTITY, "time": _PERIOD, "columns": data.columns[2:], "totals": "keep"}
    elif given := [name for name, each in labels.items() if each is not None]:
        raise InputError(
            f"{given[0]} labels an axis of a three-dimensional array. For a table, name the "
            "columns with cluster, time and columns."
        )
    inherited = data.options.given() if isinstance(data, Dataset) else {}
    whole = {"missing": "drop"} if {**inherited, **options}.get("missing", "auto") == "auto" else {}
    study = TensorFit.of(read(data, {**roles, **options, **whole}), chosen)
    for warning in filter(None, [unbalanced(study), unconverged(study)]):
        log.warning("%s", warning)
    return TensorResult(study)


def _long_table(array: Any, labels: dict[str, Iterable[Any] | None]) -> pl.DataFrame:
    try:
        if np.iscomplexobj(array):
            raise TypeError
        values: Floats = np.ma.filled(np.ma.asarray(array, dtype=float), np.nan)
    except (TypeError, ValueError):
        raise InputError(
            "The array must hold real numbers only, in rows of equal length."
        ) from None
    if values.ndim != 3 or not values.size:
        raise InputError(
            f"The array must be entities × indicators × periods, but its shape is {values.shape}."
        )
    entities, indicators, periods = (
        _axis(name, given, size)
        for (name, given), size in zip(labels.items(), values.shape, strict=True)
    )
    for name in {_ENTITY, _PERIOD}.intersection(indicators):
        raise InputError(f'An indicator cannot be called "{name}".')
    entity, period = np.divmod(np.arange(len(entities) * len(periods)), len(periods))
    keys = {_ENTITY: pl.Series(entities)[entity], _PERIOD: pl.Series(periods)[period]}
    return pl.DataFrame(keys | {name: values[:, j].ravel() for j, name in enumerate(indicators)})


def _axis(name: str, given: Iterable[Any] | None, size: int) -> list[str]:
    if given is None:
        return [f"{'X' * (name == 'indicators')}{number + 1}" for number in range(size)]
    many = isinstance(given, Iterable) and not isinstance(given, str)
    labels = list(map(str, given)) if many else []
    if not len(labels) == len(set(labels)) == size:
        raise InputError(f"{name} must be a list of {size} different labels, to fit the array.")
    return labels
