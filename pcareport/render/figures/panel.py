"""A chart, laid out: marks and words at points measured from its top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pcareport.arrays import Floats, Mask
from pcareport.render.figures.lettering import LEADING, Block
from pcareport.render.figures.scales import Scale
from pcareport.render.figures.style import INK, Marker, Pen

Align = Literal["left", "center", "right"]
Follows = Literal["", "x", "y", "xy"]  # the data coordinates that a thing is tied to

_BASELINE = 0.81  # below the top of a line, in font sizes


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, points: Floats) -> Mask:
        x, y = points.T
        across = (x >= self.left - 0.01) & (x <= self.right + 0.01)
        return across & (y >= self.top - 0.01) & (y <= self.bottom + 0.01)


@dataclass(frozen=True)
class Strokes:
    lines: list[Floats]
    pen: Pen
    clipped: bool = False


@dataclass(frozen=True)
class Areas:
    outlines: list[Floats]
    colour: str
    opacity: float = 1.0
    clipped: bool = False


@dataclass(frozen=True)
class Dots:
    points: Floats
    marker: Marker


Mark: TypeAlias = Strokes | Areas | Dots


@dataclass(frozen=True)
class Words:
    """One line of text, anchored on its baseline."""

    text: str
    x: float
    y: float
    size: float
    align: Align
    colour: str = INK
    bold: bool = False
    upright: bool = True  # else it reads from bottom to top
    follows: Follows = ""


@dataclass
class Panel:
    """Marks are painted in order, and words above them all."""

    width: float
    height: float
    x: Scale
    y: Scale
    marks: list[Mark] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)

    @property
    def frame(self) -> Box:
        """Where the data go."""
        return Box(min(self.x.ends), min(self.y.ends), max(self.x.ends), max(self.y.ends))

    def locate(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.column_stack([self.x(x), self.y(y)])

    def stroke(self, lines: Iterable[ArrayLike], pen: Pen, clipped: bool = False) -> None:
        if drawn := [np.asarray(line, dtype=float) for line in lines]:
            self.marks.append(Strokes(drawn, pen, clipped))

    def fill(
        self, outlines: Iterable[ArrayLike], colour: str, opacity: float = 1, clipped: bool = False
    ) -> None:
        if drawn := [np.asarray(outline, dtype=float) for outline in outlines]:
            self.marks.append(Areas(drawn, colour, opacity, clipped))

    def dot(self, points: Floats, marker: Marker) -> None:
        """Those of the points that lie in the frame."""
        if (inside := points[self.frame.holds(points)]).size:
            self.marks.append(Dots(inside, marker))

    def write(
        self,
        block: Block,
        x: float,
        top: float,
        align: Align = "left",
        colour: str = INK,
        follows: Follows = "",
    ) -> None:
        for i, line in enumerate(block.lines):
            y = top + (i * LEADING + _BASELINE) * block.size
            self.words.append(
                Words(line, x, y, block.size, align, colour, block.bold, True, follows)
            )

    def write_upwards(
        self, block: Block, left: float, y: float, align: Align, follows: Follows = ""
    ) -> None:
        for i, line in enumerate(block.lines):
            x = left + (i * LEADING + _BASELINE) * block.size
            self.words.append(Words(line, x, y, block.size, align, upright=False, follows=follows))


def rectangle(left: float, top: float, right: float, bottom: float) -> Floats:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
