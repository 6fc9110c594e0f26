"""A chart's legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcareport.render.figures.axes import GAP
from pcareport.render.figures.lettering import LEADING, fit_all
from pcareport.render.figures.panel import Dots, Panel, rectangle
from pcareport.render.figures.style import LABEL_SIZE, Marker, Pen


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    text: str
    pen: Pen | None = None
    marker: Marker | None = None
    shade: str | None = None


def add_legend(panel: Panel, keys: Sequence[Key]) -> None:
    """Below the chart, where it covers nothing: in one row, or else in columns."""
    if not keys:
        return
    sample = 19.0 if any(key.pen for key in keys) else 8.0
    texts = [key.text for key in keys]
    room = panel.width - 2
    blocks = fit_all(texts, min(room - sample - GAP, 192), LABEL_SIZE, 2)
    for columns in range(len(keys), 0, -1):
        widths = [max(b.width for b in blocks[i::columns]) + sample + GAP for i in range(columns)]
        total = sum(widths) + 11 * (columns - 1)
        if total <= room and math.ceil(len(keys) / math.ceil(len(keys) / columns)) == columns:
            break
    frame = panel.frame
    start = float(np.clip(frame.left + (frame.width - total) / 2, 1, max(room - total, 1)))
    panel.height += 3
    for first in range(0, len(keys), columns):
        x, top = start, panel.height + 1.5
        y = top + LABEL_SIZE * LEADING / 2
        row = blocks[first : first + columns]
        for key, block, width in zip(keys[first:], row, widths, strict=False):
            if key.shade:
                middle = x + sample / 2
                panel.fill([rectangle(middle - 4, y - 3, middle + 4, y + 3)], key.shade)
            if key.pen:
                panel.stroke([[(x, y), (x + sample, y)]], key.pen)
            if key.marker:
                panel.marks.append(Dots(np.array([(x + sample / 2, y)]), key.marker))
            panel.write(block, x + sample + GAP, top)
            x += width + 11
        panel.height = top + max(LABEL_SIZE * LEADING, *(block.height for block in row))
