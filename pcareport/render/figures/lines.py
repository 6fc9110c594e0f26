"""Line charts, and dendrograms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.lines import Line2D

from pcareport.arrays import Floats
from pcareport.document.charts import Axis, Dendrogram, Lines, Series
from pcareport.render.figures import style
from pcareport.render.figures.frame import RIGHT, Frame, add_legend, set_axes
from pcareport.render.figures.lettering import Wrapped, fit_all
from pcareport.render.figures.placement import Placer, spread
from pcareport.render.figures.style import LABEL_SIZE, Marker, Pen
from pcareport.render.figures.ticks import Limits, guide_values, limits_for, zero_line

_MOST_IN_LEGEND = 4  # more lines than this are named at their ends
_MOST_MARKERS = 150
_LEADER = 14.0


def is_wide(chart: Lines) -> bool:
    dated = chart.x.scale == "years" and not chart.low
    return dated or len(chart.x.categories) > 14 or _is_named_at_ends(chart)


def _is_named_at_ends(chart: Lines) -> bool:
    return sum(bool(s.label) and s.role != "reference" for s in chart.series) > _MOST_IN_LEGEND


def draw(frame: Frame, chart: Lines) -> None:
    room, height, ends = frame.room, 135.0, []
    if room.alone and len(room.figure) > 1 and chart.x.scale == "years":
        height = 85
    elif chart.low or (
        not room.alone and all(isinstance(c, Lines) and c.x.categories for c in room.row)
    ):
        height = 105
    if _is_named_at_ends(chart):
        labels = [series.label for series in chart.series]
        ends = fit_all(labels, 0.3 * room.width, LABEL_SIZE, 2 if len(labels) <= 12 else 1)
        height = max(1.2 * min(height, room.tallest), sum(name.pitch for name in ends))
        frame.room = room._replace(tallest=height)
    right = _LEADER + 3 + max(name.width for name in ends) if ends else RIGHT
    x_limits, y_limits = _limits(chart)
    set_axes(frame, chart.x, x_limits, chart.y, y_limits, height, right=right)
    for start, stop in np.clip(chart.shaded, min(x_limits), max(x_limits)):
        frame.axes.axvspan(start, stop, color=style.GREY, alpha=0.22, linewidth=0, zorder=0)
    placer, looks = Placer(frame), _looks(chart.series)
    pairs = list(zip(chart.series, looks, strict=True))
    lines = [add_series(placer, series, *look) for series, look in reversed(pairs)][::-1]
    placer.add_guides([*zero_line("y", y_limits), *chart.guides])
    placer.finish()
    if ends:
        _name_ends(frame, lines, ends)
    elif len(lines) > 1:
        keys = zip(lines, chart.series, strict=True)
        add_legend(frame, [(line, series.label) for line, series in keys if series.label], 19)


def _limits(chart: Lines) -> tuple[Limits, Limits]:
    """Whiskers widen the chart only so far: beyond that they end in an arrowhead."""
    guides = {name: guide_values(chart.guides, name) for name in "xy"}
    bands = (b for s in chart.series if not s.markers for b in (s.lower, s.upper) if b is not None)
    values = [*(series.y for series in chart.series), *(b[np.isfinite(b)] for b in bands)]
    low, high = sorted(limits_for(chart.y, *values, guides["y"]))
    reach = 2 * max(abs(low), abs(high))
    least, most = (low / 30, high * 30) if chart.y.scale == "log" else (low - reach, high + reach)
    bounds = [b for s in chart.series for b in (s.lower, s.upper) if b is not None]
    values += [bound[(bound >= least) & (bound <= most)] for bound in bounds]
    margin = 0.04 if any(series.markers for series in chart.series) else 0.01
    open_ended = any((bound > most).any() for bound in bounds)
    return (
        limits_for(chart.x, *(series.x for series in chart.series), guides["x"], margin=margin),
        limits_for(chart.y, *values, guides["y"], [high + (high - low) / 12] * open_ended),
    )


def _looks(all_series: tuple[Series, ...]) -> list[tuple[Pen, Marker | None]]:
    looks, lines, references = [], 0, 0
    many = len(all_series) > _MOST_IN_LEGEND
    for series in all_series:
        size = 2.6 if many or len(series.x) > 25 else 3.8
        if series.role == "reference":
            dashes = (style.DOTTED, style.DASH_DOT, (), (8, 2))[references % 4]
            pen = Pen(style.GREY, 0.9, dashes)
            marker = replace(style.nth_marker(references + 1, 2.4), colour=style.GREY)
            references += 1
        else:
            weight = 1.3 if series.role == "main" and not many else 1.0
            pen = style.nth_pen(lines, weight if len(series.x) < 300 else 0.7)
            marker = style.nth_marker(lines, size)
            lines += 1
        looks.append((pen, marker if series.markers and len(series.x) <= _MOST_MARKERS else None))
    return looks


def add_series(placer: Placer, series: Series, pen: Pen, marker: Marker | None) -> Line2D:
    frame, values = placer.frame, np.column_stack([series.x, series.y])
    if series.lower is not None or series.upper is not None:
        lower, upper = (series.y if b is None else b for b in (series.lower, series.upper))
        if marker:
            _add_whiskers(placer, values, (lower, upper), marker)
        else:
            limits = frame.axes.get_ylim()
            low, high = np.clip([lower, upper], min(limits), max(limits))
            frame.axes.fill_between(series.x, low, high, color=pen.colour, alpha=0.16, linewidth=0)
    look = pen.style | (marker.style if marker else {})
    line = Line2D(series.x, series.y, label=series.label, **look)
    frame.axes.add_line(line)
    placer.avoid_line(points := frame.locate(values), 6)
    line.set_clip_on(not frame.holds(points).all())  # a marker on the edge is drawn whole
    if marker:
        placer.avoid(points, 20)
        if series.hollow is not None:
            frame.dot(values[series.hollow], replace(marker, fill=style.WHITE))
    else:  # a value between two gaps would not show
        known = np.pad(np.isfinite(series.y), 1)
        frame.dot(values[~known[:-2] & ~known[2:]], Marker(pen.colour, size=1.2))
    return line


def _add_whiskers(placer: Placer, values: Floats, bounds: Sequence[Floats], marker: Marker) -> None:
    frame, stems, caps = placer.frame, [], []
    half = min(2.0, frame.width / max(len(values), 1) / 4)
    for bound in bounds:
        ends = frame.locate(np.column_stack([values[:, 0], bound]))[:, 1]
        for (x, y), end in zip(frame.locate(values), ends, strict=True):
            if np.isfinite([y, end]).all() and end != y and 0 <= x <= frame.width:
                start, stop = np.clip([y, end], 0, frame.height)
                barb = stop + 3 * np.sign(stop - end)  # level for a cap, swept back for an arrow
                stems.append([(x, start), (x, stop)])
                caps.append([(x - half, barb), (x, stop), (x + half, barb)])
                placer.avoid_line(np.array(stems[-1]), 4)
    if stems:
        pen = Pen(style.tint(marker.colour, 1 if marker.fill else 0.7), 0.7)
        frame.stroke([*frame.values(stems), *frame.values(caps)], pen, clip_on=False)


def _name_ends(frame: Frame, lines: list[Line2D], names: list[Wrapped]) -> None:
    ends = []
    for line, name in zip(lines, names, strict=True):
        points = frame.locate(line.get_xydata())
        if name.lines and len(points := points[np.isfinite(points).all(axis=1)]):
            x, y = np.clip(points[points[:, 0].argmax()], 0, (frame.width, frame.height))
            ends.append((y, x, str(line.get_color()), name))
    ends.sort(key=lambda end: end[0])
    heights = np.array([name.pitch for *_, name in ends])
    levels = spread(np.array([end[0] for end in ends]), heights, 0, frame.height)
    leaders, left = [], frame.width + _LEADER
    for (y, x, colour, name), level in zip(ends, levels, strict=True):
        leaders.append([(min(x + 3, frame.width), y), (frame.width, y), (left - 2, level)])
        frame.write(name, left, level, "left", style.darken(colour))
    frame.stroke(map(frame.values, leaders), style.LEADER_PEN, clip_on=False)


def draw_tree(frame: Frame, chart: Dendrogram) -> None:
    across, up = (-0.7, len(chart.links) + 0.7), (0, 1.04 * chart.links[..., 1].max())
    set_axes(frame, Axis(categories=chart.leaves), across, chart.height, up, 170)
    frame.axes.xaxis.set_tick_params(bottom=False, labelbottom=bool(chart.leaves))
    frame.stroke(chart.links[chart.groups < 0], Pen(style.GREY, 0.8))
    pens = [Pen(style.nth_pen(i, 1).colour, 1.0) for i in range(len(chart.group_names))]
    for i, pen in enumerate(pens):
        frame.stroke(chart.links[chart.groups == i], pen)
    frame.rule("y", chart.cut, Pen(style.INK, 0.6, style.DASHED))
    drawn = [i for i in range(len(pens)) if i in chart.groups]
    add_legend(frame, [(Line2D([], [], **pens[i].style), chart.group_names[i]) for i in drawn], 14)
