"""The findings' page: its closing lists, and how much of it has room."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from pcareport.data.model import Dataset
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Bullets, Figure, Node, Paragraph, Section, Table
from pcareport.document.text import Text, as_text, join, say
from pcareport.reporting import notes
from pcareport.reporting.wording import Entry, fitting, listing

# Versions of the page, in which more and more of what later sections repeat has given way.
Drafts: TypeAlias = Iterable[Sequence[Node]]

# Rough measures in lines of body text.
PAGE = {"Letter": 50, "A4": 53}
CHARACTERS = 100
FIGURE = 15
NUMBER = 0.09  # the share of a line that a column of numbers takes


def remarks(id: str, title: str, texts: Sequence[Text]) -> list[Section]:
    return [Section(id, say(title), (Bullets(tuple(texts)),))] if texts else []


def closing(trust: Sequence[Text], left_out: Sequence[Text]) -> list[Section]:
    return remarks("trust", "How far to trust it", trust) + remarks(
        "left-out", "What was left out", left_out
    )


def losses(data: Dataset) -> list[Text]:
    found, excluded = [notes.brief(note) for note in data.notes if note.loss], data.options.exclude
    if excluded:
        columns = listing(excluded, fitting(excluded, 70))
        found.append(say("The analyst left out {columns}.", columns=columns))
    elif data.options.columns:
        found.append(say("Only the columns that were asked for are analysed."))
    return found or [say("No observation or numeric variable was left out.")]


def fullest(drafts: Drafts, title: Text, subtitle: Text, comment: str, paper: str) -> Section:
    """The first draft that fits on the page beside the analyst's comment, or else the last."""
    taken = 2 * _lines(title, 0.45) + 1.2 * _lines(subtitle, 0.8) + 2
    taken += _height(Paragraph(as_text(comment), "comment")) if comment else 0
    for blocks in drafts:
        section = Section("findings", say("Findings"), tuple(blocks), "opening")
        if taken + _height(section) <= PAGE[paper]:
            break
    return section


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
        case Table(columns=columns, rows=rows, note=note):
            head = 3 + any(column.spanner for column in columns)
            return (
                head + sum(0.3 + 0.85 * _row_lines(row) for row in rows) + 0.8 * _lines(note, 1.3)
            )
        case Figure(panels=(Heatmap(rows=labels),)):
            return FIGURE + 0.6 * sum(_lines(label, 0.4) > 1 for label in labels)
    return FIGURE


def _row_lines(row: Sequence[Entry]) -> int:
    words = [cell for cell in row if isinstance(cell, Text)]
    return _lines(join(words), 0.88 - NUMBER * (len(row) - len(words)))
