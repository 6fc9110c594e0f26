"""Line charts."""

from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.charts import Lines, Series
from pcareport.render.figures import style
from pcareport.render.figures.axes import RIGHT, add_zero_lines, framed
from pcareport.render.figures.geometry import spread
from pcareport.render.figures.legend import Key, add_legend
from pcareport.render.figures.lettering import Block, fit_all
from pcareport.render.figures.panel import Panel
from pcareport.render.figures.placement import Placer
from pcareport.render.figures.scales import Limits, guide_values, limits_for
from pcareport.render.figures.style import LABEL_SIZE, Marker, Pen

_MOST_IN_LEGEND = 4  # more lines than this are named at their ends
_MOST_MARKERS = 150
_LEADER = 14.0
_FAR = 1e5  # points off the page, standing in for infinity


def is_named_at_ends(chart: Lines) -> bool:
    return sum(bool(s.label) and s.role != "reference" for s in chart.series) > _MOST_IN_LEGEND


def lay_out(chart: Lines, width: float, height: float) -> Panel:
    ends: list[Block] = []
    if is_named_at_ends(chart):
        labels = [series.label for series in chart.series]
        ends = fit_all(labels, 0.3 * width, LABEL_SIZE, 2 if len(labels) <= 12 else 1)
        height = max(1.2 * height, sum(block.pitch for block in ends))
    right = _LEADER + 3 + max(block.width for block in ends) if ends else RIGHT
    x_limits, y_limits = _limits(chart)
    panel = framed(chart.x, x_limits, chart.y, y_limits, width, height, right=right)
    add_zero_lines(panel, "y" if min(y_limits) < -0.06 * max(y_limits) else "", chart.guides)
    placer = Placer(panel)
    keys = _keys(chart.series)
    for series, key in reversed(list(zip(chart.series, keys, strict=True))):
        _add_series(panel, placer, series, key)
    placer.add_guides(chart.guides)
    placer.finish()
    if ends:
        _name_ends(panel, chart.series, keys, ends)
    elif len(chart.series) > 1:
        add_legend(panel, [key for key in keys if key.text])
    return panel


def _limits(chart: Lines) -> tuple[Limits, Limits]:
    """Intervals widen the chart only so far: beyond that they end in an arrowhead."""
    guides = {name: guide_values(chart.guides, name) for name in "xy"}
    values = [series.y for series in chart.series]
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


def _keys(all_series: tuple[Series, ...]) -> list[Key]:
    keys, lines, references = [], 0, 0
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
        marked = series.markers and len(series.x) <= _MOST_MARKERS
        keys.append(Key(series.label, pen, marker if marked else None))
    return keys


def _add_series(panel: Panel, placer: Placer, series: Series, key: Key) -> None:
    assert key.pen
    points = panel.locate(series.x, series.y)
    if series.lower is not None or series.upper is not None:
        lower, upper = (
            np.clip(panel.y(series.y if bound is None else bound), -_FAR, _FAR)
            for bound in (series.lower, series.upper)
        )
        if key.marker:
            _add_whiskers(panel, placer, points, (lower, upper), key.pen.colour)
        else:
            _add_band(panel, points[:, 0], (lower, upper), key.pen.colour)
    runs = _runs(points)
    lines = [_thin(run) for run in runs if len(run) > 1]
    panel.stroke(lines, key.pen, clipped=True)
    if lines:
        placer.avoid_line(np.vstack(lines), 6)
    if key.marker:
        hollow = np.zeros(len(points), bool) if series.hollow is None else series.hollow
        panel.dot(points[~hollow], key.marker)
        panel.dot(points[hollow], replace(key.marker, fill=style.WHITE))
        placer.avoid(points, 20)
    elif alone := [run for run in runs if len(run) == 1]:
        panel.dot(np.vstack(alone), Marker(key.pen.colour, size=1.2))


def _add_whiskers(
    panel: Panel, placer: Placer, points: Floats, bounds: tuple[Floats, Floats], colour: str
) -> None:
    frame, lines = panel.frame, []
    half = min(2.0, frame.width / max(len(points), 1) / 4)
    for bound in bounds:
        for (x, y), end in zip(points, bound, strict=True):
            if np.isfinite([y, end]).all() and end != y and frame.left <= x <= frame.right:
                start, stop = np.clip([y, end], frame.top, frame.bottom)
                barb = stop + 3 * np.sign(stop - end)  # level for a cap, swept back for an arrow
                lines += [[(x, start), (x, stop)], [(x - half, barb), (x, stop), (x + half, barb)]]
                placer.avoid_line(np.array(lines[-2]), 4)
    panel.stroke(lines, Pen(style.tint(colour, 0.7), 0.7))


def _add_band(panel: Panel, x: Floats, bounds: tuple[Floats, Floats], colour: str) -> None:
    runs = _runs(np.column_stack([x, *bounds]))
    outlines = [np.vstack([_thin(run[:, :2]), _thin(run[::-1, ::2])]) for run in runs]
    panel.fill(outlines, colour, opacity=0.16, clipped=True)


def _runs(points: Floats) -> list[Floats]:
    """The stretches between gaps."""
    edges = np.flatnonzero(np.diff(np.isfinite(points).all(axis=1), prepend=False, append=False))
    return [points[start:stop] for start, stop in edges.reshape(-1, 2)]


def _thin(line: Floats) -> Floats:
    """Of points that print in the same sliver of the page, keep the highest and the lowest."""
    slivers = np.concatenate([[0], np.cumsum(np.diff(np.floor(line[:, 0] * 1.5)) != 0)])
    order = np.lexsort((line[:, 1], slivers))
    starts = np.flatnonzero(np.diff(slivers, prepend=-1))
    return line[np.unique([0, *order[starts], *order[starts - 1], len(line) - 1])]


def _name_ends(
    panel: Panel, all_series: tuple[Series, ...], keys: list[Key], blocks: list[Block]
) -> None:
    frame, ends = panel.frame, []
    for series, key, block in zip(all_series, keys, blocks, strict=True):
        points = panel.locate(series.x, series.y)
        if block.lines and key.pen and (runs := _runs(points)):
            points = np.vstack(runs)
            x, y = np.clip(points[points[:, 0].argmax()], frame[:2], frame[2:])
            ends.append((y, x, key.pen.colour, block))
    ends.sort(key=lambda end: end[0])
    heights = np.array([block.pitch for *_, block in ends])
    levels = spread(np.array([end[0] for end in ends]), heights, frame.top, frame.bottom)
    leaders = []
    for (y, x, colour, block), level in zip(ends, levels, strict=True):
        left = frame.right + _LEADER
        leaders.append([(min(x + 3, frame.right), y), (frame.right, y), (left - 2, level)])
        panel.write(block, left, level - block.height / 2, "left", style.darken(colour), "y")
    panel.stroke(leaders, style.LEADER_PEN)
