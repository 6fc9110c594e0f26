"""What the report on an index holds: one of three faces, and the parts that they share."""

from dataclasses import replace
from functools import partial

from pcareport.document.nodes import Section
from pcareport.document.numbers import fixed
from pcareport.document.text import say
from pcareport.document.wording import headed, plain, say_if
from pcareport.methods.pca.report import contents as pca
from pcareport.methods.ranking.fit.direction import CLEAR_LOADING
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.ranking.report import basis, distribution, export, ranking, series, weights
from pcareport.methods.ranking.report.terms import Face, Terms
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents, Outline, scope
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe, appendix_of
from pcareport.reporting.sections import appendix, meaning
from pcareport.reporting.sheets import sheets
from pcareport.reporting.subject import subject

_FACES = {"ranking": ranking.face, "distribution": distribution.face, "series": series.face}


def reversed_name(name: str) -> str:
    return plain("{name}, reversed", name=name)


def contents(study: Study, options: ReportOptions) -> Contents:
    index, study = study.index, replace(study, anonymous=True) if options.anonymous else study
    view = Presenter(index.pca, options.plane, brief=True)
    view.fit.prepare_report(view.plane)
    terms = Terms(study, view)
    face = _FACES[kind := "distribution" if options.anonymous else index.kind](terms)
    sections: Outline = {
        kind: face.section,
        "index": partial(weights.section, terms),
        **pca.sections(view),
        "appendix": partial(_appendix, terms, face),
    }
    # The maps say little about an index, so they appear only for one who asks for them.
    if not (options.sections or options.plane or "observations" in (options.comments or {})):
        del sections["observations"]
        sections["meaning"] = partial(meaning.section, view, with_circle=False)
    return Contents(
        source=index.data,
        recipe=Recipe(study.options, "index", "pca", then=("index", IndexOptions)),
        title=face.title,
        subject=subject(index.data),
        subtitle=scope(index.data),
        lead=face.lead,
        cautions=basis.warnings(terms),
        exhibits=face.exhibits,
        remarks=face.remarks,
        trust=[*face.trust, *basis.on_trust(terms)],
        left_out=basis.left_out(terms),
        sections=sections,
        tables=lambda: [*face.tables(), *weights.tables(terms)],
        sheets=lambda: [
            *export.row_sheets(terms, kind),
            *face.sheets(),
            export.weights_sheet(terms),
            *sheets(view),
        ],
        numbers=lambda: export.numbers(terms, kind) | face.numbers(),
    )


def _appendix(terms: Terms, face: Face) -> Section:
    """The index has its own scoring formula, so that of the components is left to the exports."""
    choice = say_if(
        terms.index.options.component is None,
        "Of the components that stand out from chance, the index uses the fewest that make the "
        "declared variables count as declared.",
    )
    direction = say(
        "A declared variable has a say in a component's direction if it leads the component, or if "
        "its standardized loading reaches ±{limit}.",
        limit=fixed(CLEAR_LOADING, 1),
    )
    methods = [*appendix.methods(terms.view), headed("Direction.", choice, direction)]
    return appendix_of([appendix.loadings(terms.view)], [*methods, *face.methods()])
