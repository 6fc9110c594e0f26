"""The first page: the answer, how far to trust it, and what was left out."""

import numpy as np

from pcareport.arrays import evenly_spaced
from pcareport.core.naming import key
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Figure, Node
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, Value, join, say
from pcareport.document.wording import brief_listing, plain, plural, say_if, spelled
from pcareport.reporting import cautions
from pcareport.reporting.blocks import Row, columns, figure_of, table_of
from pcareport.reporting.first_page import first_few, losses, other_components, rows_with_room
from pcareport.reporting.names import sides
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.steps import entering, within

DOMINANT = 0.6  # of the variance, and three times the next component's share
POORLY_REPRESENTED = 0.5
MOST_VARIABLES = 8
ALIKE = 0.2


def lead(view: Presenter) -> Text:
    return join(
        [_answer(view), entering(view.fit.variables), within(view.fit.data), _rotated(view)]
    )


def _rotated(view: Presenter) -> Text | None:
    if view.fit.rotation != "promax":
        return None
    strongest = np.abs(np.triu(view.fit.components.intercorrelations, 1)).max()
    return say(
        "The components were rotated to simplify them, and overlap: they correlate by up to {r}.",
        r=fixed(strongest),
    )


def _answer(view: Presenter) -> Text:
    fit, shares, dependence = view.fit, view.fit.components.shares, view.fit.inference.dependence
    values: dict[str, Value] = {
        "p": spelled(len(view.labels)),
        "total": view.kept_share,
        "first": view.names[0],
        "share": view.share(shares[0]),
        "weighted": view.description.weighted,
    }
    if cautions.no_structure(view):
        nothing = "These data do not show that the {p} variables have anything in common."
        size = plural(
            fit.kept,
            "The largest component carries {total} of their variation, but it may be no more than "
            "chance{timed: and the passing of time|}.",
            "The {n} largest components carry {total} of their variation, but they may be no more "
            "than chance{timed: and the passing of time|}.",
            timed=bool(dependence.trending or dependence.seasons),
            **values,
        )
        return join([say(nothing, **values), size])
    overall = plural(
        fit.kept,
        "One component, “{first}”, carries {total} of the {weighted:weighted |}variation in the "
        "{p} variables.",
        "The {p} variables are restated as {p} components; none is dropped."
        if fit.kept == len(view.labels)
        else "The {p} variables reduce to {n} components, which carry {total} of their "
        "{weighted:weighted |}variation.",
        **values,
    )
    if fit.kept > 1 and shares[0] >= max(DOMINANT, 3 * shares[1]):
        return join([overall, say("One dominates: “{first}” carries {share} alone.", **values)])
    return join(
        [overall, say_if(fit.kept > 1, "The largest, “{first}”, carries {share}.", **values)]
    )


def exhibits(view: Presenter) -> list[list[Node]]:
    fit = view.fit
    cells = [_row(view, index) for index in view.featured]
    shown = max(rows_with_room(cells), min(len(cells), 2))
    cells[shown:] = other_components(view, fit.components.shares, shown, None, None)
    ends = ("Highest", "Lowest") if fit.data else ("Rises with", "Falls with")
    built = "Names list the variables that weigh most, with “versus” between opposite signs."
    notes = [
        say("A component is a weighted sum of the variables, and carries part of their variation."),
        say_if(set(range(shown)) - fit.given_names.keys(), built),
        say_if(set(range(shown)) & view.doubts.keys(), "† The name is tentative."),
    ]
    headers = columns("Component", "Share", *ends)
    table = table_of("components", "The components", headers, cells, *notes)
    return [[table, *_make_up(view, shown)], [table]]


def _row(view: Presenter, index: int) -> Row:
    title = join([view.title(index), say_if(index in view.doubts, "†")], "\u00a0")
    labels = view.observations.labels if view.fit.data else view.labels
    ends = view.observations.ends(index, 3) if view.fit.data else sides(view.fit.loadings[:, index])
    named = [first_few([labels[i] for i in end], 45) for end in ends]
    return [title, view.share(view.fit.components.shares[index]), *named]


def _make_up(view: Presenter, count: int) -> list[Figure]:
    """Nothing, if the one column that it would have is all alike."""
    correlations = view.fit.components.correlations[:, :count]
    if np.ptp(correlations) < ALIKE:
        return []
    if view.is_sequence:
        shown = evenly_spaced(len(correlations), MOST_VARIABLES)
    else:  # variables stand with the component that they follow most closely
        sizes = np.abs(correlations).round(9)
        shown = view.foremost(MOST_VARIABLES)
        shown.sort(key=lambda j: (sizes[j].argmax(), -sizes[j].max()))
    labels, keys = tuple(view.labels[j] for j in shown), tuple(map(key, range(count)))
    chart = Heatmap(labels, keys, correlations[shown], plain("Correlation"))
    some = "How closely {n} of the variables follow each component"
    caption = say_if(len(shown) < len(view.labels), some, n=spelled(len(shown)))
    caption = caption or say("How closely the variables follow each component")
    alt = say("Heat map of the correlations between the variables and the components.")
    return [figure_of("make-up", caption, alt, (chart,))]


def left_out(view: Presenter) -> list[Text]:
    fit = view.fit
    items = losses(fit.data) if fit.data else []
    if fit.kept == fit.rank:
        return [*items, say("Every component is kept, so none of the variation is lost.")]
    dropped = say(
        "The components that are not kept carry {share} of the variation.",
        share=view.share(1 - fit.cumulative[fit.kept - 1]),
    )
    communalities = fit.components.communalities
    poor = [view.labels[j] for j in np.argsort(communalities)]
    poor = poor[: (communalities < POORLY_REPRESENTED).sum()]
    missed = say(
        "What is kept captures less than {limit} of the variation in {variables}{see:loadings}.",
        limit=share(POORLY_REPRESENTED, 0),
        variables=brief_listing(poor, 70),
    )
    return [*items, join([dropped, missed if poor else None])]
