"""What the first pages of all reports share, and how much of a page has room."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pcareport.arrays import Floats
from pcareport.data.keys.private import concealed
from pcareport.data.model import Dataset, Note
from pcareport.document.charts import Axis, Bars, Heatmap, Lines, Ranges
from pcareport.document.nodes import Bullets, Figure, Node, Paragraph, Section, Table
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import (
    brief_listing,
    fitting,
    say_if,
    with_value,
)
from pcareport.reporting import notes
from pcareport.reporting.blocks import Entry, Row
from pcareport.reporting.presenter import HasComponents, Presenter

# Rough measures in lines of body text.
PAGE = {"Letter": 50, "A4": 53}
CHARACTERS = 100
FIGURE = 15
COLUMN_CHARACTERS = 130  # of the names of columns that were set aside
NUMBER = 0.09  # the share of a line that a column of numbers takes

# Columns that are not analysed share one sentence. By note, the reason, if a reader needs one.
_UNUSED = {
    "row_numbers": "a count of the rows",
    "codes": "identifying codes",
    "dates": "dates or other marks of time",
    "bookkeeping": "survey weights, margins of error or the like",
    "rank_columns": "ranks by other columns",
    "text_columns": "text or categories",
    "unreadable_column": "mostly not numbers",
    "aggregate_columns": "totals of others",
    "empty_columns": "mostly or wholly empty",
    "sparse_columns": "mostly or wholly empty",
    "constant_columns": "no variation",
    "even_columns": "the same change in every period",
    "first_columns": None,
    "first_periods": None,
}


def losses(data: Dataset) -> list[Text]:
    """What a reader might miss: the columns in one item, and then the rows."""
    lost, unused = [note for note in data.notes if note.loss], dict[str, list[str]]()
    for note in lost:
        if why := _UNUSED.get(note.code):
            for name in note.facts.get("columns") or [note.facts["column"]]:
                if not _only_names_rows(note, name):
                    unused.setdefault(why, []).append(name)
    unused |= {"on request": [*data.options.exclude]} if data.options.exclude else {}
    room = max(COLUMN_CHARACTERS // max(len(unused), 1), 30)
    places = {name: j for j, name in enumerate(data.headers)}
    reasons = [
        with_value(brief_listing(sorted(names, key=lambda x: places.get(x, 0)), room), say(why))
        for why, names in unused.items()
    ]
    columns = [
        say_if(reasons, "Not analysed: {columns}.", columns=join(reasons, "; ")),
        say_if(data.options.columns, "Only the columns that were asked for are analysed."),
    ]
    rows = [told(data, note) for note in lost if note.code not in _UNUSED]
    return list(filter(None, [join(columns), *rows]))


def _only_names_rows(note: Note, name: str) -> bool:
    """Such a column, which R and pandas add as they write a file, is none of the user's."""
    added = name in ("rownames", "Unnamed: 0", "Column 1", "index")
    return added and note.code in ("row_numbers", "codes", "dates")


def told(data: Dataset, note: Note) -> Text:
    """Row numbers and codes tell a reader nothing. The section on the data lists them."""
    unnamed = note.code == "incomplete_rows" and not data.named_rows
    return notes.brief(concealed(note) if unnamed else note)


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
        case Figure(panels=(Heatmap(rows=labels, columns=heads),), note=note):
            wrapped = sum(_lines(label, 0.4) > 1 for label in labels)
            head = max(_lines(each, min(0.75 / len(heads), 0.2)) for each in heads)
            return 4.5 + 1.05 * len(labels) + 0.6 * wrapped + 0.75 * (head + _lines(note, 1.3))
        case Figure(panels=(Bars(labels=labels),)):
            return 4.5 + sum(0.3 + 0.6 * min(_lines(label, 0.4), 2) for label in labels)
        case Figure(panels=(Lines(low=beside), Bars() as bars), note=note):
            below = 9 + _height(replace(node, panels=(bars,)))
            return (FIGURE - 4.5 if beside else below) + 0.8 * _lines(note, 1.3)
        case Figure(panels=(Ranges(labels=labels, legend=legend),)):
            return 5 + bool(legend) + sum(0.25 + 0.6 * min(_lines(x, 0.4), 2) for x in labels)
        case Figure(panels=(Lines(x=Axis(scale="years"), series=(_,)),), note=note):
            return FIGURE - 5.3 + 0.8 * _lines(note, 1.3)
    return FIGURE


def _row_lines(row: Sequence[Entry]) -> int:
    texts = [cell for cell in row if isinstance(cell, Text)]
    return _lines(join(texts), 0.88 - NUMBER * (len(row) - len(texts) + 2 * row.count(None)))


def other_components(
    view: Presenter[HasComponents], shares: Floats, shown: int, *rest: Entry
) -> list[Row]:
    """One row for the components after the first `shown`. Callers never leave just one."""
    more = say_if(len(shares) > shown, "{count} more components", count=len(shares) - shown)
    return [[more, view.share(shares[shown:].sum()), *rest]] if more else []
