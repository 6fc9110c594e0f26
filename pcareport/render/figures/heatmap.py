"""Heat maps. Every negative cell carries a minus sign, so that colour is not needed."""

import math
from dataclasses import replace

import numpy as np
from matplotlib.patches import Patch

from pcareport.document.charts import Heatmap
from pcareport.document.numbers import fixed
from pcareport.render.figures import style
from pcareport.render.figures.frame import Frame, add_legend, name_columns, name_ticks
from pcareport.render.figures.lettering import LEADING, Wrapped, fit, fit_all, measure
from pcareport.render.figures.placement import rectangles
from pcareport.render.figures.style import GAP, LABEL_SIZE, SMALL_SIZE, Pen

_SHADES = 10  # on each side of zero
_LONGEST_REPEATED_NAME = 62.0
_MOST_NUMBERED = 15  # columns; with more, numbers would bury the pattern
_KEY = {-1: "−1", -0.5: "−0.5", 0: "0", 0.5: "0.5", 1: "1"}
_NARROWEST = 190.0  # the key needs this


def is_wide(chart: Heatmap) -> bool:
    return len(chart.columns) > 5 or sum(map(len, chart.columns)) > 45


def draw(frame: Frame, chart: Heatmap) -> None:
    rows, columns, width = max(len(chart.rows), 1), max(len(chart.columns), 1), frame.room.width
    size = LABEL_SIZE if rows <= 28 else SMALL_SIZE
    names = fit_all(chart.rows, 0.38 * width, size, 2 if rows <= 14 else 1)
    left = max((name.width for name in names), default=0) + GAP + 2
    # Long names are not repeated below the columns: they get numbers instead.
    long = left > _LONGEST_REPEATED_NAME + GAP or (width - left) / columns < SMALL_SIZE * LEADING
    numbered = long and chart.rows[:columns] == chart.columns
    if long and not numbered and rows > 1 and chart.rows[:-1] == chart.columns[1:]:
        # A triangle without its diagonal gains an empty row, to name its first column.
        values = np.vstack([np.full(columns, np.nan), chart.values])
        return draw(frame, replace(chart, rows=(chart.columns[0], *chart.rows), values=values))
    indent = measure(str(rows), size) + GAP if numbered else 0
    left, right = left + indent, 6 if numbered else 2
    room = (width - left - right) / columns
    level = max((measure(name, LABEL_SIZE) + 4 for name in chart.columns), default=0)
    usual = 46 if columns <= 6 else 30 if columns <= _MOST_NUMBERED else 16
    titled = columns <= 8 and level > 60 and chart.rows[:1] != chart.columns[1:2]  # these wrap
    across = min(room, max(usual, 90 if titled else level if level <= min(room, 60) else 0))
    spare = max(min(width, _NARROWEST) - left - columns * across - right, 0) / 2
    down = min(17 if rows <= 6 else 14.5, (230 if columns <= _MOST_NUMBERED else 180) / rows)
    down = max([down, *(name.pitch for name in names)])
    frame.resize(left + spare, columns * across, right + spare, rows * down)
    axes = frame.axes
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5), frame_on=False)
    axes.xaxis.set_tick_params(bottom=False, pad=0.5)
    axes.yaxis.set_tick_params(pad=GAP - style.TICK + indent)
    name_ticks(axes.yaxis, names)
    if numbered:
        numbers = [Wrapped((str(i + 1),), size) for i in range(rows)]
        for i, number in enumerate(numbers):
            frame.write(number, -GAP, (i + 0.5) * down, "right", style.GREY)
        stride = math.ceil((numbers[columns - 1].width + 2) / across)
        name_ticks(axes.xaxis, numbers[:columns], stride, color=style.GREY)
    else:
        name_columns(frame, chart.columns)
    _add_cells(frame, chart, across, down, size)
    least = -1 if (chart.values < 0).any() else 0
    keys = [(Patch(color=_colour(x * _SHADES)), text) for x, text in _KEY.items() if x >= least]
    add_legend(frame, keys, 8, title=fit(chart.scale_label, 130, LABEL_SIZE).text)
    return None


def _add_cells(frame: Frame, chart: Heatmap, across: float, down: float, size: float) -> None:
    filled = np.nonzero(np.isfinite(chart.values))
    centres, values = np.column_stack(filled[::-1]), chart.values[filled]
    shades = np.rint(np.clip(values, -1, 1) * _SHADES)
    half = 0.5 - min(0.4, across / 30) / np.array([across, down])
    cells = rectangles(np.hstack([centres - half, centres + half]))
    for shade in np.unique(shades):
        frame.fill(cells[shades == shade], _colour(shade))
    dark = (shades >= 0.7 * _SHADES) | (shades <= -0.9 * _SHADES)
    if len(chart.columns) <= _MOST_NUMBERED and across >= measure("−0.00", SMALL_SIZE) + 1.5:
        size = min(size, LABEL_SIZE if across > 25 else SMALL_SIZE)
        for (x, y), value, white in zip(centres, values, dark, strict=True):
            look = {"color": style.WHITE if white else style.INK, "fontsize": size}
            frame.axes.text(x, y + 0.6 / down, str(fixed(value)), look, ha="center", va="center")
    else:
        signs = centres[:, None] + np.array([(-1, 0), (1, 0)]) * min(1 / 4, 2.2 / across)
        frame.stroke(signs[(shades < 0) & dark], Pen(style.WHITE, 0.7))
        frame.stroke(signs[(shades < 0) & ~dark], Pen(style.INK, 0.5))


def _colour(shade: float) -> str:
    hue = style.ACCENT if shade > 0 else style.CONTRAST if shade < 0 else style.GREY
    return style.tint(hue, 0.06 + 0.94 * (abs(shade) / _SHADES) ** 1.25)
