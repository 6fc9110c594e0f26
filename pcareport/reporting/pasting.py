"""Options → Python code and a shell command that can be pasted from any format.

A PDF or a terminal may lose the indent of a line, squeeze a run of spaces, and reorder letters
that run from the right. So lines are short, their indents mean nothing, and the rest is escaped.
"""

import csv
import io
import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from pcareport.document.nodes import PASTED_WIDTH
from pcareport.document.text import cells
from pcareport.errors import InputError
from pcareport.options.declare import Declaration

INDENT = "    "
SHELL_WIDTH = PASTED_WIDTH - len(INDENT) - 2
LONGEST_PIECE = 52  # of a quoted text, which leaves room for the name of its option


class Expression(str):
    """Python source, to be written without quotes."""


def python_call(start: str, /, *arguments: Any, **keywords: Any) -> list[str]:
    """The lines of `start(arguments, keywords)`."""
    given = [_literal(value) for value in arguments]
    given += [_enclosed(f"{name}=", [_literal(value)], "") for name, value in keywords.items()]
    if cells(line := " ".join(_enclosed(f"{start}(", given, ")"))) <= PASTED_WIDTH:
        return [line]
    parts = (_filled(_enclosed("", [tokens], ","), PASTED_WIDTH - len(INDENT)) for tokens in given)
    return [f"{start}(", *(INDENT + line for part in parts for line in part), ")"]


def _literal(value: Any) -> list[str]:
    """As tokens, between which a line may break."""
    match value:
        case Expression():
            return [value]
        case Path():
            return _literal(value.name)
        case str():
            letters = (_escaped(c, before) for c, before in zip(value, f"_{value}", strict=False))
            return [f'"{piece}"' for piece in _filled(letters, LONGEST_PIECE, "") or [""]]
        case Mapping():
            pairs = (_enclosed("", [_literal(k)], ":") + _literal(v) for k, v in value.items())
            whole = (_filled(pair, LONGEST_PIECE) for pair in pairs)  # a key stays by its value
            return _enclosed("{", whole, "}")
        case tuple() | list():
            return _enclosed("[", map(_literal, value), "]")
    return [repr(value)]


def _escaped(character: str, before: str) -> str:
    if character == before == " ":
        return r"\x20"
    if character in '"\\':
        return f"\\{character}"
    return character if _survives(character) else ascii(character)[1:-1]


def _enclosed(opening: str, items: Iterable[list[str]], closing: str) -> list[str]:
    tokens: list[str] = []
    for item in items:
        if tokens:
            tokens[-1] += ","
        tokens += item
    tokens = tokens or [""]
    tokens[0] = opening + tokens[0]
    tokens[-1] += closing
    return tokens


def flags(name: str, value: Any, declared: Declaration) -> list[list[str]] | None:
    """The words that give an option this value, or None if the command line cannot."""
    flag = "--" + name.replace("_", "-")
    if declared.is_switch and isinstance(value, bool):
        return [[flag if value else f"--no-{flag[2:]}"]]
    if isinstance(value, Mapping):
        words = tuple(f"{key}={as_typed(item)}" for key, item in value.items())
    else:
        words = (as_typed(value),)
    try:  # a path is given by its name alone, and cannot be checked
        if not isinstance(value, Path) and declared.form.check(declared.form.parse(words)) != value:
            return None
    except (InputError, TypeError, ValueError, IndexError, csv.Error):
        return None
    return [[declared.flag or flag, word] for word in words]


def as_typed(value: Any) -> str:
    if isinstance(value, tuple):
        csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
        return line.getvalue()
    return "none" if value is False else value.name if isinstance(value, Path) else str(value)


def shell_command(phrases: Iterable[list[str]]) -> list[str]:
    """For a POSIX shell. The words of a phrase share a line, if they fit on one."""
    lines: list[str] = []
    for first, *others in (unit for phrase in phrases for unit in _units(phrase)):
        if not lines:
            lines.append(first)
        elif cells(f"{lines[-1]} {first}") <= PASTED_WIDTH - 2 and not others:
            lines[-1] += f" {first}"
        else:
            lines[-1:] = [f"{lines[-1]} \\", INDENT + first]
        for rest in others:  # a word goes on at the very start of the next line
            lines[-1:] = [f"{lines[-1]}\\", rest]
    return lines


def _units(phrase: list[str]) -> list[list[str]]:
    """The phrase as one line, or else the lines of each of its words."""
    words = [_filled(_quoted(word), SHELL_WIDTH, "") for word in phrase]
    whole = " ".join("".join(word) for word in words)
    return [[whole]] if cells(whole) <= SHELL_WIDTH else words


def _quoted(word: str) -> Iterator[str]:
    """Pieces that the shell joins into the word."""
    if not word:
        yield "''"
    for plain, characters in groupby(word, _survives):
        if plain:
            for stretch in re.split("(?<= )(?= )", "".join(characters)):
                # An apostrophe takes five characters to quote.
                size = max(SHELL_WIDTH - 2 - 4 * stretch.count("'"), SHELL_WIDTH // 6)
                yield from map(shlex.quote, _filled(stretch, size, ""))
        else:
            for byte in "".join(characters).encode(errors="surrogateescape"):
                yield f"$'\\x{byte:02x}'"


def _survives(character: str) -> bool:
    from_right = unicodedata.bidirectional(character) in ("R", "AL", "AN")
    return character.isprintable() and not from_right and unicodedata.category(character)[0] != "M"


def _filled(tokens: Iterable[str], width: int, space: str = " ") -> list[str]:
    lines: list[str] = []
    for token in tokens:
        if lines and cells(lines[-1] + space + token) <= width:
            lines[-1] += space + token
        else:
            lines.append(token)
    return lines
