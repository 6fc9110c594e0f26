"""Charts with a row for each name: bars and ranges."""

from collections.abc import Sequence

import numpy as np

from pcareport.document.charts import Axis, Bars, Ranges
from pcareport.render.figures import style
from pcareport.render.figures.axes import GAP, RIGHT, add_x_axis, add_zero_lines
from pcareport.render.figures.legend import Key, add_legend
from pcareport.render.figures.lettering import LEADING, Block, fit_all
from pcareport.render.figures.panel import Panel, rectangle
from pcareport.render.figures.placement import Placer
from pcareport.render.figures.scales import Limits, Scale, guide_values, limits_for
from pcareport.render.figures.style import LABEL_SIZE, SMALL_SIZE, Marker, Pen

_LONGEST_AXIS = 290.0
_INDENT = 6.0  # of a frame without names


def lay_out_bars(
    charts: Sequence[Bars],
    width: float,
    height: float,
    peers: Sequence[Bars],
    columns: int = 1,
    stretch: float = 0,
) -> list[Panel]:
    """Charts with the same labels, side by side. Peers with the same axis share its limits.

    Rows move apart, within reason, to make the frame as tall as `stretch`.
    """
    share = 0.55 if columns == 1 else 0.42 if columns <= 3 else 0.3
    names, pitch = _names(charts[0].labels, share * width, height)
    pitch = max(pitch, min(stretch / (len(names) + 0.2), 1.8 * pitch))
    margin = _margin(names)
    length = min((width - margin + _INDENT) / columns - _INDENT - RIGHT, _LONGEST_AXIS)
    panels: list[Panel] = []
    for chart in charts:
        values = [peer.values for peer in peers if peer.axis == chart.axis]
        limits = limits_for(chart.axis, [0], *values)
        panel = _framed(names, pitch, chart.axis, limits, length, named=not panels)
        _add_bars(panel, chart)
        panels.append(panel)
    return panels


def _add_bars(panel: Panel, chart: Bars) -> None:
    frame, rows = panel.frame, np.arange(len(chart.labels))
    zero, *ends = np.clip(panel.x([0, *chart.values]), frame.left, frame.right)
    half = min(0.34 * float(np.ptp(panel.y([0, 1]))), 4.5)
    bars = [
        rectangle(zero, y - half, x, y + half) for x, y in zip(ends, panel.y(rows), strict=True)
    ]
    strong = np.ones(len(rows), bool) if chart.emphasis is None else chart.emphasis
    for chosen, colour in ((strong, style.ACCENT), (~strong, "#bfbfbf")):
        panel.fill([bars[i] for i in rows[chosen & ~np.isnan(chart.values)]], colour)
    panel.stroke([[(zero, frame.top), (zero, frame.bottom)]], style.AXIS_PEN)


def lay_out_ranges(chart: Ranges, width: float, height: float) -> Panel:
    names, pitch = _names(chart.labels, 0.45 * width, height)
    others = np.array([]) if chart.others is None else chart.others
    guides = guide_values(chart.guides, "x")
    values = (chart.values, chart.lower, chart.upper, others, guides)
    limits = limits_for(chart.axis, *values, margin=0.03 if len(names) < 30 else 0.015)
    length = min(width - _margin(names) - RIGHT, _LONGEST_AXIS)
    headroom = 21.0 * any(guide.label for guide in chart.guides)
    panel = _framed(names, pitch, chart.axis, limits, length, headroom=headroom)
    frame, levels = panel.frame, panel.y(np.arange(len(names)))
    panel.stroke([[(frame.left, y), (frame.right, y)] for y in levels], Pen("#efefef", 0.4))
    add_zero_lines(panel, "x" if min(limits) < -0.06 * max(limits) else "", chart.guides)
    lower, upper = (
        np.clip(panel.x(b), frame.left, frame.right) for b in (chart.lower, chart.upper)
    )
    spans = np.column_stack([lower, levels, upper, levels]).reshape(-1, 2, 2)
    spans = spans[~np.isnan(lower + upper)]
    pen, marker = Pen(style.SOFT_ACCENT, 1.5), Marker(style.ACCENT, size=3.4)
    hollow = Marker(style.CONTRAST, "D", 4.0, "none")
    placer = Placer(panel)
    for span in spans if headroom else ():
        placer.avoid_line(span, 8)
    placer.add_guides(chart.guides)
    placer.finish()
    panel.stroke(spans, pen)
    panel.dot(np.column_stack([panel.x(chart.values), levels]), marker)
    if chart.others is not None:
        panel.dot(np.column_stack([panel.x(chart.others), levels]), hollow)
    if chart.legend:
        keys = [Key(chart.legend[0], pen, marker), Key(chart.legend[1], None, hollow)]
        add_legend(panel, keys[: 1 if chart.others is None else 2])
    return panel


def _names(labels: Sequence[str], width: float, height: float) -> tuple[list[Block], float]:
    """The names and the distance between rows, as roomy as the height allows."""
    room = height / max(len(labels), 1)
    size = LABEL_SIZE if room > 9.2 else SMALL_SIZE
    names = fit_all(labels, width, size, 2 if room > 2 * size * LEADING + 2.5 else 1)
    return names, max([min(room, 11.5), *(name.pitch for name in names)])


def _margin(names: Sequence[Block]) -> float:
    return max((name.width for name in names), default=0) + GAP + 2


def _framed(
    names: Sequence[Block],
    pitch: float,
    axis: Axis,
    limits: Limits,
    length: float,
    *,
    named: bool = True,
    headroom: float = 0,
) -> Panel:
    left, top = _margin(names) if named else _INDENT, 2.0
    bottom = top + headroom + pitch * (len(names) + 0.2)
    x = Scale(limits, (left, left + length), axis.scale == "log")
    y = Scale((len(names) - 0.3, -0.5 - headroom / pitch), (bottom, top))
    panel = Panel(left + length + RIGHT, bottom, x, y)
    for name, level in zip(names if named else (), y(np.arange(len(names))), strict=False):
        panel.write(name, left - GAP, level - name.height / 2, "right", follows="y")
    add_x_axis(panel, axis, grid=True)
    return panel
