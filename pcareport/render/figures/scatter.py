"""Clouds of points, with labels and arrows."""

import math
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.document.charts import Scatter
from pcareport.render.figures import arrows, style
from pcareport.render.figures.axes import add_zero_lines, framed
from pcareport.render.figures.density import densest, ellipse
from pcareport.render.figures.legend import Key, add_legend
from pcareport.render.figures.lettering import Block, fit_all
from pcareport.render.figures.panel import Panel
from pcareport.render.figures.placement import Name, Placer
from pcareport.render.figures.scales import Limits, guide_values, limits_for
from pcareport.render.figures.style import LABEL_SIZE, Marker

_MOST_POINTS = 800  # a larger cloud is drawn as a density
_SHARES = (0.99, 0.9, 0.75, 0.5, 0.25)
_GROUP_SHARE = 0.75
_FEW_LABELS = 20
_SMALLEST_OUTLINED_GROUP = 40
_MARGINS = 45.0  # about what the axes take from the width


def lay_out(chart: Scatter, width: float, height: float, alone: bool) -> Panel:
    """A chart that is alone in its row takes no more of the room than its shape needs."""
    cloud = np.empty((0, 2)) if chart.points is None else chart.points
    named = np.array([(label.x, label.y) for label in chart.labels]).reshape(-1, 2)
    tips = np.array([(arrow.x, arrow.y) for arrow in chart.arrows]).reshape(-1, 2)
    extent = _extent(chart, np.vstack([cloud, named]), tips)
    limits = _limits(chart, extent)
    bare_circle = chart.unit_circle and not len(cloud) + len(named)
    if bare_circle and alone:
        return arrows.lay_out_circle(chart, limits, tips, width)
    equal = chart.equal_scales or chart.unit_circle
    if equal and alone:
        aspect = np.ptp(limits[1]) / np.ptp(limits[0])
        height = np.clip(aspect * (width - _MARGINS), 0.8 * height, height)
        longest = max((b.width for b in _blocks([a.text for a in chart.arrows], width)), default=0)
        width = min(width, max(height / aspect, height) + max(2 * longest + 30, 100) + _MARGINS)
    panel = framed(
        chart.x, limits[0], chart.y, limits[1], width, height,
        equal_scales=equal, grid=not bare_circle, reach=1 if bare_circle else math.inf,
    )  # fmt: skip
    signed = [
        name
        for name, values in zip("xy", extent.T, strict=True)
        if chart.arrows or ((values < 0).any() and (values > 0).any())
    ]
    rules = add_zero_lines(panel, "".join(signed), chart.guides)
    rules += [arrows.add_circle(panel)] if chart.unit_circle else []
    placer = Placer(panel)
    for rule in rules:
        placer.avoid_line(rule, 0.2)
    cloud, named, tips = (panel.locate(*points.T) for points in (cloud, named, tips))
    keys = _add_cloud(panel, placer, chart, cloud)
    placer.reserve(named, 2.2)
    arrows.avoid(placer, tips)
    placer.add_guides(chart.guides)
    labelled = _add_names(placer, chart, tips, named)
    arrows.add(panel, chart.arrows, tips, list(labelled[: len(tips)]))
    placer.finish()
    _mark_labelled(panel, chart, named, labelled[len(tips) :], cloud)
    add_legend(panel, keys)
    return panel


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
    blocks = _blocks([arrow.text for arrow in chart.arrows], placer.panel.width)
    of_arrows = arrows.named(placer.panel, chart.arrows, blocks, tips)
    blocks = _blocks([label.text for label in chart.labels], placer.panel.width)
    of_points = [Name(block, point, style.INK) for block, point in zip(blocks, points, strict=True)]
    names = of_arrows + of_points
    labelled = np.zeros(len(names), bool)
    labelled[: len(tips)] = placer.stack_bunches(of_arrows)
    if len(points) <= _FEW_LABELS and not chart.arrows:  # else a list would crowd out others
        labelled[:] = placer.stack_bunches(of_points, tolerance=15)
    single = np.flatnonzero(~labelled)
    labelled[single] = [gap is not None for gap in placer.label([names[i] for i in single])]
    return labelled


def _mark_labelled(
    panel: Panel, chart: Scatter, points: Floats, labelled: Mask, cloud: Floats
) -> None:
    """A point whose label was dropped looks like any other."""
    distinct = labelled | np.array([not label.text for label in chart.labels], bool)
    if not chart.group_names:
        hue = style.GREY if chart.arrows else style.ACCENT
        panel.dot(points[~distinct], Marker(style.tint(hue, 0.55), size=2.8))
        panel.dot(points[distinct], Marker(style.INK if chart.arrows else hue, size=2.8))
        return
    # A ring leaves the group's own marker in sight. Where most points have a name, it says nothing.
    drawn = np.zeros(len(points), bool)
    if len(cloud) <= _MOST_POINTS:
        drawn |= np.any(np.linalg.norm(points[:, None] - cloud, axis=2) < 0.01, axis=1)
    ringed = ~drawn | (distinct & (2 * len(points) <= len(cloud)))
    panel.dot(points[ringed], Marker(style.INK, size=5.2, fill="none"))


def _blocks(texts: list[str], width: float) -> list[Block]:
    few = len(texts) <= _FEW_LABELS
    return fit_all(
        texts,
        min(0.33 * width, 105),
        LABEL_SIZE if few else 7.5 if len(texts) <= 35 else 7,
        2 if few else 1,
    )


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
    if len(points) > _MOST_POINTS:
        placer.avoid(points, 0.3)
        points, groups, keys = _add_density(panel, points, groups, keys, hue)
    placer.avoid(points, 11 if len(points) <= 300 else 4)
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
            panel.stroke([ellipse(members, _GROUP_SHARE)], pen, clipped=True)
            panel.dot(members.mean(axis=0)[None], replace(key.marker, size=key.marker.size * 1.3))
    notes = [Key(f"{share:.0%}", shade=shade) for share, shade in zip(shares, shades, strict=False)]
    notes[0] = replace(notes[0], text=f"{notes[0].text} of points")
    if any(key.pen for key in keys):
        notes.append(Key(f"{_GROUP_SHARE:.0%} of a group", style.AXIS_PEN))
    # Points that print on the same spot are drawn once.
    spots = np.column_stack([np.rint(points[alone] / 1.5), groups[alone]])
    kept = np.flatnonzero(alone)[np.unique(spots, axis=0, return_index=True)[1]]
    return points[kept], groups[kept], keys + notes[::-1]
