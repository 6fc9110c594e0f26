"""Plain text, as R prints it. Figures are left out, and so are references to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from pcareport.document.nodes import (
    WORDS,
    Bullets,
    Document,
    Listing,
    Node,
    Numbered,
    Paragraph,
    Section,
    Table,
)
from pcareport.document.text import AboutBold, Span, Text, cells
from pcareport.render.panels import GAP, Entry, Runs, TablePanel, split
from pcareport.render.runs import (
    CELLS_PER_EM,
    Numbers,
    heading_number,
    on_terminal,
    plain,
    printable,
)

WIDTH = 90
GUTTER = " " * int(GAP * CELLS_PER_EM)
UNDERLINES = "=-"


def render(document: Document) -> str:
    numbers = {
        id: each for id, each in document.numbers.items() if each.kind is not Numbered.FIGURE
    }
    byline = printable(", ".join(filter(None, (document.author, document.date))))
    head = [plain(document.title), plain(document.subtitle), byline]
    blocks = [[line for text in head if text for line in _wrap(text)]]
    blocks += _blocks(document.sections, numbers)
    return _joined(blocks) + "\n"


def table(node: Table) -> str:
    """One table by itself, without a number."""
    return _joined(_table(node, {}))


def _joined(blocks: Iterable[list[str]]) -> str:
    return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks if block)


def _blocks(nodes: Iterable[Node], numbers: Numbers, depth: int = 0) -> Iterator[list[str]]:
    for node in nodes:
        match node:
            case Section():
                if node.title:
                    title = f"{heading_number(node, numbers)}  {plain(node.title)}"
                    lines = _wrap(title.strip())
                    yield [*lines, UNDERLINES[min(depth, 1)] * max(map(cells, lines))]
                yield from _blocks(node.blocks, numbers, depth + 1)
            case Paragraph(text, style):
                mark = {"caution": "! ", "comment": "| "}.get(style, "")
                yield _hanging(plain(text, numbers), mark, mark)
            case Bullets(items):
                yield [ln for item in items for ln in _hanging(plain(item, numbers), "- ", "  ")]
            case Listing(lines, to_paste=True):
                yield [plain(line) for line in lines]
            case Listing(lines):
                texts = (plain(line, numbers) for line in lines)
                yield [line for text in texts for line in _hanging(text, "  ", "      ")]
            case Table():
                yield from _table(node, numbers)


def _table(table: Table, numbers: Numbers) -> Iterator[list[str]]:
    label = str(numbers.get(table.id, WORDS[Numbered.TABLE]))
    panels = split(table, numbers, on_terminal, WIDTH / CELLS_PER_EM)
    for panel in panels:
        first, last = panel is panels[0], panel is panels[-1]
        caption = f"{label}. {plain(table.caption, numbers)}" if first else f"{label} (continued)"
        note = _wrap(_without_bold(table.note, numbers)) if table.note and last else []
        yield [*_wrap(caption), *_panel(panel), *note]


def _without_bold(note: Text, numbers: Numbers) -> str:
    """Such a sentence goes with the space before it."""
    spans: list[Span] = []
    for span in note.spans:
        spans = spans[:-1] if isinstance(span, AboutBold) else [*spans, span]
    return plain(Text(tuple(spans)), numbers).lstrip()


def _panel(panel: TablePanel) -> list[str]:
    widths = [int(width * CELLS_PER_EM) for width in panel.widths]
    rule = "-" * (sum(widths) + len(GUTTER) * (len(widths) - 1))

    def row(entries: Sequence[Entry], from_bottom: bool = False) -> list[str]:
        columns = [
            _cell(entry.runs, width, right, int(entry.indent * CELLS_PER_EM))
            for entry, width, right in zip(entries, widths, panel.numeric, strict=True)
        ]
        return _beside(columns, from_bottom)

    lines = [rule, *_spanners(panel, widths)]
    if panel.has_headers:
        lines += [*row(panel.headers, from_bottom=True), rule]
    for rows in filter(None, (panel.body, panel.footer)):
        lines += [*(line for entries in rows for line in row(entries)), rule]
    return lines


def _spanners(panel: TablePanel, widths: list[int]) -> list[str]:
    columns, start = [], 0
    for text, count in panel.spanners:
        width = sum(widths[start : start + count]) + len(GUTTER) * (count - 1)
        lines = _wrap("".join(run.text for run in text), width)
        centered = [_pad(" " * ((width - cells(line)) // 2) + line, width) for line in lines]
        columns.append([*centered, ("-" if text else " ") * width])
        start += count
    return _beside(columns, from_bottom=True)


def _cell(text: Runs, width: int, right: bool, indent: int) -> list[str]:
    lines = _wrap("".join(run.text for run in text), width - indent)
    return [_pad(line + " " * indent, width, right) for line in lines]


def _pad(line: str, width: int, right: bool = False) -> str:
    padding = " " * (width - cells(line))
    return padding + line if right else line + padding


def _beside(columns: list[list[str]], from_bottom: bool) -> list[str]:
    step = -1 if from_bottom else 1
    blanks = [" " * cells(column[0]) for column in columns]
    return [
        GUTTER.join(part or blank for part, blank in zip(parts, blanks, strict=True))
        for parts in zip_longest(*(column[::step] for column in columns))
    ][::step]


def _hanging(text: str, first: str, later: str) -> list[str]:
    lines = _wrap(text, WIDTH - len(later))
    return [(later if i else first) + line for i, line in enumerate(lines)]


def _wrap(text: str, width: int = WIDTH) -> list[str]:
    """As textwrap, which cannot count East Asian characters twice."""
    lines = [""]
    for spaces, word in re.findall(r"( *)([^ ]+)", text):
        if cells(lines[-1] + spaces + word) <= width:
            lines[-1] += spaces + word
            continue
        if lines[-1]:
            lines.append("")
        for character in word:
            if lines[-1] and cells(lines[-1] + character) > width:
                lines.append("")
            lines[-1] += character
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]
