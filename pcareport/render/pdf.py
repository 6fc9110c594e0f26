"""The HTML page, printed."""

import gc
import io
import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pcareport.document.nodes import Document
from pcareport.render import html, pagination, templating
from pcareport.render.engines import find_engine
from pcareport.render.images import Images
from pcareport.render.runs import plain, printable


def render(document: Document, images: Images) -> bytes:
    if find_engine() == "weasyprint":
        with _set_up_for_weasyprint():
            return _by_weasyprint(document, images)
    return _by_plutoprint(document, images)


@contextmanager
def _set_up_for_weasyprint() -> Iterator[None]:
    with ExitStack() as restore:
        # Layout makes many small objects and frees few: searching them takes a quarter of its time.
        if gc.isenabled():
            gc.disable()
            restore.callback(gc.enable)
        # Embedded fonts would be stamped with the time of day.
        if not os.environ.get("SOURCE_DATE_EPOCH"):
            os.environ["SOURCE_DATE_EPOCH"] = "946684800"
            restore.callback(os.environ.pop, "SOURCE_DATE_EPOCH", None)
        logger = logging.getLogger("weasyprint")
        logger.addFilter(_is_worth_logging)
        restore.callback(logger.removeFilter, _is_worth_logging)
        yield


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """WeasyPrint claims to ignore the figures' styles, although it draws them."""
    return not record.getMessage().startswith(("Ignored `fill", "Ignored `stroke"))


def _by_weasyprint(document: Document, images: Images) -> bytes:
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    embedded_only = URLFetcher(allowed_protocols={"data"})
    page = HTML(string=html.render(document, images), url_fetcher=embedded_only)
    return pagination.lay_out(page).write_pdf(pdf_tags=True)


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
    book.load_html(html.render(document, images), style, base_url="file:///report.html")
    book.set_metadata(plutoprint.PDF_METADATA_TITLE, plain(document.title))
    book.set_metadata(plutoprint.PDF_METADATA_AUTHOR, printable(document.author or ""))
    # Left unset, this would be the time of day.
    book.set_metadata(plutoprint.PDF_METADATA_CREATION_DATE, "2000-01-01T00:00:00Z")
    book.write_to_pdf_stream(file := io.BytesIO())
    return file.getvalue()
