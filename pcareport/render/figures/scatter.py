"""Clouds of points, with labels and arrows."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcareport.arrays import Floats, Ints, Mask
from pcareport.document.charts import Guide, Scatter
from pcareport.render import Spot
from pcareport.render.figures import arrows, style
from pcareport.render.figures.density import densest, ellipse
from pcareport.render.figures.frame import Frame, add_legend, set_axes
from pcareport.render.figures.lettering import Wrapped, fit_all, measure
from pcareport.render.figures.placement import Placer, PointLabel
from pcareport.render.figures.style import LABEL_SIZE, Marker
from pcareport.render.figures.ticks import Limits, guide_values, limits_for

_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")
_MOST_POINTS = 800  # a larger cloud is drawn as a density
_SHARES = (0.99, 0.9, 0.75, 0.5, 0.25)
_GROUP_SHARE = 0.75
_FEW_LABELS = 20
_SMALLEST_OUTLINED_GROUP = 40
_MARGINS = 45.0  # about what the axes take from the width


def spots(axes: Axes, chart: Scatter) -> list[Spot]:
    """The labelled points, and then the others that have a name."""
    named = [(label.text, label.x, label.y) for label in chart.labels]
    if chart.points is not None and chart.point_names:
        named += zip(chart.point_names, *chart.points.T.tolist(), strict=True)
    unique = {(name, f"{x:.9g} {y:.9g}"): (name, x, y) for name, x, y in named if name}.values()
    values = np.array([each[1:] for each in unique]).reshape(-1, 2)
    places = (axes.transData - axes.figure.transFigure).transform(values).tolist()
    return [
        Spot(name, across, 1 - up, (x, y), (chart.x.label, chart.y.label))
        for (name, x, y), (across, up) in zip(unique, places, strict=True)
        if 0 <= across <= 1 and 0 <= up <= 1
    ]


def is_wide(chart: Scatter) -> bool:
    texts = [arrow.text for arrow in chart.arrows] + [label.text for label in chart.labels]
    return len(chart.arrows) > 14 or sum(min(measure(t, LABEL_SIZE), 210) for t in texts) > 1100


def draw(frame: Frame, chart: Scatter) -> None:
    cloud = np.empty((0, 2)) if chart.points is None else chart.points
    named = np.array([(label.x, label.y) for label in chart.labels]).reshape(-1, 2)
    tips = np.array([(arrow.x, arrow.y) for arrow in chart.arrows]).reshape(-1, 2)
    extent = _extent(chart, np.vstack([cloud, named]), tips)
    limits = _limits(chart, extent)
    bare_circle = chart.unit_circle and not len(cloud) + len(named)
    if bare_circle and frame.room.alone:
        arrows.draw_circle(frame, chart, limits, tips)
        return
    _set_axes(frame, chart, limits)
    placer = Placer(frame)
    if chart.unit_circle:
        arrows.add_circle(placer, bare_circle)
    keys = _add_cloud(placer, chart, cloud)
    points, tips = frame.locate(named), frame.locate(tips)
    placer.reserve(points, 2.2)
    arrows.avoid(placer, tips)
    zeros = [
        Guide(axis, 0)
        for axis, values in zip(_AXES, extent.T, strict=True)
        if chart.arrows or ((values < 0).any() and (values > 0).any())
    ]
    placer.add_guides([*zeros, *chart.guides])
    labelled = _add_names(placer, chart, tips, points)
    arrows.add(frame, chart.arrows, tips, labelled[: len(tips)])
    placer.finish()
    _mark_labelled(frame, chart, named, labelled[len(tips) :], cloud)
    outlined = any(isinstance(key, Line2D) and key.get_linestyle() != "None" for key, _ in keys)
    add_legend(frame, keys, 19 if outlined else 8)


def _set_axes(frame: Frame, chart: Scatter, limits: tuple[Limits, Limits]) -> None:
    """A chart that is alone in its row takes no more of the room than its shape needs."""
    room, count = frame.room, len(chart.labels) + len(chart.arrows)
    width, equal = room.width, chart.equal_scales or chart.unit_circle
    if equal or chart.arrows:
        height = 165.0 if not room.alone else 225 if count <= 25 else 270
    else:
        height = 135 if not room.alone else 175 if count <= 15 else 240 if count <= 35 else 280
    if equal and room.alone:
        aspect, height = np.ptp(limits[1]) / np.ptp(limits[0]), min(height, room.tallest)
        height = np.clip(aspect * (width - _MARGINS), 0.8 * height, height)
        longest = max((b.width for b in _blocks([a.text for a in chart.arrows], width)), default=0)
        width = min(width, max(height / aspect, height) + max(2 * longest + 30, 100) + _MARGINS)
    set_axes(frame, chart.x, limits[0], chart.y, limits[1], height, width=width, equal_scales=equal)


def _extent(chart: Scatter, points: Floats, tips: Floats) -> Floats:
    """Everything that the frame should hold, with room beyond the arrows for their names."""
    if chart.unit_circle:
        return np.vstack([points, tips, (-1, -1), (1, 1)])
    return np.vstack([points, 1.15 * tips, np.zeros_like(tips)])


def _limits(chart: Scatter, extent: Floats) -> tuple[Limits, Limits]:
    """Long names get room at the sides, so that they need not cover the cloud."""
    margin = 0.08 if chart.labels else 0.06
    lengths = [len(label.text) for label in chart.labels] or [0]
    sides = 0.25 if np.median(lengths) > 20 else margin
    return (
        limits_for(chart.x, extent[:, 0], guide_values(chart.guides, "x"), margin=sides),
        limits_for(chart.y, extent[:, 1], guide_values(chart.guides, "y"), margin=margin),
    )


def _add_names(placer: Placer, chart: Scatter, tips: Floats, points: Floats) -> Mask:
    """Name the arrows and then the points, and say which found room."""
    blocks = _blocks([arrow.text for arrow in chart.arrows], placer.frame.room.width)
    of_arrows = arrows.named(placer.frame, chart.arrows, blocks, tips)
    blocks = _blocks([label.text for label in chart.labels], placer.frame.room.width)
    of_points = [
        PointLabel(block, point, style.INK) for block, point in zip(blocks, points, strict=True)
    ]
    names = of_arrows + of_points
    labelled = np.zeros(len(names), bool)
    labelled[: len(tips)] = placer.stack_bunches(of_arrows)
    if len(points) <= _FEW_LABELS and not chart.arrows:  # else a list would crowd out others
        labelled[:] = placer.stack_bunches(of_points, tolerance=15)
    single = np.flatnonzero(~labelled)
    labelled[single] = [gap is not None for gap in placer.label([names[i] for i in single])]
    return labelled


def _mark_labelled(
    frame: Frame, chart: Scatter, named: Floats, labelled: Mask, cloud: Floats
) -> None:
    """A point whose label was dropped looks like any other."""
    distinct = labelled | np.array([not label.text for label in chart.labels], bool)
    if not chart.group_names:
        hue = style.GREY if chart.arrows else style.ACCENT
        frame.dot(named[~distinct], Marker(style.tint(hue, 0.55), size=2.8))
        frame.dot(named[distinct], Marker(style.INK if chart.arrows else hue, size=2.8))
        return
    # A ring leaves the group's own marker in sight. Where most points have a name, it says nothing.
    drawn = np.zeros(len(named), bool)
    if len(cloud) <= _MOST_POINTS:
        distances = np.linalg.norm(frame.locate(named)[:, None] - frame.locate(cloud), axis=2)
        drawn |= np.any(distances < 0.01, axis=1)
    ringed = ~drawn | (distinct & (2 * len(named) <= len(cloud)))
    frame.dot(named[ringed], Marker(style.INK, size=5.2, fill="none"))


def _blocks(texts: list[str], width: float) -> list[Wrapped]:
    few = len(texts) <= _FEW_LABELS
    return fit_all(
        texts,
        min(0.33 * width, 105),
        LABEL_SIZE if few else 7.5 if len(texts) <= 35 else 7,
        2 if few else 1,
    )


def _add_cloud(placer: Placer, chart: Scatter, values: Floats) -> list[tuple[Any, str]]:
    """Draw the points, and return the legend that they need."""
    frame = placer.frame
    inside = frame.holds(points := frame.locate(values))
    groups = np.full(len(points), -1) if chart.groups is None else chart.groups
    values, points, groups = values[inside], points[inside], groups[inside]
    hue = style.GREY if chart.arrows or chart.group_names else style.ACCENT
    size = 3.4 if len(points) <= 100 else 2.6 if len(points) <= 300 else 2.0
    keys: list[tuple[Any, str]] = [
        (Line2D([], [], linestyle="", **_group_marker(i, 4).style), name)
        for i, name in enumerate(chart.group_names)
    ]
    if len(points) > _MOST_POINTS:
        placer.avoid(points, 0.3)
        left = _add_density(frame, points, groups, keys, hue)
        values, points, groups = values[left], points[left], groups[left]
    placer.avoid(points, 11 if len(points) <= 300 else 4)
    frame.dot(values[groups < 0], Marker(style.tint(hue, 0.55), size=size - 0.6))
    for i, name in enumerate(chart.group_names):
        frame.dot(values[groups == i], _group_marker(i, size), label=name)
    return keys


def _group_marker(group: int, size: float) -> Marker:
    marker = style.nth_marker(group, size)
    return replace(marker, fill=style.WHITE) if group % 2 else marker


def _add_density(
    frame: Frame, points: Floats, groups: Ints, keys: list[tuple[Any, str]], hue: str
) -> Ints:
    """Shade the cloud, outline its groups and add to `keys`. Return the points left to draw."""
    shares = _SHARES[:1] if keys else _SHARES
    regions, notes = densest(points, shares), list[tuple[Any, str]]()
    strengths = (0.1, 0.2, 0.31, 0.43, 0.56)
    for outlines, share, strength in zip(regions.outlines, shares, strengths, strict=False):
        frame.fill(map(frame.values, outlines), shade := style.tint(hue, strength))
        notes.append((Patch(color=shade), f"{share:.0%}" if notes else f"{share:.0%} of points"))
    alone = regions.outside.copy()
    for i, (handle, _) in enumerate(keys):
        if len(members := points[groups == i]) < _SMALLEST_OUTLINED_GROUP:
            alone |= groups == i
            continue
        frame.stroke([frame.values(ellipse(members, _GROUP_SHARE))], pen := style.nth_pen(i, 0.9))
        frame.dot(frame.values([members.mean(axis=0)]), _group_marker(i, 5.2))
        handle.set(**pen.style)
        notes[1:] = [(Line2D([], [], **style.AXIS_PEN.style), f"{_GROUP_SHARE:.0%} of a group")]
    keys += notes[::-1]
    # Points that print on the same spot are drawn once.
    cells = np.column_stack([np.rint(points[alone] / 1.5), groups[alone]])
    return np.flatnonzero(alone)[np.unique(cells, axis=0, return_index=True)[1]]
