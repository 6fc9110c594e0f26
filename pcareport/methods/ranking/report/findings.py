"""The first page of a ranking: who is first and last, and how far to trust the order."""

from collections.abc import Iterator

import numpy as np

from pcareport.core.fit import MOST_DESCRIBED
from pcareport.core.stability import dominant_rows, doubt_about
from pcareport.document.nodes import Table
from pcareport.document.text import Text, join, say
from pcareport.document.wording import (
    brief_listing,
    confidence,
    if_any,
    listing,
    plural,
    say_if,
    spelled,
)
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.report.rows import named_rows, ranks_table, row_label
from pcareport.reporting import cautions, dependence
from pcareport.reporting.first_page import losses
from pcareport.reporting.hypotheses import because
from pcareport.reporting.names import key_text, sides
from pcareport.reporting.presenter import Presenter

MOST_AT_EACH_END = 5


def lead(ranking: Ranking, view: Presenter) -> Text:
    first, last = (np.flatnonzero(ranking.ranks == rank) for rank in (1, ranking.ranks.max()))
    sentence = {
        (False, False): "Of {n} observations, {first} ranks first and {last} last.",
        (True, False): "Of {n} observations, {first} share first place, and {last} ranks last.",
        (False, True): "Of {n} observations, {first} ranks first, and {last} share last place.",
        (True, True): "Of {n} observations, {first} share first place, and {last} share last.",
    }[len(first) > 1, len(last) > 1]
    ends = {"first": named_rows(ranking, first), "last": named_rows(ranking, last)}
    return join(
        [say(sentence, n=len(ranking), **ends), _basis(ranking, view), _leading(ranking, view)]
    )


def exhibits(ranking: Ranking) -> Iterator[list[Table]]:
    for each in range(MOST_AT_EACH_END, 1, -1):
        yield [ranks_table(ranking, "ends", "The ranking in brief", ranking.ends(each))]
    yield []


def _basis(ranking: Ranking, view: Presenter) -> Text:
    chosen = ranking.chosen
    names = [f"“{view.fit.given_names[i]}”" for i in chosen if i in view.fit.given_names]
    named = len(names) == len(chosen)
    return plural(
        len(chosen),
        "The index is {names}, a weighted sum of {p} variables."
        if named
        else "The index is a weighted sum of {p} variables: their principal component {key}.",
        "The index combines {names}, {n} components of {p} variables."
        if named
        else "The index combines {n} principal components of {p} variables.",
        names=brief_listing(names, 100),
        p=spelled(len(view.labels)),
        key=key_text(chosen[0]),
    )


def _leading(ranking: Ranking, view: Presenter) -> Text:
    """The variables that weigh most, by their signs."""
    up, down = (
        brief_listing([view.labels[j] for j in side], 70, 4) for side in sides(ranking.weights)
    )
    rises = "It mainly rises with {up}{down:, and falls with {down}|}{see:index-weights}."
    return say(rises if up else "It mainly falls with {down}{see:index-weights}.", up=up, down=down)


def warnings(view: Presenter) -> list[Text | None]:
    chance = say_if(
        cautions.no_structure(view),
        "These data do not show that the variables have anything in common, so the weights, and "
        "with them the ranking, may be no more than chance{see:tests}.",
    )
    return [*cautions.foremost(view), chance]


def on_trust(ranking: Ranking, view: Presenter) -> list[Text | None]:
    chosen = view.fit.described[ranking.chosen[0] : ranking.chosen[-1] + 1]
    return [
        precision(ranking, view),
        equal_weights(ranking),
        contrary(ranking, view) or _undeclared(ranking),
        _unstable(ranking, view),
        dependence.trust(view) if ranking.intervals else None,
        *(cautions.dominated(view, row) for row in dominant_rows(view.fit, chosen)[:1]),
    ]


def precision(ranking: Ranking, view: Presenter) -> Text:
    if not (intervals := ranking.intervals):
        reason = because(view, ranking.reason)
        return say("The ranks have no margins of error, because {reason}.", reason=reason)
    typical = plural(
        int(np.quantile(intervals.worst - intervals.best, 0.5, method="inverted_cdf")) + 1,
        "The weights are estimated, but at least half of the {level} intervals hold a single "
        "rank{see:rank-intervals}.",
        "The weights are estimated, so ranks are uncertain: the typical {level} interval covers "
        "{n} places{see:rank-intervals}.",
        level=confidence(ranking.pca.options.alpha),
    )
    order = ranking.order
    rivals = order[intervals.best[order] == 1]
    top = plural(
        len(rivals),
        "Only the interval of {rows} includes first place.",
        "First place lies within the intervals of {rows}.",
        rows=named_rows(ranking, rivals),
    )
    scope = say("The intervals do not allow for errors in the data or for other variables.")
    return join([typical, top, scope])


def equal_weights(ranking: Ranking) -> Text:
    sizes = np.abs(ranking.moves)
    if not sizes.any():
        return say("Equal weights for all variables would give the same ranking.")
    row = int(ranking.order[np.argmax(sizes[ranking.order])])
    typical = if_any(
        int(np.quantile(sizes, 0.5, method="inverted_cdf")),
        "Under equal weights for all variables, the typical rank would move by one "
        "place{see:equal-weights}.",
        "Under equal weights for all variables, the typical rank would move by {n} "
        "places{see:equal-weights}.",
    )
    stay = (
        "Under equal weights for all variables, at least half of the ranks would "
        "stay{see:equal-weights}."
    )
    ranks = {"rank": int(ranking.ranks[row]), "equal": int(ranking.equal_ranks[row])}
    farthest = "None would move further than {row}, from {rank} to {equal}."
    moved = say(farthest, row=row_label(ranking, row), **ranks)
    return join([typical or say(stay), moved, equal_leaders(ranking)])


def equal_leaders(ranking: Ranking) -> Text:
    leaders = np.flatnonzero(ranking.equal_ranks == 1)
    if np.array_equal(leaders, np.flatnonzero(ranking.ranks == 1)):
        return say("First place would not change.")
    return say("First place would go to {rows}.", rows=named_rows(ranking, leaders))


def contrary(ranking: Ranking, view: Presenter) -> Text | None:
    return say_if(
        ranking.contrary,
        "The index counts {variables} the opposite way to what was declared{several: for "
        "each|}{see:index-weights}.",
        variables=brief_listing([view.labels[j] for j in ranking.contrary], 70),
        several=len(ranking.contrary) > 1,
    )


def _undeclared(ranking: Ranking) -> Text | None:
    return if_any(
        ranking.undeclared,
        "For one variable, the sign in the index comes from the data, not from a view of what is "
        "good{see:index-weights}.",
        "For {n} variables, the signs in the index come from the data, not from a view of what is "
        "good{see:index-weights}.",
    )


def _unstable(ranking: Ranking, view: Presenter) -> Text | None:
    doubts = {i: doubt_about(view.fit, i) for i in ranking.chosen[:MOST_DESCRIBED]}
    tied = [key_text(i) for i, doubt in doubts.items() if doubt and doubt.reason == "tied"]
    return if_any(
        len(tied),
        "Another sample could mix {keys} with another component, as the two are not shown to "
        "differ in size, and so give quite different weights{see:dimensions}.",
        "Another sample could mix {keys} with each other or with further components, as they are "
        "not shown to differ in size, and so give quite different weights{see:dimensions}.",
        keys=listing(tied),
    )


def left_out(ranking: Ranking, view: Presenter) -> list[Text]:
    variances = view.fit.spread**2
    missed = 1 - float(np.average(ranking.correlations**2, weights=variances))
    rest = say(
        "One number cannot say everything: the index misses {part} of the variation in the "
        "variables, so observations with the same score can differ.",
        part=view.share(missed),
    )
    whole = say("The index captures practically all of the variation in the variables.")
    return [*losses(ranking.data), whole if missed < 0.001 else rest]
