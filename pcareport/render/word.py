"""A Word document, in named styles, with captions and references that Word keeps up to date.

Paragraphs, fields and tables are written as WordprocessingML: python-docx can make only part.
"""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.shared import Inches, Pt

from pcareport.document.nodes import (
    WORDS,
    Bullets,
    Document,
    Figure,
    Listing,
    Node,
    Numbered,
    Paragraph,
    Section,
    Table,
)
from pcareport.document.text import Text, as_text
from pcareport.errors import InputError
from pcareport.render import Images, templating
from pcareport.render.panels import GAP, Entry, TablePanel
from pcareport.render.paper import LEEWAY, TABLE_TYPE, page_panels, paper_of, running_title
from pcareport.render.runs import Numbers, Run, plain, printable, runs

PARAGRAPH_STYLES = {
    "body": "BodyText",
    "lead": "Lead",
    "caution": "Caution",
    "comment": "AnalystComment",
    "small": "SmallText",
}
LISTS = {Numbered.SECTION: 1, Numbered.APPENDIX: 2}  # in word-numbering.xml.j2

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
SEQUENCES = {Numbered.TABLE: "Table", Numbered.FIGURE: "Figure"}  # as Word names its counters
TWIPS_PER_EM = 20 * TABLE_TYPE


def render(document: Document, images: Images) -> bytes:
    writer = _Writer(document, images)
    writer.set_up()
    writer.title()
    for previous, section in zip((None, *document.sections), document.sections, strict=False):
        writer.section(section, 0, new_page=previous is not None and previous.role == "opening")
    writer.file.save(saved := io.BytesIO())
    return _undated(saved)


class _Writer:
    def __init__(self, document: Document, images: Images) -> None:
        self.document, self.images = document, images
        self.markup = Markup(document.numbers)
        self.file: Any = docx.Document()

    def set_up(self) -> None:
        file, paper = self.file, paper_of(self.document)
        file.styles.element[:] = self._definitions("word-styles.xml.j2")
        file.part.numbering_part.element[:] = self._definitions("word-numbering.xml.j2")
        # What python-docx's blank document says about itself is not true of this one.
        file.core_properties._element[:] = []
        file.core_properties.title = plain(self.document.title)[:255]
        file.core_properties.author = printable(self.document.author or "")[:255]
        for relations in (file.part.package.rels, file.part.rels):
            for name, relation in list(relations.items()):
                if relation.reltype.endswith(("/thumbnail", "/stylesWithEffects")):
                    del relations[name]
        for mode in file.settings.element.xpath("//*[@w:name='compatibilityMode']"):
            mode.set(f"{{{NAMESPACE}}}val", "15")
        page = file.sections[0]
        page.page_width, page.page_height = Pt(paper.width), Pt(paper.height)
        page.left_margin = page.right_margin = Pt(paper.side_margin)
        page.top_margin, page.bottom_margin = Pt(paper.top_margin), Pt(paper.bottom_margin)
        page.different_first_page_header_footer = True
        head = paragraph("Header", self.markup.text(as_text(running_title(self.document))))
        foot = paragraph("Footer", field("PAGE", "1"))
        page.header._element[:] = _elements(head)
        page.footer._element[:] = _elements(foot)
        page.first_page_footer._element[:] = _elements(foot)

    def title(self) -> None:
        document = self.document
        self._add(paragraph("Title", self.markup.text(document.title)))
        if document.subtitle:
            self._add(paragraph("Subtitle", self.markup.text(document.subtitle)))
        byline = " · ".join(filter(None, (document.author, document.date)))
        if byline:
            self._add(paragraph("Byline", self.markup.text(as_text(byline))))
        self._add(paragraph("TitleRule"))

    def section(self, section: Section, depth: int, new_page: bool = False) -> None:
        found = self.document.numbers.get(section.id)
        numbering = LISTS[found.kind] if found else 0
        properties = "<w:pageBreakBefore/>" * new_page
        properties += f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{numbering}"/></w:numPr>'
        title = self.markup.bookmarked(section.id, self.markup.text(section.title))
        self._add(paragraph(f"Heading{min(depth + 1, 3)}", title, properties))
        self._blocks(section.blocks, depth + 1)

    def _blocks(self, nodes: Iterable[Node], depth: int) -> None:
        for node in nodes:
            match node:
                case Section():
                    self.section(node, depth)
                case Paragraph(text, style):
                    self._add(paragraph(PARAGRAPH_STYLES[style], self.markup.text(text)))
                case Bullets(lines) | Listing(lines):
                    name = "ListBullet" if isinstance(node, Bullets) else "Listing"
                    self._add("".join(paragraph(name, self.markup.text(line)) for line in lines))
                case Table():
                    self._table(node)
                case Figure():
                    self._figure(node)

    def _table(self, node: Table) -> None:
        panels = page_panels(node, self.document.numbers, LEEWAY)
        for panel in panels:
            self._add(self.markup.caption(node, continued=panel is not panels[0]))
            keep_last = bool(node.note) and panel is panels[-1]
            self._add(table(panel, self.markup, plain(node.caption), keep_last))
        self._add(paragraph("Note", self.markup.text(node.note)) if node.note else paragraph("Gap"))

    def _figure(self, node: Figure) -> None:
        image = self.images.get(node, "png")
        self._add(self.markup.caption(node))
        holder = self.file.add_paragraph(style="Figure")
        holder.paragraph_format.keep_with_next = bool(node.note)
        picture = holder.add_run().add_picture(io.BytesIO(image.data), Inches(image.width))
        picture._inline.docPr.set("descr", printable(node.alt))
        if node.note:
            self._add(paragraph("Note", self.markup.text(node.note)))

    def _add(self, xml: str) -> None:
        for element in _elements(xml):
            self.file.element.body.sectPr.addprevious(element)

    def _definitions(self, name: str) -> list[Any]:
        with templating.environment(self.document.layout, autoescape=True) as environment:
            template = environment.get_template(name)
            xml = template.render(table_type=TABLE_TYPE)
        try:
            return _elements(xml)
        except SyntaxError as error:
            raise InputError(f'The template "{template.filename}" is broken: {error}.') from error


def _elements(xml: str) -> list[Any]:
    return list(parse_xml(f'<w:body xmlns:w="{NAMESPACE}">{xml}</w:body>'))


def _undated(archive: io.BytesIO) -> bytes:
    """The same members without the time of day, so that the same report has the same bytes."""
    result = io.BytesIO()
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return result.getvalue()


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
