"""The first component as a conclusion: which variables go together, and against which."""

import numpy as np

from pcareport.document.text import Text, say
from pcareport.document.wording import capitalized, fitting, listing, spelled
from pcareport.reporting.glosses import having, measure
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.subject import rows_are

CLOSE = 0.5  # a variable's correlation with the component, for it to be quoted
LINKED = 0.2  # and its correlation with the variable that is quoted first
MOST_QUOTED, ROOM = 6, 110  # variables, and their characters
# For the variables to go together as a whole, most must follow the component so closely.
MOST, FEWEST, FOLLOWS = 0.75, 4, 0.7


def conclusion(view: Presenter) -> Text | None:
    """It describes the rows that score high. None if the variables' own correlations do not bear
    it out."""
    if view.fit.folding.split.any():
        return None
    return _all_together(view) or _some_together(view)


def of_changes(view: Presenter) -> bool:
    return measure(view.namer, range(len(view.labels))) in ("growth", "changes")


def rows(view: Presenter) -> Text:
    data = view.fit.data
    return rows_are(data, bool(data and not data.cluster and (data.time or of_changes(view))))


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
    but = len(apart) <= min(fitting(apart, ROOM // 2), 3) and (outside < CLOSE).all()
    kind = measure(namer, order[inside].tolist())
    return say(
        "{which:run=The variables from {first} to {last}|all=All {p} variables|but=All the "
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
    """The leading variables, as far as each is correlated with the first in the way that the
    component has it. None is passed over for a weaker one."""
    namer, correlations = view.namer, view.fit.components.correlations[:, 0]
    found = namer.leading(0)[:MOST_QUOTED]
    signs = np.sign(correlations[found])
    links = view.fit.moments.correlation(np.array(found))[0] * signs * signs[0]
    close = (np.abs(correlations[found]) >= CLOSE) | np.isin(found, namer.named(0))
    room = max(fitting([namer.short[j] for j in found], ROOM), 2)
    return found[: min(int(np.cumprod(close & (links >= LINKED)).sum()), room)]


def _some_together(view: Presenter) -> Text | None:
    if len(found := quoted(view)) < 2:
        return None
    namer, loadings = view.namer, view.fit.loadings[:, 0]

    def phrase(variables: list[int]) -> Text:
        names = listing([namer.short[j] for j in variables])
        return having(measure(namer, variables), bool((loadings[variables] > 0).all()), names)

    alike = [j for j in found[1:] if loadings[j] * loadings[found[0]] > 0]
    opposed = [j for j in found[1:] if j not in alike]
    return say(
        "{rows} with {first} tend to have "
        "{ends:alike={alike} too|opposed={opposed}|both={alike}, and {opposed}}.",
        rows=capitalized(rows(view)),
        first=phrase(found[:1]),
        ends="both" if alike and opposed else "alike" if alike else "opposed",
        alike=phrase(alike),
        opposed=phrase(opposed),
    )
