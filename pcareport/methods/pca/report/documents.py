"""The PCA report, and its short form."""

from functools import partial

from pcareport.document.nodes import Bullets, Document, Node
from pcareport.document.text import Text, say
from pcareport.methods.pca.report import findings, observations
from pcareport.options.report import ReportOptions
from pcareport.reporting import cautions
from pcareport.reporting.assemble import Outline, assemble, scope, short_form
from pcareport.reporting.sections import (
    appendix,
    concepts,
    data,
    dimensions,
    meaning,
    multiplicity,
    warrant,
)
from pcareport.reporting.sheets import sheets
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import paragraph

_SECTIONS = {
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
    return assemble(
        partial(findings.drafts, subject),
        outline(subject),
        options,
        _kind(subject),
        scope(study.source),
        sheets(subject),
        study.data,
    )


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
    return short_form(_kind(subject), scope(study.source), blocks)
