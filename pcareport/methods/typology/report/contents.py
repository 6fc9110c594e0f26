"""What the report on a typology holds."""

from functools import partial

from pcareport.document.nodes import Section
from pcareport.document.text import say
from pcareport.methods.typology.options import ClassOptions
from pcareport.methods.typology.report import classes, findings, moves, number
from pcareport.methods.typology.report.export import class_sheets, typology_numbers
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting import cautions
from pcareport.reporting.contract import Contents, outline, scope
from pcareport.reporting.reproduce import Recipe, appendix_of
from pcareport.reporting.sections import appendix, data, meaning
from pcareport.reporting.sheets import sheets
from pcareport.reporting.subject import subject


def contents(view: ClassView) -> Contents:
    typology, pca = view.typology, view.pca
    return Contents(
        source=typology.data,
        recipe=Recipe(typology.options, "typology", "pca", then=("typology", ClassOptions)),
        title=say("A typology from principal components"),
        subject=subject(typology.data),
        subtitle=scope(typology.data),
        lead=findings.lead(view),
        cautions=[*pca.description.cautions, cautions.on_units(pca)],
        exhibits=partial(findings.exhibits, view),
        trust=findings.on_trust(view),
        left_out=findings.left_out(view),
        sections={
            **outline(view, classes=classes.section, moves=moves.section, number=number.section),
            **outline(pca, data=data.section, meaning=partial(meaning.section, with_circle=False)),
            **outline(view, appendix=_appendix),
        },
        tables=lambda: [
            findings.classes_table(view),
            classes.profiles_table(view),
            number.cuts_table(view),
        ],
        sheets=lambda: [*class_sheets(view), *sheets(pca)],
        numbers=partial(typology_numbers, view),
    )


def _appendix(view: ClassView) -> Section:
    of_components = appendix.methods(view.pca)[0], *view.pca.description.methods
    return appendix_of([appendix.loadings(view.pca)], [*number.methods(view), *of_components])
