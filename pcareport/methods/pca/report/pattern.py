"""The first component as a conclusion: which variables go together, and against which."""

import numpy as np

from pcareport.document.text import Text, join, say
from pcareport.document.wording import capitalized, capped, fitting, listing, spelled
from pcareport.reporting import glosses
from pcareport.reporting.glosses import having, measure
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.standouts import Standouts
from pcareport.reporting.subject import rows_are, several

CLOSE = 0.5  # a variable's correlation with the component, for it to be quoted
APART = 0.4  # below this correlation, a variable may be named as an exception
LINKED, FEWEST_LINKED = 0.2, 3  # its correlation with the one that is quoted first, and how many
NEARLY = 0.9  # of the last that is quoted, for the list to say that it goes on
MOST_QUOTED, ROOM = 6, 110  # variables, and their characters
# For the variables to go together as a whole, most must follow the component so closely.
MOST, FEWEST, FOLLOWS = 0.75, 4, 0.7


def conclusion(view: Presenter, weak: bool) -> Text:
    """It describes the rows that score high. A `weak` one follows a sentence that says so."""
    if view.fit.folding.split.any():
        return _set_apart(view, glosses.end(view.namer, 0, view.labels))
    return _all_together(view) or _some_together(view, weak)


def high_score(view: Presenter) -> Text:
    """What it means on the first component, for a reader who has seen the conclusion."""
    if view.fit.folding.split.any() or not _all_together(view):
        return say("the pattern described above")
    high = bool(view.fit.components.correlations[:, 0].sum() > 0)
    kind = measure(view.namer, view.namer.leading(0))
    return having(kind, high, say("the variables that go together"))


def of_changes(view: Presenter) -> bool:
    return measure(view.namer, range(len(view.labels))) in ("growth", "changes")


def rows(view: Presenter) -> Text:
    """A panel's entities, where the component is mostly about their lasting differences."""
    data = view.fit.data
    entities = data and data.cluster and data.time and several(data.cluster.column)
    return (
        entities if entities and Standouts(view, 0).averaged else rows_are(data, of_changes(view))
    )


def _all_together(view: Presenter) -> Text | None:
    namer, correlations = view.namer, view.fit.components.correlations[:, 0]
    high, p = bool(correlations.sum() > 0), len(correlations)
    order = np.arange(p) if namer.order is None else namer.order
    follows = correlations[order] if high else -correlations[order]
    closely = follows >= (CLOSE if view.is_sequence else FOLLOWS)
    inside, outside = np.flatnonzero(closely), follows[~closely]
    run = view.is_sequence and 2 * len(inside) > p and np.ptp(inside) < len(inside)
    if not (run or len(inside) >= max(MOST * p, FEWEST)) or follows.min() <= -CLOSE:
        return None
    apart = [namer.short[j] for j in order[~closely]]
    but = len(apart) <= min(fitting(apart, ROOM // 2), 3) and (outside < APART).all()
    kind = measure(namer, order[inside].tolist())
    return say(
        "{which:run=The figures for {first} to {last}|all=All {p} variables|but=All the "
        "variables but {apart}|most=Most of the variables} go together: "
        "{rows} with {one} tend to have {others}.",
        which="run" if run else "all" if not apart else "but" if but else "most",
        first=namer.short[order[inside[0]]],
        last=namer.short[order[inside[-1]]],
        p=spelled(p),
        apart=listing(apart),
        rows=rows(view),
        one=having(kind, high, say("one")),
        others=having(kind, high, say("the others")),
    )


def quoted(view: Presenter) -> list[int]:
    """The strongest variables, as far as they have room, and always those in the name."""
    namer, correlations = view.namer, view.fit.components.correlations[:, 0]
    close = [j for j in namer.leading(0) if abs(correlations[j]) >= CLOSE]
    count = min(capped(len(close), MOST_QUOTED, 1), fitting([namer.short[j] for j in close], ROOM))
    return namer.leading(0)[: max(count, len(namer.named(0)), 1)]


def _some_together(view: Presenter, weak: bool) -> Text:
    """The strongest variable goes with the next ones only as far as their own correlations bear
    that out. If that is not far, the sentence is about the component, and not about pairs."""
    namer, found = view.namer, quoted(view)
    signs = np.sign(view.fit.loadings[:, 0])
    moments = view.fit.estimate.shown or view.fit.moments
    links = moments.correlation(np.array(found))[0] * signs[found] * signs[found[0]]
    linked = int(np.cumprod(links >= LINKED).sum())

    def phrases(variables: list[int]) -> list[Text]:
        sides = ([j for j in variables if signs[j] == s * signs[found[0]]] for s in (1, -1))
        return [
            having(measure(namer, x), bool(signs[x[0]] > 0), listing([namer.short[j] for j in x]))
            for x in sides
            if x
        ]

    if linked < max(min(len(found), FEWEST_LINKED), 2):
        return _set_apart(view, join(phrases(found), ", and "))
    sizes = np.abs(view.fit.components.correlations[:, 0])
    rest = sizes[namer.leading(0)[linked:]]
    return say(
        "{weak:In the strongest, {rows}|{opening}} with {first} tend to have {others}"
        "{more:, among others|{too: too|}}.",
        weak=weak,
        rows=(noun := rows(view)),
        opening=capitalized(noun),
        more=bool(rest.max(initial=0) >= NEARLY * sizes[found[linked - 1]]),
        first=phrases(found[:1])[0],
        others=join(phrases(found[1:linked]), ", and "),
        too=bool(np.ptp(signs[found[:linked]]) == 0),
    )


def _set_apart(view: Presenter, traits: Text) -> Text:
    sentence = "The strongest contrast is between {rows} with {x}, and those with the reverse."
    return say(sentence, rows=rows(view), x=traits)
