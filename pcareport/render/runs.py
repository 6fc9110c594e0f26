"""Running text flattened into styled runs, which each format then escapes in its own way."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

from pcareport.document.nodes import Section
from pcareport.document.text import AboutBold, Code, See, Strong, Text, UserText

# The kind and number of each node that a reference may point to, by id.
Numbers: TypeAlias = Mapping[str, tuple[str, str]]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # in a spreadsheet

_BREAKS = re.compile("\r\n|[\t-\r\x85\u2028\u2029]")
# Terminal controls, changes of writing direction, and what UTF-8 or XML cannot hold.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Run(NamedTuple):
    text: str
    strong: bool = False
    code: bool = False
    target: str | None = None  # the id of the node that this run refers to


def printable(text: str) -> str:
    """The text on one line, with a visible mark for each control character."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def runs(text: Text, numbers: Numbers, strong: bool = False) -> Iterator[Run]:
    """References to targets that are not in `numbers` are left out."""
    for span in text.spans:
        match span:
            case UserText(typed):
                yield Run(printable(typed), strong)
            case Code(typed):
                yield Run(printable(typed), strong, code=True)
            case Strong(inner):
                yield from runs(inner, numbers, strong=True)
            case AboutBold(inner):
                yield from runs(inner, numbers, strong)
            case See(target):
                if target in numbers:
                    yield Run(" (", strong)
                    yield Run("\N{NO-BREAK SPACE}".join(numbers[target]), strong, target=target)
                    yield Run(")", strong)
            case _:
                yield Run(printable(str(span)), strong)


def plain(text: Text | None, numbers: Numbers | None = None) -> str:
    return "".join(run.text for run in runs(text, numbers or {})) if text else ""


def heading_number(section: Section, numbers: Numbers) -> str:
    """What precedes a title: "4", "4.1", "Appendix A", "A.1", or nothing."""
    kind, number = numbers.get(section.id, ("", ""))
    return f"{kind} {number}" if kind == "Appendix" and "." not in number else number
