"""What the PCA report holds."""

from dataclasses import replace
from functools import partial

from pcareport.document.nodes import Table
from pcareport.inputs import log
from pcareport.methods.pca.report import findings, levels, observations
from pcareport.methods.pca.report.exhibits import exhibits
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.options.report import ReportOptions
from pcareport.reporting import categories, cautions, dependence, over_time
from pcareport.reporting.contract import Contents, Outline, outline, scope
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe
from pcareport.reporting.sections import (
    appendix,
    correlation_tests,
    data,
    dimensions,
    meaning,
    multiplicity,
    reliability,
    structure,
)
from pcareport.reporting.sheets import sheets
from pcareport.reporting.subject import subject


def contents(view: Presenter, options: ReportOptions | None) -> Contents:
    if view.fit.answer is view.fit:
        return _contents(view, options)
    changes = replace(view, fit=view.fit.answer)
    return levels.with_levels(_contents(changes, options), changes, replace(view, asked_plane=None))


def _contents(view: Presenter, options: ReportOptions | None) -> Contents:
    """A summary, which has no options, is for the analyst, and so has the finer points too."""
    view.fit.prepare_report(view.plane)
    shown, counted = findings.shown(view), findings.counts(view)
    for advice in dependence.advice(view):
        log.info("%s", advice)
    return Contents(
        source=view.fit.source,
        recipe=Recipe(view.fit.options, "pca", "pca"),
        title=view.description.title,
        subtitle=scope(view.fit.source),
        subject=subject(view.fit.source),
        lead=findings.lead(view),
        cautions=[*cautions.foremost(view), findings.thinned(view)],
        exhibits=partial(exhibits, view, bool(options and options.anonymous)),
        remarks=[("group-differences", "How the groups differ", findings.groups(view))],
        trust=[
            *cautions.on_trust(view, shown, findings.quoted(view), counted),
            *([] if findings.is_empty(view) else structure.on_trust(view)),
            *([] if options else cautions.finer_points(view, shown)),
        ],
        left_out=findings.left_out(view),
        sections=outline(view, time=over_time.section) | sections(view),
        tables=partial(_tables, view),
        sheets=partial(sheets, view),
        numbers=partial(pca_numbers, view),
    )


def sections(view: Presenter) -> Outline:
    return outline(
        view,
        data=data.section,
        tests=correlation_tests.section,
        dimensions=dimensions.section,
        meaning=meaning.section,
        observations=observations.section,
        reliability=reliability.section,
        structure=structure.section,
        appendix=appendix.section,
    )


def _tables(view: Presenter) -> list[Table | None]:
    return [
        dimensions.eigenvalue_table(view),
        appendix.loadings_table(view),
        categories.table(view),
        meaning.concept_table(view) if view.fit.matches else None,
        correlation_tests.tests_table(view),
        multiplicity.multiplicity_table(view),
        dimensions.rules_table(view),
    ]
