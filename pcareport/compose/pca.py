"""The PCA report, and its short form."""

from functools import partial

from pcareport.compose import cautions
from pcareport.compose.assemble import Outline, assemble, scope
from pcareport.compose.sections import (
    appendix,
    concepts,
    data,
    dimensions,
    findings,
    meaning,
    multiplicity,
    observations,
    warrant,
)
from pcareport.compose.sheets import sheets
from pcareport.compose.subject import Subject
from pcareport.compose.wording import paragraph
from pcareport.document.nodes import Bullets, Document, Node, Section
from pcareport.document.text import Text, as_text, say
from pcareport.options.report import ReportOptions

_SECTIONS = {
    "findings": findings.section,
    "data": data.section,
    "tests": warrant.section,
    "dimensions": dimensions.section,
    "meaning": meaning.section,
    "observations": observations.section,
    "appendix": appendix.section,
}


def outline(subject: Subject) -> Outline:
    return {name: partial(build, subject) for name, build in _SECTIONS.items()}


def _kind(subject: Subject) -> Text:
    if subject.standardized:
        return say("Normalized principal component analysis")
    if subject.study.options.scale is False:
        return say("Centered principal component analysis")
    return say("Scaled principal component analysis")


def report(subject: Subject, options: ReportOptions) -> Document:
    study = subject.study
    study.prepare_report(subject.plane)
    title, subtitle = _kind(subject), scope(study.source)
    if own_title := options.title or (study.data and study.data.origin.title):
        title, subtitle = as_text(own_title), say("{kind}: {scope}", kind=title, scope=subtitle)
    return assemble(outline(subject), options, title, subtitle, sheets(subject))


def summary(subject: Subject) -> Document:
    study = subject.study
    study.prepare_report(subject.plane)
    remarks = [*cautions.on_trust(subject), *findings.left_out(subject)]
    blocks: list[Node | None] = [
        paragraph(findings.lead(subject)),
        *cautions.foremost(subject),
        dimensions.eigenvalue_table(subject),
        appendix.loadings_table(subject),
        concepts.concept_table(subject) if study.matches else None,
        warrant.tests_table(subject),
        multiplicity.multiplicity_table(subject),
        dimensions.rules_table(subject),
        Bullets(tuple(remarks)),
    ]
    body = Section("summary", say("Summary"), tuple(filter(None, blocks)), "opening")
    return Document(_kind(subject), (body,), scope(study.source))
