"""Figures, drawn by matplotlib. `layout.py` gives each kind of chart its drawing function."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, Literal

import matplotlib
import matplotlib.figure
from matplotlib.font_manager import fontManager

from pcareport.document.charts import Scatter
from pcareport.document.nodes import Figure
from pcareport.document.rewrite import leaves
from pcareport.render import Image
from pcareport.render.figures import style, svg
from pcareport.render.figures.layout import arrange
from pcareport.render.figures.scatter import spots
from pcareport.render.fonts import SANS, SERIF, SERIF_BOLD, Font, fallback_fonts, lacking

_PNG_DPI = 220


# matplotlib subsets fonts for PDF, and fontTools warns of every table that it drops from them.
logging.getLogger("fontTools.subset").addHandler(logging.NullHandler())


def draw(figure: Figure) -> matplotlib.figure.Figure:
    """The figure, with an Axes for each chart, whatever the rcParams."""
    with _own_settings(figure):
        drawing = arrange(figure.panels)
    drawing.set_dpi(100)
    return drawing


def export(figure: Figure, format: Literal["svg", "pdf", "png"]) -> Image:
    """The figure as a file, at most 6.3 inches wide. The same input gives the same bytes.

    The SVG is a single <svg> element, to be embedded inline: in an <img>, a browser would not
    see the page's fonts. Its text is real <text> in `fonts.SERIF` and `fonts.SERIF_BOLD`, which
    the page must embed with every character that the SVG holds. Text that needs any other
    font, or shaping, is drawn as outlines. Its ids are unique to `figure.id`.
    """
    with _own_settings(figure):
        drawing = arrange(figure.panels)
        if format == "svg":
            data = svg.write(drawing, figure.id)
        else:
            file = io.BytesIO()
            metadata = {"CreationDate": None} if format == "pdf" else None
            drawing.savefig(file, format=format, dpi=_PNG_DPI, metadata=metadata, bbox_inches=None)
            data = file.getvalue()
    charts = zip(drawing.axes, figure.panels, strict=True)
    named = (spot for axes, c in charts if isinstance(c, Scatter) for spot in spots(axes, c))
    width, height = drawing.get_size_inches()
    return Image(data, float(width), float(height), tuple(named))


@contextmanager
def _own_settings(figure: Figure) -> Iterator[None]:
    """Our style, and fonts for every character of the figure, until the block ends."""
    drawn = (replace(c, point_names=()) if isinstance(c, Scatter) else c for c in figure.panels)
    text = "".join(leaves(tuple(drawn), str))
    rare = [SANS.family] if lacking(SERIF, text) or lacking(SERIF_BOLD, text) else []
    families = [SERIF.family, *rare, *map(_register, fallback_fonts(text))]
    defaults, current = matplotlib.rcParamsDefault, matplotlib.rcParams
    names = (name for name in defaults if name not in ("backend", "interactive"))
    changed: dict[Any, Any] = {n: defaults[n] for n in names if current[n] != defaults[n]}
    changed |= style.SETTINGS | {"font.family": families}
    with matplotlib.rc_context(changed), warnings.catch_warnings():
        # `fallback_fonts` has said so already, and which font to install.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


@cache
def _register(font: Font) -> str:
    """Make a font known to matplotlib, whose list may be older than it is."""
    fontManager.addfont(font.path)
    return font.family
