"""Loadings along ordered variables: level, slope and curvature in one figure."""

from collections.abc import Iterable

import numpy as np

from pcareport.core.shapes import LIKENESS
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure
from pcareport.document.text import join, say
from pcareport.document.wording import plain, say_if
from pcareport.reporting.blocks import figure_of
from pcareport.reporting.cautions import CHANCE, CHANCE_NOTE, like_chance
from pcareport.reporting.presenter import Presenter

MOST_MARKERS = 30


def chart(view: Presenter, curves: Iterable[tuple[str, np.ndarray]], y: Axis, title: str) -> Lines:
    order = view.namer.order
    assert order is not None
    places, marked = np.arange(float(len(order))), len(order) <= MOST_MARKERS
    series = tuple(Series(name, places, each[order], markers=marked) for name, each in curves)
    x = Axis(categories=tuple(view.labels[j] for j in order))
    return Lines(x, y, series, (Guide("y", 0),), title)


def figure(view: Presenter, id: str = "curves") -> Figure:
    """The first three components, kept or not, each scaled to the same size."""
    count = min(len(LIKENESS), max(view.fit.kept, view.contrasts.stop))
    components = view.fit.extended(count)
    weights = components.loadings / np.linalg.norm(components.loadings, axis=0)
    marks = [f" {CHANCE}" * like_chance(view, i) for i in range(count)]
    curves = (
        (f"{view.title(i)} ({view.share(components.shares[i])}){marks[i]}", weights[:, i])
        for i in range(count)
    )
    lines = chart(view, curves, Axis(plain("Weight")), "")
    alt = join([say("Line chart of the components' weights."), *map(view.meaning, range(count))])
    note = say(
        "Each curve shows how a high score moves the variables. In brackets is the component's "
        "share of the variation."
    )
    return figure_of(
        id, "The shapes of the components", alt, (lines,), note, say_if(any(marks), CHANCE_NOTE)
    )
