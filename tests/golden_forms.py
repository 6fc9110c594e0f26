"""A report's words and numbers, without what differs between machines."""

import io
import re
import tempfile
from pathlib import Path

import pypdf
import pytest

from pcareport.reporting.reproduce import versions

FORMS = ("html", "txt", "pdf.txt")


def form(report, extension):
    """The HTML, the text or the PDF's text."""
    text = {"html": _html, "txt": type(report).text, "pdf.txt": _pdf_text}[extension](report)
    names = "|".join(versions())
    version = re.compile(rf"({names})\s+\d+\.\d+\.\w+")
    paragraph = re.compile(r"The report was made with .*?(?=The SHA|To\s+make\s+it)", re.S)
    return paragraph.sub("[versions] ", version.sub(r"\1", text))


def pdf_pages(report):
    with tempfile.TemporaryDirectory() as folder:
        report.save(Path(folder, "report.pdf"))
        content = Path(folder, "report.pdf").read_bytes()
    return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(content)).pages], content


def _html(report):
    page = report.html()
    page = re.sub(r"<(style|svg|script)\b.*?</\1>", r"<\1/>", page, flags=re.S)
    page = re.sub(r' style="[^"]*"|<colgroup>.*?</colgroup>\n', "", page)
    page = re.sub(r" data-spots='[^']*'", " data-spots", page)
    return re.sub(r"data:[^\"')]+", "data:", page)


def _pdf_text(report):
    if not has_pango():
        pytest.skip("Pango is absent")
    return "\n".join(pdf_pages(report)[0]) + "\n"


def has_pango():
    try:
        import weasyprint  # noqa: F401
    except OSError:
        return False
    return True
