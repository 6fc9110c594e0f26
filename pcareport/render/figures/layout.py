"""Arranging a figure's panels in rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

from pcareport.document.charts import Bars, Chart, Heatmap, Lines, Ranges, Scatter
from pcareport.render.figures import heatmap, lines, rows, scatter
from pcareport.render.figures.lettering import fit_all, measure
from pcareport.render.figures.panel import Panel
from pcareport.render.figures.style import LABEL_SIZE, PAGE_WIDTH, TITLE_SIZE

_GUTTER = 12.0
_ROW_GAP = 9.0
_BORDER = 2.0
_TALLEST_FIGURE = 540.0

_Chart = TypeVar("_Chart", bound=Chart)


@dataclass(frozen=True)
class Placed:
    panel: Panel
    left: float
    top: float


@dataclass(frozen=True)
class Sheet:
    width: float
    height: float
    panels: list[Placed]


def arrange(charts: Sequence[Chart]) -> Sheet:
    """Frames give way if long titles and legends would make the figure taller than a page."""
    room = _TALLEST_FIGURE
    for _ in range(3):
        sheet = _stack(charts, room)
        if sheet.height < _TALLEST_FIGURE + 15:
            break
        room -= sheet.height - _TALLEST_FIGURE
    return sheet


def _stack(charts: Sequence[Chart], room: float) -> Sheet:
    """Frames line up along each row, below their titles. Rows start at the left."""
    placed: list[Placed] = []
    top, width = _BORDER, 1.0
    for row, panels, starts in _rows(charts, room):
        heights = _add_titles(row, panels)
        level = top + heights + max(panel.frame.top for panel in panels)
        for panel, left in zip(panels, starts, strict=True):
            placed.append(Placed(panel, left, level - panel.frame.top))
            width = max(width, left + panel.width)
        top = max(item.top + item.panel.height for item in placed) + _ROW_GAP
    return Sheet(
        math.ceil(width * 10 - 0.01) / 10, round(max(top - _ROW_GAP + _BORDER, 1), 1), placed
    )


def _rows(
    charts: Sequence[Chart], room: float
) -> Iterator[tuple[Sequence[Chart], list[Panel], list[float]]]:
    """Each row's charts, their panels, and where these start."""
    bars = [chart for chart in charts if isinstance(chart, Bars)]
    if len(bars) == len(charts) > 1 and len({chart.labels for chart in bars}) == 1:
        longest = max((measure(label, LABEL_SIZE) for label in bars[0].labels), default=0)
        count = math.ceil(len(bars) / (4 if longest < 90 else 3))
        columns = math.ceil(len(bars) / count)
        for row in _batches(bars, columns):
            panels = rows.lay_out_bars(row, PAGE_WIDTH, _tallest_frame(room, count), bars, columns)
            yield row, panels, [sum(p.width for p in panels[:i]) for i in range(len(row))]
        return
    plan = [
        (row, columns)
        for wide, group in groupby(charts, _needs_full_width)
        for run in [list(group)]
        for columns in [1 if wide or len(run) == 1 else 2]
        for row in _batches(run, columns)
    ]
    for row_charts, columns in plan:
        width = (PAGE_WIDTH - _GUTTER * (columns - 1)) / columns
        wanted = max(_frame_height(chart, columns, len(charts)) for chart in row_charts)
        tallest = _tallest_frame(room, len(plan))
        height = min(wanted, tallest)
        panels = [_lay_out(chart, width, height, tallest, bars) for chart in row_charts]
        level = max(panel.frame.height for panel in panels)
        for i, chart in enumerate(row_charts):
            if isinstance(chart, Bars) and panels[i].frame.height < level:
                (panels[i],) = rows.lay_out_bars([chart], width, tallest, bars, stretch=level)
        if columns == 1 and len(charts) > 1:
            yield row_charts, panels, [(PAGE_WIDTH - panels[0].width) / 2]
        else:
            yield row_charts, panels, [i * (width + _GUTTER) for i in range(len(panels))]


def _batches(charts: Sequence[_Chart], size: int) -> list[Sequence[_Chart]]:
    return [charts[first : first + size] for first in range(0, len(charts), size)]


def _tallest_frame(room: float, count: int) -> float:
    """So that this many rows of panels, with their titles and axes, fit in the room."""
    return max(room / count - 55, 50)


def _needs_full_width(chart: Chart) -> bool:
    match chart:
        case Lines():
            long = chart.x.scale == "years" or len(chart.x.categories) > 14
            return long or lines.is_named_at_ends(chart)
        case Scatter():
            texts = [a.text for a in chart.arrows] + [label.text for label in chart.labels]
            lettering = sum(min(measure(text, LABEL_SIZE), 210) for text in texts)
            return len(chart.arrows) > 14 or lettering > 1100
        case Heatmap():
            return len(chart.columns) > 5
    return False


def _frame_height(chart: Chart, columns: int, count: int) -> float:
    if isinstance(chart, Scatter) and (chart.equal_scales or chart.arrows or chart.unit_circle):
        return 165 if columns > 1 else 225 if len(chart.labels) + len(chart.arrows) <= 25 else 270
    if isinstance(chart, Scatter) and columns == 1:
        return 175 if len(chart.labels) <= 15 else 240 if len(chart.labels) <= 35 else 280
    if isinstance(chart, Bars):
        return 0
    if isinstance(chart, Lines) and chart.x.categories and columns > 1:
        return 105
    if columns == 1 and count > 1:
        return 85 if isinstance(chart, Lines) and chart.x.scale == "years" else 135
    return 135


def _lay_out(
    chart: Chart, width: float, height: float, tallest: float, bars: Sequence[Bars]
) -> Panel:
    match chart:
        case Lines():
            return lines.lay_out(chart, width, height)
        case Scatter():
            return scatter.lay_out(chart, width, height, alone=width == PAGE_WIDTH)
        case Bars():
            return rows.lay_out_bars([chart], width, tallest, bars)[0]
        case Ranges():
            return rows.lay_out_ranges(chart, width, tallest)
        case Heatmap():
            return heatmap.lay_out(chart, width)


def _add_titles(charts: Sequence[Chart], panels: Sequence[Panel]) -> float:
    """Write the titles above the panels, and return the height that they take."""
    # A title starts at its frame when that leaves it room, and else at its panel's edge.
    shared = len(panels) > 1 and min(panel.frame.left for panel in panels) < 8
    lefts = [
        panel.frame.left
        if shared or measure(chart.title, TITLE_SIZE, True) < panel.width - panel.frame.left - 2
        else 1.0
        for chart, panel in zip(charts, panels, strict=True)
    ]
    room = min(panel.width - left for panel, left in zip(panels, lefts, strict=True)) - 2
    size = TITLE_SIZE if room > 150 else 8.5
    titles = fit_all([chart.title for chart in charts], room, size, 3, bold=True)
    height = max(title.height + 3 * bool(title.lines) for title in titles)
    clearance = max(panel.frame.top for panel in panels)
    for title, panel, left in zip(titles, panels, lefts, strict=True):
        panel.write(title, left, panel.frame.top - clearance - height)
    return height
