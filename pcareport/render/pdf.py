"""The HTML page, printed by WeasyPrint, or by plutoprint where Pango is absent."""

import contextlib
import io
import logging
import sys
import warnings
from functools import cache
from importlib import import_module
from typing import Any, Literal

from pcareport.document.nodes import Document
from pcareport.errors import InputError
from pcareport.render import Images, html, pagination, templating
from pcareport.render.runs import plain, printable

Engine = Literal["weasyprint", "plutoprint"]

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
}


@cache
def find_engine() -> Engine:
    engines: tuple[Engine, ...] = ("weasyprint", "plutoprint")
    for engine in engines:
        # Without Pango, WeasyPrint prints advice to standard output and raises OSError.
        with (
            contextlib.suppress(ImportError, OSError),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
        ):
            import_module(engine)
            return engine
    pango = _INSTALL_PANGO.get(sys.platform)
    alternative = f' or "{pango}"' if pango else ""
    raise InputError(
        "Making a PDF needs plutoprint, or the Pango library for WeasyPrint, and neither could be "
        f'loaded. Run "python -m pip install plutoprint"{alternative}. '
        "Or save the report as .html, and print that to PDF from a browser."
    )


def warm_up() -> None:
    """Do now what the engine does only for its first page: load itself and Pango."""
    if find_engine() == "weasyprint":
        import_module("weasyprint").HTML(string="<p>1").write_pdf(pdf_tags=True)


def render(document: Document, images: Images) -> bytes:
    printer = _by_weasyprint if find_engine() == "weasyprint" else _by_plutoprint
    return printer(document, images)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """WeasyPrint claims to ignore the figures' styles, although it draws them."""
    return not record.getMessage().startswith(("Ignored `fill", "Ignored `stroke"))


def _by_weasyprint(document: Document, images: Images) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    embedded_only = URLFetcher(allowed_protocols={"data"})
    # Inline, the figures would go through its slow HTML parser and every rule of the stylesheet.
    page = HTML(string=html.render(document, images, "linked"), url_fetcher=embedded_only)
    (logger := logging.getLogger("weasyprint")).addFilter(_is_worth_logging)
    try:
        return pagination.lay_out(page).write_pdf(pdf_tags=True, finisher=_undate_fonts)
    finally:
        logger.removeFilter(_is_worth_logging)


def _undate_fonts(_: Any, pdf: Any) -> None:
    """fontTools stamps the fonts with the time of day, which would make each PDF differ."""
    from fontTools.ttLib import TTFont

    for each in pdf.objects:
        entries = getattr(each, "extra", {})
        if "Length1" in entries or entries.get("Subtype") == "/OpenType":
            font = TTFont(io.BytesIO(each.stream[0]), recalcBBoxes=False, recalcTimestamp=False)
            font["head"].modified = font["head"].created
            font.save(file := io.BytesIO())
            each.stream = [file.getvalue()]


def _by_plutoprint(document: Document, images: Images) -> bytes:
    import plutoprint

    class EmbeddedOnly(plutoprint.ResourceFetcher):
        def fetch_url(self, url: str) -> plutoprint.ResourceData:
            if not url.startswith("data:"):
                return plutoprint.ResourceData(b"")
            return plutoprint.default_resource_fetcher.fetch_url(url)

    book = plutoprint.Book(media=plutoprint.MEDIA_TYPE_PRINT)
    book.custom_resource_fetcher = EmbeddedOnly()
    with templating.environment(document.layout) as environment:
        style = environment.get_template("plutoprint.css").render()
    # Cross-references need an address to be relative to. Nothing is read from it.
    page = html.render(document, images, "inline")
    book.load_html(page, style, base_url="file:///report.html")
    book.set_metadata(plutoprint.PDF_METADATA_TITLE, plain(document.title))
    book.set_metadata(plutoprint.PDF_METADATA_AUTHOR, printable(document.author or ""))
    # Left unset, this would be the time of day.
    book.set_metadata(plutoprint.PDF_METADATA_CREATION_DATE, "2000-01-01T00:00:00Z")
    book.write_to_pdf_stream(file := io.BytesIO())
    return file.getvalue()
