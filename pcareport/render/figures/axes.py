"""What surrounds the data: ticks, grid and axis labels."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.charts import Axis, Guide
from pcareport.render.figures import style
from pcareport.render.figures.lettering import LEADING, Block, fit, fit_all, is_shortened, measure
from pcareport.render.figures.panel import Panel
from pcareport.render.figures.scales import Limits, Scale, Ticks, tick_choices
from pcareport.render.figures.style import LABEL_SIZE, TEXT_SIZE

TOP = 6.0  # half a tick label stands above the frame
RIGHT = 9.0
GAP = 4.0  # between a label and what it names
_TICK = 2.5


def framed(
    x: Axis,
    x_limits: Limits,
    y: Axis,
    y_limits: Limits,
    width: float,
    height: float,
    *,
    right: float = RIGHT,
    equal_scales: bool = False,
    grid: bool = True,
    reach: float = math.inf,
) -> Panel:
    """An empty chart, with a frame of the given height. Ticks stop at ± `reach`."""
    label = fit(y.label, height, TEXT_SIZE, 3)
    # Charts over time are stacked, and a common margin lines them up.
    left = label.height + (2 * GAP + 21 if x.scale == "years" else GAP)
    while True:  # the limits depend on the margin, and the margin on the ticks
        across, up = x_limits, y_limits
        if equal_scales:
            across, up = _equalize(x_limits, y_limits, (width - left - right) / height)
        y_scale = Scale(up, (TOP + height, TOP), y.scale == "log")
        ticks = _vertical_ticks(y, y_scale, width / 4, reach)
        needed = label.height + 2 * GAP + max((b.width for b in ticks.values()), default=0)
        if needed <= left:
            break
        left = needed
    x_scale = Scale(across, (left, width - right), x.scale == "log")
    panel = Panel(width, TOP + height, x_scale, y_scale)
    panel.write_upwards(label, 1, TOP + height / 2, "center")
    levels = y_scale(list(ticks))
    for level, block in zip(levels, ticks.values(), strict=True):
        panel.write(block, left - GAP, level - block.height / 2, "right", follows="y")
    start, end = (left, width - right) if grid else (left - _TICK, left)
    lines = [[(start, level), (end, level)] for level in levels]
    if grid:
        panel.stroke(lines, style.GRID_PEN)
    else:
        panel.stroke([*lines, [(left, TOP), (left, TOP + height)]], style.AXIS_PEN)
    add_x_axis(panel, x, reach=reach)
    return panel


def add_x_axis(panel: Panel, axis: Axis, *, grid: bool = False, reach: float = math.inf) -> None:
    frame = panel.frame
    panel.height = frame.bottom + _TICK + 2.5
    if axis.categories:
        places = _write_categories(panel, axis.categories)
    else:
        ticks = _horizontal_ticks(axis, panel, reach)
        places = list(panel.x(list(ticks)))
        for place, text in zip(places, ticks.values(), strict=True):
            half = measure(text, LABEL_SIZE) / 2 + 0.5
            if half <= place <= panel.width - half:
                panel.write(Block((text,), LABEL_SIZE), place, panel.height, "center", follows="x")
        panel.height += LABEL_SIZE * LEADING
    if grid:
        panel.stroke([[(x, frame.top), (x, frame.bottom)] for x in places], style.GRID_PEN)
    marks = [[(x, frame.bottom), (x, frame.bottom + _TICK)] for x in places]
    baseline = [(frame.left, frame.bottom), (frame.right, frame.bottom)]
    panel.stroke([baseline, *marks], style.AXIS_PEN)
    if axis.label:
        label = fit(axis.label, frame.width, TEXT_SIZE, 3)
        panel.write(label, frame.left + frame.width / 2, panel.height + 2.5, "center")
        panel.height += label.height + 2.5


def is_zero_line(guide: Guide) -> bool:
    return guide.value == 0 and not guide.label


def add_zero_lines(panel: Panel, axes: str, guides: Sequence[Guide]) -> list[Floats]:
    """Lines through zero on the named axes ("x", "y" or both), and where a guide asks for one."""
    axes += "".join(guide.axis for guide in guides if is_zero_line(guide))
    frame, lines = panel.frame, []
    x, y = panel.locate([0], [0])[0]
    if "x" in axes and frame.left < x < frame.right:
        lines.append([(x, frame.top), (x, frame.bottom)])
    if "y" in axes and frame.top < y < frame.bottom:
        lines.append([(frame.left, y), (frame.right, y)])
    panel.stroke(lines, style.ZERO_PEN)
    return [np.array(line) for line in lines]


def _equalize(x: Limits, y: Limits, aspect: float) -> tuple[Limits, Limits]:
    """Widen one pair of limits, so that a unit is as long on both axes."""
    ratio = abs((x[1] - x[0]) / (y[1] - y[0])) / aspect

    def widen(limits: Limits, factor: float) -> Limits:
        extra = (limits[1] - limits[0]) * max(factor - 1, 0) / 2
        return limits[0] - extra, limits[1] + extra

    return widen(x, 1 / ratio), widen(y, ratio)


def _within(scale: Scale, reach: float) -> tuple[Limits, float]:
    """The limits of the ticks, and the length in points between them."""
    low, high = sorted(scale.limits)
    limits = (max(low, -reach), min(high, reach)) if low < reach and high > -reach else (low, high)
    return limits, float(np.ptp(scale(limits)))


def _vertical_ticks(axis: Axis, scale: Scale, width: float, reach: float) -> dict[float, Block]:
    limits, length = _within(scale, reach)
    if axis.categories:
        stride = math.ceil(len(axis.categories) * LABEL_SIZE * LEADING / length)
        names = enumerate(fit_all(axis.categories, width, LABEL_SIZE))
        return {i: name for i, name in names if i % stride == 0 and limits[0] <= i <= limits[1]}
    ticks = next(tick_choices(axis, limits, int(min(max(length / 19, 4), 8))))
    return {value: Block((text,), LABEL_SIZE) for value, text in ticks.items()}


def _horizontal_ticks(axis: Axis, panel: Panel, reach: float) -> Ticks:
    limits, length = _within(panel.x, reach)
    countable = axis.scale == "integer" and limits[1] - limits[0] < 16
    most = length / 13 if countable else min(length / 24, 10)
    for ticks in tick_choices(axis, limits, int(min(max(most, 5), 16))):
        halves = [measure(text, LABEL_SIZE) / 2 for text in ticks.values()]
        spans = sorted(zip(panel.x(list(ticks)), halves, strict=True))
        if all(b - a >= half_a + half_b + 5 for (a, half_a), (b, half_b) in pairwise(spans)):
            break
    return ticks


def _write_categories(panel: Panel, names: Sequence[str]) -> list[float]:
    """Level where the names fit, else upwards, leaving some out if even that is too tight."""
    places = panel.x(np.arange(len(names)))
    pitch = float(np.ptp(panel.x([0, 1])))
    frame = panel.frame
    shown = [i for i, x in enumerate(places) if frame.left <= x <= frame.right]
    edges = [2 * min(places[i], panel.width - places[i]) for i in shown]
    blocks = level_names(names, min([pitch, *edges]))
    if blocks:
        for i in shown:
            panel.write(blocks[i], places[i], panel.height, "center", follows="x")
        panel.height += max(block.height for block in blocks)
    else:
        shown = shown[:: math.ceil(LABEL_SIZE * LEADING / pitch)]
        blocks = fit_all([names[i] for i in shown], 90, LABEL_SIZE, 2 if pitch > 22 else 1)
        for i, block in zip(shown, blocks, strict=True):
            panel.write_upwards(block, places[i] - block.height / 2, panel.height, "right", "x")
        panel.height += max((block.width for block in blocks), default=0)
    return [places[i] for i in shown]


def level_names(names: Sequence[str], pitch: float) -> list[Block]:
    """The names in columns of this width, or none if that would mangle them."""
    room = pitch - 3
    if pitch >= 70:
        return fit_all(names, room, LABEL_SIZE, 3)
    if any(measure(word, LABEL_SIZE) > room for name in names for word in name.split()):
        return []
    blocks = fit_all(names, room, LABEL_SIZE, 3)
    return [] if is_shortened(blocks) else blocks
