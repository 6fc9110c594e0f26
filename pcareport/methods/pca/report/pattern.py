"""The first component as a conclusion: which variables go together, and against which."""

import numpy as np

from pcareport.document.text import Text, say
from pcareport.document.wording import fitting, listing, spelled
from pcareport.options.steps import step_of
from pcareport.reporting.names import sides
from pcareport.reporting.presenter import Presenter

CLOSE = 0.5  # a variable's correlation with the component, for it to be quoted
LINKED, AS_ONE = 0.2, 0.9  # the correlations among those that are
MOST_QUOTED, ROOM = 4, 75  # variables at one end, and their characters
FEWEST_FOR_ALL = 4


def quoted(view: Presenter) -> tuple[list[int], list[int]] | None:
    """The variables at each end, if their own correlations bear out the pattern."""
    fit = view.fit
    if fit.folding.split.any() or view.namer.shape(0) or view.namer.name(0).source == "themes":
        return None
    close = np.abs(fit.components.correlations[:, 0]) >= CLOSE
    up, down = ([j for j in side if close[j]][:MOST_QUOTED] for side in sides(fit.loadings[:, 0]))
    up, down = (
        side[: fitting([fit.variables[j].label for j in side], ROOM)] for side in (up, down)
    )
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
    high, low = (listing([variables[j].label for j in side]) for side in ends)
    if every:
        sentence = "All {p} variables {moving:rise and fall|go} together."
    elif not down:
        sentence = "In it, {high} {one:move almost as one|go together}."
    elif len(up) > 1:
        sentence = "In it, {high} go together, and run against {low}."
    else:
        sentence = "In it, {high} runs against {low}."
    score = (
        " A high score means {moving:rises, or smaller falls, in|high values of} "
        "{down:the former|them all}."
    )
    return say(
        sentence + score,
        p=spelled(len(variables)),
        high=high,
        low=low,
        down=bool(down),
        one=bool(_links(view, up, down).min() >= AS_ONE),
        moving=all(step_of(variables[j].preprocess).lags for j in up),
    )
