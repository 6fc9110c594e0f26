"""Bars and ranges with a row for each name, and upright bars in layers."""

from collections.abc import Sequence

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcareport.arrays import Floats
from pcareport.document.charts import Bars, Chart, Lines, Ranges, Stacks
from pcareport.render.figures import style
from pcareport.render.figures.frame import (
    RIGHT,
    Frame,
    add_legend,
    name_ticks,
    set_axes,
    set_x_axis,
)
from pcareport.render.figures.lettering import LEADING, Wrapped, fit_all
from pcareport.render.figures.lines import add_series
from pcareport.render.figures.placement import Placer, rectangles
from pcareport.render.figures.style import GAP, LABEL_SIZE, SMALL_SIZE, Marker, Pen
from pcareport.render.figures.ticks import Limits, guide_values, limits_for, zero_line

_LONGEST_AXIS = 290.0
_INDENT = 6.0  # of a frame without names

# Dark and light alternate, so that neighbours differ in grey too.
_UNORDERED = (
    style.ACCENT, "#e3b778", "#2e7d6b", "#a9c8e0", style.CONTRAST, "#c9b8d6", "#666666", "#d0d0d0",
)  # fmt: skip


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
        other = 105 if any(isinstance(c, Lines) and c.low for c in room.row) else 135
        beside = max(11.5 * len(c.labels) if isinstance(c, Bars) else other for c in room.row)
        pitch = max(pitch, min(min(beside, room.tallest) / (len(rows) + 0.2), 1.8 * pitch))
    left = _margin(names)
    length = min((room.width - left + _INDENT) / columns - _INDENT - RIGHT, _LONGEST_AXIS)
    named = columns == 1 or chart is room.row[0]
    frame.resize(left if named else _INDENT, length, RIGHT, pitch * (len(rows) + 0.2))
    alike = [c for c in room.figure if isinstance(c, Bars) and c.axis == chart.axis]
    peers = [each for c in alike for each in (c.values, c.lower, c.upper)]
    limits = limits_for(chart.axis, [0], *peers)
    spans = _set_rows(frame, chart, names if named else [], limits)
    zero, *ends = np.clip([0, *chart.values], min(limits), max(limits))
    half = min(0.34, 4.5 / pitch)
    bars = rectangles(np.column_stack([np.full(len(rows), zero), rows - half, ends, rows + half]))
    strong = np.ones(len(rows), bool) if chart.emphasis is None else chart.emphasis
    for chosen, colour in ((strong, style.ACCENT), (~strong, "#bfbfbf")):
        frame.fill(bars[chosen & ~np.isnan(chart.values)], colour)
    frame.rule("x", zero, style.AXIS_PEN, clip_on=False)
    frame.stroke(spans, Pen("#ffffff", 1.7), zorder=3)  # so that it shows on a dark bar
    frame.stroke(spans, Pen("#1a1a1a", 0.7), zorder=3.1)


def draw_ranges(frame: Frame, chart: Ranges) -> None:
    room, rows = frame.room, np.arange(len(chart.labels))
    names, pitch = _names(chart.labels, 0.45 * room.width, room.tallest)
    headroom = 21.0 * any(guide.label for guide in chart.guides)
    length = min(room.width - _margin(names) - RIGHT, _LONGEST_AXIS)
    frame.resize(_margin(names), length, RIGHT, headroom + pitch * (len(rows) + 0.2))
    values = (chart.values, chart.lower, chart.upper, chart.others, guide_values(chart.guides, "x"))
    limits = limits_for(chart.axis, *values, margin=0.03 if len(rows) < 30 else 0.015)
    spans = _set_rows(frame, chart, names, limits, headroom / pitch)
    frame.stroke([[(x, y) for x in limits] for y in rows.tolist()], Pen("#efefef", 0.4), zorder=0.4)
    placer = Placer(frame)
    for span in spans if headroom else ():
        placer.avoid_line(frame.locate(span), 8)
    placer.add_guides([*zero_line("x", limits), *chart.guides])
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


def _set_rows(
    frame: Frame, chart: Bars | Ranges, names: Sequence[Wrapped], limits: Limits, above: float = 0
) -> Floats:
    """The first row is on top, with so many free `above` it. Return the intervals, as lines."""
    name_ticks(frame.axes.yaxis, names)
    frame.axes.set_ylim(len(chart.labels) - 0.3, -0.5 - above)
    set_x_axis(frame, chart.axis, limits)
    frame.axes.xaxis.grid(True)
    if chart.lower is None or chart.upper is None:
        return np.empty((0, 2, 2))
    lower, upper = np.clip([chart.lower, chart.upper], min(limits), max(limits))
    return np.column_stack([lower, rows := np.arange(len(lower)), upper, rows]).reshape(-1, 2, 2)


def _names(labels: Sequence[str], width: float, height: float) -> tuple[list[Wrapped], float]:
    """The names and the distance between rows, as roomy as the height allows."""
    room = height / max(len(labels), 1)
    size = LABEL_SIZE if room > 9.2 else SMALL_SIZE
    names = fit_all(labels, width, size, 2 if room > 2 * size * LEADING + 2.5 else 1)
    return names, max([min(room, 11.5), *(name.pitch for name in names)])


def _margin(names: Sequence[Wrapped]) -> float:
    return max((name.width for name in names), default=0) + GAP + 2


def draw_stacks(frame: Frame, chart: Stacks) -> None:
    """Positive layers pile up from zero, and negative ones down."""
    values, total = chart.values, chart.total
    above, below = np.maximum(values, 0).cumsum(axis=1), np.minimum(values, 0).cumsum(axis=1)
    ends = np.where(values >= 0, above, below)
    left, right = chart.positions - chart.width / 2, chart.positions + chart.width / 2
    low, high = limits_for(chart.y, [0], ends, *((total.lower, total.upper) if total else ()))
    x_limits, y_limits = limits_for(chart.x, left, right, margin=0.01), (low * below.any(), high)
    set_axes(frame, chart.x, x_limits, chart.y, y_limits, 120)
    count, keys = len(chart.layers), list[tuple[Patch | Line2D, str]]()
    for j, name in enumerate(chart.layers):
        shade = style.tint(style.ACCENT, 1 - 0.85 * (count - 1 - j) / max(count - 1, 1))
        colour = shade if chart.ordered else _UNORDERED[j % len(_UNORDERED)]
        boxes = np.column_stack([left, ends[:, j] - values[:, j], right, ends[:, j]])
        frame.fill(rectangles(boxes[values[:, j] != 0]), colour)
        keys.append((Patch(facecolor=colour, linewidth=0), name))
    frame.rule("y", 0, style.AXIS_PEN)
    if total:
        look = Pen(style.INK, 1.1), Marker(style.INK, size=2.8, fill=style.WHITE)
        keys.insert(0, (add_series(Placer(frame), total, *look), total.label))
    add_legend(frame, [(handle, name) for handle, name in keys if name], 12)
