"""New rows for a fitted model: read as its own were, by its columns' names, and none left out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pcareport.data import words
from pcareport.data.batch import Batch, in_natural_order, mask
from pcareport.data.cells.gaps import clear_categories
from pcareport.data.cells.strays import check_numbers
from pcareport.data.keys.identify import RowIdentity, identify
from pcareport.data.keys.structure import find_structure
from pcareport.data.keys.timing import UNDATED
from pcareport.data.load import labelling
from pcareport.data.model import (
    Categories,
    Control,
    Conventions,
    Dataset,
    Origin,
    Timeline,
    Variable,
)
from pcareport.data.read import read_table
from pcareport.data.roles.categories import by_variable, level_codes
from pcareport.data.roles.choose import Roles
from pcareport.data.roles.describe import note_numbers
from pcareport.data.rows.blocks import make_rows
from pcareport.data.rows.preprocess import clear_outlier_cells, preprocessed
from pcareport.data.rows.within import take_out_fitted_means
from pcareport.data.shape.tidy import tidied
from pcareport.data.sources.opening import settled
from pcareport.data.table import SourceTable
from pcareport.errors import InputError, unknown
from pcareport.options.data import DataOptions
from pcareport.options.steps import STEPS

_LAYOUT = ("sheet", "table", "header", "sep")


def load_new_rows(
    source: Any,
    fitted: Conventions,
    variables: Sequence[Variable],
    controls: Sequence[Control],
    given: DataOptions,
) -> Dataset:
    """The rows keep their order. Gaps, and differences with no earlier period, are NaN.

    The `given` options add to the fitted ones, and may choose rows.
    """
    if isinstance(source, Dataset) and (source := source.source) is None:
        raise InputError("These data have no rows.")
    source, whole = settled(_as_table(source)), by_variable(variables)
    wanted = [*(variable for variable, _ in whole), *(c.variable for c in controls)]
    markers = (*(fitted.options.missing_values or ()), *(given.missing_values or ()))
    given = replace(given, missing_values=markers or None)
    layout = {name: value for name, value in fitted.options.given().items() if name in _LAYOUT}
    try:
        table, origin, columns, reshaped = _read(source, fitted, wanted, layout, given)
    except InputError:
        if not layout:
            raise
        table, origin, columns, reshaped = _read(source, fitted, wanted, {}, given)
    held = columns[len(whole) :]
    levels = {j: c.levels for j, c in zip(held, controls, strict=True) if c.levels is not None}
    steps = {j: v.preprocess for j, v in zip(columns, wanted, strict=True) if v.preprocess}
    roles = Roles(columns[: len(whole)], controls=held, dummies=list(levels), preprocess=steps)
    roles = replace(roles, absorbed=[j for j, c in zip(held, controls, strict=True) if c.absorbed])
    split = {j: known for j, (_, known) in zip(columns, whole, strict=False) if known}
    roles, levels = replace(roles, categorical=list(split)), levels | split
    numeric = [j for j in (*roles.variables, *roles.numeric_controls) if j not in split]
    units = _units(table, dict(zip(columns, wanted, strict=True)), fitted, given)

    differenced = any(STEPS[step].lags for step in steps.values())
    options = _with_fitted_keys(table, fitted, given, numeric, differenced)
    identity = identify(table, options, {*numeric, *split}, differenced, fitted)
    check_numbers(table, [*numeric, *(k for j in steps if (k := identity.earlier.get(j, -1)) >= 0)])
    if steps:
        table.batches.apply(partial(preprocessed, steps, identity.earlier, table.names))
    if fitted.fences:
        places = {each.name: j for each, j in zip(wanted, roles.variables, strict=False)}
        clear_outlier_cells(table, places, fitted.fences)
    if fitted.within:
        take_out_fitted_means(table, roles.variables, fitted.within)
    clear_categories(table, list(levels), options.missing_values, known=levels)
    if steps or levels:  # so that a bad cell is refused before any row is scored
        closed = {j: known for j, known in levels.items() if j not in roles.absorbed}
        table.batches.fold(partial(_check_levels, table.names, closed, split), lambda a, b: None)
    note_numbers(table, [j for j in roles.variables if j not in split])
    time, entities = _panel(table, identity)
    if entities and (entity := identity.keys.entity) is not None:
        roles, levels = replace(roles, cluster=entity), {entity: entities.levels, **levels}
        entities = replace(entities, levels=tuple(levels[entity]))
    return Dataset(
        variables=tuple(v._replace(unit=units.get(v.name)) for v in variables),
        n_rows=table.profile.rows,
        rows=make_rows(table.batches, roles, levels, table.profile.counts),
        origin=origin,
        options=options,
        notes=tuple(table.notes),
        time=time,
        cluster=entities,
        controls=tuple(
            replace(c, variable=c.variable._replace(unit=units[c.variable.name])) for c in controls
        ),
        **labelling(source, table, identity.keys, reshaped),
    )


def _panel(table: SourceTable, identity: RowIdentity) -> tuple[Timeline | None, Categories | None]:
    """The dates and the entities of a panel in which every row has a date."""
    if not identity.periods or (entity := identity.keys.entity) is None:
        return None, None
    rows = table.batches.gather()
    if (rows.extras["steps"] == UNDATED).any():
        return None, None
    names = tuple(in_natural_order(rows.text(entity).drop_nulls().unique()))
    return identity.periods.timeline(rows.extras["steps"]), Categories(table.names[entity], names)


def _as_table(source: Any) -> Any:
    """One row may come as a flat array or list, a pandas Series or a mapping of values."""
    if type(source).__name__ == "Series" and hasattr(source, "infer_objects"):
        return source.to_frame().T.infer_objects()
    if isinstance(source, Mapping) and all(np.ndim(value) == 0 for value in source.values()):
        return {name: [value] for name, value in source.items()}
    if isinstance(source, list | tuple | np.ndarray) and len(source) and np.ndim(source[0]) == 0:
        return source[None] if isinstance(source, np.ndarray) else [source]
    return source


def _read(
    source: Any,
    fitted: Conventions,
    wanted: Sequence[Variable],
    layout: Mapping[str, Any],
    given: DataOptions,
) -> tuple[SourceTable, Origin, list[int], bool]:
    """The table, reshaped if it lacks the wanted columns, and where those are."""
    old, names = fitted.options, [variable.name for variable in wanted]
    keys = {role: name for role in ("id", "time", "cluster") if (name := getattr(old, role))}
    worded = [each.name for each in wanted if each.category and not each.level]
    options = DataOptions(**{**layout, **keys, **given.given(), "categorical": worded or None})
    table, origin = read_table(source, options, fitted.dialect)
    if all(name in table.positions for name in names) or not table.named:
        options = replace(options, variables_from=False, values_from=False, transpose=False)
    elif old.variables_from in table.positions and not given.variables_from:
        where = {name: v for name, v in (old.where or {}).items() if name in table.positions}
        options = replace(
            options,
            variables_from=old.variables_from,
            values_from=old.values_from if old.values_from in table.positions else None,
            transpose=old.transpose,
            where={**where, **(given.where or {})},
        )
    table, _, recipe = tidied(table, options, ())
    # An array may be as wide as the fitted one was, before any of its columns were left out.
    if table.named or all(name in table.positions for name in names):
        return table, origin, list(map(table.find, names)), bool(recipe)
    if len(names) != len(table.names):
        raise InputError(
            f"The new rows have {len(table.names)} unnamed columns, and the model needs "
            f"{len(names)}: {', '.join(names[:8])}{', …' if len(names) > 8 else '.'}"
        )
    return table, origin, list(range(len(names))), False


def _units(
    table: SourceTable, wanted: Mapping[int, Variable], fitted: Conventions, given: DataOptions
) -> dict[str, str | None]:
    """The new columns' units, which must be the fitted ones where both are declared."""
    units = {}
    for j, variable in wanted.items():
        name, shown = variable.name, variable.unit
        new = units[name] = (given.units or {}).get(name) or table.unit(j)
        # Format 1 has only the printed unit, which may be the user's own words.
        old = fitted.units.get(name) if fitted.units is not None else shown
        old = None if fitted.units is None and " " in (old or "") else old
        if old and new and new != shown and not words.same_unit(old, new):
            raise InputError(
                f'Column "{name}" is in {new}, but the model was fitted on {old}. Convert it, or, '
                f'if these are the same unit, give units={{"{name}": "{old}"}} '
                f'(--unit "{name}={old}").'
            )
    return units


def _with_fitted_keys(
    table: SourceTable,
    fitted: Conventions,
    given: DataOptions,
    numeric: list[int],
    differenced: bool,
) -> DataOptions:
    old = fitted.options
    if differenced and not fitted.across and table.named:
        # Rows could not be paired without them.
        table.find_all([given.time or old.time, given.cluster or old.cluster])
    elif differenced and not fitted.across and old.cluster:
        raise InputError(
            f'The model takes differences within each "{old.cluster}", and the new rows have no '
            "column names. Give a data frame or a file that has that column."
        )
    keys = {role: getattr(old, role) for role in ("id", "time", "cluster")}
    keys = {role: name for role, name in keys.items() if name is False or name in table.positions}
    options = DataOptions(**{**keys, "date_format": old.date_format, **given.given()})
    # Format 1 does not say time=False, but it would name the dates of a single series.
    unsure = differenced and options.time is None
    if unsure and find_structure(table, options, numeric, lone_date_counts=False).entity is None:
        return replace(options, time=False)
    return options


def _check_levels(
    names: Sequence[str], levels: Mapping[int, Sequence[str]], split: Collection[int], batch: Batch
) -> None:
    for j, known in levels.items():
        found = level_codes(batch.text(j), known)
        if (unseen := (found < 0) & mask(batch.text(j).is_not_null())).any():
            cell = batch.first(unseen, j)
            raise InputError(
                f'{"Column" if j in split else "The control"} "{names[j]}" in {cell.place} has a '
                "category that the model was not fitted on. "
                f"{unknown('category', cell.text, known)}"
            )
