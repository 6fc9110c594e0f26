"""The Axes on which one chart is drawn, with its size on the page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from pcareport.arrays import Floats, Mask
from pcareport.document.charts import Chart
from pcareport.render.figures.lettering import LEADING, Wrapped
from pcareport.render.figures.style import INK, PAGE_WIDTH, Marker, Pen

Align = Literal["left", "center", "right"]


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
