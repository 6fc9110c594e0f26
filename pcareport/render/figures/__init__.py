"""Figures, drawn by matplotlib.

Each chart is first laid out as a `Panel` of marks and words, from the widths of its letters.
Painting then needs no layout engine, which keeps it quick.
"""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

import matplotlib
import matplotlib.figure

from pcareport.document.nodes import Figure
from pcareport.render.figures import svg
from pcareport.render.figures.layout import Sheet, arrange
from pcareport.render.figures.painting import paint
from pcareport.render.fonts import fallback_fonts

__all__ = ["Image", "draw", "export"]

_PNG_DPI = 220
_SETTINGS: dict[Any, Any] = {
    "axes.titley": 1.0,
    "svg.hashsalt": "pcareport",
    "pdf.fonttype": 42,
    "path.simplify": False,
}


@dataclass(frozen=True)
class Image:
    data: bytes
    width: float  # inches
    height: float


# matplotlib subsets fonts for PDF, and fontTools warns of every table that it drops from them.
logging.getLogger("fontTools.subset").addHandler(logging.NullHandler())


def draw(figure: Figure) -> matplotlib.figure.Figure:
    """The figure, with one Axes per panel in the data's coordinates, whatever the rcParams."""
    with _own_settings():
        return paint(_arrange(figure))


def export(figure: Figure, format: Literal["svg", "pdf", "png"]) -> Image:
    """The figure as a file, at most 6.3 inches wide. The same input gives the same bytes.

    The SVG is a single <svg> element, to be embedded inline: in an <img>, a browser would not
    see the page's fonts. Its text is real <text> in `fonts.SERIF` and `fonts.SERIF_BOLD`, which
    the page must embed with every character that the SVG holds. Text that needs any other
    font, or shaping, is drawn as outlines. Its ids are unique to `figure.id`.
    """
    sheet = _arrange(figure)
    with _own_settings(), warnings.catch_warnings():
        # `fallback_fonts` has said so already, and which font to install.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        if format == "svg":
            data = svg.write(sheet, figure.id)
        else:
            file = io.BytesIO()
            metadata = {"CreationDate": None} if format == "pdf" else None
            paint(sheet).savefig(file, format=format, dpi=_PNG_DPI, metadata=metadata)
            data = file.getvalue()
    return Image(data, sheet.width / 72, sheet.height / 72)


def _arrange(figure: Figure) -> Sheet:
    fallback_fonts("".join(_strings(figure.panels)))  # one warning for all that is missing
    return arrange(figure.panels)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _strings(item)
    elif is_dataclass(value):
        yield from _strings(tuple(getattr(value, field.name) for field in fields(value)))


@contextmanager
def _own_settings() -> Iterator[None]:
    defaults, current = matplotlib.rcParamsDefault, matplotlib.rcParams
    names = (name for name in defaults if name not in ("backend", "interactive"))
    changed: dict[Any, Any] = {n: defaults[n] for n in names if current[n] != defaults[n]}
    with matplotlib.rc_context(changed | _SETTINGS):
        yield
