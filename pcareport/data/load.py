"""A source and its options → Dataset: sources, layout, cells, shape, keys, roles and rows.

Each stage summarizes the table's batches, takes a decision, and applies it to every batch, so a
table in memory, a stream and a cluster all go the same way.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from pcareport.data.batch import in_natural_order
from pcareport.data.cells.gaps import clear_categories
from pcareport.data.keys.identify import RowIdentity, identify
from pcareport.data.keys.structure import Keys
from pcareport.data.keys.timing import in_time_order
from pcareport.data.model import (
    Categories,
    Control,
    Conventions,
    Dataset,
    Dialect,
    Fences,
    Variable,
    Weighting,
)
from pcareport.data.read import read_table
from pcareport.data.roles import describe
from pcareport.data.roles.categories import BINARY, by_level, levels_of, nest_clusters
from pcareport.data.roles.checks import check_enough, check_others
from pcareport.data.roles.choose import Roles, choose_roles, without_constants
from pcareport.data.roles.codebook import with_codebook
from pcareport.data.rows.blocks import make_rows
from pcareport.data.rows.complete import RowCounts, keep_complete
from pcareport.data.rows.preprocess import (
    clear_outlier_cells,
    opening,
    outlier_fences,
    preprocessed,
    with_file_steps,
)
from pcareport.data.rows.within import take_out_means
from pcareport.data.shape.tidy import tidied
from pcareport.data.shape.totals import drop_totals
from pcareport.data.sources.opening import is_instance, settled
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions
from pcareport.options.steps import MOST_LAGS, STEPS

# The options that say how a table is written, as against what to analyse in it.
_WRITING = ("sheet", "table", "header", "encoding", "sep", "date_format", "missing_values")


def load(
    source: Any,
    given: DataOptions,
    *,
    target: str | None = None,
    controls: Sequence[str] = (),
    absorb: Sequence[str] = (),
) -> Dataset:
    """Read a path, "-", a data frame, an array or a Dataset. Bad input raises `InputError`."""
    if isinstance(source, Dataset):
        return _load_again(source, given, target, controls, absorb)
    source = settled(source)
    table, origin = read_table(source, given, Dialect())
    numeric = [*(given.columns or ()), *filter(None, (target, given.weights, given.frequencies))]
    table, options, recipe = tidied(table, given, numeric)
    options = with_codebook(table, options)
    if origin.paths and isinstance(options.codebook, Path):
        origin = replace(origin, paths=(*origin.paths, options.codebook))
    if options.totals == "drop":
        drop_totals(table, table.find_all(options.where), table.find_all(options.exclude))
    options = with_file_steps(table, options)
    told, taken = len(table.notes), [*numeric, *options.categorical_names]
    identity = identify(table, options, {*table.find_all(taken)}, options.differenced)
    if identity.window:
        identity.window.keep(table, MOST_LAGS * options.differenced)
    keys = identity.keys
    roles = choose_roles(table, keys, options, target, controls, absorb)
    roles, counts, levels, fences = _analysed_rows(table, identity, roles, options)
    within = None
    if options.within:
        for j in roles.categorical:
            raise InputError(f'"{table.names[j]}" holds categories, which within cannot take.')
        roles = replace(roles, binary=())
        roles, within = take_out_means(table, keys, roles, options, identity.private)
        check_enough(table, roles, sum(counts.kept.values()))

    in_sequence = keys.entity in (None, roles.cluster)
    if options.cluster is None and roles.cluster is not None and len(levels[roles.cluster]) < 2:
        roles = replace(roles, cluster=None)  # one entity is left: a plain time series
    check_others(table, roles, levels, counts.profile or table.profile)
    timeline = None
    if identity.periods and in_sequence:
        timeline = identity.periods.timeline(table.batches.gather().extras["steps"])
    later, table.notes[told:] = table.notes[told:], []
    entities = (
        len(levels[keys.entity]) if keys.entity is not None and keys.entity == roles.cluster else 0
    )
    describe.note_keys(table, keys, entities, timeline)
    table.notes += later
    describe.note_numbers(table, [j for j in roles.variables if j not in roles.categorical])
    describe.note_similar_levels(table, levels)
    if roles.strata is not None:
        table.note("strata", column=table.names[roles.strata], count=len(levels[roles.strata]))
    variable = describe.describer(table, roles, options)

    def columns(chosen: Sequence[int]) -> tuple[Variable, ...]:
        coded = dict.fromkeys(roles.binary) | {j: levels[j] for j in roles.categorical}
        if not coded:
            return tuple(map(variable, chosen))
        split = (by_level(variable(j), coded[j]) if j in coded else [variable(j)] for j in chosen)
        return tuple(chain.from_iterable(split))

    def categories(j: int | None) -> Categories | None:
        return None if j is None else Categories(table.names[j], levels[j])

    weights = options.weights or options.frequencies
    conventions = _conventions(table, identity, roles, options, recipe)
    return Dataset(
        variables=columns(roles.variables),
        n_rows=sum(counts.kept.values()),
        rows=make_rows(table.batches, roles, levels, counts.kept),
        gaps=counts.empty_cells(roles, levels),
        origin=replace(origin, title=table.title),
        options=given,
        notes=tuple(table.notes),
        named_rows=identity.named,
        time=timeline,
        cluster=categories(roles.cluster),
        strata=categories(roles.strata),
        group=categories(roles.group),
        weighting=Weighting(weights, "sampling" if options.weights else "frequency")
        if weights
        else None,
        supplementary=columns(roles.supplementary),
        target=None if roles.target is None else variable(roles.target),
        controls=tuple(
            Control(variable(j), levels[j] if j in roles.dummies else None, j in roles.absorbed)
            for j in roles.controls
        ),
        conventions=replace(conventions, within=within, fences=fences),
        **labelling(source, table, keys, reshaped=bool(recipe)),
    )


def labelling(source: Any, table: SourceTable, keys: Keys, reshaped: bool) -> dict[str, Any]:
    """The fields of a Dataset that say where its rows and their labels come from."""
    columns = keys.label_columns
    own = is_instance(source, "pandas", "DataFrame") and {*columns} <= {*table.index}
    return {
        "id_column": keys.id_name(table),
        "label_header": " ".join(filter(None, map(table.given_name, columns))) or None,
        "key_columns": {table.names[j]: j in table.stored_as_text for j in keys.exported},
        "headers": tuple(table.names),
        "source": source,
        "index": source.index if own and not reshaped else None,
    }


def _load_again(
    data: Dataset,
    options: DataOptions,
    target: str | None,
    controls: Sequence[str],
    absorb: Sequence[str],
) -> Dataset:
    had = data.target.name if data.target else None, [each.variable.name for each in data.controls]
    merged = DataOptions(**{**data.options.given(), **options.given()})
    target, controls = target or had[0], list(controls) or had[1]
    if merged == data.options and (target, controls) == had and not absorb:
        return data
    if data.source is None:
        raise InputError("These data have no rows to read again with other options.")
    return load(data.source, merged, target=target, controls=controls, absorb=absorb)


def _analysed_rows(
    table: SourceTable, identity: RowIdentity, roles: Roles, options: DataOptions
) -> tuple[Roles, RowCounts, dict[int, tuple[str, ...]], Fences | None]:
    """Order and preprocess the rows, and keep those, and the variables, that can be analysed."""
    keys, batches, weights, earlier = identity.keys, table.batches, roles.weights, identity.earlier
    if earlier:
        previous = np.array([earlier.get(j, -1) for j in range(len(table.names))])
        first = [j for j, s in roles.preprocess.items() if opening(previous, STEPS[s].lags)[j]]
        roles = replace(roles, variables=[j for j in roles.variables if j not in first])
        table.note("across")
        table.note_columns("first_columns", first, loss=True)
    roles = without_constants(table, roles, table.profile)
    check_enough(table, roles, table.profile.rows)
    time, entity = (keys.time[0], keys.entity) if identity.periods else (None, None)
    if identity.periods:
        batches.apply(partial(in_time_order, roles.cluster == keys.entity))
    if weights is not None:
        batches.apply(lambda batch: batch.with_extras(weights=batch.numbers[:, weights].copy()))
    if roles.preprocess:
        batches.apply(partial(preprocessed, roles.preprocess, earlier, table.names))
    if identity.window and options.differenced:
        identity.window.keep(table)
    fences = None
    if options.outlier_cells:
        measured = {table.names[j]: j for j in roles.variables if j not in roles.categorical}
        fences = outlier_fences(table, list(measured.values()), options.outlier_cells)
        clear_outlier_cells(table, measured, fences)
    clear_categories(table, roles.categories, options.missing_values, entity=entity)
    if roles.strata is not None and roles.cluster is not None and not identity.periods:
        nest_clusters(table, roles.strata, roles.cluster)
    counts = keep_complete(table, roles, options, time)
    rows = sum(counts.kept.values())
    levels = {j: tuple(in_natural_order(found)) for j, found in counts.levels.items()}
    levels |= {
        j: levels_of(table, j, counts.levels[j], j in roles.categorical) for j in roles.worded
    }
    if counts.profile and rows >= 3:
        roles = without_constants(table, roles, counts.profile, levels)
    check_enough(table, roles, rows)
    binary = [j for j in roles.categorical if levels[j] == BINARY]
    split = [j for j in roles.categorical if j not in binary]
    roles = replace(roles, categorical=split, binary=[*roles.binary, *binary])
    return roles, counts, levels, fences


def _conventions(
    table: SourceTable,
    identity: RowIdentity,
    roles: Roles,
    options: DataOptions,
    recipe: dict[str, Any],
) -> Conventions:
    keys, given = identity.keys, options.given()
    undated = options.time is False or (options.differenced and not identity.periods)
    entity = roles.cluster if keys.entity is None else keys.entity
    remembered = DataOptions(
        id=keys.id_name(table) or (False if options.id is False else None),
        time=identity.periods.column if identity.periods else False if undated else None,
        cluster=None if entity is None else table.names[entity],
        **{name: given[name] for name in _WRITING if name in given},
        **recipe,
    )
    used = (j for j in (*roles.variables, *roles.controls) if j in table.units or j in table.styles)
    units = {table.names[j]: unit for j in used if (unit := table.unit(j))}
    return Conventions(remembered, table.dialect, units, identity.frequency, bool(identity.earlier))
