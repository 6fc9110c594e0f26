"""Clouds of points, with labels and arrows."""

import math
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.document.charts import Scatter
from pcareport.render.figures import arrows, style
from pcareport.render.figures.axes import Key, add_legend, add_zero_lines, framed
from pcareport.render.figures.density import densest
from pcareport.render.figures.lettering import Block, fit_all
from pcareport.render.figures.panel import Panel
from pcareport.render.figures.placement import Placer
from pcareport.render.figures.scales import Limits, limits_for
from pcareport.render.figures.style import LABEL_SIZE, Marker

MOST_POINTS = 800  # a larger cloud is drawn as a density
_SHARES = (0.99, 0.9, 0.75, 0.5, 0.25)
_GROUP_SHARE = 0.75
_SMALLEST_OUTLINED_GROUP = 40
_MARGINS = 45.0  # about what the axes take from the width


def lay_out(chart: Scatter, width: float, height: float) -> Panel:
    cloud = np.empty((0, 2)) if chart.points is None else chart.points
    named = np.array([(label.x, label.y) for label in chart.labels]).reshape(-1, 2)
    tips = np.array([(arrow.x, arrow.y) for arrow in chart.arrows]).reshape(-1, 2)
    limits = _limits(chart, cloud, named, tips)
    bare_circle = chart.unit_circle and not len(cloud) + len(named)
    arrow_names = _blocks([arrow.text for arrow in chart.arrows], width)
    if bare_circle and width > 0.6 * style.PAGE_WIDTH:
        return arrows.lay_out_circle(chart, limits, tips, width)
    equal = chart.equal_scales or chart.unit_circle
    if equal:
        aspect = abs((limits[1][1] - limits[1][0]) / (limits[0][1] - limits[0][0]))
        height = max(min(height, aspect * (width - _MARGINS)), 0.8 * height)
        width = min(width, max(height / aspect, height) * 1.45 + _MARGINS)
    panel = framed(
        chart.x, limits[0], chart.y, limits[1], width, height,
        equal_scales=equal, grid=not bare_circle, reach=1 if bare_circle else math.inf,
    )  # fmt: skip
    placer = Placer(panel)
    keys = _add_cloud(panel, placer, chart, panel.locate(*cloud.T))
    everything = np.vstack([cloud, named, tips, [(-1, -1), (1, 1)] * chart.unit_circle or tips])
    signed = (everything < 0).any(axis=0) & (everything > 0).any(axis=0) | bool(chart.arrows)
    add_zero_lines(panel, "x" * int(signed[0]) + "y" * int(signed[1]))
    if chart.unit_circle:
        placer.avoid_line(arrows.add_circle(panel), 0.4)
    named, tips = panel.locate(*named.T), panel.locate(*tips.T)
    placer.reserve(named, 2.2)
    placer.reserve(tips, 1.5)
    arrows.avoid(placer, tips)
    placer.add_guides(chart.guides)
    gaps = arrows.label(placer, chart.arrows, arrow_names, tips)
    arrows.add(panel, chart.arrows, tips, [gap is not None for gap in gaps])
    names = _blocks([label.text for label in chart.labels], width)
    for name, point, inside in zip(names, named, panel.frame.holds(named), strict=True):
        if inside:
            placer.label(name, point, style.INK)
    placer.add_leaders()
    if chart.groups is None:
        panel.dot(named, Marker(style.GREY if chart.arrows else style.ACCENT, size=2.8))
    else:  # a ring leaves the group's own marker in sight
        ungrouped = ~np.isin(named @ (1, 1j), panel.locate(*cloud.T) @ (1, 1j))
        panel.dot(
            named[ungrouped | (len(cloud) > MOST_POINTS)], Marker(style.INK, size=4.6, fill="none")
        )
    add_legend(panel, keys)
    return panel


def _limits(chart: Scatter, cloud: Floats, named: Floats, tips: Floats) -> tuple[Limits, Limits]:
    origin = np.zeros((len(tips), 2))
    circle = np.array([(-1, -1), (1, 1)] * chart.unit_circle).reshape(-1, 2)
    x, y = np.vstack([cloud, named, tips * (1 if chart.unit_circle else 1.15), origin, circle]).T
    margin = 0.07 if chart.labels or chart.arrows else 0.05
    guides = {name: [g.value for g in chart.guides if g.axis == name] for name in "xy"}
    return (
        limits_for(chart.x, x, guides["x"], margin=margin),
        limits_for(chart.y, y, guides["y"], margin=margin),
    )


def _blocks(texts: list[str], width: float) -> list[Block]:
    few = len(texts) <= 20
    return fit_all(texts, min(0.33 * width, 105), LABEL_SIZE if few else 7.5, 2 if few else 1)


def _add_cloud(panel: Panel, placer: Placer, chart: Scatter, points: Floats) -> list[Key]:
    """Draw the points, and return the legend that they need."""
    inside = panel.frame.holds(points)
    groups = np.full(len(points), -1) if chart.groups is None else chart.groups
    points, groups = points[inside], groups[inside]
    hue = style.GREY if chart.arrows or chart.group_names else style.ACCENT
    size = 3.4 if len(points) <= 100 else 2.6 if len(points) <= 300 else 2.0
    markers = [style.nth_marker(i, size, hollow=i % 2 == 1) for i in range(len(chart.group_names))]
    keys = [
        Key(name, marker=style.nth_marker(i, 4, hollow=i % 2 == 1))
        for i, name in enumerate(chart.group_names)
    ]
    if len(points) > MOST_POINTS:
        placer.avoid(points, 0.15)
        points, groups, keys = _add_density(panel, points, groups, keys, hue)
    placer.avoid(points, 5 if len(points) <= 300 else 2)
    panel.dot(points[groups < 0], Marker(style.tint(hue, 0.55), size=size - 0.6))
    for i, marker in enumerate(markers):
        panel.dot(points[groups == i], marker)
    return keys


def _add_density(
    panel: Panel, points: Floats, groups: Ints, keys: list[Key], hue: str
) -> tuple[Floats, Ints, list[Key]]:
    """Shade the cloud and outline its groups. Return what is left to draw point by point."""
    shares = _SHARES[:1] if keys else _SHARES
    regions = densest(points, shares)
    shades = [style.tint(hue, strength) for strength in (0.1, 0.2, 0.31, 0.43, 0.56)]
    for outlines, shade in zip(regions.outlines, shades, strict=False):
        panel.fill(outlines, shade, clipped=True)
    alone, keys = regions.outside.copy(), keys.copy()
    for i, key in enumerate(keys):
        members = points[groups == i]
        if len(members) < _SMALLEST_OUTLINED_GROUP:
            alone |= groups == i
        elif key.marker:
            keys[i] = replace(key, pen=(pen := style.nth_pen(i, 0.9)))
            panel.stroke(densest(members, [_GROUP_SHARE]).outlines[0], pen, clipped=True)
            panel.dot(
                np.median(members, axis=0)[None], replace(key.marker, size=key.marker.size * 1.3)
            )
    notes = [Key(f"{share:.0%}", shade=shade) for share, shade in zip(shares, shades, strict=False)]
    notes[0] = replace(notes[0], text=f"{notes[0].text} of points")
    if any(key.pen for key in keys):
        notes.append(Key(f"{_GROUP_SHARE:.0%} of a group", style.AXIS_PEN))
    # Points that print on the same spot are drawn once.
    spots = np.column_stack([np.rint(points[alone] / 1.5), groups[alone]])
    kept = np.flatnonzero(alone)[np.unique(spots, axis=0, return_index=True)[1]]
    return points[kept], groups[kept], keys + notes[::-1]
