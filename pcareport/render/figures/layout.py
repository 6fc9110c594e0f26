"""Arranging a figure's charts in rows.

A new chart is a node in `document/charts.py`, and a function `draw(frame, chart)` in `_KINDS`. That
function calls `set_axes`, and then draws on `frame.axes` with any of matplotlib's methods.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D

from pcareport.document import charts as kinds
from pcareport.document.charts import Chart
from pcareport.render.figures import bars, heatmap, lines, scatter, svg
from pcareport.render.figures.frame import Frame, Room, font
from pcareport.render.figures.lettering import fit_all, measure
from pcareport.render.figures.style import LABEL_SIZE, PAGE_WIDTH, TITLE_SIZE

_GUTTER = 12.0
_ROW_GAP = 9.0
_BORDER = 2.0
_CLEARANCE = 5.0  # half a tick label stands above a frame
_TALLEST_FIGURE = 540.0

# For each kind of chart: what draws it, and whether one needs a row to itself.
_KINDS: dict[type, tuple[Callable[[Frame, Any], None], Callable[[Any], bool]]] = {
    kinds.Lines: (lines.draw, lines.is_wide),
    kinds.Scatter: (scatter.draw, scatter.is_wide),
    kinds.Heatmap: (heatmap.draw, heatmap.is_wide),
    kinds.Dendrogram: (lines.draw_tree, lambda _: True),
    kinds.Bars: (bars.draw_bars, lambda _: False),
    kinds.Ranges: (bars.draw_ranges, lambda _: False),
    kinds.Stacks: (bars.draw_stacks, lambda _: True),
}


class _Figure(Figure):
    def draw(self, renderer: RendererBase) -> None:
        """Hinting rounds letters to whole pixels, which would undo the layout on a screen."""
        with rc_context({"text.hinting": "no_hinting"}):
            super().draw(renderer)

    def savefig(self, fname: Any, **options: Any) -> None:
        """The file grows to hold whatever labels were added."""
        options = {"bbox_inches": "tight", "pad_inches": 0.03, **options}
        super().savefig(fname, **options)


def arrange(charts: tuple[Chart, ...]) -> Figure:
    """Frames give way if long titles and legends would make the figure taller than a page."""
    room = _TALLEST_FIGURE
    for _ in range(3):
        figure = _stack(charts, room)
        if (excess := figure.bbox.height - _TALLEST_FIGURE) < 15:
            break
        room -= excess
    return figure


def _stack(charts: tuple[Chart, ...], room: float) -> Figure:
    """Frames line up along each row, below their titles."""
    figure, renderer = _Figure(figsize=(1, 1), dpi=72), svg.Renderer()
    plan, shared = list(_rows(charts)), bool(bars.shared_labels(charts))
    placed, top, width = [], _BORDER, 1.0
    for row, columns in plan:
        cell = PAGE_WIDTH if shared else (PAGE_WIDTH - _GUTTER * (columns - 1)) / columns
        offer = Room(cell, max(room / len(plan) - 55, 50), row, charts, columns)
        frames = [Frame(figure.add_axes((0, 0, 1, 1), autoscale_on=False), offer) for _ in row]
        for frame, chart in zip(frames, row, strict=True):
            draw, _ = _KINDS[type(chart)]
            draw(frame, chart)
        top += _add_titles(row, frames, shared) + _CLEARANCE
        left = 0.0
        for frame in frames:
            whole = frame.left + frame.width + frame.right
            if offer.alone and len(charts) > 1:
                left = (PAGE_WIDTH - whole) / 2
            placed.append((frame, left + frame.left, top))
            width = max(width, left + whole)
            left += whole if shared else cell + _GUTTER
        top += max(_depth(frame, renderer) for frame in frames) + _ROW_GAP
    width, height = math.ceil(width * 10 - 0.01) / 10, round(max(top - _ROW_GAP + _BORDER, 1), 1)
    figure.set_size_inches(width / 72, height / 72)
    for frame, left, top in placed:
        bottom = 1 - (top + frame.height) / height
        frame.axes.set_position((left / width, bottom, frame.width / width, frame.height / height))
        frame.axes.set_in_layout(True)
    return figure


def _rows(charts: Sequence[Chart]) -> Iterator[tuple[tuple[Chart, ...], int]]:
    """Each row's charts, and the number of columns that it has room for."""
    for wide, group in groupby(charts, lambda chart: _KINDS[type(chart)][1](chart)):
        run = tuple(group)
        columns = 1 if wide else min(len(run), 2)
        if labels := bars.shared_labels(charts):
            most = 4 if max(measure(label, LABEL_SIZE) for label in labels) < 90 else 3
            columns = math.ceil(len(run) / math.ceil(len(run) / most))
        yield from ((run[i : i + columns], columns) for i in range(0, len(run), columns))


def _depth(frame: Frame, renderer: RendererBase) -> float:
    """From the top of a frame to the foot of what stands below it."""
    parts = filter(None, (frame.axes.xaxis, frame.axes.get_legend()))
    boxes = [part.get_tightbbox(renderer) for part in parts]
    return max([frame.height + _CLEARANCE, *(-box.y0 for box in boxes if box is not None)])


def _add_titles(charts: Sequence[Chart], frames: Sequence[Frame], shared: bool) -> float:
    """Return the height that they take. One that is too long for its frame starts further left."""
    outdents = [
        0 if shared or measure(c.title, TITLE_SIZE, True) < f.width + f.right - 2 else f.left - 1
        for c, f in zip(charts, frames, strict=True)
    ]
    room = min(f.width + f.right + outdent for f, outdent in zip(frames, outdents, strict=True)) - 2
    size = TITLE_SIZE if room > 150 else 8.5
    titles = fit_all([chart.title for chart in charts], room, size, 3, bold=True)
    height = max(title.height + 3 * bool(title.lines) for title in titles)
    for title, frame, outdent in zip(titles, frames, outdents, strict=True):
        pad = height + _CLEARANCE - 1
        text = frame.axes.set_title(title.text, pad=pad, ha="left", va="top", **font(title))
        # Moved by its transform, which a later `set_title` resets along with the alignment.
        shift = Affine2D().translate(-0.5 - outdent / frame.width, 0)
        text.set_transform(shift + text.get_transform())
    return height
