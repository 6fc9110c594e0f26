"""What every result can be turned into: a summary and a report."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Unpack

from pcareport import render
from pcareport.console import Printable
from pcareport.document.nodes import Document
from pcareport.options.declare import accepts
from pcareport.options.keywords import ReportKeywords
from pcareport.options.report import ReportOptions
from pcareport.render import text
from pcareport.report import Report
from pcareport.reporting.contract import Contents


class Summary(Printable):
    """R-style text that shows as itself at a prompt, and as tables in a notebook."""

    document: Document

    def __new__(cls, document: Document) -> "Summary":
        summary = super().__new__(cls, text.render(document))
        summary.document = document
        return summary

    def __reduce__(self) -> tuple[type["Summary"], tuple[Document]]:
        return Summary, (self.document,)

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return render.html.fragment(self.document)


class Reportable(ABC):
    @abstractmethod
    def _contents(self, options: ReportOptions | None) -> Contents:
        """What the report holds; with no options, what the summary holds."""

    def summary(self, *, anonymous: bool = False) -> Summary:
        """The main results as R-style text.

        Parameters
        ----------
        anonymous : bool
            Keep every single row's label and value out of it.

        Returns
        -------
        str
            Text that shows as itself at a prompt, and as tables in a notebook.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> "PC1" in fit.summary()
        True
        """
        options = ReportOptions(anonymous=anonymous)
        return Summary(self._contents(options if anonymous else None).summary(options))

    @accepts(ReportOptions)
    def report(self, **options: Unpack[ReportKeywords]) -> Report:
        """The full report.

        Returns
        -------
        Report
            Its `save` writes HTML, PDF, Word, LaTeX, Excel, CSV, JSON or text.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.report(title="Enterprises", sections=["findings"])
        <Report: Enterprises>
        """
        contents = self._contents(chosen := ReportOptions.among(options))
        return Report(
            contents.document(chosen), partial(contents.exported, chosen), contents.inputs
        )

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()
