"""Loadings along ordered variables: level, slope and curvature in one figure."""

from collections.abc import Iterable

import numpy as np

from pcareport.core.shapes import LIKENESS
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure
from pcareport.document.text import join, say
from pcareport.document.wording import plain
from pcareport.reporting.blocks import figure_of
from pcareport.reporting.cautions import like_chance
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
    """The first three components, kept or not."""
    count = min(len(LIKENESS), max(view.fit.kept, view.contrasts.stop))
    components = view.fit.extended(count)
    label = "{title} ({share}{slight:, too small to stand out|})"
    curves = (
        (
            plain(label, title=view.title(i), share=view.share(each), slight=like_chance(view, i)),
            components.correlations[:, i],
        )
        for i, each in enumerate(components.shares[:count])
    )
    lines = chart(view, curves, Axis(plain("Correlation")), "")
    alt = join([say("Line chart of the correlations."), *map(view.meaning, range(count))])
    return figure_of(id, "How closely the variables follow each component", alt, (lines,))
