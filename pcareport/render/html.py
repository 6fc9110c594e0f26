"""One self-contained page, which is also what the PDF is printed from."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import jinja2
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from pcareport.document.nodes import Document, Figure
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import Text
from pcareport.render import Images, Spot, templating
from pcareport.render.panels import GAP, TablePanel
from pcareport.render.paper import TABLE_TYPE, TEXT_WIDTH, page_panels, paper_of, running_title
from pcareport.render.runs import Numbers, Run, heading_number, plain, printable, runs

if TYPE_CHECKING:
    from pcareport.render.fonts import Font

# Inline SVG, with the names of its points and the script, or without; or SVG in an <img>.
Figures = Literal["pointed", "inline", "linked"]

MOST_SPOTS, LONGEST_NAME = 5_000, 80  # named points in a figure, and characters in a name
_STAND_IN = "\0"  # for a notebook's prefix to ids; no printable text holds it
_TAG = re.compile("<[^>]*>")
_BEFORE_ID = re.compile(r' id="|href="#|url\(#')


def render(document: Document, images: Images, figures: Figures = "pointed") -> str:
    from pcareport.render.fonts import fallback_fonts

    with templating.environment(document.layout, autoescape=True) as environment:
        _equip(environment, document, images, figures=figures)
        body = environment.get_template("body.html.j2").render()
        text = "".join(set(body))
        return environment.get_template("page.html.j2").render(
            body=Markup(body),
            faces=_faces(text),
            has_spots=" data-spots='" in body,
            installed_fonts=[font.family for font in fallback_fonts(text)],
            stylesheet=Markup(templating.stylesheet(document.layout)),
        )


def fragment(document: Document, images: Images | None = None) -> str:
    """The document for a notebook's cell: its styles and ids reach nothing outside it."""
    with templating.environment(document.layout, autoescape=True) as environment:
        _equip(environment, document, images or Images(), prefix=_STAND_IN)
        body = environment.get_template("body.html.j2").render()
        # Figures are drawn for one font. A summary has none, and is spared the weight.
        has_figures = any(isinstance(node, Figure) for node in document.walk())
        html = environment.get_template("notebook.html.j2").render(
            body=Markup(body),
            faces=_faces("".join(set(body))) if has_figures else [],
            prefix=_STAND_IN,
            stylesheet=Markup(templating.stylesheet(document.layout)),
        )
    return html.replace(_STAND_IN, f"r{hashlib.sha256(html.encode()).hexdigest()[:8]}-")


def _faces(text: str) -> list[tuple["Font", str]]:
    from pcareport.render.fonts import embedded

    return [(font, templating.data_url(data, "font/woff")) for font, data in embedded(text)]


def _equip(
    environment: jinja2.Environment,
    document: Document,
    images: Images,
    prefix: str = "",
    figures: Figures = "inline",
) -> None:
    """Give templates the names that docs/templates.md lists."""
    numbers = document.numbers
    macros: dict[str, Any] = {}
    environment.filters |= {
        "text": partial(_markup, numbers=numbers, prefix=prefix),
        "plain": lambda text: printable(text) if isinstance(text, str) else plain(text),
        "anchor": lambda node: prefix + node.id,
        "label": lambda node: str(numbers[node.id]),
        "number": partial(heading_number, numbers=numbers),
        "panels": partial(page_panels, numbers=numbers),
        "percentages": _percentages,
        "svg": partial(_svg, images=images, prefix=prefix, form=figures),
        "css_string": _css_string,
    }
    environment.globals |= {
        "document": document,
        "paper": paper_of(document),
        "running_title": running_title(document),
        "table_room": TEXT_WIDTH / TABLE_TYPE,
        "nodes": macros,
        "show": lambda node, level: macros[type(node).__name__.lower()](node, level),
    }
    # The user's file need define only the macros that it changes.
    files = [f"{templating.BUILT_IN}/nodes.html.j2", "nodes.html.j2"]
    for name in files if document.layout.templates else files[1:]:
        macros |= vars(environment.get_template(name).module)


def _markup(text: Text | Iterable[Run], numbers: Numbers, prefix: str) -> Markup:
    parts = []
    for run in runs(text, numbers) if isinstance(text, Text) else text:
        part = str(escape(run.text))
        if run.code:
            part = f"<code>{part}</code>"
        if run.strong:
            part = f"<strong>{part}</strong>"
        if run.target:
            part = f'<a href="#{escape(prefix + run.target)}">{part}</a>'
        parts.append(part)
    return Markup("".join(parts).replace("</strong><strong>", ""))


def _percentages(panel: TablePanel) -> list[float]:
    """The columns' shares of the panel's width. Each takes in the gap before it."""
    widths = [width + GAP * (i > 0) for i, width in enumerate(panel.widths)]
    return [round(100 * width / panel.width, 2) for width in widths]


def _svg(figure: Figure, images: Images, prefix: str, form: Figures) -> Markup:
    image = images.get(figure, "svg")
    alt, points = escape(printable(figure.alt)), round(72 * image.width)
    spots = f" data-spots='{_spots(image.spots)}'" if form == "pointed" and image.spots else ""
    opening = f'<div class="image" style="--points:{points}"{spots}>'
    if form == "linked":
        address = templating.data_url(image.data, "image/svg+xml")
        return Markup(f'{opening}<img src="{address}" alt="{alt}"></div>')
    svg = image.data.decode().replace(">", f' role="img"><title>{alt}</title>', 1)
    if prefix:
        svg = _TAG.sub(lambda tag: _BEFORE_ID.sub(lambda start: start[0] + prefix, tag[0]), svg)
    return Markup(f"{opening}{svg}</div>")


def _spots(spots: Sequence[Spot]) -> str:
    """For points.js.j2, in ASCII so that no font is embedded on their account."""
    shown = spots[:MOST_SPOTS]
    axes = {names: i for i, names in enumerate(dict.fromkeys(spot.axes for spot in shown))}
    reach = [max(abs(spot.values[i]) for spot in shown) for i in (0, 1)]
    rows = [
        [
            _clipped(name),
            round(100 * x, 2),
            round(100 * y, 2),
            axes[names],
            *map(_value, values, reach),
        ]
        for name, x, y, values, names in shown
    ]
    return htmlsafe_json_dumps({"axes": list(axes), "spots": rows}, separators=(",", ":"))


def _clipped(name: str) -> str:
    return printable(name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…")


def _value(value: float, reach: float) -> str:
    """Two decimals suit scores, but not every axis."""
    return str(fixed(value) if 0.5 <= reach < 100 else significant(value))


def _css_string(text: str) -> Markup:
    escaped = re.sub(r"[^\w ]", lambda match: f"\\{ord(match[0]):06x} ", text)
    return Markup(f'"{escaped}"')
