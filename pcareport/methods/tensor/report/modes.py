"""The scores, the loadings and the strengths: as tables, sheets and JSON, and over time."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from pcareport.arrays import Floats, Ints, evenly_spaced, largest_in_turn
from pcareport.core.naming import key
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Column, Sheet, Table
from pcareport.document.numbers import Kind, fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, if_cut, room_for, say_if
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.reporting.blocks import Row, columns, table_of
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import provenance
from pcareport.reporting.sheets import Columns, in_own_units, of_one_kind, sheet

MOST_PRINTED = 20  # entities, indicators or periods in one table
ENTITIES, INDICATORS, PERIODS = range(3)

TensorView: TypeAlias = Presenter[TensorFit]

# For each mode: its table's id, what its members are, what its numbers are, and the caption.
_MODES = (
    ("scores", "Entity", "Scores", "Scores of the entities"),
    ("loadings", "Indicator", "Loadings", "Loadings of the indicators"),
    ("strengths", "Period", "Strengths", "Strengths in the periods"),
)
_CUTS = (
    "Shown are the {n} of {total} entities with the most extreme scores.",
    "Shown are the {n} of {total} indicators that load most.",
    "Shown are {n} of {total} periods, evenly spaced.",
)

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


def members(view: TensorView, mode: int) -> Sequence[str]:
    return (view.fit.panel.entities, view.labels, view.fit.panel.periods)[mode]


def mode_values(view: TensorView, mode: int) -> Floats:
    return (view.fit.scores, view.fit.loadings, view.fit.strengths)[mode]


def printed(view: TensorView, mode: int) -> tuple[list[int], Text | None]:
    """The members that a table shows, and its note if they are not all."""
    labels = members(view, mode)
    most = capped(len(labels), room_for(labels, MOST_PRINTED))
    if mode == PERIODS:
        shown = evenly_spaced(len(labels), most)
    else:
        shown = largest_in_turn(mode_values(view, mode)[:, view.fit.described], most)
    cut = if_cut(len(shown), len(labels), _CUTS[mode])
    return shown, cut and join([cut, say("The Excel and JSON exports hold them all.")])


def tables(view: TensorView) -> list[Table]:
    return [_table(view, mode) for mode in (INDICATORS, ENTITIES, PERIODS)]


def _table(view: TensorView, mode: int) -> Table:
    id, member, _, caption = _MODES[mode]
    (shown, cut), values, fits = printed(view, mode), mode_values(view, mode), view.fit.fits(mode)

    shown = view.by_component(shown) if mode == INDICATORS else shown

    def row(i: int) -> Row:
        numbers = (
            view.loading(i, k) if mode == INDICATORS else fixed(values[i, k])
            for k in view.fit.described
        )
        return [as_text(members(view, mode)[i]), *numbers, share(fits[i])]

    meaning = say(
        "The fit is the share of the row's sum of squares that all the components explain."
    )
    negative = "It is negative where they add more error than they remove."
    notes = meaning, say_if((fits[shown] <= -0.0005).any(), negative), cut
    titles = [Column(view.title(k)) for k in view.fit.described]
    return table_of(
        id, caption, (*columns(member), *titles, *columns("Fit")), map(row, shown), *notes
    )


def sheets(view: TensorView) -> Iterator[Sheet]:
    fit = view.fit
    titles = [str(view.title(index)) for index in range(fit.kept)]
    for mode, (_, member, name, caption) in enumerate(_MODES):
        kind: Kind = "significant" if mode == INDICATORS else "fixed"
        values = of_one_kind(kind, titles, mode_values(view, mode))
        values["Fit"] = "share", fit.fits(mode)
        values |= in_own_units({"Scale": fit.scale} if mode == INDICATORS else {})
        yield sheet(name, caption, member, members(view, mode), values)
    shares: Columns = {"Share": ("share", fit.shares), "Cumulative": ("share", fit.cumulative)}
    yield sheet(
        "Shares", "What each component adds to the earlier ones", "Component", titles, shares
    )


def tensor_numbers(view: TensorView) -> dict[str, Any]:
    fit, panel = view.fit, view.fit.panel
    return {
        **provenance("tensor", fit.data, fit.options),
        "entities": panel.entities,
        "periods": panel.dates,
        "left_out": {"entities": panel.lost_entities, "periods": panel.lost_periods},
        "center": {"by": fit.options.center, "values": fit.center},
        "scale": fit.scale,
        "shares": fit.shares,
        "cumulative": fit.cumulative,
        "components": {
            key(index): {
                "name": view.names[index],
                "singular_value": term.size,
                "converged": term.converged,
                "scores": fit.scores[:, index],
                "loadings": fit.loadings[:, index],
                "strengths": fit.strengths[:, index],
            }
            for index, term in enumerate(fit.terms)
        },
        "fit": {
            name: fit.fits(mode) for mode, name in enumerate(("entities", "indicators", "periods"))
        },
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
