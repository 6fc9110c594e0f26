"""The sentences that every first page of an index has: what it is, and what it rests on."""

import numpy as np

from pcareport.core.fit import MOST_DESCRIBED
from pcareport.core.stability import doubt_about
from pcareport.document.text import Text, join, say
from pcareport.document.wording import brief_listing, fitting, if_any, level, listing, say_if
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting import cautions
from pcareport.reporting.first_page import losses
from pcareport.reporting.names import sides


def make_up(terms: Terms) -> Text:
    chosen, given = terms.index.chosen, terms.view.fit.given_names
    names = [f"“{given[i]}”" for i in chosen if i in given]
    basis = terms.say(
        "The index {n:is {named:{names}, |}a weighted sum|combines {named:{names}, |}# components} "
        "of {p} variables.",
        n=len(chosen),
        named=len(names) == len(chosen),
        names=brief_listing(names, 100),
    )
    heaviest = ([terms.view.labels[j] for j in side[:4]] for side in sides(terms.index.weights))
    up, down = (listing(labels[: fitting(labels, 70)]) for labels in heaviest)
    leading = (
        "It mainly {up:rises with {up}{down:, and falls with {down}|}|falls with {down}}"
        "{see:index-weights}."
    )
    return join([basis, say(leading, up=up, down=down)])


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
    main = index.contrary(index.weights)
    within = [j for each in index.pillars.values() for j in index.contrary(each) if j not in main]

    def declared(sign: int) -> Text | None:
        return say_if(
            names := [labels[j] for j in main if index.declared[j] == sign],
            "Though declared {good:good|bad}, {variables} {good:{several:lower|lowers}|"
            "{several:raise|raises}} the score{see:index-weights}.",
            good=sign > 0,
            variables=brief_listing(names, 200),
            several=len(names) > 1,
        )

    sub = say_if(
        within,
        "A sub-index counts {variables} the opposite way to what was declared{see:pillars}.",
        variables=brief_listing([labels[j] for j in within], 200),
    )
    why = say_if(main, "In these data, that is how the variables go together.")
    return join([declared(1), declared(-1), why, sub]) or None


def on_trust(terms: Terms) -> list[Text | None]:
    names = terms.heaviest_first(terms.index.undeclared)
    undeclared = say_if(
        names,
        "For {names}, the direction comes from the data, since nobody declared {many:them|it} good "
        "or bad{see:index-weights}.",
        names=brief_listing(names, 70),
        many=len(names) > 1,
    )
    return [*terms.view.description.estimated, undeclared, _unstable(terms), winsorizing(terms)]


def _unstable(terms: Terms) -> Text | None:
    doubts = [doubt_about(terms.view.fit, i) for i in terms.index.chosen[:MOST_DESCRIBED]]
    return say_if(
        any(doubt and doubt.reason == "tied" for doubt in doubts),
        "The index rests on a component that is not shown to differ in size from another. Another "
        "sample could mix the two, and so give quite different weights{see:dimensions}.",
    )


def winsorizing(terms: Terms) -> Text | None:
    index = terms.index
    if index.limits is None:
        return None
    lower, upper = index.limits
    return say(
        "To limit the outermost {part} at either end of each variable, {n:one value was|# values "
        "were} pulled in.",
        n=int(((index.given_values < lower) | (index.given_values > upper)).sum()),
        part=level(index.options.winsorize or 0),
    )


def left_out(terms: Terms) -> list[Text | None]:
    index = terms.index
    thin = "After {date} the data cover too few to compare, so only the exports hold those periods."
    later = terms.say(thin) if index.order[0] != index.current[0] else None
    return [*losses(index.data), later, join([_other_dimensions(terms), _missed(terms)])]


def _other_dimensions(terms: Terms) -> Text | None:
    lacking = terms.index.lacking
    first = min(lacking, default=0)
    return if_any(
        len(lacking),
        "One other component, “{name}”, is not counted, because {lack:undeclared=neither end of it "
        "was declared the better one|contrast=it sets the index's own variables against one "
        "another|reflected=the index counts the declared variables without it}.",
        "The index does not count {n} other components that stand out from chance, of which the "
        "largest is “{name}”.",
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
    return terms.say(
        "The index leaves out {part} of the variation in the variables, so "
        "{series:periods|{units}} with the same score can differ.",
        part=view.share(missed),
        series=index.kind == "series",
    )
