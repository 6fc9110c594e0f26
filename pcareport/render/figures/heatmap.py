"""Heat maps. Every negative cell carries a minus sign, so that colour is not needed."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Mask
from pcareport.document.charts import Heatmap
from pcareport.document.numbers import fixed
from pcareport.render.figures import style
from pcareport.render.figures.axes import GAP, level_names
from pcareport.render.figures.lettering import LEADING, Block, fit, fit_all, is_shortened, measure
from pcareport.render.figures.panel import Panel, rectangle
from pcareport.render.figures.scales import Scale
from pcareport.render.figures.style import LABEL_SIZE, SMALL_SIZE, Pen

_SHADES = 10  # on each side of zero
_DARK = 0.7  # cells beyond this take white lettering
_LONGEST_UPRIGHT_NAME = 62.0
_MOST_NUMBERED = 15  # columns; with more, numbers would bury the pattern
_NARROWEST = 190.0  # the key needs this


def lay_out(chart: Heatmap, width: float) -> Panel:
    rows, columns = max(len(chart.rows), 1), max(len(chart.columns), 1)
    size = LABEL_SIZE if rows <= 28 else SMALL_SIZE
    names = fit_all(chart.rows, 0.38 * width, size, 2 if rows <= 14 else 1)
    left = max((name.width for name in names), default=0) + GAP + 2
    # Long names are not repeated below the columns: they get numbers instead.
    long = left > _LONGEST_UPRIGHT_NAME + GAP or (width - left) / columns < SMALL_SIZE * LEADING
    numbered = long and chart.rows[:columns] == chart.columns
    if long and not numbered and rows > 1 and chart.rows[:-1] == chart.columns[1:]:
        # A triangle without its diagonal gains an empty row, to name its first column.
        values = np.vstack([np.full(columns, np.nan), chart.values])
        return lay_out(replace(chart, rows=(chart.columns[0], *chart.rows), values=values), width)
    indent = measure(str(rows), size) + GAP if numbered else 0
    left += indent
    room = (width - left - 2) / columns
    level = max((measure(name, LABEL_SIZE) + 4 for name in chart.columns), default=0)
    usual = 46 if columns <= 6 else 30 if columns <= _MOST_NUMBERED else 16
    across = min(room, max(usual, level if level <= min(room, 60) else 0))
    left += max(min(width, _NARROWEST) - left - columns * across - 2, 0) / 2
    down = max(
        [
            min(17 if rows <= 6 else 14.5, (230 if columns <= _MOST_NUMBERED else 180) / rows),
            *(name.pitch for name in names),
        ]
    )
    x = Scale((-0.5, columns - 0.5), (left, left + columns * across))
    y = Scale((rows - 0.5, -0.5), (2 + rows * down, 2))
    panel = Panel(max(x.ends[1] + 2, min(width, _NARROWEST)), y.ends[0] + 3, x, y)
    for i, (name, level) in enumerate(zip(names, y(np.arange(rows)), strict=False)):
        panel.write(name, left - GAP - indent, level - name.height / 2, "right", follows="y")
        if numbered:
            number = Block((str(i + 1),), size)
            panel.write(number, left - GAP, level - number.height / 2, "right", style.GREY, "y")
    if numbered:
        _number_columns(panel, columns, across, size)
    else:
        _name_columns(panel, chart.columns, across)
    filled = np.nonzero(np.isfinite(chart.values))
    centres, values = panel.locate(*filled[::-1]), chart.values[filled]
    _add_cells(panel, centres, values, np.array([across, down]) / 2 - min(0.4, across / 30))
    if columns <= _MOST_NUMBERED and across >= measure("−0.00", SMALL_SIZE) + 1.5:
        _add_numbers(panel, centres, values, min(size, LABEL_SIZE if across > 25 else SMALL_SIZE))
    else:
        _add_minus_signs(panel, centres, values, min(across / 4, 2.2))
    _add_key(panel, chart.scale_label)
    return panel


def _number_columns(panel: Panel, count: int, pitch: float, size: float) -> None:
    stride = math.ceil((measure(str(count), size) + 2) / pitch)
    for j in range(stride - 1, count, stride):
        number = Block((str(j + 1),), size)
        x = min(float(panel.x(j)), panel.width - number.width / 2)
        panel.write(number, x, panel.height, "center", style.GREY, "x")
    panel.height += size * LEADING


def _name_columns(panel: Panel, names: Sequence[str], pitch: float) -> None:
    places = panel.x(np.arange(len(names)))
    if blocks := level_names(names, pitch):
        for block, x in zip(blocks, places, strict=True):
            panel.write(block, x, panel.height, "center", follows="x")
        panel.height += max(block.height for block in blocks)
        return
    size = LABEL_SIZE if pitch >= LABEL_SIZE * LEADING else SMALL_SIZE
    blocks = fit_all(names, _LONGEST_UPRIGHT_NAME, size)
    if is_shortened(blocks):
        blocks = fit_all(names, 90, size, int(np.clip((pitch - 2) // (size * LEADING), 1, 3)))
    stride = math.ceil(size * LEADING / pitch)
    for block, x in zip(blocks[::stride], places[::stride], strict=True):
        panel.write_upwards(block, x - block.height / 2, panel.height, "right", "x")
    panel.height += max((block.width for block in blocks), default=0)


def _add_cells(panel: Panel, centres: Floats, values: Floats, half: Floats) -> None:
    shades = np.rint(np.clip(values, -1, 1) * _SHADES)
    cells = centres[:, None] + rectangle(-1, -1, 1, 1) * half
    for shade in np.unique(shades):
        hue = style.ACCENT if shade > 0 else style.CONTRAST if shade < 0 else style.GREY
        strength = 0.06 + 0.94 * (abs(shade) / _SHADES) ** 1.25
        panel.fill(cells[shades == shade], style.tint(hue, strength))


def _is_dark(values: Floats) -> Mask:
    return np.abs(np.rint(values * _SHADES)) >= np.where(values > 0, _DARK, 0.9) * _SHADES


def _add_numbers(panel: Panel, centres: Floats, values: Floats, size: float) -> None:
    for (x, y), value, dark in zip(centres, values, _is_dark(values), strict=True):
        block = Block((str(fixed(value)),), size)
        panel.write(block, x, y - 0.48 * size, "center", style.WHITE if dark else style.INK, "xy")


def _add_minus_signs(panel: Panel, centres: Floats, values: Floats, half: float) -> None:
    signs = centres[:, None] + np.array([(-half, 0), (half, 0)])
    negative, dark = np.rint(values * _SHADES) < 0, _is_dark(values)
    panel.stroke(signs[negative & dark], Pen(style.WHITE, 0.7))
    panel.stroke(signs[negative & ~dark], Pen(style.INK, 0.5))


def _add_key(panel: Panel, label: str) -> None:
    values = np.linspace(-1, 1, _SHADES + 1)
    pitch = min(12.0, (panel.width - 12) / len(values))
    half = pitch * len(values) / 2
    frame = panel.frame
    middle = float(np.clip(frame.left + frame.width / 2, half + 4, panel.width - half - 4))
    centres = np.column_stack(
        [middle + values * (half - pitch / 2), np.full(len(values), panel.height + 11)]
    )
    _add_cells(panel, centres, values, np.array([pitch / 2 - 0.3, 3.2]))
    _add_minus_signs(panel, centres, values, 2)
    for (x, y), text in zip(centres[:: _SHADES // 2], ("−1", "0", "1"), strict=True):
        panel.write(Block((text,), LABEL_SIZE), x, y + 5, "center")
    block = fit(label, 2 * half, LABEL_SIZE, 2)
    if block.width + 2 * GAP < middle - half:
        panel.write(block, middle - half - 6, panel.height + 6.5, "right")
        panel.height += 16 + LABEL_SIZE * LEADING
    else:
        panel.height += 16 + LABEL_SIZE * LEADING
        panel.write(block, middle, panel.height, "center")
        panel.height += block.height
