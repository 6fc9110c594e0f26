"""The appendix: detailed tables, the scoring formula, and the methods."""

from functools import partial

from pcareport.core.components import leading_variables
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import Text, say
from pcareport.document.wording import about_bold, headed, if_cut, in_units, plural, say_if
from pcareport.reporting import cautions, evidence
from pcareport.reporting.blocks import Row, bold_if, columns, section_of, table_of
from pcareport.reporting.folded import folded
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import appendix_of
from pcareport.reporting.sections import structure
from pcareport.reporting.sections.correlation_tests import informative_adequacy
from pcareport.reporting.sections.meaning import loadings_are

MOST_BESIDE_KMO = 6  # components; with more, the table would split


def section(view: Presenter) -> Section:
    details = [loadings(view), _scoring(view) if view.fit.data else None]
    return appendix_of(details, [*methods(view), structure.method(view)])


def loadings(view: Presenter) -> Section:
    return section_of("details", "Loadings", loadings_table(view))


def loadings_table(view: Presenter) -> Table:
    view = folded(view)
    fit, adequacy = view.fit, informative_adequacy(view)
    shown = [*view.tabled, *view.contrasts]
    adequacy = adequacy if len(shown) < MOST_BESIDE_KMO else None
    leading = {i: set(leading_variables(view.namer.loadings(i))) for i in shown}
    measures = [fit.components.communalities, *([adequacy.by_variable] if adequacy else [])]

    def row(j: int) -> Row:
        loadings = [bold_if(j in leading[i], view.loading(j, i)) for i in shown]
        return [view.label(j), *loadings, *(fixed(each[j]) for each in measures)]

    return table_of(
        "loadings",
        "Loadings and communalities",
        columns("Variable")
        + view.headers_of(shown)
        + columns("Communality", "KMO")[: len(measures)],
        map(row, view.by_component(view.printed)),
        loadings_are(view),
        about_bold("Leading variables are in bold."),
        plural(
            fit.kept,
            "A communality is the share of a variable's variation that the kept component carries.",
            "A communality is the share of a variable's variation that the {n} kept components "
            "carry.",
        ),
        None if view.brief else cautions.on_chance(view, shown),
        say_if(adequacy, "KMO is the variable's sampling adequacy."),
        view.printed_note,
        _columns_note(view),
    )


def _columns_note(view: Presenter) -> Text | None:
    cut = "Shown are the first {n} of the {total} kept components."
    return if_cut(len(view.tabled), view.fit.kept, cut)


def _scoring(view: Presenter) -> Section:
    """Part of a formula scores nothing, so the table has every variable or is left out."""
    fit, components, shown = view.fit, view.fit.components, view.tabled
    if len(view.printed) < len(view.labels):
        absent = say(
            "The weights of all {p} variables are in the Excel and JSON exports, and a saved model "
            "applies them to new observations.",
            p=len(view.labels),
        )
        return section_of("scoring", "The scoring formula", absent)
    weight = partial(fixed, decimals=4) if fit.standardized else partial(significant)
    formula = say(
        "To score an observation, subtract each variable's mean, divide by its scale, multiply by "
        "the component's weight, and add up{see:weights}. Dividing that score by the component's "
        "standard deviation gives the figures quoted in this report."
    )

    def row(j: int) -> Row:
        mean = in_units(components.center[j], fit.moments.sd[j], 4)
        weights = map(weight, components.weights[j, shown])
        return [view.label(j), mean, significant(components.scale[j]), *weights]

    deviations = map(weight, components.variances[shown] ** 0.5)
    cells: list[Row] = [
        *map(row, view.printed),
        [say("Std. dev. of the score"), None, None, *deviations],
    ]
    eigenvectors = "The weights are the unit eigenvectors, which some programs call loadings."
    coded = say_if(fit.folding.categorical.any(), "A level is 1 where it holds, and else 0.")
    recoded = say_if(fit.estimate.recoding, "The variables are recoded first, as the methods say.")
    notes = say_if(not fit.rotation, eigenvectors), coded, recoded, _columns_note(view)
    headers = columns("Variable", "Mean", "Scale") + view.headers_of(shown)
    table = table_of("weights", "Scoring weights", headers, cells, *notes, footer=1)
    return section_of("scoring", "The scoring formula", formula, table)


def methods(view: Presenter) -> list[Text | None]:
    fit = view.fit
    components = headed(
        "Components.",
        say(
            "The components are the eigenvectors of the covariance matrix of the variables as "
            "analysed, with the divisor n\u00a0−\u00a01. A loading is an eigenvector's entry "
            "times the root of its eigenvalue. Unless the analyst gave a component its direction, "
            "its sign makes the cubes of its correlations sum to a positive number."
        ),
        say_if(
            view.is_sequence,
            "Along these ordered variables, a level is turned to be high, a slope to rise, and a "
            "curvature to be a hump.",
        ),
        say_if(fit.rotation, "Varimax uses Kaiser's normalization."),
        say_if(fit.rotation == "promax", "Promax starts from it, with the power 4."),
    )
    return [components, *view.description.methods, *evidence.methods(view)]
