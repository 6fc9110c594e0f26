"""The first page of a ranking: who is first and last, and how far to trust the order."""

import numpy as np

from pcareport.core.doubts import doubt_about
from pcareport.core.influence import drivers
from pcareport.core.naming import key
from pcareport.core.study import MOST_DESCRIBED
from pcareport.document.nodes import Node, Paragraph
from pcareport.document.text import See, Text, join, say
from pcareport.methods.ranking.report.league import League
from pcareport.reporting import cautions, dependence, first_page
from pcareport.reporting.first_page import losses
from pcareport.reporting.names import sides
from pcareport.reporting.obstacles import because
from pcareport.reporting.wording import fitting, listing, plural, spelled

MOST_AT_EACH_END = 5


def drafts(league: League) -> first_page.Drafts:
    opening = [Paragraph(lead(league), "lead"), *warnings(league)]
    closing = first_page.closing(on_trust(league), left_out(league))
    for each in range(MOST_AT_EACH_END, 1, -1):
        table = league.table("ends", say("The ranking in brief"), league.ends(each), legend(league))
        yield [*opening, table, *closing]
    yield [*opening, *closing]


def legend(league: League) -> Text:
    return say(
        "Scores are in standard deviations from the mean. “Equal weights” is the rank if every "
        "variable counted equally. {group} {top} is the highest.",
        group=league.group_name,
        top=league.ranking.options.quantiles,
    )


def lead(league: League) -> Text:
    ranks = league.ranking.ranks
    first, last = np.flatnonzero(ranks == 1), np.flatnonzero(ranks == ranks.max())
    sentences = {
        (False, False): "Of {n} observations, {first} ranks first and {last} last.",
        (True, False): "Of {n} observations, {first} share first place, and {last} ranks last.",
        (False, True): "Of {n} observations, {first} ranks first, and {last} share last place.",
        (True, True): "Of {n} observations, {first} share first place, and {last} share last.",
    }
    order = say(
        sentences[len(first) > 1, len(last) > 1],
        n=len(league),
        first=league.named(first),
        last=league.named(last),
    )
    return join([order, _basis(league), _leading(league)])


def _basis(league: League) -> Text:
    subject, chosen = league.subject, league.ranking.chosen
    names = [f"“{subject.study.given_names[i]}”" for i in chosen if i in subject.study.given_names]
    named = len(names) == len(chosen)
    return plural(
        len(chosen),
        "The index is {names}, a weighted sum of {p} variables."
        if named
        else "The index is a weighted sum of {p} variables: their principal component {key}.",
        "The index combines {names}, {n} components of {p} variables."
        if named
        else "The index combines {n} principal components of {p} variables.",
        names=listing(names, fitting(names, 100)),
        p=spelled(len(subject.labels)),
        key=say(key(chosen[0])),
    )


def _leading(league: League) -> Text:
    """The variables that weigh most, by their signs."""
    up, down = ([league.subject.labels[j] for j in side] for side in sides(league.ranking.weights))
    if up and down:
        sentence = "It mainly rises with {up}, and falls with {down}{see}."
    else:
        sentence = "It mainly rises with {up}{see}." if up else "It mainly falls with {down}{see}."
    return say(
        sentence,
        up=listing(up, min(fitting(up, 70), 4)),
        down=listing(down, min(fitting(down, 70), 4)),
        see=See("index-weights"),
    )


def warnings(league: League) -> list[Node]:
    subject = league.subject
    found = cautions.foremost(subject)
    if cautions.no_structure(subject):
        text = say(
            "These data do not show that the variables have anything in common, so the weights, "
            "and with them the ranking, may be no more than chance{see}.",
            see=See("tests"),
        )
        found.append(Paragraph(text, "caution"))
    return found


def on_trust(league: League) -> list[Text]:
    subject, chosen = league.subject, league.ranking.chosen
    driving = drivers(subject.study, subject.study.described[chosen[0] : chosen[-1] + 1])
    found = [
        precision(league),
        equal_weights(league),
        perverse(league) or _undeclared(league),
        _unstable(league),
        dependence.trust(subject) if league.ranking.intervals else None,
        *(cautions.driven(subject, driver) for driver in driving[:1]),
    ]
    return [text for text in found if text]


def precision(league: League) -> Text:
    intervals, obstacle = league.ranking.intervals, league.ranking.obstacle
    if not intervals:
        assert obstacle
        reason = because(league.subject, obstacle)
        return say("The ranks have no margins of error, because {reason}.", reason=reason)
    typical = plural(
        int(np.quantile(intervals.worst - intervals.best, 0.5, method="inverted_cdf")) + 1,
        "The weights are estimated, but at least half of the {level} intervals hold a single "
        "rank{see}.",
        "The weights are estimated, so ranks are uncertain: the typical {level} interval covers "
        "{n} places{see}.",
        level=league.subject.confidence,
        see=See("rank-intervals"),
    )
    order = league.ranking.order
    rivals = order[intervals.best[order] == 1]
    top = plural(
        len(rivals),
        "Only the interval of {rows} includes first place.",
        "First place lies within the intervals of {rows}.",
        rows=league.named(rivals),
    )
    scope = say("The intervals do not allow for errors in the data or for other variables.")
    return join([typical, top, scope])


def equal_weights(league: League) -> Text:
    sizes, ranking = np.abs(league.moves), league.ranking
    if not sizes.any():
        return say("Equal weights for all variables would give the same ranking.")
    farthest = int(ranking.order[np.argmax(sizes[ranking.order])])
    middle = int(np.quantile(sizes, 0.5, method="inverted_cdf"))
    typical = plural(
        middle,
        "Under equal weights for all variables, the typical rank would move by one place{see}.",
        "Under equal weights for all variables, the typical rank would move by {n} places{see}."
        if middle
        else "Under equal weights for all variables, at least half of the ranks would stay{see}.",
        see=See("equal-weights"),
    )
    largest = say(
        "None would move further than {row}, from {rank} to {equal}.",
        row=league.label(farthest),
        rank=int(ranking.ranks[farthest]),
        equal=int(ranking.equal_ranks[farthest]),
    )
    return join([typical, largest, equal_leaders(league)])


def equal_leaders(league: League) -> Text:
    leaders = np.flatnonzero(league.ranking.equal_ranks == 1)
    if np.array_equal(leaders, np.flatnonzero(league.ranking.ranks == 1)):
        return say("First place would not change.")
    return say("First place would go to {rows}.", rows=league.named(leaders))


def perverse(league: League) -> Text | None:
    labels = [league.subject.labels[j] for j in league.ranking.perverse]
    if not labels:
        return None
    return plural(
        len(labels),
        "The index counts {variables} the opposite way to what was declared{see}.",
        "The index counts {variables} the opposite way to what was declared for each{see}.",
        variables=listing(labels, fitting(labels, 70)),
        see=See("index-weights"),
    )


def _undeclared(league: League) -> Text | None:
    if not league.ranking.undeclared:
        return None
    return plural(
        league.ranking.undeclared,
        "For one variable, the sign in the index comes from the data, not from a view of what is "
        "good{see}.",
        "For {n} variables, the signs in the index come from the data, not from a view of what is "
        "good{see}.",
        see=See("index-weights"),
    )


def _unstable(league: League) -> Text | None:
    study = league.subject.study
    doubts = {i: doubt_about(study, i) for i in league.ranking.chosen[:MOST_DESCRIBED]}
    tied = [say(key(i)) for i, doubt in doubts.items() if doubt and doubt.reason == "tied"]
    if not tied:
        return None
    return plural(
        len(tied),
        "Another sample could mix {keys} with another component, as the two are not shown to "
        "differ in size, and so give quite different weights{see}.",
        "Another sample could mix {keys} with each other or with further components, as they are "
        "not shown to differ in size, and so give quite different weights{see}.",
        keys=listing(tied),
        see=See("dimensions"),
    )


def left_out(league: League) -> list[Text]:
    ranking = league.ranking
    variances = ranking.study.decomposition.spread**2
    missed = 1 - float(np.average(ranking.correlations**2, weights=variances))
    rest = say(
        "One number cannot say everything: the index misses {part} of the variation in the "
        "variables, so observations with the same score can differ.",
        part=league.subject.share(missed),
    )
    whole = say("The index captures practically all of the variation in the variables.")
    return [*losses(ranking.data), whole if missed < 0.001 else rest]
