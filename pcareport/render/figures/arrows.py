"""Arrows from the origin, and the correlation circle."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.charts import Arrow, Scatter
from pcareport.render.figures import style
from pcareport.render.figures.axes import framed
from pcareport.render.figures.lettering import Block, fit_all
from pcareport.render.figures.panel import Align, Panel
from pcareport.render.figures.placement import Placer, spread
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
    width = min(width, _DIAMETER + 2 * longest + 60)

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
    gaps = label(placer, chart.arrows, names, points) if crowd <= 13 else [None]
    if all(gap is not None and gap <= _LONGEST_LEADER for gap in gaps):
        placer.finish()
        add(panel, chart.arrows, points, [True] * len(names))
        return panel
    finite = np.isfinite(tips).all(axis=1)
    sides = [np.flatnonzero(side & finite)[:_MOST_ON_A_SIDE] for side in (~right, right)]
    stacks = [sum(names[i].pitch for i in side) for side in sides]
    panel, _ = empty(max(_DIAMETER, max(stacks) + 2))
    points = panel.locate(*tips.T)
    for sign, side in zip((-1, 1), sides, strict=True):
        _label_around(panel, [(chart.arrows[i], names[i], points[i]) for i in side], sign)
    add(panel, chart.arrows, points, list(np.isin(range(len(names)), np.concatenate(sides))))
    return panel


def _label_around(panel: Panel, items: list[tuple[Arrow, Block, Floats]], sign: int) -> None:
    """Stack the names beside one half of the circle, each joined to its tip."""
    if not items:
        return
    frame, origin = panel.frame, _origin(panel)
    radius = abs(float(panel.x(1)) - origin[0])
    tips = np.array([tip for *_, tip in items])
    heights = np.array([name.pitch for _, name, _ in items])
    wanted = origin[1] + radius * _directions(tips - origin)[:, 1]
    order = np.argsort(wanted, kind="stable")

    def anchors() -> Floats:
        levels = spread(np.sort(wanted), heights[order], frame.top + 1, frame.bottom - 1)
        nearest = np.maximum(np.abs(levels - origin[1]) - heights[order] / 2, 0)
        shifts = np.abs(levels - np.sort(wanted))
        outer = radius + 6 + min(shifts.max() / 3, 14)
        rim = np.sqrt(np.maximum(outer**2 - nearest**2, 0))
        # A name far from its tip stands further out, so that the leaders fan out.
        fanned = np.abs(tips[order, 0] - origin[0]) + 4 + 0.4 * shifts
        rim = np.maximum(rim, np.minimum(fanned, outer))
        room = [frame.width / 2 - items[i][1].width - 3 for i in order]
        return np.column_stack([origin[0] + sign * np.minimum(rim, room), levels])

    # Two leaders that cross are shorter when they swap their places in the stack.
    ends = anchors()
    for _ in items:
        lengths = np.linalg.norm(tips[order][:, None] - ends, axis=2)
        gains = np.add.outer(own := lengths.diagonal(), own) - lengths - lengths.T
        if gains.max() < 0.01:
            break
        for _ in range(len(items) // 2):
            i, j = np.unravel_index(gains.argmax(), gains.shape)
            if gains[i, j] < 0.01:
                break
            order[[i, j]] = order[[j, i]]
            gains[[i, j]] = gains[:, [i, j]] = 0
    ends = anchors()
    for i, (x, y) in zip(order, ends, strict=True):
        arrow, name, _ = items[i]
        align: Align = "left" if sign > 0 else "right"
        panel.write(name, x + 1.5 * sign, y - name.height / 2, align, _colour(arrow), "xy")
    panel.stroke(np.stack([tips[order], ends], axis=1), Pen("#9a9a9a", 0.35))


def add_circle(panel: Panel) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    circle = panel.locate(np.cos(angles), np.sin(angles))
    panel.stroke([circle], Pen(style.SOFT_GREY, 0.7), clipped=True)
    return circle


def avoid(placer: Placer, tips: Floats) -> None:
    placer.reserve(tips, 1.5)
    origin = _origin(placer.panel)
    for tip in tips[placer.frame.holds(tips)]:
        placer.avoid_line(np.array([origin, tip]), 8)


def label(
    placer: Placer, arrows: Sequence[Arrow], names: Sequence[Block], tips: Floats
) -> list[float | None]:
    """Name each tip, beyond it if possible, and say how far away."""
    directions = _directions(tips - _origin(placer.panel))
    return [
        placer.label(names[i], tips[i], _colour(arrow), directions[i])
        for i, arrow in enumerate(arrows)
    ]


def add(panel: Panel, arrows: Sequence[Arrow], tips: Floats, named: Sequence[bool]) -> None:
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
        for arrow, strong in zip(arrows, named, strict=True)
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
