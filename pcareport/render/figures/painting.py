"""Turning laid-out panels into matplotlib's artists."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import blended_transform_factory

from pcareport.arrays import Floats
from pcareport.render.figures.layout import Sheet
from pcareport.render.figures.lettering import font_of
from pcareport.render.figures.panel import Areas, Dots, Mark, Panel, Strokes, Words
from pcareport.render.fonts import BUNDLED, SERIF, Font

_MARKER_EDGE = 0.7


class _Unhinted(Figure):
    """Hinting rounds letters to whole pixels, which would undo the layout at low resolutions."""

    def draw(self, renderer: RendererBase) -> None:
        with rc_context({"text.hinting": "no_hinting"}):
            super().draw(renderer)


def paint(
    sheet: Sheet, wanted: Callable[[Words], bool] = lambda _: True, merge: bool = False
) -> Figure:
    """A figure with an Axes for each panel, in the data's own coordinates.

    Only the `wanted` words are written. `merge` makes one path of each set of markers.
    """
    figure = _Unhinted(figsize=(sheet.width / 72, sheet.height / 72))
    for placed in sheet.panels:
        panel, frame = placed.panel, placed.panel.frame
        left, bottom = placed.left + frame.left, sheet.height - placed.top - frame.bottom
        size = np.array([sheet.width, sheet.height] * 2)
        axes = figure.add_axes(tuple(np.array([left, bottom, frame.width, frame.height]) / size))
        axes.set_axis_off()  # ticks are marks and words like any other: Tick objects are slow
        if panel.x.log:
            axes.set_xscale("log")
        if panel.y.log:
            axes.set_yscale("log")
        axes.set_xlim(panel.x.limits)
        axes.set_ylim(panel.y.limits)
        for order, mark in enumerate(panel.marks):
            artist = (
                _merged(mark, panel) if merge and isinstance(mark, Dots) else _artist(mark, panel)
            )
            artist.set_zorder(order / len(panel.marks))
            artist.set_clip_on(not isinstance(mark, Dots) and mark.clipped)
            artist.set_snap(False)
            axes.add_artist(artist)
        for words in filter(wanted, panel.words):
            axes.add_artist(_text(words, panel, axes))
    return figure


def _artist(mark: Mark, panel: Panel) -> Artist:
    match mark:
        case Strokes(lines, pen):
            dashes = (0, tuple(length / pen.width for length in pen.dashes))
            return PathPatch(
                _path(lines, panel, closed=False),
                fill=False,
                edgecolor=pen.colour,
                linewidth=pen.width,
                linestyle=dashes if pen.dashes else "-",
                joinstyle="round",
            )
        case Areas(outlines, colour, opacity):
            path = _path(outlines, panel, closed=True)
            return PathPatch(path, facecolor=(colour, opacity), edgecolor="none", linewidth=0)
        case Dots(points, marker):
            x, y = _in_data(points, panel).T
            return Line2D(
                x,
                y,
                linestyle="none",
                marker=marker.shape,
                markersize=marker.size,
                markerfacecolor=marker.fill or marker.colour,
                markeredgecolor=marker.colour,
                markeredgewidth=_MARKER_EDGE,
            )


def _merged(dots: Dots, panel: Panel) -> Artist:
    """WeasyPrint takes a millisecond over each marker that is an element of its own."""
    marker, points = dots.marker, dots.points[:, None]
    if marker.shape == "o" and marker.fill:
        return _artist(dots, panel)
    if marker.shape == "o":  # a very short line with round ends
        stubs = _path(list(points + np.array([(-0.02, 0), (0.02, 0)])), panel, closed=False)
        width = marker.size + _MARKER_EDGE
        return PathPatch(stubs, fill=False, color=marker.colour, linewidth=width, capstyle="round")
    shape = MarkerStyle(marker.shape)
    outline = shape.get_transform().transform_path(shape.get_path())
    vertices = points + np.asarray(outline.vertices) * (marker.size, -marker.size)
    codes = np.tile(np.asarray(outline.codes), len(points))
    return PathPatch(
        Path(_in_data(vertices.reshape(-1, 2), panel), codes),
        facecolor=marker.fill or marker.colour,
        edgecolor=marker.colour,
        linewidth=_MARKER_EDGE,
    )


def _in_data(points: Floats, panel: Panel) -> Floats:
    points = np.clip(points, -2e3, 2e3) if panel.x.log or panel.y.log else points
    return np.column_stack([panel.x.invert(points[:, 0]), panel.y.invert(points[:, 1])])


def _path(pieces: list[Floats], panel: Panel, closed: bool) -> Path:
    """All the pieces as one path, which is far quicker than an artist for each."""
    ends = np.cumsum([len(piece) + closed for piece in pieces])
    vertices = np.concatenate([part for piece in pieces for part in (piece, piece[: int(closed)])])
    codes = np.full(len(vertices), Path.LINETO)
    codes[0] = codes[ends[:-1]] = Path.MOVETO
    if closed:
        codes[ends - 1] = Path.CLOSEPOLY
    return Path(_in_data(vertices, panel), codes)


def _text(words: Words, panel: Panel, axes: Axes) -> Text:
    frame = panel.frame
    x, across = (words.x - frame.left) / frame.width, axes.transAxes
    y, up = (frame.bottom - words.y) / frame.height, axes.transAxes
    if "x" in words.follows:
        x, across = float(panel.x.invert(words.x)), axes.transData
    if "y" in words.follows:
        y, up = float(panel.y.invert(words.y)), axes.transData
    fonts = dict.fromkeys([SERIF, *(font_of(character, words.bold) for character in words.text)])
    families = list(dict.fromkeys(_register(font) for font in fonts if font))
    weight = "bold" if words.bold else "normal"
    return Text(
        x,
        y,
        words.text,
        color=words.colour,
        fontproperties=FontProperties(family=families, size=words.size, weight=weight),
        horizontalalignment=words.align,
        verticalalignment="baseline",
        rotation=0 if words.upright else 90,
        rotation_mode="anchor",
        parse_math=False,
        transform=across if across is up else blended_transform_factory(across, up),
        clip_on=False,
    )


@cache
def _register(font: Font) -> str:
    """Make a font known to matplotlib, whose list may be older than it is."""
    if font not in BUNDLED:
        fontManager.addfont(font.path)
    return font.family
