"""The HTML page, printed."""

import io

from pcareport.document.nodes import Document
from pcareport.render import html
from pcareport.render.engines import find_engine
from pcareport.render.images import Images
from pcareport.render.runs import plain, printable


def render(document: Document, images: Images) -> bytes:
    if find_engine() == "weasyprint":
        return _by_weasyprint(document, images)
    return _by_plutoprint(document, images)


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
    book.load_html(html.render(document, images))
    book.set_metadata(plutoprint.PDF_METADATA_TITLE, plain(document.title))
    book.set_metadata(plutoprint.PDF_METADATA_AUTHOR, printable(document.author or ""))
    # Left unset, this would be the time of day.
    book.set_metadata(plutoprint.PDF_METADATA_CREATION_DATE, "2000-01-01T00:00:00Z")
    book.write_to_pdf_stream(file := io.BytesIO())
    return file.getvalue()
