"""Compact SVG that can stand inline in a page, beside others."""

import hashlib
import io
import re
import unicodedata
from html import escape

from matplotlib.backends.backend_svg import FigureCanvasSVG

from pcareport.render.figures.layout import Sheet
from pcareport.render.figures.lettering import font_of
from pcareport.render.figures.painting import paint
from pcareport.render.figures.panel import Words
from pcareport.render.fonts import SERIF, SERIF_BOLD

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def write(sheet: Sheet, name: str) -> bytes:
    """matplotlib draws the marks. Plain text needs no layout, and is added afterwards."""
    file = io.StringIO()
    figure = paint(sheet, lambda words: not _is_plain(words), merge=True)
    FigureCanvasSVG(figure).print_svg(file)  # type: ignore[no-untyped-call]
    texts = [
        _element(words, placed.left, placed.top)
        for placed in sheet.panels
        for words in placed.panel.words
        if _is_plain(words)
    ]
    size = f'width="{sheet.width}pt" height="{sheet.height}pt"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'{size} viewBox="0 0 {sheet.width} {sheet.height}" stroke-linejoin="round">'
        f"{_tidy(file.getvalue(), name)}"
        f'<g font-family="{SERIF.family}, serif" font-weight="normal" font-style="normal" '
        f'text-rendering="geometricPrecision">{"".join(texts)}</g></svg>'
    ).encode()


def _is_plain(words: Words) -> bool:
    """Whether it prints rightly letter by letter, as WeasyPrint sets it, in the body font."""
    return words.text.isascii() or all(
        font_of(character, words.bold) in (SERIF, SERIF_BOLD)
        and not unicodedata.combining(character)
        and unicodedata.bidirectional(character) != "R"
        for character in words.text
    )


def _element(words: Words, left: float, top: float) -> str:
    x, y = f"{left + words.x:.1f}", f"{top + words.y:.1f}"
    place = f'x="{x}" y="{y}"' if words.upright else f'transform="translate({x} {y}) rotate(-90)"'
    weight = ' font-weight="bold"' * words.bold
    return (
        f'<text {place} font-size="{words.size:g}"{weight} fill="{words.colour}" '
        f'text-anchor="{_ANCHORS[words.align]}">{escape(words.text)}</text>'
    )


def _tidy(svg: str, name: str) -> str:
    """The drawing alone: no page-wide style, no ids that another figure has, no idle digits."""
    body = svg[svg.index('<g id="figure_1">') : svg.rindex("</svg>")]
    body = re.sub(r"(?s)<!--.*?-->", "", body)
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    prefix = "f" + hashlib.sha256(name.encode()).hexdigest()[:6]
    body = re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", body)
    body = re.sub(r"(?<=[ \"])(-?\d+\.\d\d)\d+(?=[ \"\n])", r"\1", body)
    body = re.sub(r"\s+", " ", body).replace("> <", "><")
    return re.sub(r"<g>(<path [^>]*>)</g>", r"\1", body)
