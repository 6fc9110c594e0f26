"""The value shapes that options share."""

import csv
import numbers
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from pcareport.errors import InputError
from pcareport.options.declare import Form


def require(condition: bool) -> None:
    """Fail a `Form.check`; the message comes from `Form.expected`."""
    if not condition:
        raise ValueError


def text(value: Any) -> str:
    """Text, or a number that stands for it, as a year does for a column's name."""
    require(isinstance(value, str | numbers.Real) and not isinstance(value, bool))
    return str(value)


def switch(value: Any) -> bool:
    require(value in (True, False))
    return bool(value)


def listed(value: Any) -> Iterable[Any]:
    """A single value stands for a list of one."""
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def texts(value: Any) -> tuple[str, ...]:
    return tuple(map(text, listed(value)))


def whole(value: Any, least: int) -> int:
    require(not isinstance(value, bool) and int(value) == float(value) >= least)
    return int(value)


def mapping(check: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    def check_each(value: Any) -> dict[str, Any]:
        require(hasattr(value, "items"))
        return {text(key): check(item) for key, item in value.items()}

    return check_each


def comma_separated(words: Iterable[str]) -> list[str]:
    """`a,b` and `a`, `b` alike. Double quotes protect a name that holds a comma."""
    return [name.strip() for row in csv.reader(words, skipinitialspace=True) for name in row]


def pairs(words: Iterable[str]) -> dict[str, str]:
    found = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise InputError(f'"{word}" must have the form NAME=VALUE.')
        found[key.strip()] = value.strip()
    return found


def _members(value: Any) -> tuple[str, ...]:
    require(len(names := texts(value)) > 0)
    return names


def named_lists(metavar: str) -> Form:
    def parse(words: tuple[str, ...]) -> dict[str, list[str]]:
        return {name: comma_separated([terms]) for name, terms in pairs(words).items()}

    return Form("a mapping from names to lists of variables", metavar, mapping(_members), parse)


def one_of(*choices: str) -> Form:
    def check(value: Any) -> str:
        by_folded = {choice.casefold(): choice for choice in choices}
        require(text(value).casefold() in by_folded)
        return by_folded[value.casefold()]

    return Form("one of " + ", ".join(map(repr, choices)), "|".join(choices), check)


def count(least: int, most: int | None = None) -> Form:
    def check(value: Any) -> int:
        require((found := whole(value, least)) <= (most or found))
        return found

    return Form(f"a whole number from {least} {f'to {most}' if most else 'up'}", "N", check)


def number(expected: str, metavar: str, allowed: Callable[[float], bool]) -> Form:
    def check(value: Any) -> float:
        require(allowed(float(value)))
        return float(value)

    return Form(expected, metavar, check)


def _existing(value: Any) -> Path:
    path = Path(value).expanduser()
    if not path.exists():
        raise InputError(f'There is no file or folder "{path}".')
    return path


SWITCH = Form("true or false", "", switch)
TEXT = Form("text", "TEXT", text)
PATH = Form("a path", "PATH", _existing)
COLUMN = Form("a column's name", "COLUMN", text)
COLUMNS = Form("a list of column names", "A,B,…", texts, comma_separated)
TEXT_BY_NAME = Form("a mapping from names to text", "NAME=TEXT", mapping(text), pairs)
