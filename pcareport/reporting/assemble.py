"""Sections and the user's choices → a Document, for every kind of report."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.document.nodes import Document, Layout, Node, Paragraph, Section, Sheet
from pcareport.document.text import Text, as_text, say
from pcareport.errors import InputError, unknown
from pcareport.options.declare import Options
from pcareport.options.report import ReportOptions
from pcareport.reporting import first_page, reproduce
from pcareport.reporting.names import common_step

# A section's name, as users know it, and what builds it. It may not apply to these data.
Outline = Mapping[str, Callable[[], Section | None]]

_SIZES = {
    None: "{n} observations of {p} {variables}",
    "log": "{n} observations of {p} {variables} in logarithms",
    "diff": "{n} changes in {p} {variables}",
    "logdiff": "{n} growth rates of {p} {variables}",
}


def assemble(
    findings: Callable[[], first_page.Drafts],
    outline: Outline,
    options: ReportOptions,
    title: Text,
    subtitle: Text,
    sheets: Sequence[Sheet],
    data: Dataset | None,
) -> Document:
    """A title of the user's own, or of the data's, moves `title` into the subtitle."""
    if own_title := options.title or (data and data.origin.title):
        title, subtitle = as_text(own_title), say("{kind}: {scope}", kind=title, scope=subtitle)
    comments = options.comments or {}

    def opening() -> Section:
        comment = comments.get("findings", "")
        return first_page.fullest(findings(), title, subtitle, comment, options.paper)

    outline = {"findings": opening, **outline}
    chosen = options.sections or outline
    for name in (*chosen, *comments):
        if name not in outline:
            raise unknown("section", name, outline)
    built = {name: part for name, build in outline.items() if name in chosen and (part := build())}
    if not built:
        raise InputError("None of the chosen sections applies to these data.")
    for name in sorted(comments.keys() - built.keys()):
        raise InputError(f'There is a comment for "{name}", but the report has no such section.')
    return Document(
        title=title,
        sections=tuple(_commented(part, comments.get(name, "")) for name, part in built.items()),
        subtitle=subtitle,
        author=options.author,
        date=options.date,
        sheets=tuple(sheets),
        layout=Layout(options.paper, options.templates, options.stylesheet),
    )


def short_form(title: Text, subtitle: Text, blocks: Sequence[Node | None]) -> Document:
    body = Section("summary", say("Summary"), tuple(filter(None, blocks)), "opening")
    return Document(title, (body,), subtitle)


def _commented(section: Section, comment: str) -> Section:
    """The analyst's paragraphs follow the lead, or else open the section."""
    texts = [" ".join(text.split()) for text in re.split(r"\n\s*\n", comment) if text.strip()]
    added = tuple(Paragraph(as_text(text), "comment") for text in texts)
    place = int(section.role == "opening")
    return replace(section, blocks=section.blocks[:place] + added + section.blocks[place:])


def scope(source: Dataset | Matrix, variables: str = "variables") -> Text:
    """The size and the source of the data, for a subtitle."""
    p = len(source.variables)
    if isinstance(source, Matrix):
        return say("A matrix of {p} variables, from {n} observations", p=p, n=source.n)
    size = say(
        _SIZES[common_step(source.variables)], n=source.n_rows, p=p, variables=say(variables)
    )
    if not source.origin.paths:
        return size
    return say("{size}, from {file}", size=size, file=source.origin.name)


def appendix(
    details: Sequence[Section], methods: Sequence[Text], source: Dataset | Matrix, options: Options
) -> Section:
    small = tuple(Paragraph(text, "small") for text in methods)
    parts = *details, Section("methods", say("Methods"), small), reproduce.section(source, options)
    return Section("appendix", say("Details and methods"), parts, "appendix")
