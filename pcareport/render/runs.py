"""Running text flattened into styled runs, which each format escapes, and their widths in ems."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TypeAlias

from pcareport.document.nodes import Numbered, Reference, Section
from pcareport.document.text import AboutBold, Code, See, Strong, Text, UserText, cells

# The kind and number of each node that a reference may point to, by id.
Numbers: TypeAlias = Mapping[str, Reference]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # in a spreadsheet
CELLS_PER_EM = 2
CODE_SIZE = 0.85  # of the text around it
UNKNOWN_WIDTH = 0.75  # of a cell of a script that the embedded fonts lack; errs on the wide side

_BREAKS = re.compile("\r\n|[\t-\r\x85\u2028\u2029]")
# Terminal controls, changes of writing direction, and what UTF-8 or XML cannot hold.
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Run(NamedTuple):
    text: str
    strong: bool = False
    code: bool = False
    target: str | None = None  # the id of the node that this run refers to


Measure: TypeAlias = Callable[[Run], float]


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
                    yield Run(str(numbers[target]).replace(" ", "\xa0"), strong, target=target)
                    yield Run(")", strong)
            case _:
                yield Run(printable(str(span)), strong)


def plain(text: Text | None, numbers: Numbers | None = None) -> str:
    return "".join(run.text for run in runs(text, numbers or {})) if text else ""


def heading_number(section: Section, numbers: Numbers) -> str:
    """What precedes a title: "4", "4.1", "Appendix A", "A.1", or nothing."""
    if not (found := numbers.get(section.id)):
        return ""
    return (
        str(found) if found.kind is Numbered.APPENDIX and "." not in found.number else found.number
    )


def on_terminal(run: Run) -> float:
    return cells(run.text) / CELLS_PER_EM


@cache
def glyph_widths() -> dict[str, dict[str, float]]:
    """For each embedded face, the width of every character that it has."""
    return json.loads(files("pcareport.templates").joinpath("fonts/widths.json").read_bytes())


def in_type(run: Run) -> float:
    """Word's Times New Roman has nearly the same widths."""
    widths = glyph_widths()["mono" if run.code else "serif-bold" if run.strong else "serif"]
    width = sum(widths.get(c) or min(cells(c) * UNKNOWN_WIDTH, 1) for c in run.text)
    return width * CODE_SIZE if run.code else width
