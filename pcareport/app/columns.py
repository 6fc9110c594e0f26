"""The table as it was understood: each column's role, the reason for it, and how to change it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pcareport.app.state import State
from pcareport.data.model import Dataset, Note
from pcareport.errors import unknown
from pcareport.reporting import notes

MOST_COLUMNS = 300  # that get a control each
VARIABLE, LEFT_OUT = "variable", "exclude"
# Every role but the first is the option of that name.
ROLES = {
    VARIABLE: "Variable",
    "good": "Variable: more is better",
    "bad": "Variable: more is worse",
    "categorical": "Variable: categories",
    "target": "Target",
    "controls": "Control",
    "absorb": "Fixed effects",
    "supplementary": "Supplementary",
    "group": "Group to compare",
    "id": "Row label",
    "time": "Date",
    "cluster": "Entity or cluster",
    "strata": "Strata",
    "weights": "Sampling weight",
    "frequencies": "Frequency",
    LEFT_OUT: "Left out",
}
_ANALYSED = (VARIABLE, "good", "bad", "categorical")
_RECOGNISED = {"id": "labels", "time": "time", "cluster": "panel"}  # and the notes that say so


class ColumnRole(NamedTuple):
    name: str
    role: str
    reason: str
    is_usual: bool = True  # as far as is known, the program would make it a variable by itself


def roles_of(state: State) -> dict[str, str]:
    return {role: words for role, words in ROLES.items() if role in (VARIABLE, *state.offered)}


def _listed(value: Any) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else (value,) if isinstance(value, str) else ()


def _about_columns(note: Note) -> bool:
    return note.facts.keys() == {"columns"} or note.code == "unreadable_column"


def _chosen(options: Mapping[str, Any]) -> dict[str, str]:
    return {name: role for role in ROLES for name in _listed(options.get(role))}


def unread(names: Sequence[str], options: Mapping[str, Any]) -> list[ColumnRole]:
    """Of a table that was refused. Only the user's own choices are known."""
    chosen = _chosen(options)
    return [ColumnRole(name, chosen.get(name, ""), "") for name in dict.fromkeys(names)]


def understood(
    data: Dataset, options: Mapping[str, Any], before: Sequence[ColumnRole] = ()
) -> tuple[list[ColumnRole], list[str]]:
    """The columns, and the decisions that concern no single one."""
    roles = {each.category or each.name: VARIABLE for each in data.variables}
    chosen, remarks, others = _chosen(options), dict[str, list[Note]](), list[str]()
    keys = {"labels": "column", "panel": "entity", "time": "columns"}
    for note in data.notes:
        if _about_columns(note):
            for name in note.facts.get("columns") or [note.facts["column"]]:
                remarks.setdefault(name, []).append(note)
        elif note.code not in keys:
            others.append(str(notes.advise(note)))
    found = {}
    for role, code in _RECOGNISED.items():
        for note in (each for each in data.notes if each.code == code):
            named = note.facts[keys[code]]
            for name in [named] if isinstance(named, str) else named:
                found[name] = ColumnRole(name, role, str(notes.describe(note)))

    def column(name: str) -> ColumnRole:
        own = (replace(n, facts={**n.facts, "columns": [name]}) for n in remarks.get(name, ()))
        told = " ".join(str(notes.describe(note)) for note in own)
        if name in chosen and not (told and chosen[name] in _ANALYSED and name not in roles):
            return ColumnRole(name, chosen[name], "You chose this.")
        if name in roles:
            asked = name in _listed(options.get("columns"))
            plain = "It is among the columns to analyse." if asked else "It holds quantities."
            return ColumnRole(name, VARIABLE, told or plain)
        return found.get(name) or ColumnRole(
            name, LEFT_OUT, told or "It is not among the variables."
        )

    usual = {each.name: each.is_usual for each in before}
    shown = list(map(column, dict.fromkeys(data.headers)))
    if "columns" not in options:
        usual |= {each.name: each.role == VARIABLE for each in shown if each.name not in chosen}
    return [each._replace(is_usual=usual.get(each.name, True)) for each in shown], others


def with_role(state: State, columns: Sequence[ColumnRole], name: str, role: str) -> State:
    """Take the column from every option that names it, and give it to one."""
    was = {each.name: each.role for each in columns}
    if name not in was:
        raise unknown("column", name, was)
    if role not in (offered := roles_of(state)):
        raise unknown("role", role, offered)
    changes: dict[str, Any] = {}
    for option in (*ROLES, "columns"):
        if name in (named := _listed(value := state.options.get(option))):
            rest = tuple(each for each in named if each != name)
            changes[option] = rest if isinstance(value, tuple) else None
    if was[name] in _RECOGNISED and role not in (was[name], LEFT_OUT):
        changes[was[name]] = False
    state = state.having(**changes)
    # One that the program set aside comes in only if all the variables are listed.
    set_aside = any(each.name == name and not each.is_usual for each in columns)
    if role in _ANALYSED and ("columns" in state.options or (set_aside and role != "categorical")):
        wanted = {name, *(each for each in was if was[each] in _ANALYSED)}
        if len(wanted) > 1:
            state = state.having(columns=tuple(each for each in was if each in wanted))
    if role == VARIABLE:
        return state
    single = state.offered[role].form.metavar.startswith("COLUMN")
    return state.checked(role, name if single else [*_listed(state.options.get(role)), name])
