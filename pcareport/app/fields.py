"""A form's fields, made from the options' declarations. They take what the command line takes."""

import csv
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pcareport.analyses import ANALYSES
from pcareport.app.state import State
from pcareport.errors import InputError
from pcareport.options.declare import Declaration
from pcareport.reporting.pasting import as_typed

# In view. All the others are folded away under their headings.
COMMON = (
    *("target", "controls", "horizon", "good", "bad", "component", "classes", "class_names"),
    *("keep", "rotation", "preprocess", "title"),
)
_SWITCH = {"yes": True, "no": False}
_LINE_BREAK = "\\n"  # stands for one within a line of a list


class Field(NamedTuple):
    name: str
    help: str
    value: str
    placeholder: str
    choices: Sequence[str] | None  # besides the default
    lines: bool  # it takes an entry on each line


def _takes_lines(option: Declaration) -> bool:
    return "=" in option.form.metavar


def _text(option: Declaration, value: Any) -> str:
    if isinstance(value, Mapping):
        lines = (f"{key}={as_typed(item)}" for key, item in value.items())
        return "\n".join(line.replace("\n", _LINE_BREAK) for line in lines)
    if isinstance(value, bool) and option.is_switch:
        return "yes" if value else "no"
    return "" if value is None else as_typed(value)


def _choices(option: Declaration, columns: Sequence[str]) -> Sequence[str] | None:
    form = option.form
    if option.is_switch:
        return [text for text, value in _SWITCH.items() if value is not option.default]
    if form.expected.startswith("one of"):
        return [each for each in form.metavar.split("|") if each != option.default]
    if form.metavar in ("COLUMN", "COLUMN|none") and columns:
        return [*columns, *form.metavar.split("|")[1:]]
    return None


def fields_of(state: State, columns: Sequence[str]) -> dict[str, list[Field]]:
    """By heading, with the common ones first, under none."""
    groups: dict[str, list[Field]] = {"": []}
    sets = ANALYSES[state.analysis].sets.items()
    headings = {name: heading for heading, each in sets for name in each.declarations()}
    for name, option in state.offered.items():
        if option.is_path:
            continue
        value, choices = _text(option, state.options.get(name)), _choices(option, columns)
        default = _text(option, option.default)
        if state.refusal and state.refusal.control == f"option-{name}" and state.refusal.typed:
            value = state.refusal.typed
        if choices is not None and value not in ("", default, *choices):
            choices = None if _takes_lines(option) else [value, *choices]
        hint = default or ("" if choices is not None else option.form.metavar)
        field = Field(name, option.help, value, hint, choices, _takes_lines(option))
        groups.setdefault("" if name in COMMON else headings[name], []).append(field)
    groups[""].sort(key=lambda field: COMMON.index(field.name))
    return groups


def typed(state: State, name: str, text: str) -> State:
    """With an option as it was typed or picked. Nothing at all restores its default."""
    option = state.offered.get(name)
    if option is None or option.is_path or not text.strip():
        return state.checked(name, None)
    if option.is_switch and text in _SWITCH:
        return state.checked(name, _SWITCH[text])
    lines = (line.replace(_LINE_BREAK, "\n") for line in text.splitlines() if line.strip())
    try:
        value = option.form.parse(tuple(lines) if _takes_lines(option) else (text,))
    except csv.Error:
        raise InputError(f"{name} must be {option.form.expected}.") from None
    return state.checked(name, value)


def named_in(message: str, analysis: str) -> str | None:
    """The option that a refusal names first as the way out. Users' text, in quotes, names none."""
    names = "|".join(ANALYSES[analysis].declared)
    asked = r"(?:^|\b(?:[Gg]ive|[Ss]et|[Ss]witch|needs a|it in|them in|with) )"
    pattern = rf"{asked}({names})\b|\b({names})=|\b(?=\w+_)({names})\b"
    found = re.search(pattern, re.sub(r'"[^"]*"', '""', message))
    return found[found.lastindex or 0] if found else None
