"""What the report on a ranking holds."""

from functools import partial

from pcareport.document.nodes import Section
from pcareport.document.numbers import fixed
from pcareport.document.text import say
from pcareport.document.wording import headed, plain
from pcareport.methods.pca.report import contents as pca
from pcareport.methods.ranking.fit.direction import CLEAR_LOADING
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.options import IndexOptions
from pcareport.methods.ranking.report import findings, weights
from pcareport.methods.ranking.report import ranking as ranks
from pcareport.methods.ranking.report.export import index_numbers, index_sheets
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents, Outline, scope
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe, appendix_of
from pcareport.reporting.sections import appendix, meaning
from pcareport.reporting.sheets import sheets


def reversed_name(name: str) -> str:
    return plain("{name}, reversed", name=name)


def contents(ranking: Ranking, options: ReportOptions) -> Contents:
    view = Presenter(ranking.pca, options.plane, brief=True)
    view.fit.prepare_report(view.plane)
    sections: Outline = {
        "ranking": partial(ranks.section, ranking, view),
        "index": partial(weights.section, ranking, view),
        **pca.sections(view),
        "appendix": partial(_appendix, ranking, view),
    }
    # The maps say little about a ranking, so they appear only for one who asks for them.
    if not (options.sections or options.plane or "observations" in (options.comments or {})):
        del sections["observations"]
        sections["meaning"] = partial(meaning.section, view, with_circle=False)
    return Contents(
        source=ranking.data,
        recipe=Recipe(ranking.all_options, "index", "pca", then=("index", IndexOptions)),
        title=say("A composite index from principal components"),
        subtitle=scope(ranking.data),
        lead=findings.lead(ranking, view),
        cautions=findings.warnings(view),
        exhibits=partial(findings.exhibits, ranking),
        trust=findings.on_trust(ranking, view),
        left_out=findings.left_out(ranking, view),
        sections=sections,
        tables=lambda: [
            ranks.table(ranking),
            weights.components_table(ranking, view),
            weights.weights_table(ranking, view),
        ],
        sheets=lambda: [*index_sheets(ranking, view), *sheets(view)],
        numbers=partial(index_numbers, ranking, view),
    )


def _appendix(ranking: Ranking, view: Presenter) -> Section:
    """The index has its own scoring formula, so that of the components is left to the exports."""
    direction = say(
        "A declared variable has a say in a component's direction if it leads the component, or if "
        "its standardized loading reaches ±{limit}.",
        limit=fixed(CLEAR_LOADING, 1),
    )
    methods = [*appendix.methods(view), headed("Direction.", direction)]
    if ranking.intervals:
        resampling = say(
            "They are percentile intervals from a seeded bootstrap of {units} units, each an "
            "observation or a group of them. A refit's components are matched to these by the "
            "congruence of their loadings, and take their direction from the same variables. Its "
            "weights' distance from the estimate is stretched by the ratio of Student's t to the "
            "normal quantile. Each interval holds for one observation, not for all at once.",
            units=ranking.intervals.units,
        )
        methods.append(headed("Rank intervals.", resampling))
    return appendix_of([appendix.loadings(view)], methods)
