"""The first component as a conclusion: which variables go together, and against which."""

import numpy as np

from pcareport.document.text import Text, say
from pcareport.document.wording import fitting, listing, spelled
from pcareport.reporting.glosses import measure
from pcareport.reporting.presenter import Presenter

CLOSE = 0.5  # a variable's correlation with the component, for it to be quoted
LINKED, AS_ONE = 0.2, 0.9  # the correlations among those that are
MOST_QUOTED, ROOM = 4, 90  # variables at one end, and their characters
FEWEST_FOR_ALL = 4

# With two ends, by how the variables enter.
_OPPOSED = {
    "levels": "High values of {high} go with low values of {low}, and give a high score.",
    "growth": "Fast growth in {high} goes with slow growth in {low}, and gives a high score.",
    "changes": "Larger rises in {high} go with smaller rises, or falls, in {low}, and give a high "
    "score.",
    "mixed": "High or rising values of {high} go with low or falling values of {low}, and give a "
    "high score.",
}


def quoted(view: Presenter) -> tuple[list[int], list[int]] | None:
    """The variables at each end, if their own correlations bear out the pattern."""
    fit = view.fit
    if fit.folding.split.any() or view.namer.shape(0) or view.namer.name(0).source == "themes":
        return None
    named, up, down = view.namer.named(0), list[int](), list[int]()
    for j in view.namer.leading(0):  # none is passed over for a weaker one
        side = up if fit.loadings[j, 0] > 0 else down
        room = min(fitting([view.namer.short[k] for k in (*side, j)], ROOM), MOST_QUOTED)
        if j not in named and (room <= len(side) or abs(fit.components.correlations[j, 0]) < CLOSE):
            break
        side.append(j)
    return (
        (up, down)
        if up and len(up + down) > 1 and _links(view, up, down).mean() >= LINKED
        else None
    )


def _links(view: Presenter, up: list[int], down: list[int]) -> np.ndarray:
    """Each pair's correlation, positive where it agrees with the pattern."""
    signs = np.repeat([1, -1], [len(up), len(down)])
    agreeing = view.fit.moments.correlation(np.array(up + down)) * np.outer(signs, signs)
    return agreeing[np.triu_indices(len(signs), 1)]


def conclusion(view: Presenter) -> Text:
    """With what a high score means."""
    if not (ends := quoted(view)):
        return view.meaning(0)
    (up, down), variables = ends, view.fit.variables
    every = (
        len(variables) >= FEWEST_FOR_ALL and view.fit.components.correlations[:, 0].min() >= CLOSE
    )
    high, low = (listing([view.namer.short[j] for j in side]) for side in ends)
    kind = measure(view.namer, range(len(variables)) if every else up + down)
    if down:
        return say(_OPPOSED[kind], high=high, low=low)
    return say(
        "{which:all=All {p} variables|named=These {n}|some=In it, {high}} {one:move almost as "
        "one|go together}, and a high score means {kind:levels=high values of|growth=fast growth "
        "in|changes=larger rises in|mixed=high or rising values of} each.",
        which="all" if every else "named" if {*up} == {*view.namer.named(0)} else "some",
        p=spelled(len(variables)),
        n=spelled(len(up)),
        high=high,
        one=not every and bool(_links(view, up, down).min() >= AS_ONE),
        kind=kind,
    )
