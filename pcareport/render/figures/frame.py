"""The Axes on which one chart is drawn: its size on the page, and axes and a legend that fit."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import matplotlib.axis
import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from pcareport.arrays import Floats, Mask
from pcareport.document.charts import Axis, Chart
from pcareport.render.figures.lettering import LEADING, Wrapped, fit, fit_all, is_shortened, measure
from pcareport.render.figures.style import GAP, INK, LABEL_SIZE, PAGE_WIDTH, TEXT_SIZE, Marker, Pen
from pcareport.render.figures.ticks import Limits, set_ticks

Align = Literal["left", "center", "right"]

RIGHT = 9.0  # the usual margin beside a frame


class Room(NamedTuple):
    """What the figure offers a chart, in points."""

    width: float  # for the frame and the labels beside it
    tallest: float  # for the frame alone
    row: tuple[Chart, ...]  # the charts that stand side by side
    figure: tuple[Chart, ...]
    columns: int = 1

    @property
    def alone(self) -> bool:
        return self.width == PAGE_WIDTH and self.columns == 1


@dataclass
class Frame:
    """Marks are drawn in the data's values, and labels placed in points from the top left.

    Until the figure is arranged it is one inch square, with a pixel to the point.
    """

    axes: Axes
    room: Room
    width: float = field(init=False)
    height: float = field(init=False)
    left: float = field(init=False)  # the margins that labels take
    right: float = field(init=False)

    def resize(self, left: float, width: float, right: float, height: float) -> None:
        self.left, self.width, self.right, self.height = left, width, right, height
        self.axes.set_position((0, -height / 72, width / 72, height / 72))

    def locate(self, values: ArrayLike) -> Floats:
        """Pairs of values as points."""
        pairs = np.asarray(values, dtype=float)
        # An affine transform would spread a NaN or an infinity to the other coordinate.
        finite = np.nan_to_num(pairs.reshape(-1, 2), nan=1, posinf=1e200, neginf=-1e200)
        points = self.axes.transData.transform(finite).reshape(pairs.shape) * (1, -1)
        return np.where(np.isnan(pairs), np.nan, np.clip(points, -1e5, 1e5))

    def values(self, points: ArrayLike) -> Floats:
        """Points as pairs of values."""
        pairs = np.asarray(points, dtype=float) * (1, -1)
        return self.axes.transData.inverted().transform(pairs.reshape(-1, 2)).reshape(pairs.shape)

    def holds(self, points: Floats) -> Mask:
        return np.all((points >= -0.01) & (points <= (self.width + 0.01, self.height + 0.01)), -1)

    def stroke(self, lines: Iterable[ArrayLike], pen: Pen, **style: Any) -> None:
        """Many lines as one artist, which is far quicker than one for each."""
        if parts := [part for line in lines for part in (np.asarray(line), [(np.nan, np.nan)])]:
            x, y = np.vstack(parts[:-1]).T
            self.axes.add_line(Line2D(x, y, **pen.style, **style))

    def rule(self, axis: str, value: float, pen: Pen, **style: Any) -> None:
        """A line across the frame, at a value on the "x" or the "y" axis."""
        (self.axes.axvline if axis == "x" else self.axes.axhline)(value, **pen.style, **style)

    def fill(self, outlines: Iterable[Floats], colour: str, **style: Any) -> None:
        """Many shapes as one artist. A shape that winds the other way is a hole."""
        if paths := [Path(np.vstack([each, each[:1]]), closed=True) for each in outlines]:
            shape = Path.make_compound_path(*paths)
            self.axes.add_artist(PathPatch(shape, facecolor=colour, linewidth=0, **style))

    def dot(self, values: Floats, marker: Marker, **style: Any) -> None:
        """Those of the points that lie in the frame."""
        if len(inside := values[self.holds(self.locate(values))]):
            x, y = inside.T
            self.axes.add_line(Line2D(x, y, linestyle="", clip_on=False, **marker.style, **style))

    def write(self, label: Wrapped, x: float, y: float, align: Align, colour: str = INK) -> None:
        """Text whose middle is `y` points down."""
        across, up = self.values([x, y])
        self.axes.text(across, up, label.text, color=colour, ha=align, va="center", **font(label))


def font(label: Wrapped) -> dict[str, Any]:
    """The properties of a matplotlib text that set it as it was measured."""
    return {"fontsize": label.size, "linespacing": LEADING if label.lines[1:] else "normal"}


def set_axes(
    frame: Frame,
    x: Axis,
    x_limits: Limits,
    y: Axis,
    y_limits: Limits,
    height: float,
    *,
    width: float | None = None,
    right: float = RIGHT,
    equal_scales: bool = False,
) -> None:
    """Two axes and a grid, in a frame of this height. With its labels it takes `width`."""
    axes, width, height = frame.axes, width or frame.room.width, min(height, frame.room.tallest)
    label = fit(y.label, height, TEXT_SIZE, 3)
    axes.set_ylabel(label.text, **font(label))
    _set_scale(frame, "y", y)
    # Charts over time are stacked, and a common margin lines them up.
    left, needed = 0.0, label.height + 2 * GAP + (23 if x.scale == "years" else 8)
    while needed > left:  # the limits depend on the margin, and the margin on the ticks
        left, across, up = needed, x_limits, y_limits
        if equal_scales:
            across, up = _equalize(x_limits, y_limits, (width - left - right) / height)
        axes.set_ylim(up)
        ticks = set_ticks(axes.yaxis, y.scale, height)
        widths = [measure(text, LABEL_SIZE) for text in ticks.values()]
        needed = label.height + 2 * GAP + 1 + max(widths, default=0)
    frame.resize(left, width - left - right, right, height)
    axes.yaxis.grid(True)
    set_x_axis(frame, x, across)
    if equal_scales:
        frame.resize(left, frame.width, frame.right, frame.width * np.ptp(up) / np.ptp(across))
        axes.set_aspect("equal")


def set_x_axis(frame: Frame, axis: Axis, limits: Limits) -> None:
    """The frame gives way to a first or last label that is too long for its margin."""
    axes = frame.axes
    _set_scale(frame, "x", axis)
    axes.set_xlim(limits)
    if axis.categories:
        name_columns(frame, axis.categories)
    elif ticks := set_ticks(axes.xaxis, axis.scale, frame.width):
        places = frame.locate([(value, 1) for value in ticks])[:, 0]
        halves = np.array([measure(text, LABEL_SIZE) / 2 + 0.5 for text in ticks.values()])
        left = max(frame.left, *(halves - places))
        right = max(frame.right, *(places + halves - frame.width))
        frame.resize(
            left, frame.left + frame.width + frame.right - left - right, right, frame.height
        )
    label = fit(axis.label, frame.width, TEXT_SIZE, 3)
    axes.set_xlabel(label.text, labelpad=3, **font(label))


def name_columns(frame: Frame, names: Sequence[str]) -> None:
    """Level where the names fit, else upwards, leaving some out if even that is too tight."""
    pitch = frame.width / float(np.ptp(frame.axes.get_xlim()))
    wrapped = fit_all(names, pitch - 3, LABEL_SIZE, 3)
    longest = max((measure(word, LABEL_SIZE) for name in names for word in name.split()), default=0)
    if pitch >= 70 or (longest <= pitch - 3 and not is_shortened(wrapped)):
        name_ticks(frame.axes.xaxis, wrapped)
        return
    size = LABEL_SIZE if pitch >= LABEL_SIZE * LEADING else LABEL_SIZE - 1
    wrapped = fit_all(names, 62, size)
    if is_shortened(wrapped):
        wrapped = fit_all(names, 90, size, int(np.clip((pitch - 2) // (size * LEADING), 1, 3)))
    stride = math.ceil(size * LEADING / pitch)
    name_ticks(frame.axes.xaxis, wrapped, stride, rotation=90, multialignment="right")


def name_ticks(
    target: matplotlib.axis.Axis, names: Sequence[Wrapped], stride: int = 1, **style: Any
) -> None:
    """Put the names at 0, 1, 2, …, or only at every so many."""
    (start, end), shown = target.get_view_interval(), names[::stride]
    target.set_ticks(range(0, len(names), stride), [name.text for name in shown])
    target.set_view_interval(start, end, ignore=True)
    for tick, name in zip(target.get_major_ticks(len(shown)), shown, strict=True):
        tick.label1.set(**font(name), **style)


def _set_scale(frame: Frame, name: str, axis: Axis) -> None:
    if axis.scale == "log":
        frame.axes.set(**{f"{name}scale": "log"})
        frame.axes.minorticks_off()


def _equalize(x: Limits, y: Limits, aspect: float) -> tuple[Limits, Limits]:
    """Widen one pair of limits, so that a unit is as long on both axes."""
    ratio = abs((x[1] - x[0]) / (y[1] - y[0])) / aspect

    def widen(limits: Limits, factor: float) -> Limits:
        extra = (limits[1] - limits[0]) * max(factor - 1, 0) / 2
        return limits[0] - extra, limits[1] + extra

    return widen(x, 1 / ratio), widen(y, ratio)


def add_legend(frame: Frame, keys: Sequence[tuple[Any, str]], sample: float, **style: Any) -> None:
    """Handles and their names below the chart, in as few rows as fit. A handle is `sample` wide."""
    if not keys:
        return
    room = frame.left + frame.width + frame.right - 2
    names = fit_all([text for _, text in keys], min(room - sample - GAP, 192), LABEL_SIZE, 2)
    for rows in range(1, len(keys) + 1):
        columns = np.array_split([name.width for name in names], math.ceil(len(keys) / rows))
        if (width := sum(max(column) + sample + GAP + 11.2 for column in columns) - 11.2) <= room:
            break
    legend = _LegendBelow(
        frame.axes, [handle for handle, _ in keys], [name.text for name in names],
        loc="upper center", ncols=len(columns), handlelength=sample / LABEL_SIZE, **style,
    )  # fmt: skip
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(**font(name))
    # It is centred on the frame, as far as the margins allow.
    free = (frame.width - width) / 2 - 1
    legend.shift = max(-free - frame.left, 0) - max(-free - frame.right, 0)
    frame.axes.legend_ = legend


class _LegendBelow(Legend):
    """A legend that stays below the x axis, whatever labels that is given later."""

    shift = 0.0  # to the right, in points

    def get_bbox_to_anchor(self) -> Bbox:
        assert self.axes
        frame, point = self.axes.bbox, self.axes.figure.dpi / 72
        label = self.axes.xaxis.label  # has its place even when it is empty
        foot = label.get_window_extent().y0 if label.get_text() else label.get_position()[1]
        top = foot - 4 * point
        return Bbox([[frame.x0, top], [frame.x1, top]]).translated(self.shift * point, 0)
