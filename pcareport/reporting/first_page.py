"""What the first pages of all reports share, and how much of a page has room."""

import math
from collections.abc import Iterable, Sequence

from pcareport.arrays import Floats
from pcareport.data.model import Dataset
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Bullets, Figure, Node, Paragraph, Section, Table
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import TABLE_CHARACTERS, brief_listing, fitting, if_any
from pcareport.reporting import notes
from pcareport.reporting.blocks import Entry, Row
from pcareport.reporting.presenter import HasComponents, Presenter

# Rough measures in lines of body text.
PAGE = {"Letter": 50, "A4": 53}
CHARACTERS = 100
FIGURE = 15
NUMBER = 0.09  # the share of a line that a column of numbers takes


def losses(data: Dataset) -> list[Text]:
    found, excluded = [notes.brief(note) for note in data.notes if note.loss], data.options.exclude
    if excluded:
        columns = brief_listing(excluded, 70)
        found.append(say("The analyst left out {columns}.", columns=columns))
    elif data.options.columns:
        found.append(say("Only the columns that were asked for are analysed."))
    return found or [say("No observation or numeric variable was left out.")]


def fullest(
    drafts: Iterable[Section], title: Text, subtitle: Text, comment: str, paper: str
) -> Section:
    """The first draft that fits on the page beside the analyst's comment, or else the last."""
    taken = 2 * _lines(title, 0.45) + 1.2 * _lines(subtitle, 0.8) + 2
    taken += _height(Paragraph(as_text(comment), "comment")) if comment else 0
    for draft in drafts:
        if taken + _height(draft) <= PAGE[paper]:
            break
    return draft


def rows_with_room(cells: Sequence[Row]) -> int:
    """How many of these wordy rows a table on the first page can take."""
    return fitting([" ".join(map(str, row)) for row in cells], TABLE_CHARACTERS)


def first_few(labels: Sequence[str], characters: int) -> Text:
    return join(labels[: fitting(labels, characters)], "; ")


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


def other_components(
    view: Presenter[HasComponents], shares: Floats, shown: int, *rest: Entry
) -> list[Row]:
    """One row for the components after the first `shown`, if there are any."""
    more = if_any(
        len(shares) - shown,
        "One more component",
        "{count} more components",
        count=len(shares) - shown,
    )
    return [[more, view.share(shares[shown:].sum()), *rest]] if more else []
