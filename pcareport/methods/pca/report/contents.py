"""What the PCA report holds."""

from dataclasses import replace
from functools import partial

from pcareport.document.nodes import Table
from pcareport.methods.pca.report import findings, levels, observations
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.reporting import cautions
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
)
from pcareport.reporting.sheets import sheets


def contents(view: Presenter) -> Contents:
    if view.fit.answer is view.fit:
        return _contents(view)
    changes = replace(view, fit=view.fit.answer)
    return levels.with_levels(_contents(changes), changes, replace(view, asked_plane=None))


def _contents(view: Presenter) -> Contents:
    view.fit.prepare_report(view.plane)
    return Contents(
        source=view.fit.source,
        recipe=Recipe(view.fit.options, "pca", "pca"),
        title=view.description.title,
        subtitle=scope(view.fit.source),
        lead=findings.lead(view),
        cautions=cautions.foremost(view),
        exhibits=partial(findings.exhibits, view),
        trust=cautions.on_trust(view),
        left_out=findings.left_out(view),
        sections=sections(view),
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
        appendix=appendix.section,
    )


def _tables(view: Presenter) -> list[Table | None]:
    return [
        dimensions.eigenvalue_table(view),
        appendix.loadings_table(view),
        meaning.concept_table(view) if view.fit.matches else None,
        correlation_tests.tests_table(view),
        multiplicity.multiplicity_table(view),
        dimensions.rules_table(view),
    ]
