"""The sentences that every first page of an index has: what it is, and what it rests on."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.fit import MOST_DESCRIBED
from pcareport.core.stability import doubt_about
from pcareport.document.text import Text, join, say
from pcareport.document.wording import (
    brief_listing,
    fitting,
    if_any,
    level,
    listing,
    plural,
    say_if,
    spelled,
)
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting import cautions
from pcareport.reporting.first_page import losses
from pcareport.reporting.names import sides


def make_up(terms: Terms) -> Text:
    return join([_basis(terms), _leading(terms)])


def _basis(terms: Terms) -> Text:
    chosen, given = terms.index.chosen, terms.view.fit.given_names
    names = [f"“{given[i]}”" for i in chosen if i in given]
    named = len(names) == len(chosen)
    return plural(
        len(chosen),
        "The index is {names}, a weighted sum of {p} variables."
        if named
        else "The index is a weighted sum of {p} variables.",
        "The index combines {names}, {n} dimensions of {p} variables."
        if named
        else "The index combines {n} dimensions of {p} variables.",
        names=brief_listing(names, 100),
        p=spelled(len(terms.variables)),
    )


def _leading(terms: Terms) -> Text:
    """The variables that weigh most, by their signs."""

    def foremost(side: list[int]) -> Text:
        labels = [terms.view.labels[j] for j in side[:4]]
        return listing(labels[: fitting(labels, 70)])

    up, down = map(foremost, sides(terms.index.weights))
    rises = "It mainly rises with {up}{down:, and falls with {down}|}{see:index-weights}."
    return say(rises if up else "It mainly falls with {down}{see:index-weights}.", up=up, down=down)


def warnings(terms: Terms) -> list[Text | None]:
    view = terms.view
    chance = say_if(
        cautions.no_structure(view),
        "These data do not show that the variables have anything in common, so the weights, and "
        "with them the scores, may be no more than chance{see:tests}.",
    )
    return [*cautions.foremost(view), chance, contrary(terms)]


def contrary(terms: Terms) -> Text | None:
    """Every declared variable that counts the other way, in the index or in a sub-index."""
    index, labels = terms.index, terms.view.labels

    def against(*weights: Floats) -> list[int]:
        return [j for each in weights for j in index.contrary(each)]

    main = against(index.weights)
    within = [j for j in against(*index.pillars.values()) if j not in main]
    sentences = [
        say_if(
            good := [labels[j] for j in main if index.declared[j] > 0],
            "Though declared good, {variables} {several:lower|lowers} the "
            "score{see:index-weights}.",
            variables=brief_listing(good, 200),
            several=len(good) > 1,
        ),
        say_if(
            bad := [labels[j] for j in main if index.declared[j] < 0],
            "Though declared bad, {variables} {several:raise|raises} the score{see:index-weights}.",
            variables=brief_listing(bad, 200),
            several=len(bad) > 1,
        ),
        say_if(main, "In these data, that is how the variables go together."),
        say_if(
            within,
            "A sub-index counts {variables} the opposite way to what was declared{see:pillars}.",
            variables=brief_listing([labels[j] for j in within], 200),
        ),
    ]
    return join(sentences) or None


def on_trust(terms: Terms) -> list[Text | None]:
    undeclared = if_any(
        terms.index.undeclared,
        "For one variable, the sign in the index comes from the data, not from a view of what is "
        "good{see:index-weights}.",
        "For {n} variables, the signs in the index come from the data, not from a view of what is "
        "good{see:index-weights}.",
    )
    return [*terms.view.description.estimated, undeclared, _unstable(terms), winsorizing(terms)]


def _unstable(terms: Terms) -> Text | None:
    doubts = [doubt_about(terms.view.fit, i) for i in terms.index.chosen[:MOST_DESCRIBED]]
    return say_if(
        any(doubt and doubt.reason == "tied" for doubt in doubts),
        "The index rests on a dimension that is not shown to differ in size from another. Another "
        "sample could mix the two, and so give quite different weights{see:dimensions}.",
    )


def winsorizing(terms: Terms) -> Text | None:
    index = terms.index
    if index.limits is None:
        return None
    lower, upper = index.limits
    return plural(
        int(((index.given_values < lower) | (index.given_values > upper)).sum()),
        "To limit the outermost {part} at either end of each variable, one value was pulled in.",
        "To limit the outermost {part} at either end of each variable, {n} values were pulled in.",
        part=level(index.options.winsorize or 0),
    )


def left_out(terms: Terms) -> list[Text | None]:
    rest = join([_other_dimensions(terms), _missed(terms)])
    return [*losses(terms.index.data), _thin_periods(terms), rest]


def _thin_periods(terms: Terms) -> Text | None:
    index = terms.index
    if index.periods is None or index.order[0] == index.current[0]:
        return None
    return say(
        "After {date} the data cover too few to compare, so only the exports hold those periods.",
        date=terms.date(index.current[0]),
    )


def _other_dimensions(terms: Terms) -> Text | None:
    lacking = terms.index.lacking
    first = min(lacking, default=0)
    return if_any(
        len(lacking),
        "One other dimension, “{name}”, is not counted, because {lack:undeclared=neither end of it "
        "was declared the better one|contrast=it sets the variables against one another|reflected="
        "the index counts the declared variables without it}.",
        "The index does not count {n} other dimensions, of which the largest is “{name}”.",
        name=terms.view.names[first],
        lack=lacking.get(first, "contrast"),
    )


def _missed(terms: Terms) -> Text:
    index, view = terms.index, terms.view
    missed = 1 - float(np.average(index.correlations**2, weights=view.fit.spread**2))
    if missed < 0.001:
        return say("The index captures practically all of the variation in the variables.")
    if index.by_answers:
        usual = (
            "The index carries {part} of the variation in the answers. Such a share is normal for "
            "yes-or-no answers and categories, each of which varies for reasons of its own."
        )
        return say(usual, part=view.share(1 - missed))
    return say(
        "One number cannot say everything: the index misses {part} of the variation in the "
        "variables, so {series:periods|observations} with the same score can differ.",
        part=view.share(missed),
        series=index.kind == "series",
    )
