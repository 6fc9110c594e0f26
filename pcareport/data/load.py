"""A source and its options → Dataset.

Each stage summarizes the table's batches, takes a decision, and applies it to every batch, so a
table in memory, a stream and a cluster all go the same way.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pcareport.data import timing
from pcareport.data.categories import in_natural_order, mark_gaps
from pcareport.data.census import Census, Sieve
from pcareport.data.checks import check_enough, check_others
from pcareport.data.describe import Describer
from pcareport.data.identify import find_keys, identify_rows
from pcareport.data.keys import Keys
from pcareport.data.labels import source_index
from pcareport.data.model import Categories, Control, Dataset, Note, Weighting
from pcareport.data.preprocess import preprocessed
from pcareport.data.profile import Profile, profile_table
from pcareport.data.remarks import gap_notes, key_notes, level_notes, number_notes
from pcareport.data.roles import Roles, choose_roles, present
from pcareport.data.rows import make_rows
from pcareport.data.sources.opening import open_table, settled
from pcareport.data.table import Table
from pcareport.data.totals import profile_without_totals
from pcareport.data.where import keep_where
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


def load(
    source: Any, options: DataOptions, *, target: str | None = None, controls: Sequence[str] = ()
) -> Dataset:
    """Read a path, "-", a data frame, an array or a Dataset. Bad input raises `InputError`."""
    if isinstance(source, Dataset):
        return _load_again(source, options, target, controls)
    source = settled(source)
    table, origin = open_table(source, options, checksum=True)
    taken = table.find_all([*(options.columns or ()), target, options.weights, options.frequencies])

    notes = keep_where(table, options.where)
    if options.totals == "drop":
        profile, totals = profile_without_totals(table, table.find_all(options.where))
        notes += totals
    else:
        profile = profile_table(table)
    keys = find_keys(table, profile, options, set(taken))
    periods, profile, labelling = identify_rows(
        table, profile, keys, options, _differenced(options)
    )
    notes += labelling

    roles, set_aside = choose_roles(table, profile, keys, options, target, controls)
    roles, constant = _without_constants(table, roles, profile)
    notes += set_aside
    check_enough(table, roles, profile.rows, [*notes, *_constant_note(constant)])
    if periods:
        table.batches.apply(partial(timing.in_time_order, roles.cluster == keys.entity))
    census = _sift(table, profile, roles, options, keys, bool(periods))
    rows = sum(census.kept.values())
    notes += gap_notes(table, census, roles, options.missing)
    if census.profile and rows >= 3:
        roles, now_constant = _without_constants(table, roles, census.profile)
        constant += now_constant
    notes += _constant_note(constant)
    check_enough(table, roles, rows, notes)
    levels = {j: tuple(in_natural_order(found)) for j, found in census.levels.items()}
    in_sequence = keys.entity in (None, roles.cluster)
    if options.cluster is None and roles.cluster is not None and len(levels[roles.cluster]) < 2:
        roles = replace(roles, cluster=None)  # one entity is left: a plain time series
    check_others(table, roles, levels, census.profile or profile)

    timeline = None
    if periods and in_sequence:
        timeline = periods.timeline(table.batches.gather().extras["steps"])
    notes = [*table.notes, *key_notes(table, keys, roles, levels, timeline), *notes]
    notes += [*number_notes(table, roles.variables), *level_notes(table, levels)]
    describe = Describer(table, roles, options)

    def categories(j: int | None) -> Categories | None:
        return None if j is None else Categories(table.names[j], levels[j])

    return Dataset(
        variables=describe.all(roles.variables),
        n_rows=rows,
        rows=make_rows(table.batches, roles, levels, census.kept),
        origin=origin,
        options=options,
        notes=tuple(notes),
        id_column=keys.id_name(table),
        label_header=table.label_header,
        time=timeline,
        cluster=categories(roles.cluster),
        group=categories(roles.group),
        weighting=_weighting(table, roles, options),
        supplementary=describe.all(roles.supplementary),
        target=None if roles.target is None else describe.one(roles.target),
        controls=tuple(
            Control(describe.one(j), levels[j] if j in roles.dummies else None)
            for j in roles.controls
        ),
        source=source,
        index=source_index(source, table),
    )


def _load_again(
    data: Dataset, options: DataOptions, target: str | None, controls: Sequence[str]
) -> Dataset:
    had = data.target.name if data.target else None, [each.variable.name for each in data.controls]
    merged = DataOptions(**{**data.options.given(), **options.given()})
    target, controls = target or had[0], list(controls) or had[1]
    if merged == data.options and (target, controls) == had:
        return data
    if data.source is None:
        raise InputError("These data have no rows to read again with other options.")
    return load(data.source, merged, target=target, controls=controls)


def _differenced(options: DataOptions) -> bool:
    asked = options.preprocess or {}
    return any("diff" in step for step in ([asked] if isinstance(asked, str) else asked.values()))


def _sift(
    table: Table, profile: Profile, roles: Roles, options: DataOptions, keys: Keys, dated: bool
) -> Census:
    """Preprocess the rows, and keep those that can be analysed."""
    batches, weights = table.batches, roles.weights
    if weights is not None:
        batches.apply(lambda batch: batch.with_extras(weights=batch.numbers[:, weights].copy()))
    if roles.preprocess:
        batches.apply(partial(preprocessed, roles.preprocess, table.names))
    time, entity = (keys.time[0], keys.entity) if dated else (None, None)
    mark_gaps(table, profile, roles.categories, options.missing_values, entity=entity)
    numeric = [*roles.variables, *roles.controls, *present(roles.target)]
    complete = (profile.numbers[numeric] == profile.rows).all()
    if complete and not (roles.preprocess or present(weights, time, *roles.categories)):
        return Census.of_all(profile)
    sieve = Sieve(table.names, roles, options.missing, time, bool(options.frequencies))
    census = batches.fold(sieve.count, Census.merge)
    if census.lost.total():
        batches.apply(sieve.sift)
    return census


def _without_constants(table: Table, roles: Roles, profile: Profile) -> tuple[Roles, list[str]]:
    def split(columns: Sequence[int]) -> tuple[list[int], list[int]]:
        positions = np.asarray(columns, np.int64)
        varies = profile.varies[positions]
        return positions[varies].tolist(), positions[~varies].tolist()

    variables, constant = split(roles.variables)
    supplementary, more = split(roles.supplementary)
    names = [table.names[j] for j in constant + more]
    return replace(roles, variables=variables, supplementary=supplementary), names


def _constant_note(names: list[str]) -> list[Note]:
    return [Note("constant_columns", {"columns": names}, loss=True)] if names else []


def _weighting(table: Table, roles: Roles, options: DataOptions) -> Weighting | None:
    if roles.weights is None:
        return None
    return Weighting(table.names[roles.weights], "sampling" if options.weights else "frequency")
