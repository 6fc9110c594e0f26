"""Compact SVG that can stand inline in a page, beside others."""
# mypy: allow-untyped-calls

import hashlib
import io
import re
import unicodedata
from html import escape
from typing import Any

import numpy as np
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from pcareport.render.figures.lettering import font_of, measure
from pcareport.render.fonts import SERIF, SERIF_BOLD

_ANCHORS = {
    "left": (0, ""),
    "center": (0.5, ' text-anchor="middle"'),
    "right": (1, ' text-anchor="end"'),
}


def write(figure: Figure, name: str) -> bytes:
    """A figure with a pixel to the point."""
    width, height = (round(float(side), 1) for side in figure.bbox.size)
    figure.draw(renderer := Renderer(width, height))
    renderer.finalize()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'stroke-linejoin="round">{_tidy(renderer.file.getvalue(), name)}'
        f'<g font-family="{SERIF.family}, serif" font-weight="normal" font-style="normal" '
        f'text-rendering="geometricPrecision">{"".join(renderer.texts)}</g></svg>'
    ).encode()


class Renderer(RendererSVG):
    """Writes text as text where it can, and few elements: WeasyPrint takes a millisecond each."""

    def __init__(self, width: float = 0, height: float = 0) -> None:
        self.file, self.texts = io.StringIO(), list[str]()
        nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        super().__init__(width, height, self.file, metadata=nothing)

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        """Every line is as tall as the type, so that the baselines of wrapped text are even."""
        size, bold = prop.get_size_in_points(), prop.get_weight() == "bold"
        if s.replace("−", "").strip("0123456789.,%"):
            return super().get_text_width_height_descent(s, prop, ismath)[0], size, size / 4
        return measure(s, size, bold), size, size / 4  # figures need no shaping

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: FontProperties, angle: float,
        ismath: Any = False, mtext: Any = None,
    ) -> None:  # fmt: skip
        bold = prop.get_weight() == "bold"
        if not _is_plain(s, bold):
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        place = f'transform="translate({x:.1f} {y:.1f}) rotate({-angle:g})"'
        if not angle:  # anchored as it is aligned, in case a browser's letters are a little wider
            part, anchor = _ANCHORS[mtext.get_ha() if mtext else "left"]
            x += part * self.get_text_width_height_descent(s, prop, ismath)[0]
            place = f'x="{x:.1f}" y="{y:.1f}"{anchor}'
        font = f'font-size="{prop.get_size_in_points():g}"' + ' font-weight="bold"' * bold
        self.texts.append(f'<text {place} {font} fill="{to_hex(gc.get_rgb())}">{escape(s)}</text>')

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Any, path: Path, trans: Any,
        rgbFace: Any = None,
    ) -> None:  # fmt: skip
        """All the markers of a line as one path."""
        points = trans.transform(path.vertices)
        points = points[(np.abs(points) < 1e4).all(axis=1)][:, None]
        shape = marker_trans.transform_path(marker_path)
        if marker_path is Path.unit_circle() and rgbFace and rgbFace[:3] == gc.get_rgb()[:3]:
            # A filled circle is shortest to write as a tiny line with round ends.
            gc.set_linewidth(gc.get_linewidth() + np.ptp(shape.vertices))
            gc.set_capstyle("round")
            shape, rgbFace = Path([(-0.02, 0), (0.02, 0)]), None
        codes = [Path.MOVETO, Path.LINETO] if shape.codes is None else shape.codes
        merged = Path((points + shape.vertices).reshape(-1, 2), np.tile(codes, len(points)))
        merged.should_simplify = False
        self.draw_path(gc, merged, IdentityTransform(), rgbFace)


def _is_plain(text: str, bold: bool) -> bool:
    """Whether it prints rightly letter by letter, as WeasyPrint sets it, in the body font."""
    return text.isascii() or all(
        font_of(character, bold) in (SERIF, SERIF_BOLD)
        and not unicodedata.combining(character)
        and unicodedata.bidirectional(character) != "R"
        for character in text
    )


def _tidy(svg: str, name: str) -> str:
    """The drawing alone: no page-wide style, no ids that another figure has, no idle digits."""
    body = svg[svg.index("</defs>") + len("</defs>") : svg.rindex("</svg>")]
    body = re.sub(r"(?s)<!--.*?-->", "", body)
    prefix = "f" + hashlib.sha256(name.encode()).hexdigest()[:6]
    body = re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", body)
    body = re.sub(r"(?<=[ \"])(-?\d+\.\d\d)\d+(?=[ \"\n])", r"\1", body)
    return re.sub(r"\s+", " ", body).replace("> <", "><")
