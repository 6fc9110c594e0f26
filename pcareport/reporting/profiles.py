"""What each end of a component is like, for rows that have no names to show."""

from functools import partial

import numpy as np

from pcareport.arrays import Floats, are_markers
from pcareport.core.passes import weights_of
from pcareport.data.model import Block
from pcareport.document.numbers import share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import fitting, in_units
from pcareport.reporting.presenter import Presenter

FIFTH = 0.2
MOST_QUOTED = 3
CELL = 45  # characters
STEPS = {None, "diff", "logdiff"}  # after which a mean is easy to read


def profiles(view: Presenter, count: int) -> list[list[Text]]:
    """For the first components, the leading variables' means in the highest fifth of the rows and
    in the lowest. It takes one pass."""
    components, quoted = view.fit.extended(count), [_quoted(view, i) for i in range(count)]
    columns = sorted({j for each in quoted for j in each})

    def measure(block: Block) -> list[Floats]:
        scores = components.scores(block.values)[:, :count]
        return [np.column_stack([weights_of(block), scores, block.values[:, columns]])]

    parts = view.fit.require_rows("scores").rows.reduce(measure, list.__add__)
    table = np.vstack(parts)
    weights, values = table[:, 0], table[:, 1 + count :]

    markers = set(np.array(columns)[are_markers(values)].tolist())

    def fifth(index: int, sign: int) -> Text:
        rows = np.argsort(-sign * table[:, 1 + index].round(9), kind="stable")
        rows = rows[: np.searchsorted(np.cumsum(weights[rows]), FIFTH * weights.sum() - 1e-9) + 1]
        means = np.average(values[rows], axis=0, weights=weights[rows])
        found = means[np.searchsorted(columns, quoted[index])]
        return join(map(partial(_mean, view, markers), quoted[index], found), "; ")

    return [[fifth(index, 1), fifth(index, -1)] for index in range(count)]


def _quoted(view: Presenter, index: int) -> list[int]:
    """The variables in the name, or else the strongest of each end; and more if a cell has room."""
    namer = view.namer
    needed = namer.foremost(index)
    chosen = list(dict.fromkeys([*needed, *namer.leading(index)]))[:MOST_QUOTED]
    room = fitting([f"{namer.short[j]} 00.0" for j in chosen], CELL)
    return sorted(chosen[: max(room, len(needed))], key=lambda j: namer.loadings(index)[j] < 0)


def _mean(view: Presenter, markers: set[int], variable: int, mean: float) -> Text:
    own, label = view.fit.variables[variable], view.namer.short[variable]
    if own.preprocess == "logdiff":
        return say(
            "{variable}:\u00a0{up:+|}{x}", variable=label, up=mean > 0, x=share(np.expm1(mean))
        )
    if own.level or (variable in markers and not own.preprocess):
        return say("{level}:\u00a0{part}", level=label, part=share(mean, 0))
    found = in_units(mean, view.fit.moments.sd[variable], 2)
    rise = bool(own.preprocess and mean > 0)
    return say("{variable}:\u00a0{up:+|}{x}", variable=label, up=rise, x=found)
