"""How wide text is, in ems: in the report's own type, and on a terminal."""

import json
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import TypeAlias

from pcareport.render.runs import Run

Measure: TypeAlias = Callable[[Run], float]

CELLS_PER_EM = 2
CODE_SIZE = 0.85  # of the text around it
UNKNOWN_WIDTH = 0.75  # of a cell of a script that the embedded fonts lack; errs on the wide side


def cells(text: str) -> int:
    """The width on a terminal: East Asian characters take two cells, and combining marks none."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)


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
