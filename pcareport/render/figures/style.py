"""The look of every figure. Lengths are in points."""

from dataclasses import dataclass
from typing import Any

from pcareport.render import paper

PAGE_WIDTH = paper.TEXT_WIDTH

TITLE_SIZE = 9.5
TEXT_SIZE = 9.0
LABEL_SIZE = 8.0
SMALL_SIZE = 7.0
GAP = 4.0  # between a label and what it names
TICK = 2.5

ACCENT = f"#{paper.ACCENT.lower()}"
SOFT_ACCENT = "#7f9fbf"
CONTRAST = "#a8551e"  # only where two things must be told apart
INK = "#222222"
GREY = "#666666"
SOFT_GREY = "#a6a6a6"
GRID = "#e4e4e4"
WHITE = "#ffffff"

Dashes = tuple[float, ...]
DASHED: Dashes = (4, 2)
DOTTED: Dashes = (1, 1.6)
DASH_DOT: Dashes = (5, 1.6, 1, 1.6)


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 0.6
    dashes: Dashes = ()

    @property
    def style(self) -> dict[str, Any]:
        dashes = (0, tuple(length / self.width for length in self.dashes)) if self.dashes else "-"
        return {"color": self.colour, "linewidth": self.width, "linestyle": dashes}


@dataclass(frozen=True)
class Marker:
    colour: str
    shape: str = "o"  # as matplotlib names them
    size: float = 3.6
    fill: str | None = None  # `colour` when None

    @property
    def style(self) -> dict[str, Any]:
        fill = self.fill or self.colour
        return {"marker": self.shape, "markersize": self.size, "mec": self.colour, "mfc": fill}


AXIS_PEN = Pen(GREY, 0.6)
ZERO_PEN = Pen(SOFT_GREY, 0.6)
LEADER_PEN = Pen("#8c8c8c", 0.35)

# In force while a figure is made, on top of matplotlib's defaults.
SETTINGS: dict[str, Any] = {
    "font.size": LABEL_SIZE, "text.color": INK, "text.parse_math": False,
    "text.hinting": "no_hinting", "path.snap": False, "path.simplify_threshold": 0.25,
    "axes.edgecolor": GREY, "axes.linewidth": 0.6, "axes.facecolor": "none",
    "axes.spines.left": False, "axes.spines.right": False, "axes.spines.top": False,
    "axes.labelsize": TEXT_SIZE, "axes.labelcolor": INK, "axes.labelpad": GAP,
    "axes.titlesize": TITLE_SIZE, "axes.titleweight": "bold", "axes.titley": 1.0,
    "axes.axisbelow": True, "grid.color": GRID, "grid.linewidth": 0.5,
    "xtick.color": GREY, "xtick.labelcolor": INK, "xtick.major.width": 0.6,
    "xtick.major.size": TICK, "xtick.major.pad": 2.8,
    "ytick.color": GREY, "ytick.labelcolor": INK, "ytick.major.width": 0.6,
    "ytick.major.size": TICK, "ytick.major.pad": GAP - TICK, "ytick.left": False,
    "ytick.alignment": "center",
    "lines.markeredgewidth": 0.7, "lines.solid_capstyle": "butt",
    "legend.frameon": False, "legend.borderpad": 0, "legend.borderaxespad": 0,
    "legend.labelspacing": 0.3, "legend.handletextpad": 0.5, "legend.columnspacing": 1.4,
    "svg.hashsalt": "pcareport", "pdf.fonttype": 42,
}  # fmt: skip

_COLOURS = (ACCENT, CONTRAST, "#4a9bc7", "#333333", "#c9971c", "#2e7d6b", "#8a5a9e", "#8c8c8c")
_DASHES = ((), DASHED, DOTTED, DASH_DOT, (8, 2), (2.4, 1.4), (5, 1.4, 1, 1.4, 1, 1.4))
_SHAPES = (
    ("o", 1.0), ("s", 0.9), ("^", 1.1), ("D", 0.8), ("v", 1.1), ("+", 1.25), ("x", 1.0),
    ("p", 1.1), ("*", 1.3),
)  # fmt: skip


def nth_pen(n: int, width: float) -> Pen:
    """Neighbours differ in dash as well as in colour."""
    return Pen(_COLOURS[n % len(_COLOURS)], width, _DASHES[n % len(_DASHES)])


def nth_marker(n: int, size: float) -> Marker:
    shape, scale = _SHAPES[n % len(_SHAPES)]
    return Marker(_COLOURS[n % len(_COLOURS)], shape, size * scale)


def tint(colour: str, strength: float) -> str:
    """From white at 0 to the colour at 1."""
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 + (c - 255) * strength) for c in channels).hex()


def darken(colour: str) -> str:
    """The same hue, dark enough to read as text."""
    channels = bytes.fromhex(colour[1:])
    factor = min(1, 270 / sum(channels))
    return "#" + bytes(round(c * factor) for c in channels).hex()
