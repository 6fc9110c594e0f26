"""Short ways to build a document's blocks. A part that is None is left out."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pcareport.document.charts import Chart
from pcareport.document.nodes import Bullets, Column, Figure, Node, Paragraph, Section, Table
from pcareport.document.numbers import Number
from pcareport.document.text import Text, join, say

Entry = Text | Number | None
Row = list[Entry]
Cells = dict[str | Column, Iterable[Entry] | None]  # columns, by header


def _worded(words: str | Text) -> Text:
    return say(words) if isinstance(words, str) else words


def paragraph(*sentences: Text | None) -> Paragraph:
    return Paragraph(join(sentences))


def bullets(items: Iterable[Text | None]) -> Bullets | None:
    return Bullets(kept) if (kept := tuple(filter(None, items))) else None


def section_of(id: str, title: str | Text, *blocks: Node | Text | None) -> Section:
    """A bare text is a paragraph."""
    nodes = (Paragraph(each) if isinstance(each, Text) else each for each in blocks if each)
    return Section(id, _worded(title), tuple(nodes))


def figure_of(
    id: str, caption: str | Text, alt: str | Text, panels: Iterable[Chart], *notes: Text | None
) -> Figure:
    return Figure(id, _worded(caption), str(_worded(alt)), tuple(panels), join(notes) or None)


def table_of(
    id: str,
    caption: str | Text,
    headers: Iterable[Column],
    rows: Iterable[Iterable[Entry]],
    *notes: Text | None,
    footer: int = 0,
) -> Table:
    """The last `footer` rows stand below a rule."""
    cells = tuple(map(tuple, rows))
    return Table(id, _worded(caption), tuple(headers), cells, join(notes) or None, footer)


def by_column(
    id: str, caption: str | Text, cells: Cells, *notes: Text | None, footer: int = 0
) -> Table:
    """A table from its columns, each under its header."""
    kept = {header: column for header, column in cells.items() if column is not None}
    headers = (Column(say(each)) if isinstance(each, str) else each for each in kept)
    return table_of(id, caption, headers, zip(*kept.values(), strict=True), *notes, footer=footer)


def under(spanner: str | Text, cells: Mapping[str, Iterable[Entry]]) -> Cells:
    return {Column(say(header), _worded(spanner)): column for header, column in cells.items()}


def columns(*headers: str, spanner: Text | None = None) -> tuple[Column, ...]:
    return tuple(Column(say(header), spanner) for header in headers)


def bold_if(condition: bool, number: Number) -> Number:
    return replace(number, style="strong") if condition else number
