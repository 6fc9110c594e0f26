"""Paragraphs, fields and tables as WordprocessingML, of which python-docx can make only part."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from pcareport.document.nodes import WORDS, Figure, Numbered, Table
from pcareport.document.text import Text
from pcareport.render.panels import GAP, Entry, TablePanel
from pcareport.render.paper import LEEWAY, TABLE_TYPE
from pcareport.render.runs import Numbers, Run, runs

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SEQUENCES = {Numbered.TABLE: "Table", Numbered.FIGURE: "Figure"}  # as Word names its counters
TWIPS_PER_EM = 20 * TABLE_TYPE


def paragraph(style: str, content: str = "", properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


def field(instruction: str, result: str, style: str = "") -> str:
    """Something that Word works out, with its present value."""
    parts = (
        '<w:fldChar w:fldCharType="begin"/>',
        f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>',
        '<w:fldChar w:fldCharType="separate"/>',
        _characters(result),
        '<w:fldChar w:fldCharType="end"/>',
    )
    return "".join(_run(part, style) for part in parts)


def _characters(text: str) -> str:
    return f'<w:t xml:space="preserve">{escape(text, quote=False)}</w:t>'


def _run(content: str, style: str = "") -> str:
    properties = f'<w:rPr><w:rStyle w:val="{style}"/></w:rPr>' if style else ""
    return f"<w:r>{properties}{content}</w:r>"


class Markup:
    """Running text, with its references to the document's numbered nodes."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers
        self._bookmarks = {id: position for position, id in enumerate(numbers, 1)}

    def text(self, text: Text | Iterable[Run]) -> str:
        parts = []
        for run in runs(text, self._numbers) if isinstance(text, Text) else text:
            style = "Code" if run.code else "Strong" if run.strong else ""
            parts.append(
                self._reference(run.target) if run.target else _run(_characters(run.text), style)
            )
        return "".join(parts)

    def bookmarked(self, id: str, content: str) -> str:
        if id not in self._bookmarks:
            return content
        start = f'<w:bookmarkStart w:id="{self._bookmarks[id]}" w:name="{self._name(id)}"/>'
        return f'{start}{content}<w:bookmarkEnd w:id="{self._bookmarks[id]}"/>'

    def caption(self, node: Table | Figure, continued: bool = False) -> str:
        kind, number = self._numbers[node.id]
        content = _run(_characters(f"{WORDS[kind]} "), "CaptionLabel")
        if continued:
            content += field(rf"SEQ {SEQUENCES[kind]} \c", number, "CaptionLabel")
            return paragraph("Caption", content + _run(_characters(" (continued)")))
        content += self.bookmarked(
            node.id, field(rf"SEQ {SEQUENCES[kind]} \* ARABIC", number, "CaptionLabel")
        )
        content += _run(_characters(". "), "CaptionLabel")
        return paragraph("Caption", content + self.text(node.caption))

    def _name(self, id: str) -> str:
        return f"_Ref{self._bookmarks[id]:09}"

    def _reference(self, id: str) -> str:
        kind, number = self._numbers[id]
        # \r and \t ask for a heading's number without the word "Appendix".
        switches = r"\h" if kind in SEQUENCES else r"\r \t \h"
        word = _run(_characters(f"{WORDS[kind]}\N{NO-BREAK SPACE}"), "Reference")
        return word + field(rf"REF {self._name(id)} {switches} \* MERGEFORMAT", number, "Reference")


def table(panel: TablePanel, markup: Markup, title: str, keep_last: bool) -> str:
    """`keep_last` holds the last row on the page of what follows it."""
    widths = [
        round((w + GAP * (i > 0)) * LEEWAY * TWIPS_PER_EM) for i, w in enumerate(panel.widths)
    ]
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        '<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/>'
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f'<w:tblCaption w:val="{escape(title[:255])}"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"{''.join(_rows(panel, widths, markup, keep_last))}</w:tbl>"
    )


def _rows(panel: TablePanel, widths: list[int], markup: Markup, keep_last: bool) -> Iterator[str]:
    def cells(entries: Sequence[Entry], keep: bool, rule: str = "") -> Iterator[str]:
        for column, entry in enumerate(entries):
            style = "TableNumber" if panel.numeric[column] else "TableText"
            content = _cell_text(style, markup.text(entry.runs), keep, column, entry.indent)
            yield _cell(content, widths[column], rule=rule, low=entries is panel.headers)

    if panel.spanners:
        yield _row(_spanners(panel, widths, markup), header=True)
    if panel.has_headers:
        yield _row(cells(panel.headers, keep=True, rule="bottom"), header=True)
    rows = panel.body + panel.footer
    for position, entries in enumerate(rows):
        keep = keep_last if position == len(rows) - 1 else panel.short or panel.holds_next(position)
        yield _row(cells(entries, keep, "top" if position == len(panel.body) else ""))


def _spanners(panel: TablePanel, widths: list[int], markup: Markup) -> Iterator[str]:
    start = 0
    for text, count in panel.spanners:
        content = _cell_text(
            "TableSpanner" if text else "TableText", markup.text(text), True, start
        )
        yield _cell(content, sum(widths[start : start + count]), count, low=True)
        start += count


def _row(cells: Iterable[str], header: bool = False) -> str:
    properties = "<w:cantSplit/>" + "<w:tblHeader/>" * header
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def _cell_text(style: str, content: str, keep: bool, column: int, indent: float = 0) -> str:
    # A number may reach into the gap before it rather than break.
    gap = 0 if column == 0 else GAP / 2 if style == "TableNumber" else GAP
    left, right = round(gap * TWIPS_PER_EM), round(indent * TWIPS_PER_EM)
    properties = "<w:keepNext/>" * keep + f'<w:ind w:left="{left}" w:right="{right}"/>'
    return paragraph(style, content, properties)


def _cell(content: str, width: int, span: int = 1, rule: str = "", low: bool = False) -> str:
    properties = f'<w:tcW w:w="{width}" w:type="dxa"/>'
    if span > 1:
        properties += f'<w:gridSpan w:val="{span}"/>'
    if rule:
        properties += f'<w:tcBorders><w:{rule} w:val="single" w:sz="4"/></w:tcBorders>'
    if low:
        properties += '<w:vAlign w:val="bottom"/>'
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"
