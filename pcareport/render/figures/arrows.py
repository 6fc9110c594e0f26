"""Arrows from the origin, and the correlation circle."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.charts import Arrow, Scatter
from pcareport.render.figures import style
from pcareport.render.figures.axes import framed
from pcareport.render.figures.geometry import cut, spread, untangle
from pcareport.render.figures.lettering import Block, fit_all
from pcareport.render.figures.panel import Align, Box, Panel
from pcareport.render.figures.placement import Name, Placer
from pcareport.render.figures.scales import Limits
from pcareport.render.figures.style import LABEL_SIZE, Pen

_DIAMETER = 215.0  # of the frame around the circle
_LONGEST_NAME = 100.0
_LONGEST_LEADER = 13.0  # if labels must stand further from their tips, they go around the circle
_MOST_ON_A_SIDE = 40


def lay_out_circle(
    chart: Scatter, limits: tuple[Limits, Limits], tips: Floats, width: float
) -> Panel:
    """Names stand at their tips when all of them can, and else in order around the circle."""
    right = tips[:, 0] >= 0
    crowd = min(int(max(right.sum(), (~right).sum())), _MOST_ON_A_SIDE)
    size, lines = (LABEL_SIZE, 2) if crowd <= 13 else (7.5 if crowd <= 28 else 7, 1)
    names = fit_all([arrow.text for arrow in chart.arrows], _LONGEST_NAME, size, lines)
    longest = max((name.width for name in names), default=0)
    width = min(width, _DIAMETER + 2 * longest + (60 if crowd <= 6 else 90))

    def empty(height: float) -> tuple[Panel, Placer]:
        """The circle keeps its size in a taller frame."""
        low, high = limits[1]
        extra = (high - low) * (height / _DIAMETER - 1) / 2
        panel = framed(
            chart.x, limits[0], chart.y, (low - extra, high + extra), width, height,
            equal_scales=True, grid=False, reach=1,
        )  # fmt: skip
        circle = add_circle(panel)
        panel.stroke([panel.locate((-1, 1), (0, 0)), panel.locate((0, 0), (-1, 1))], style.ZERO_PEN)
        placer = Placer(panel)
        placer.avoid_line(circle, 0.2)
        placer.add_guides(chart.guides)
        return panel, placer

    panel, placer = empty(_DIAMETER)
    points = panel.locate(*tips.T)
    avoid(placer, points)
    gaps = placer.label(named(panel, chart.arrows, names, points)) if crowd <= 13 else [None]
    if all(gap is not None and gap <= _LONGEST_LEADER for gap in gaps):
        placer.finish()
        add(panel, chart.arrows, points, [True] * len(names))
        return panel
    finite = np.isfinite(tips).all(axis=1)
    sides = [np.flatnonzero(side & finite)[:_MOST_ON_A_SIDE] for side in (~right, right)]
    stacks = [sum(names[i].pitch for i in side) for side in sides]
    panel, _ = empty(max(_DIAMETER, max(stacks) + 2))
    points = panel.locate(*tips.T)
    labels = named(panel, chart.arrows, names, points)
    for sign, side in zip((-1, 1), sides, strict=True):
        _label_around(panel, [labels[i] for i in side], sign)
    add(panel, chart.arrows, points, list(np.isin(range(len(names)), np.concatenate(sides))))
    return panel


def _label_around(panel: Panel, names: Sequence[Name], sign: int) -> None:
    """Stack the names beside the left (−1) or right (1) half of the circle."""
    if not names:
        return
    origin = _origin(panel)
    radius = abs(float(panel.x(1)) - origin[0])
    # From the centre, and mirrored so that the names stand on the right.
    tips = (np.array([name.point for name in names]) - origin) * (sign, 1)
    sizes = np.array([(name.block.width, name.block.pitch) for name in names])
    wanted = radius * _directions(tips)[:, 1]
    order, wanted = np.argsort(wanted, kind="stable"), np.sort(wanted)
    room = Box(*(np.array(panel.frame) - np.tile(origin, 2) + (0, 1, 0, -1)))
    reach = (room.right if sign > 0 else -room.left) - 3

    def anchors() -> Floats:
        widths, heights = sizes[order].T
        levels = spread(wanted, heights, room.top, room.bottom)
        shifts = np.abs(levels - wanted)
        outer = radius + 6 + min(shifts.max() / 2.5, 24)
        rim = np.sqrt(np.maximum(outer**2 - np.maximum(np.abs(levels) - heights / 2, 0) ** 2, 0))
        # A name far from its tip stands further out, so that the leaders fan out.
        x = np.maximum(rim, np.minimum(tips[order, 0] + 4 + 0.4 * shifts, outer))
        x = np.minimum(np.maximum.accumulate(x), np.maximum.accumulate(x[::-1])[::-1])  # no notches
        for _ in names:  # and it steps aside for the leaders of others
            boxes = np.column_stack([x + 1, levels - heights / 2, x + widths, levels + heights / 2])
            hits = cut(np.stack([tips[order], np.column_stack([x, levels])], axis=1), boxes)
            if not hits.any():
                break
            x = np.maximum(x, (hits * x[:, None]).max(axis=0))
        return np.column_stack([np.minimum(x, reach - widths.max()), levels])

    for _ in range(2):
        order = order[untangle(tips[order], anchors())]
    ends = anchors() * (sign, 1) + origin
    align: Align = "left" if sign > 0 else "right"
    for i, (x, y) in zip(order, ends, strict=True):
        block = names[i].block
        panel.write(block, x + 1.5 * sign, y - block.height / 2, align, names[i].colour, "xy")
    leaders = [(names[i].point, end) for i, end in zip(order, ends, strict=True)]
    panel.stroke(leaders, style.LEADER_PEN)


def add_circle(panel: Panel) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    circle = panel.locate(np.cos(angles), np.sin(angles))
    panel.stroke([circle], Pen(style.SOFT_GREY, 0.7), clipped=True)
    return circle


def avoid(placer: Placer, tips: Floats) -> None:
    tips = tips[placer.frame.holds(tips)]
    placer.reserve(tips, 1.5)
    placer.reserve_lines(np.stack([np.broadcast_to(_origin(placer.panel), tips.shape), tips], 1))


def named(
    panel: Panel, arrows: Sequence[Arrow], blocks: Sequence[Block], tips: Floats
) -> list[Name]:
    """Each name would best stand beyond its tip."""
    directions = _directions(tips - _origin(panel))
    return [Name(blocks[i], tips[i], _colour(a), directions[i]) for i, a in enumerate(arrows)]


def add(panel: Panel, arrows: Sequence[Arrow], tips: Floats, labelled: Sequence[bool]) -> None:
    """Arrows left without a name are pale."""
    origin = _origin(panel)
    directions = _directions(tips - origin)
    head = np.minimum(np.hypot(*(tips - origin).T), 4.6 if len(arrows) <= 20 else 3.6)[:, None]
    bases, wings = tips - directions * head, directions[:, ::-1] * (1, -1) * head / 3
    shafts = np.stack([np.broadcast_to(origin, tips.shape), bases], axis=1)
    heads = np.stack([tips, bases + wings, bases - wings], axis=1)
    width = 0.8 if len(arrows) <= 20 else 0.5
    pens = [
        Pen(style.tint(_colour(arrow), 1 if strong else 0.4), width, (3, 1.6) * arrow.dashed)
        for arrow, strong in zip(arrows, labelled, strict=True)
    ]
    for pen in dict.fromkeys(reversed(pens)):
        chosen = np.array([pen == other for other in pens]) & np.isfinite(tips).all(axis=1)
        panel.stroke(shafts[chosen], pen, clipped=True)
        panel.fill(heads[chosen], pen.colour, clipped=True)


def _colour(arrow: Arrow) -> str:
    return style.CONTRAST if arrow.dashed else style.ACCENT


def _origin(panel: Panel) -> Floats:
    return panel.locate([0], [0])[0]


def _directions(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None]
