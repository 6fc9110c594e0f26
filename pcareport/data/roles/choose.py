"""The variables, and the columns that the user gave other roles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pcareport.arrays import are_markers
from pcareport.data.batch import Flaw
from pcareport.data.cells.strays import check_numbers
from pcareport.data.keys.structure import Keys
from pcareport.data.profile import Profile
from pcareport.data.roles import categories, derived
from pcareport.data.roles.categories import holds_answers, holds_categories
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions
from pcareport.options.steps import STEPS

LONG_SERIES = 200  # periods
_NOTES = {
    "row_numbers": ["row_number"],
    "codes": ["code"],
    "dates": ["date", "date_part"],
    "bookkeeping": ["bookkeeping"],
    "text_columns": ["text"],
}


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
    preprocess: Mapping[int, str] = field(default_factory=dict)
    absorbed: Sequence[int] = ()  # those among the dummies that are fixed effects
    strata: int | None = None
    # Among the variables and the supplementary ones:
    categorical: Sequence[int] = ()  # the categories that have a column for each level
    binary: Sequence[int] = ()  # those that are read as 0 and 1

    @property
    def numeric_controls(self) -> list[int]:
        return [j for j in self.controls if j not in self.dummies]

    @property
    def categories(self) -> list[int]:
        return present(self.cluster, self.strata, self.group, *self.dummies, *self.categorical)

    @property
    def worded(self) -> set[int]:
        """The categories in which case and spacing mean nothing. In an identifier they may."""
        named = {*present(self.group), *self.dummies} - {self.cluster, self.strata, *self.absorbed}
        return named | {*self.categorical}


def present(*columns: int | None) -> list[int]:
    return list(dict.fromkeys(j for j in columns if j is not None))


def choose_roles(
    table: SourceTable,
    keys: Keys,
    options: DataOptions,
    target: str | None,
    controls: Sequence[str],
    absorb: Sequence[str] = (),
) -> Roles:
    def one(name: str | bool | None) -> int | None:
        return table.find(name) if isinstance(name, str) else None

    profile, held = table.profile, present(*table.find_all([*controls, *absorb]))
    response, weights = one(target), one(options.weights or options.frequencies)
    if response in held:
        raise InputError(f'"{target}" cannot be both the target and a control.')
    cluster, group = (
        keys.entity if options.cluster is None else one(options.cluster),
        one(options.group),
    )
    supplementary = table.find_all(options.supplementary)
    reserved = {*present(response), *held, *supplementary, *table.find_all(options.exclude)}
    named, strata = table.find_all(options.categorical_names), one(options.strata)
    variables = [j for j in present(*table.find_all(options.columns), *named) if j not in reserved]
    if options.columns is None:
        reserved |= {*present(weights, cluster, keys.entity, keys.label, group, one(options.time))}
        reserved |= {*keys.time} if keys.dated or keys.entity is not None else set()
        # A column that `where` holds constant is no loss.
        reserved |= {j for j in table.find_all(options.where) if not profile.varies[j]}
        reserved |= {*present(strata)}
        if options.categorical is True:
            variables = named = categories.recognised(table, keys, reserved)
        numbers = _recognise_variables(table, keys, reserved | {*variables}, options, target)
        variables = sorted([*variables, *numbers])
    asked = {*variables, *supplementary} if options.columns else {*supplementary}
    named = [j for j in sorted({*named, *asked}) if j in named or holds_categories(table, j)]
    named = sorted({*named} & {*variables, *supplementary})
    binary = [j for j in named if holds_answers(table, j) and j not in profile.strays]
    split = [j for j in named if j not in binary]
    for j in {*split} & {*variables} if response is not None else ():
        raise InputError(
            f'"{table.names[j]}" holds categories. In a regression, name it in controls.'
        )
    # An entity or a period that many rows share is never a quantity.
    periods = keys.time[:1] if keys.entity is not None or keys.repeats else ()
    effects = {*table.find_all(absorb), cluster, keys.entity, *periods}
    absorbed = [j for j in held if j in effects]
    dummies = [
        j
        for j in held
        if j in absorbed
        or not profile.numeric[j]
        or keys.kinds.get(j) in ("text", "code", "date_part")
        or holds_answers(table, j)
    ]
    if response is not None and not profile.numeric[response]:
        stray = profile.strays.get(response)
        contents = f'text such as "{stray.text[:60]}"' if stray else "empty"
        raise InputError(f'The target "{target}" is {contents}, not numbers.')
    numeric = [j for j in (*variables, *supplementary) if j not in split]
    numeric += present(response, weights)
    check_numbers(table, [*numeric, *(j for j in held if j not in dummies)])

    others = [*supplementary, *present(response)]
    steps = _preprocessing(table, options, variables, others, [*dummies, *named])
    used = {*numeric, *held} if steps else set()
    steps = {j: step for j, step in steps.items() if j in used}
    roles = Roles(
        variables, supplementary, response, held, dummies, weights, cluster, group, steps, absorbed
    )
    return replace(
        roles, strata=strata, categorical=split, binary=binary if response is None else ()
    )


def without_constants(
    table: SourceTable,
    roles: Roles,
    profile: Profile,
    levels: Mapping[int, Sequence[str]] | None = None,
) -> Roles:
    """Categories stay until their `levels` are known."""
    varies = profile.varies.tolist()
    for j in roles.categorical:
        varies[j] = levels is None or len(levels[j]) > 1
    for j, step in roles.preprocess.items():  # each part enters the log-ratios of the others
        varies[j] |= STEPS[step].parts
    constant = (j for j in (*roles.variables, *roles.supplementary) if not varies[j])
    table.note_columns("constant_columns", constant, loss=True)
    return replace(
        roles,
        variables=[j for j in roles.variables if varies[j]],
        supplementary=[j for j in roles.supplementary if varies[j]],
    )


def _recognise_variables(
    table: SourceTable, keys: Keys, reserved: set[int], options: DataOptions, target: str | None
) -> list[int]:
    profile, free = table.profile, np.ones(len(table.names), bool)
    free[list(reserved)] = False

    def set_aside(code: str, columns: Iterable[int]) -> None:
        columns = sorted(j for j in columns if free[j])
        free[columns] = False
        table.note_columns(code, columns, loss=True)

    empty = np.flatnonzero(profile.filled == 0).tolist()
    free[[j for j in empty if not (table.named and table.headers[j]) and not table.bare]] = False
    free[[j for j in table.index if not table.given_name(j)]] = False
    set_aside("empty_columns", empty)
    figures = profile.numbers + profile.flaws[:, Flaw.FIGURE] + profile.flaws[:, Flaw.MISFIT]
    for j in (j for j, kind in keys.kinds.items() if kind == "text" and free[j]):
        if j in profile.strays and 4 * figures[j] >= profile.filled[j]:
            free[j] = False
            table.note(
                "unreadable_column", True, column=table.names[j], text=profile.strays[j].text
            )
        elif j and not table.headers[j] and 2 * profile.filled[j] < profile.rows:
            free[j] = (profile.sample[j].str.len_chars() > 8).any()  # or else marks of footnotes
    for code, kinds in _NOTES.items():
        set_aside(code, (j for j, kind in keys.kinds.items() if kind in kinds))
    # A forecast, the one regression that keeps gaps, judges each series anew at each origin.
    if options.missing != "error" and not (target and options.missing == "impute"):
        sparse = 2 * profile.filled < profile.rows
        if keys.dated and keys.entity is None and options.missing != "drop" and not target:
            # A series that starts late but is long costs no rows, since its gaps are estimated.
            sparse &= (profile.filled < LONG_SERIES) | (3 * profile.filled < profile.rows)
        set_aside("sparse_columns", np.flatnonzero(sparse).tolist())
    set_aside("rank_columns", derived.ranks(table, np.flatnonzero(free)))
    if options.totals == "drop" and keys.dated and keys.entity is None:
        set_aside("aggregate_columns", derived.aggregates(table, np.flatnonzero(free)))
    return np.flatnonzero(free).tolist()


def _preprocessing(
    table: SourceTable,
    options: DataOptions,
    variables: Sequence[int],
    others: Sequence[int],
    dummies: Sequence[int],
) -> dict[int, str]:
    asked = options.preprocess or {}
    if isinstance(asked, str):  # Yes and No have no logarithm and no growth
        marks, beside = are_markers(table.profile.head), table.find_all(options.supplementary)
        others = [j for j in others if not (marks[j] and j in beside)]
        columns = variables if STEPS[asked].parts else [*variables, *others]
        steps = {j: asked for j in columns if not (holds_answers(table, j) or j in dummies)}
    else:
        steps = {table.find(name): step for name, step in asked.items()}
    for j in dummies:
        if steps.get(j, "none") != "none":
            raise InputError(f'"{table.names[j]}" holds categories, so it has no {steps[j]}.')
    parts = {j for j, step in steps.items() if STEPS[step].parts}
    if len(parts) == 1 or not parts <= {*variables}:
        raise InputError("Log-ratios are taken among two or more of the analysed variables.")
    return {j: step for j, step in steps.items() if step != "none"}
