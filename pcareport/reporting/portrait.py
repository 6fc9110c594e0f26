"""One component in words and in bars, for an ordinary and a tensor PCA alike."""

from collections.abc import Callable, Sequence

import numpy as np

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.components import leading_variables
from pcareport.document.charts import Axis, Bars
from pcareport.document.numbers import Number, fixed
from pcareport.document.text import Text, say
from pcareport.reporting.names import sides
from pcareport.reporting.wording import fitting, listing, plain, with_value

BAR_CHARACTERS = 300  # of labels in one chart; long labels take more lines
MOST_BARS = 10


def direction(loadings: Floats, labels: Sequence[str], printed: Callable[[int], Number]) -> Text:
    """What a component rises and falls with. `printed` rounds a variable's loading."""
    up, down = sides(loadings)

    def quoted(side: list[int]) -> Text:
        most = min(fitting([labels[j] for j in side], 110), 6)
        return listing([with_value(labels[j], printed(j)) for j in side], most)

    if up and down:
        sentence = "It rises with {up}, and falls with {down}."
    else:
        sentence = "It rises with {up}." if up else "It falls with {down}."
    return say(sentence, up=quoted(up), down=quoted(down))


def extremes(labels: Sequence[str], scores: Floats, high: Ints, low: Ints) -> Text:
    """Who scores highest and lowest, as far as their labels have room."""

    def quoted(rows: Ints) -> Text:
        rows = rows[: fitting([labels[row] for row in rows], 80)]
        return listing([with_value(labels[row], fixed(scores[row])) for row in rows])

    if len(high) and len(low):
        sentence = "It is highest for {high}, and lowest for {low}."
    else:
        sentence = "It is highest for {high}." if len(high) else "It is lowest for {low}."
    return say(sentence, high=quoted(high), low=quoted(low))


def largest_with_room(sizes: Floats, labels: Sequence[str]) -> Ints:
    """The variables that one bar chart can show, the largest first."""
    shown = largest(sizes, MOST_BARS)
    return shown[: fitting([labels[j] for j in shown], BAR_CHARACTERS)]


def loading_bars(loadings: Floats, labels: Sequence[str], axis: Axis) -> Bars:
    """The largest loadings, with the leading ones in colour."""
    shown = largest_with_room(np.abs(loadings), labels)
    shown = shown[np.argsort(-loadings[shown], kind="stable")]
    title = "Loadings" if len(shown) == len(loadings) else "The {n} largest of {p} loadings"
    return Bars(
        tuple(labels[j] for j in shown),
        loadings[shown],
        axis,
        np.isin(shown, leading_variables(loadings)),
        plain(title, n=len(shown), p=len(loadings)),
    )
