"""The HTML page, printed."""

import gc
import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from pcareport.document.nodes import Document
from pcareport.render import html
from pcareport.render.engines import find_engine
from pcareport.render.images import Images
from pcareport.render.runs import plain, printable


def render(document: Document, images: Images) -> bytes:
    if find_engine() == "weasyprint":
        with _no_garbage_collection():
            return _by_weasyprint(document, images)
    return _by_plutoprint(document, images)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Layout makes many small objects and frees few: searching them takes a quarter of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _by_weasyprint(document: Document, images: Images) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    page = html.render(document, images)
    laid_out = HTML(string=page, url_fetcher=URLFetcher(allowed_protocols={"data"})).render()
    return laid_out.write_pdf(pdf_tags=True)


def _by_plutoprint(document: Document, images: Images) -> bytes:
    import plutoprint

    class EmbeddedOnly(plutoprint.ResourceFetcher):
        def fetch_url(self, url: str) -> plutoprint.ResourceData:
            if not url.startswith("data:"):
                return plutoprint.ResourceData(b"")
            return plutoprint.default_resource_fetcher.fetch_url(url)

    book = plutoprint.Book(media=plutoprint.MEDIA_TYPE_PRINT)
    book.custom_resource_fetcher = EmbeddedOnly()
    style = files("pcareport.templates").joinpath("plutoprint.css").read_text("utf-8")
    # Cross-references need an address to be relative to. Nothing is read from it.
    book.load_html(html.render(document, images), style, base_url="file:///report.html")
    book.set_metadata(plutoprint.PDF_METADATA_TITLE, plain(document.title))
    book.set_metadata(plutoprint.PDF_METADATA_AUTHOR, printable(document.author or ""))
    # Left unset, this would be the time of day.
    book.set_metadata(plutoprint.PDF_METADATA_CREATION_DATE, "2000-01-01T00:00:00Z")
    book.write_to_pdf_stream(file := io.BytesIO())
    return file.getvalue()
