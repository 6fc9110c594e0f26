"""Charts with a row for each name: bars and ranges."""

from collections.abc import Sequence

import numpy as np
from matplotlib.lines import Line2D

from pcareport.document.charts import Bars, Chart, Guide, Ranges
from pcareport.render.figures import style
from pcareport.render.figures.axes import RIGHT, add_legend, set_rows, set_x_axis
from pcareport.render.figures.frame import Frame
from pcareport.render.figures.geometry import rectangles
from pcareport.render.figures.lettering import LEADING, Wrapped, fit_all
from pcareport.render.figures.placement import Placer
from pcareport.render.figures.style import GAP, LABEL_SIZE, SMALL_SIZE, Marker, Pen
from pcareport.render.figures.ticks import guide_values, limits_for

_LONGEST_AXIS = 290.0
_INDENT = 6.0  # of a frame without names


def shared_labels(charts: Sequence[Chart]) -> tuple[str, ...]:
    """The labels of several bar charts that all have the same, and so print them once a row."""
    labels = {chart.labels if isinstance(chart, Bars) else () for chart in charts}
    return labels.pop() if len(charts) > 1 == len(labels) else ()


def draw_bars(frame: Frame, chart: Bars) -> None:
    """Bars on the same axis share its limits throughout the figure."""
    room, rows = frame.room, np.arange(len(chart.labels))
    columns = room.columns if shared_labels(room.figure) else 1
    share = 0.55 if columns == 1 else 0.42 if columns <= 3 else 0.3
    names, pitch = _names(chart.labels, share * room.width, room.tallest)
    if columns == 1 < len(room.row):  # rows move apart, within reason, to match their neighbour
        beside = max(11.5 * len(c.labels) if isinstance(c, Bars) else 135 for c in room.row)
        pitch = max(pitch, min(min(beside, room.tallest) / (len(rows) + 0.2), 1.8 * pitch))
    left = _margin(names)
    length = min((room.width - left + _INDENT) / columns - _INDENT - RIGHT, _LONGEST_AXIS)
    named = columns == 1 or chart is room.row[0]
    frame.resize(left if named else _INDENT, length, RIGHT, pitch * (len(rows) + 0.2))
    set_rows(frame, names if named else [])
    frame.axes.set_ylim(len(rows) - 0.3, -0.5)
    alike = [c for c in room.figure if isinstance(c, Bars) and c.axis == chart.axis]
    peers = [each for c in alike for each in (c.values, c.lower, c.upper) if each is not None]
    set_x_axis(frame, chart.axis, limits := limits_for(chart.axis, [0], *peers))
    frame.axes.xaxis.grid(True)
    zero, *ends = np.clip([0, *chart.values], min(limits), max(limits))
    half = min(0.34, 4.5 / pitch)
    bars = rectangles(np.column_stack([np.full(len(rows), zero), rows - half, ends, rows + half]))
    strong = np.ones(len(rows), bool) if chart.emphasis is None else chart.emphasis
    for chosen, colour in ((strong, style.ACCENT), (~strong, "#bfbfbf")):
        frame.fill(bars[chosen & ~np.isnan(chart.values)], colour)
    frame.rule("x", zero, style.AXIS_PEN, clip_on=False)
    if chart.lower is not None and chart.upper is not None:
        lower, upper = np.clip([chart.lower, chart.upper], min(limits), max(limits))
        spans = np.column_stack([lower, rows, upper, rows]).reshape(-1, 2, 2)
        frame.stroke(spans, Pen("#ffffff", 1.7), zorder=3)  # so that it shows on a dark bar
        frame.stroke(spans, Pen("#1a1a1a", 0.7), zorder=3.1)


def draw_ranges(frame: Frame, chart: Ranges) -> None:
    room, rows = frame.room, np.arange(len(chart.labels))
    names, pitch = _names(chart.labels, 0.45 * room.width, room.tallest)
    headroom = 21.0 * any(guide.label for guide in chart.guides)
    length = min(room.width - _margin(names) - RIGHT, _LONGEST_AXIS)
    frame.resize(_margin(names), length, RIGHT, headroom + pitch * (len(rows) + 0.2))
    set_rows(frame, names, headroom / pitch)
    others = np.array([]) if chart.others is None else chart.others
    values = (chart.values, chart.lower, chart.upper, others, guide_values(chart.guides, "x"))
    limits = limits_for(chart.axis, *values, margin=0.03 if len(rows) < 30 else 0.015)
    set_x_axis(frame, chart.axis, limits)
    frame.axes.xaxis.grid(True)
    frame.stroke([[(x, y) for x in limits] for y in rows.tolist()], Pen("#efefef", 0.4), zorder=0.4)
    lower, upper = np.clip([chart.lower, chart.upper], min(limits), max(limits))
    spans = np.column_stack([lower, rows, upper, rows]).reshape(-1, 2, 2)
    placer = Placer(frame)
    for span in spans if headroom else ():
        placer.avoid_line(frame.locate(span), 8)
    zero = [Guide("x", 0)] * bool(min(limits) < -0.06 * max(limits))
    placer.add_guides([*zero, *chart.guides])
    placer.finish()
    pen, marker = Pen(style.SOFT_ACCENT, 1.5), Marker(style.ACCENT, size=3.4)
    frame.stroke(spans, pen)
    frame.dot(np.column_stack([chart.values, rows]), marker)
    handles = [Line2D([], [], **pen.style, **marker.style)]
    if chart.others is not None:
        hollow = Marker(style.CONTRAST, "D", 4.0, "none")
        frame.dot(np.column_stack([chart.others, rows]), hollow)
        handles.append(Line2D([], [], linestyle="", **hollow.style))
    add_legend(frame, list(zip(handles, chart.legend or (), strict=False)), 19)


def _names(labels: Sequence[str], width: float, height: float) -> tuple[list[Wrapped], float]:
    """The names and the distance between rows, as roomy as the height allows."""
    room = height / max(len(labels), 1)
    size = LABEL_SIZE if room > 9.2 else SMALL_SIZE
    names = fit_all(labels, width, size, 2 if room > 2 * size * LEADING + 2.5 else 1)
    return names, max([min(room, 11.5), *(name.pitch for name in names)])


def _margin(names: Sequence[Wrapped]) -> float:
    return max((name.width for name in names), default=0) + GAP + 2
