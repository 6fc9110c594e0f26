"""Arrows from the origin, and the correlation circle."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.document.charts import Arrow, Scatter
from pcareport.render.figures import style
from pcareport.render.figures.frame import Align, Frame, set_axes
from pcareport.render.figures.lettering import Wrapped, fit_all
from pcareport.render.figures.placement import Placer, PointLabel, cut, spread, untangle
from pcareport.render.figures.style import LABEL_SIZE, Pen
from pcareport.render.figures.ticks import Limits

_DIAMETER = 215.0  # of the frame around the circle
_LONGEST_NAME = 100.0
_LONGEST_LEADER = 13.0  # if labels must stand further from their tips, they go around the circle
_MOST_ON_A_SIDE = 40
_ANGLES = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def draw_circle(frame: Frame, chart: Scatter, limits: tuple[Limits, Limits], tips: Floats) -> None:
    """Names stand at their tips when all of them can, and else in order around the circle."""
    right = tips[:, 0] >= 0
    crowd = min(int(max(right.sum(), (~right).sum())), _MOST_ON_A_SIDE)
    size, lines = (LABEL_SIZE, 2) if crowd <= 13 else (7.5 if crowd <= 28 else 7, 1)
    names = fit_all([arrow.text for arrow in chart.arrows], _LONGEST_NAME, size, lines)
    longest = max((name.width for name in names), default=0)
    width = min(frame.room.width, _DIAMETER + 2 * longest + (60 if crowd <= 6 else 90))

    def set_up(height: float) -> Floats:
        """The circle keeps its size in a taller frame. Return where the tips are."""
        low, high = limits[1]
        extra = (high - low) * (height / _DIAMETER - 1) / 2
        frame.room = frame.room._replace(tallest=height)
        up = (low - extra, high + extra)
        set_axes(frame, chart.x, limits[0], chart.y, up, height, width=width, equal_scales=True)
        return frame.locate(tips)

    points, placer, labelled = set_up(_DIAMETER), Placer(frame), np.ones(len(names), bool)
    placer.avoid_line(frame.locate(_CIRCLE), 0.2)
    avoid(placer, points)
    gaps = placer.label(named(frame, chart.arrows, names, points)) if crowd <= 13 else [None]
    if any(gap is None or gap > _LONGEST_LEADER for gap in gaps):
        finite = np.isfinite(tips).all(axis=1)
        sides = [np.flatnonzero(side & finite)[:_MOST_ON_A_SIDE] for side in (~right, right)]
        tallest = max(sum(names[i].pitch for i in side) for side in sides) + 2
        points = set_up(tallest) if tallest > _DIAMETER else points
        labels, placer = named(frame, chart.arrows, names, points), Placer(frame)
        for sign, side in zip((-1, 1), sides, strict=True):
            _label_around(frame, [labels[i] for i in side], sign)
        labelled = np.isin(range(len(names)), np.concatenate(sides))
    add_circle(placer, bare=True)
    placer.add_guides([guide for guide in chart.guides if guide.value or guide.label])
    placer.finish()
    add(frame, chart.arrows, points, labelled)


def _label_around(frame: Frame, names: Sequence[PointLabel], sign: int) -> None:
    """Stack the names beside the left (−1) or right (1) half of the circle."""
    if not names:
        return
    origin = frame.locate((0, 0))
    radius = abs(frame.locate((1, 0))[0] - origin[0])
    # From the centre, and mirrored so that the names stand on the right.
    tips = (np.array([name.point for name in names]) - origin) * (sign, 1)
    sizes = np.array([(name.block.width, name.block.pitch) for name in names])
    wanted = radius * _directions(tips)[:, 1]
    order, wanted = np.argsort(wanted, kind="stable"), np.sort(wanted)
    reach = (frame.width - origin[0] if sign > 0 else origin[0]) - 3

    def anchors() -> Floats:
        widths, heights = sizes[order].T
        levels = spread(wanted, heights, 1 - origin[1], frame.height - origin[1] - 1)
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
        frame.write(names[i].block, x + 1.5 * sign, y, align, names[i].colour)
    leaders = [(names[i].point, end) for i, end in zip(order, ends, strict=True)]
    frame.stroke(frame.values(leaders), style.LEADER_PEN)


def add_circle(placer: Placer, bare: bool) -> None:
    """A circle with no points in it needs no grid, and no ticks beyond ±1."""
    frame = placer.frame
    frame.stroke([_CIRCLE], Pen(style.SOFT_GREY, 0.7), zorder=0.7)
    placer.avoid_line(frame.locate(_CIRCLE), 0.2)
    if bare:
        frame.stroke([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]], style.ZERO_PEN, zorder=0.7)
        frame.axes.yaxis.set_tick_params(left=True, gridOn=False, pad=2.5)
        frame.axes.spines.left.set_visible(True)
        frame.axes.set(xticks=np.linspace(-1, 1, 5), yticks=np.linspace(-1, 1, 5))


def avoid(placer: Placer, tips: Floats) -> None:
    tips = tips[placer.frame.holds(tips)]
    placer.reserve(tips, 1.5)
    origins = np.broadcast_to(placer.frame.locate((0, 0)), tips.shape)
    placer.reserve_lines(np.stack([origins, tips], axis=1))


def named(
    frame: Frame, arrows: Sequence[Arrow], blocks: Sequence[Wrapped], tips: Floats
) -> list[PointLabel]:
    """Each name would best stand beyond its tip."""
    directions = _directions(tips - frame.locate((0, 0)))
    return [PointLabel(blocks[i], tips[i], _colour(a), directions[i]) for i, a in enumerate(arrows)]


def add(frame: Frame, arrows: Sequence[Arrow], tips: Floats, labelled: Mask) -> None:
    """Arrows left without a name are pale."""
    origin = frame.locate((0, 0))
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
        frame.stroke(frame.values(shafts[chosen]), pen)
        frame.fill(frame.values(heads[chosen]), pen.colour, zorder=2)


def _colour(arrow: Arrow) -> str:
    return style.CONTRAST if arrow.dashed else style.ACCENT


def _directions(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.hypot(*vectors.T), 1e-9)[:, None]
