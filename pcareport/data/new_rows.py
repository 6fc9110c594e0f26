"""New rows for a fitted model: read by its columns' names, and none left out."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from pcareport.data.batch import Batch, mask
from pcareport.data.categories import mark_gaps
from pcareport.data.identify import find_keys, identify_rows
from pcareport.data.labels import source_index
from pcareport.data.model import Control, Dataset, Variable
from pcareport.data.preprocess import preprocessed
from pcareport.data.profile import profile_table
from pcareport.data.remarks import number_notes
from pcareport.data.roles import Roles
from pcareport.data.rows import make_rows
from pcareport.data.sources.opening import open_table, settled
from pcareport.data.strays import check_numbers
from pcareport.data.table import Table
from pcareport.data.where import keep_where
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions


def load_new_rows(
    source: Any,
    variables: Sequence[Variable],
    controls: Sequence[Control] = (),
    *,
    id: str | None = None,
    time: str | None = None,
    cluster: str | None = None,
    options: DataOptions | None = None,
) -> Dataset:
    """Read the fitted variables and controls from any source, with the same preprocessing.

    The rows keep their order. Gaps, and differences with no earlier period, are NaN. `id`, `time`
    and `cluster` name the fitted data's columns, which are used if the source has them. `options`
    say how to read the file, and may choose rows with `where` and `exclude_rows`.
    """
    if isinstance(source, Dataset):
        if source.source is None:
            raise InputError("These data have no rows.")
        source, options = source.source, options or source.options
    options = options or DataOptions()
    source = settled(_as_table(source))
    table, origin = open_table(source, options, checksum=False)
    roles, levels = _match(table, variables, controls)
    differenced = any(step != "log" for step in roles.preprocess.values())
    if differenced and table.named:
        table.find_all([time, cluster])  # rows could not be paired without them
    elif differenced and cluster and cluster not in table.positions:
        raise InputError(
            f'The model takes differences within each "{cluster}", and the new rows have no '
            "column names. Give a data frame or a file that has that column."
        )
    fitted = {"id": id, "time": time, "cluster": cluster}
    hints = {role: name for role, name in fitted.items() if name in table.positions}
    options = DataOptions(**{**hints, **options.given()})

    notes = keep_where(table, options.where)
    profile = profile_table(table)
    numeric = [*roles.variables, *roles.numeric_controls]
    keys = find_keys(table, profile, options, set(numeric), lone_date_counts=True)
    _, profile, labelling = identify_rows(
        table, profile, keys, options, differenced, dates_matter=differenced
    )
    check_numbers(table, profile, numeric)

    if roles.preprocess:
        table.batches.apply(partial(preprocessed, roles.preprocess, table.names))
    mark_gaps(table, profile, roles.dummies, options.missing_values, known=levels)
    if roles.preprocess or levels:  # so that a bad cell is refused before any row is scored
        table.batches.fold(partial(_check_levels, table.names, levels), lambda a, b: None)
    return Dataset(
        variables=tuple(variables),
        n_rows=profile.rows,
        rows=make_rows(table.batches, roles, levels, profile.counts),
        origin=origin,
        options=options,
        notes=(*table.notes, *notes, *labelling, *number_notes(table, roles.variables)),
        id_column=keys.id_name(table),
        label_header=table.label_header,
        controls=tuple(controls),
        source=source,
        index=source_index(source, table),
    )


def _as_table(source: Any) -> Any:
    """One row may come as a flat array or list, a pandas Series or a mapping of values."""
    if type(source).__name__ == "Series" and hasattr(source, "infer_objects"):
        return source.to_frame().T.infer_objects()
    if isinstance(source, Mapping) and all(np.ndim(value) == 0 for value in source.values()):
        return {name: [value] for name, value in source.items()}
    if isinstance(source, list | tuple | np.ndarray) and len(source) and np.ndim(source[0]) == 0:
        return source[None] if isinstance(source, np.ndarray) else [source]
    return source


def _match(
    table: Table, variables: Sequence[Variable], controls: Sequence[Control]
) -> tuple[Roles, dict[int, Sequence[str]]]:
    wanted = [*variables, *(control.variable for control in controls)]
    # An array may be as wide as the fitted one was, before any of its columns were left out.
    if table.named or all(variable.name in table.positions for variable in wanted):
        columns = [table.find(variable.name) for variable in wanted]
    elif len(wanted) == len(table.names):
        columns = list(range(len(wanted)))
    else:
        raise InputError(
            f"The new rows have {len(table.names)} unnamed columns, and the model needs "
            f"{len(wanted)}: {', '.join(variable.name for variable in wanted[:8])}"
            f"{', …' if len(wanted) > 8 else '.'}"
        )
    held = columns[len(variables) :]
    levels = {j: c.levels for j, c in zip(held, controls, strict=True) if c.levels is not None}
    steps = {j: v.preprocess for j, v in zip(columns, wanted, strict=True) if v.preprocess}
    roles = Roles(columns[: len(variables)], controls=held, dummies=list(levels), preprocess=steps)
    return roles, dict(levels)


def _check_levels(names: Sequence[str], levels: Mapping[int, Sequence[str]], batch: Batch) -> None:
    for j, known in levels.items():
        if (unseen := mask(~batch.text(j).is_in(list(known)))).any():
            cell = batch.first(unseen, j)
            raise InputError(
                f'The control "{names[j]}" in {cell.place} has a category that the model was not '
                f"fitted on. {unknown('category', cell.text, known)}"
            )
