"""A Word document, in named styles, with captions and references that Word keeps up to date."""

import io
import zipfile
from collections.abc import Iterable
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.shared import Inches, Pt

from pcareport.document.nodes import (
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
from pcareport.document.text import as_text
from pcareport.errors import InputError
from pcareport.render import Images, templating
from pcareport.render.paper import LEEWAY, TABLE_TYPE, page_panels, paper_of, running_title
from pcareport.render.runs import plain, printable
from pcareport.render.word_xml import NAMESPACE, Markup, field, paragraph, table

PARAGRAPH_STYLES = {
    "body": "BodyText",
    "lead": "Lead",
    "caution": "Caution",
    "comment": "AnalystComment",
    "small": "SmallText",
}
LISTS = {Numbered.SECTION: 1, Numbered.APPENDIX: 2}  # in word-numbering.xml.j2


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
