"""A result's short form: text in a terminal, a page in a notebook."""

from pcareport.document.nodes import Document
from pcareport.render import text
from pcareport.report import notebook_html


class Summary(str):
    """R-style text that shows as itself at a prompt, and as tables in a notebook."""

    document: Document

    def __new__(cls, document: Document) -> "Summary":
        summary = super().__new__(cls, text.render(document))
        summary.document = document
        return summary

    def __reduce__(self) -> tuple[type["Summary"], tuple[Document]]:
        return Summary, (self.document,)

    def __repr__(self) -> str:
        return str.__str__(self)

    def _repr_html_(self) -> str:
        return notebook_html(self.document)
