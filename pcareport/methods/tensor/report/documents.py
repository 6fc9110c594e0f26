"""The report on a tensor PCA, and its short form."""

from functools import partial

from pcareport.document.nodes import (
    Bullets,
    Document,
    Node,
)
from pcareport.document.text import Text, say
from pcareport.methods.tensor.report import appendix, data, findings, fit, meaning, modes
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.options.report import ReportOptions
from pcareport.reporting.assemble import Outline, assemble, short_form
from pcareport.reporting.wording import paragraph

KIND = say("Tensor principal component analysis")


def report(subject: TensorSubject, options: ReportOptions) -> Document:
    outline: Outline = {
        "data": partial(data.section, subject),
        "fit": partial(fit.section, subject),
        "meaning": partial(meaning.section, subject),
        "entities": partial(meaning.entity_map, subject),
        "tests": fit.tests,
        "appendix": partial(appendix.section, subject),
    }
    return assemble(
        partial(findings.drafts, subject),
        outline,
        options,
        KIND,
        _scope(subject),
        modes.sheets(subject),
        subject.study.data,
    )


def summary(subject: TensorSubject) -> Document:
    blocks: list[Node] = [
        paragraph(findings.lead(subject), data.preparation(subject)),
        *findings.warnings(subject),
        fit.shares_table(subject),
        *modes.tables(subject),
        Bullets((*findings.on_trust(subject), *findings.left_out(subject))),
    ]
    return short_form(KIND, _scope(subject), blocks)


def _scope(subject: TensorSubject) -> Text:
    origin = subject.study.data.origin
    sentence = "{extent}, from {file}" if origin.paths else "{extent}"
    return say(sentence, extent=data.extent(subject), file=origin.name)
