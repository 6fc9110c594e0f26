"""Which column does what in the analysis."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pcareport.data.batch import Flaw
from pcareport.data.keys import Keys
from pcareport.data.model import Note, Preprocess
from pcareport.data.profile import Profile
from pcareport.data.strays import check_numbers, contents
from pcareport.data.table import Table
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class Roles:
    """Columns by their positions in the table."""

    variables: Sequence[int]
    supplementary: Sequence[int] = ()
    target: int | None = None
    controls: Sequence[int] = ()
    dummies: Sequence[int] = ()  # the controls that are categories
    weights: int | None = None
    cluster: int | None = None
    group: int | None = None
    preprocess: Mapping[int, Preprocess] = field(default_factory=dict)

    @property
    def numeric_controls(self) -> list[int]:
        return [j for j in self.controls if j not in self.dummies]

    @property
    def categories(self) -> list[int]:
        return present(self.cluster, self.group, *self.dummies)


def present(*columns: int | None) -> list[int]:
    return list(dict.fromkeys(j for j in columns if j is not None))


def choose_roles(
    table: Table,
    profile: Profile,
    keys: Keys,
    options: DataOptions,
    target: str | None,
    controls: Sequence[str],
) -> tuple[Roles, list[Note]]:
    def one(name: str | bool | None) -> int | None:
        return table.find(name) if isinstance(name, str) else None

    response, weights = one(target), one(options.weights or options.frequencies)
    held = table.find_all(controls)
    if response in held:
        raise InputError(f'"{target}" cannot be both the target and a control.')
    cluster = keys.entity if options.cluster is None else one(options.cluster)
    supplementary = table.find_all(options.supplementary)
    reserved = {*present(response), *held, *supplementary, *table.find_all(options.exclude)}

    notes: list[Note] = []
    if options.columns is not None:
        variables = [j for j in table.find_all(options.columns) if j not in reserved]
    else:
        reserved |= {
            *keys.time,
            *present(weights, cluster, keys.entity, keys.label, one(options.group)),
        }
        reserved |= {*table.find_all([options.time])}
        # A column that `where` holds constant is no loss.
        reserved |= {j for j in table.find_all(options.where) if not profile.varies[j]}
        variables, notes = _recognise_variables(table, profile, keys, reserved, options.missing)
    dummies = [
        j
        for j in held
        if not profile.numeric[j] or keys.kinds.get(j) in ("text", "code", "date_part")
    ]
    if response is not None and not profile.numeric[response]:
        raise InputError(f'The target "{target}" is {contents(profile, response)}, not numbers.')
    numeric = [*variables, *supplementary, *present(response, weights)]
    check_numbers(table, profile, [*numeric, *(j for j in held if j not in dummies)])

    steps = _preprocessing(
        table, options, [*variables, *supplementary, *present(response)], dummies
    )
    used = {*numeric, *held} if steps else set()
    roles = Roles(
        variables,
        supplementary,
        response,
        held,
        dummies,
        weights,
        cluster,
        one(options.group),
        {j: step for j, step in steps.items() if j in used},
    )
    return roles, notes


def _recognise_variables(
    table: Table, profile: Profile, keys: Keys, reserved: set[int], missing: str
) -> tuple[list[int], list[Note]]:
    free = np.ones(len(table.names), bool)
    free[list(reserved)] = False
    notes = []

    def set_aside(code: str, columns: Iterable[int], loss: bool = False) -> None:
        columns = [j for j in columns if free[j]]
        free[columns] = False
        if columns:
            notes.append(Note(code, {"columns": [table.names[j] for j in columns]}, loss))

    def has_few_values(j: int) -> bool:
        return j in profile.sample and 2 * profile.sample[j].n_unique() < len(profile.sample[j])

    empty = np.flatnonzero(profile.filled == 0).tolist()
    free[[j for j in empty if not (table.named and table.headers[j]) and not table.bare]] = False
    free[[j for j in table.index if table.is_unnamed_index(j)]] = False
    set_aside("empty_columns", empty, loss=True)
    figures = profile.numbers + profile.flaws[:, Flaw.FIGURE] + profile.flaws[:, Flaw.MISFIT]
    for j, kind in keys.kinds.items():
        if (
            kind == "text"
            and free[j]
            and j in profile.strays
            and 4 * figures[j] >= profile.filled[j]
        ):
            cell, free[j] = profile.strays[j], False
            notes.append(
                Note("unreadable_column", {"column": table.names[j], "text": cell.text}, True)
            )
    for code, kinds in {
        "row_numbers": ["row_number"],
        "codes": ["code"],
        "dates": ["date", "date_part"],
        "text_columns": ["text"],
    }.items():
        columns = [j for j, kind in keys.kinds.items() if kind in kinds and free[j]]
        # Outside a panel, a code with few values may be a rating, so the first page tells of it.
        doubtful = code == "codes" and keys.entity is None
        set_aside(code, columns, doubtful and any(map(has_few_values, columns)))
    if missing != "error":
        sparse = np.flatnonzero(2 * profile.filled < profile.rows).tolist()
        set_aside("sparse_columns", sparse, loss=True)
    return np.flatnonzero(free).tolist(), notes


def _preprocessing(
    table: Table, options: DataOptions, columns: Sequence[int], dummies: Sequence[int]
) -> dict[int, Preprocess]:
    asked = options.preprocess or {}
    if isinstance(asked, str):
        steps = dict.fromkeys(columns, asked)
    else:
        steps = {table.find(name): step for name, step in asked.items()}
    for j in dummies:
        if steps.get(j, "none") != "none":
            raise InputError(
                f'The control "{table.names[j]}" holds categories, so it has no {steps[j]}.'
            )
    return {j: step for j, step in steps.items() if step != "none"}  # type: ignore[misc]
