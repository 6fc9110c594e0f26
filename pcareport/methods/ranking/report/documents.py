"""The report on a ranking, and its short form."""

from collections.abc import Callable
from functools import partial

from pcareport.document.nodes import Bullets, Document, Node, Paragraph, Section
from pcareport.document.text import say
from pcareport.methods.pca.report import documents as pca
from pcareport.methods.ranking.report import appendix, findings, ranking, weights
from pcareport.methods.ranking.report.league import League
from pcareport.methods.ranking.report.sheets import index_sheets
from pcareport.options.report import ReportOptions
from pcareport.reporting.assemble import assemble, scope, short_form
from pcareport.reporting.sections import meaning
from pcareport.reporting.sheets import sheets

KIND = say("A composite index from principal components")


def report(league: League, options: ReportOptions) -> Document:
    subject, data = league.subject, league.ranking.data
    subject.study.prepare_report(subject.plane)
    outline: dict[str, Callable[[], Section | None]] = {
        "ranking": partial(ranking.section, league),
        "index": partial(weights.section, league),
        **pca.outline(subject),
        "appendix": partial(appendix.section, league),
    }
    # The maps say little about a ranking, so they appear only for one who asks for them.
    if not (options.sections or options.plane or "observations" in (options.comments or {})):
        del outline["observations"]
        outline["meaning"] = partial(meaning.section, subject, with_circle=False)
    return assemble(
        partial(findings.drafts, league),
        outline,
        options,
        KIND,
        scope(data),
        [*index_sheets(league), *sheets(subject)],
        data,
    )


def summary(league: League) -> Document:
    league.subject.study.prepare_report(league.subject.plane)
    shown = ranking.printed(league)
    blocks: list[Node] = [
        Paragraph(findings.lead(league)),
        *findings.warnings(league),
        league.table("ranks", say("The ranking"), shown, findings.legend(league)),
        *([weights.components_table(league)] if league.combined else []),
        weights.weights_table(league),
        Bullets((*findings.on_trust(league), *findings.left_out(league))),
    ]
    return short_form(KIND, scope(league.ranking.data), blocks)
