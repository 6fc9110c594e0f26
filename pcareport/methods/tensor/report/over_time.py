"""How a component's strength runs over time, in a few words, in a sentence and as a line."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.naming import key
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, say
from pcareport.methods.tensor.fit.model import TensorFit

STEADY = 0.7  # the lowest strength, as a share of the highest
NEGLIGIBLE = 0.1  # of the highest strength; a dip below zero that is smaller reverses nothing
TRENDING = 0.8  # the correlation with time
CLEAR_CHANGE = 0.5  # of the range of the strengths, between the first period and the last
MOST_NAMED_PERIODS = 3  # up to here the axis prints the periods' own labels
MOST_MARKERS = 40

_WORDS = {
    "single": ("One period", "There is only one period."),
    "steady": ("Steady", "Its strength is steady, between {low} and {high}."),
    "grows": ("Grows", "Its strength grows, from {first} in {start} to {last} in {end}."),
    "fades": ("Fades", "Its strength fades, from {first} in {start} to {last} in {end}."),
    "turns": (
        "Negative, then positive",
        "Its strength turns from {first} in {start} to {last} in {end}, so the pattern is "
        "reversed in the early periods.",
    ),
    "swings": (
        "Changes sign",
        "Its strength swings between {low} in {trough} and {high} in {peak}, so the pattern is "
        "reversed in some periods.",
    ),
    "peaks": (
        "Strongest in {peak}",
        "Its strength is highest in {peak}, at {high}, and lowest in {trough}, at {low}.",
    ),
}


def time_profile(fit: TensorFit, index: int, brief: bool = False) -> Text:
    """A sentence, or if `brief` a table's cell."""
    strengths, periods = fit.strengths[:, index], fit.panel.periods
    when = (
        "period {label}" if periods[0].isdigit() and len(periods[0]) < 4 else "{label}"
    )  # no year
    trough, peak = int(strengths.argmin()), int(strengths.argmax())
    places = {"start": 0, "end": -1, "trough": trough, "peak": peak}
    dates = {name: say(when, label=periods[place]) for name, place in places.items()}
    first, last, low, high = (fixed(strengths[place]) for place in places.values())
    cell, sentence = _WORDS[_shape(strengths, fit.panel.steps)]
    return say(cell if brief else sentence, first=first, last=last, low=low, high=high, **dates)


def _shape(strengths: Floats, steps: Ints) -> str:
    low, high, first, last = strengths.min(), strengths.max(), strengths[0], strengths[-1]
    if len(strengths) == 1:
        return "single"
    if low >= STEADY * high:
        return "steady"
    trend = np.corrcoef(steps, strengths)[0, 1] * np.sign(last - first)
    trending = trend >= TRENDING and abs(last - first) >= CLEAR_CHANGE * (high - low)
    if low < -NEGLIGIBLE * high:
        return "turns" if trending and first < -NEGLIGIBLE * high and last > 0 else "swings"
    if trending:
        return "grows" if last > first else "fades"
    return "peaks"


def strength_lines(fit: TensorFit, indices: Sequence[int], title: str = "") -> Lines:
    """A line breaks where periods are missing."""
    panel = fit.panel
    x, axis = panel.years, Axis(scale="years")
    if len(x) <= MOST_NAMED_PERIODS:
        x, axis = np.arange(float(len(x))), Axis(categories=panel.periods)
    holes = np.flatnonzero(np.diff(panel.steps) > np.diff(panel.steps).min()) + 1
    lines = tuple(
        Series(
            key(index),
            np.insert(x, holes, np.nan),
            np.insert(fit.strengths[:, index], holes, np.nan),
            markers=len(x) <= MOST_MARKERS,
        )
        for index in indices
    )
    return Lines(axis, Axis(), lines, (Guide("y", 0),), title)
