"""The findings' page: its closing lists, and its figure, which gives way if text needs room."""

import math
from dataclasses import replace

from pcareport.compose import notes
from pcareport.compose.wording import (
    fitting,
    listing,
)
from pcareport.data.model import Dataset
from pcareport.document.nodes import Bullets, Figure, Node, Paragraph, Section, Table
from pcareport.document.text import Text, say

# Rough measures in lines of body text, on the shorter of the two papers.
PAGE = 50
CHARACTERS = 100
FIGURE = 15


def closing(trust: list[Text], left_out: list[Text]) -> list[Section]:
    return [
        Section("trust", say("How far to trust it"), (Bullets(tuple(trust)),)),
        Section("left-out", say("What was left out"), (Bullets(tuple(left_out)),)),
    ]


def fitted(section: Section, title: Text, subtitle: Text) -> Section:
    heading = 2 * _lines(title, 0.45) + 1.2 * _lines(subtitle, 0.8) + 2
    if section.role != "opening" or heading + _height(section) <= PAGE:
        return section
    return replace(section, blocks=tuple(n for n in section.blocks if not isinstance(n, Figure)))


def _lines(text: object, width: float = 1) -> int:
    return math.ceil(len(str(text or "")) / (CHARACTERS * width))


def _height(node: Node) -> float:
    match node:
        case Section(blocks=blocks):
            return 2 + sum(map(_height, blocks))
        case Paragraph(text, style):
            return 0.5 + (_lines(text) if style == "body" else 1.15 * _lines(text, 0.9))
        case Bullets(items):
            return sum(_lines(item) + 0.15 for item in items)
        case Table(rows=rows, note=note):
            cells = sum(_lines(" ".join(map(str, row)), 0.85) for row in rows)
            return 3 + 0.9 * cells + 0.8 * _lines(note, 1.3)
    return FIGURE


def losses(data: Dataset) -> list[Text]:
    found, excluded = [notes.brief(note) for note in data.notes if note.loss], data.options.exclude
    if excluded:
        columns = listing(excluded, fitting(excluded, 70))
        found.append(say("The analyst left out {columns}.", columns=columns))
    elif data.options.columns:
        found.append(say("Only the columns that were asked for are analysed."))
    return found or [say("No observation or numeric variable was left out.")]
