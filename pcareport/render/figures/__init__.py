"""Figures, drawn by matplotlib."""

import io
from dataclasses import dataclass
from typing import Literal

import matplotlib
import matplotlib.figure

from pcareport.document.nodes import Figure


@dataclass(frozen=True)
class Image:
    data: bytes
    width: float  # inches
    height: float


def draw(figure: Figure) -> matplotlib.figure.Figure:
    drawing = matplotlib.figure.Figure(figsize=(6.3, 2.6))
    for i, panel in enumerate(figure.panels, 1):
        axes = drawing.add_subplot(1, len(figure.panels), i)
        axes.set_title(panel.title, parse_math=False, family="STIXGeneral")
    return drawing


def export(figure: Figure, format: Literal["svg", "pdf", "png"]) -> Image:
    """The SVG is one <svg> element with real text: embed it inline, beside `fonts.SERIF`."""
    drawing, file = draw(figure), io.BytesIO()
    dates = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": figure.id}):
        drawing.savefig(file, format=format, metadata=dates[format])
    data = file.getvalue()
    return Image(data[data.index(b"<svg") :] if format == "svg" else data, 6.3, 2.6)
