"""Upright bars in layers."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pcareport.document.charts import Series, Stacks
from pcareport.render.figures import style
from pcareport.render.figures.axes import add_legend, set_axes
from pcareport.render.figures.frame import Frame
from pcareport.render.figures.geometry import rectangles
from pcareport.render.figures.style import Marker, Pen
from pcareport.render.figures.ticks import limits_for

# Dark and light alternate, so that neighbours differ in grey too.
_UNORDERED = (
    style.ACCENT, "#e3b778", "#2e7d6b", "#a9c8e0", style.CONTRAST, "#c9b8d6", "#666666", "#d0d0d0",
)  # fmt: skip


def draw(frame: Frame, chart: Stacks) -> None:
    """Positive layers pile up from zero, and negative ones down."""
    values, total = chart.values, chart.total
    above, below = np.maximum(values, 0).cumsum(axis=1), np.minimum(values, 0).cumsum(axis=1)
    ends = np.where(values >= 0, above, below)
    left, right = chart.positions - chart.width / 2, chart.positions + chart.width / 2
    bounds = [each for each in (total.lower, total.upper) if each is not None] if total else []
    low, high = limits_for(chart.y, [0], ends, *bounds)
    x_limits, y_limits = limits_for(chart.x, left, right, margin=0.01), (low * below.any(), high)
    set_axes(frame, chart.x, x_limits, chart.y, y_limits, 120)
    count, keys = len(chart.layers), list[tuple[Patch | Line2D, str]]()
    for j, name in enumerate(chart.layers):
        shade = style.tint(style.ACCENT, 1 - 0.85 * (count - 1 - j) / max(count - 1, 1))
        colour = shade if chart.ordered else _UNORDERED[j % len(_UNORDERED)]
        boxes = np.column_stack([left, ends[:, j] - values[:, j], right, ends[:, j]])
        frame.fill(rectangles(boxes[values[:, j] != 0]), colour)
        keys.append((Patch(facecolor=colour, linewidth=0), name))
    frame.rule("y", 0, style.AXIS_PEN)
    if total:
        keys.insert(0, (_draw_total(frame, total, chart.width), total.label))
    add_legend(frame, [(handle, name) for handle, name in keys if name], 12)


def _draw_total(frame: Frame, total: Series, width: float) -> Line2D:
    pen, marker = Pen(style.INK, 1.1), Marker(style.INK, size=2.8, fill=style.WHITE)
    points = np.column_stack([total.x, total.y])
    frame.stroke([points], pen)
    if total.lower is not None and total.upper is not None:
        spans = np.column_stack([total.x, total.lower, total.upper])
        for x, *limits in spans[np.isfinite(spans).all(axis=1)]:
            caps = [[(x - width / 3, y), (x + width / 3, y)] for y in limits]
            frame.stroke([[(x, y) for y in limits], *caps], Pen(style.INK, 0.8))
    frame.dot(points, marker)
    return Line2D([], [], **pen.style, **marker.style)
