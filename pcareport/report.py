"""A finished report, ready to be saved in any format."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pcareport import output, render
from pcareport.console import Printable, printable
from pcareport.document.nodes import Document, Figure, Table
from pcareport.errors import InputError, unknown
from pcareport.late import pd
from pcareport.render import Images, text
from pcareport.render.runs import plain

if TYPE_CHECKING:
    import matplotlib.figure

Item = TypeVar("Item")


@dataclass(frozen=True, repr=False)
class ReportTable:
    """One table of a report."""

    table: Table

    def latex(self) -> str:
        """The table for a paper. It needs booktabs, array, longtable and graphicx.

        Returns
        -------
        str
            LaTeX to paste into a document.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> table = pca(demo.enterprises()).report().tables["eigenvalues"]
        >>> "toprule" in table.latex()
        True
        """
        return render.latex_tables.standalone(self.table)

    def frame(self) -> "pd.DataFrame":
        """The table's unrounded numbers, indexed by its first column.

        Returns
        -------
        DataFrame
            A new frame, with the table's headers.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> table = pca(demo.enterprises()).report().tables["eigenvalues"]
        >>> len(table.frame())
        8
        """
        return render.exports.frame(self.table)

    def __repr__(self) -> str:
        return printable(text.table(self.table))


class _Catalogue(Mapping[str, Item]):
    """Items by id, each made when it is asked for."""

    def __init__(self, kind: str, makers: Mapping[str, Callable[[], Item]]) -> None:
        self._kind, self._makers = kind, makers

    def __getitem__(self, key: str) -> Item:
        if key not in self:
            raise KeyError(str(unknown(self._kind, key, self)))
        return self._makers[key]()

    def __contains__(self, key: object) -> bool:
        return key in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)

    def __repr__(self) -> str:
        return f"<{self._kind}s: {', '.join(self)}>"


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """A report, which `save` writes as HTML, PDF, Word, LaTeX, text, Excel, CSV or JSON."""

    document: Document
    numbers: Callable[[], Mapping[str, Any]]
    inputs: tuple[Path, ...] = ()
    images: Images = field(default_factory=Images)

    def save(self, *paths: output.PathLike) -> None:
        """Write each file in the format that its extension names: all of them, or none.

        Parameters
        ----------
        *paths : str or path
            Each ends in .html, .pdf, .docx, .tex, .txt, .xlsx, .csv, .dta, .sav or .json.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> report = pca(demo.enterprises()).report(title="Firms", sections=["appendix"])
        >>> report.save("firms.html", "firms.xlsx")
        """
        if not paths:
            raise InputError('Name a file to save the report to, such as "report.pdf".')
        output.check(paths, self.inputs)
        output.write(self.files(*paths), self.inputs)

    def files(self, *paths: output.PathLike) -> dict[Path, output.Content]:
        """What `save` would write, by path. LaTeX takes several files.

        Parameters
        ----------
        *paths : str or path
            Each ends in .html, .pdf, .docx, .tex, .txt, .xlsx, .csv, .dta, .sav or .json.

        Returns
        -------
        dict
            By path, the file's bytes, or a function that writes them to an open file.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> report = pca(demo.enterprises()).report(title="Firms", sections=["appendix"])
        >>> [path.name for path in report.files("firms.txt")]
        ['firms.txt']
        """
        files: dict[Path, output.Content] = {}
        for path in paths:
            files |= self._rendered(Path(path).expanduser())
        return files

    def html(self) -> str:
        """The report as one self-contained page.

        Returns
        -------
        str
            The page, with its figures, styles and fonts inside.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> report = pca(demo.enterprises()).report(title="Firms", sections=["appendix"])
        >>> "<title>Firms</title>" in report.html()
        True
        """
        return render.html.render(self.document, self.images)

    def text(self) -> str:
        """The report as plain text, without its figures.

        Returns
        -------
        str
            Its paragraphs and tables.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> report = pca(demo.enterprises()).report(title="Firms", sections=["appendix"])
        >>> report.text().split()[0]
        'Firms'
        """
        return Printable(text.render(self.document))

    @cached_property
    def figures(self) -> Mapping[str, "matplotlib.figure.Figure"]:
        """The figures by id. Each look-up draws a new one, which is yours to change."""
        nodes = (node for node in self.document.walk() if isinstance(node, Figure))
        return _Catalogue("figure", {node.id: partial(render.figures.draw, node) for node in nodes})

    @cached_property
    def tables(self) -> Mapping[str, ReportTable]:
        """The tables by id."""
        nodes = (node for node in self.document.walk() if isinstance(node, Table))
        return _Catalogue("table", {node.id: partial(ReportTable, node) for node in nodes})

    def __repr__(self) -> str:
        return f"<Report: {plain(self.document.title)}>"

    def _repr_html_(self) -> str:
        return render.html.fragment(self.document, self.images)

    def _rendered(self, path: Path) -> Mapping[Path, output.Content]:
        document = self.document
        match output.format_of(path):
            case "html":
                return {path: self.html().encode()}
            case "txt":
                return {path: self.text().encode()}
            case "pdf":
                return {path: render.pdf.render(document, self.images)}
            case "docx":
                return {path: render.word.render(document, self.images)}
            case "tex":
                return render.latex.files(document, self.images, path)
            case "xlsx":
                return {path: partial(render.excel.write, document)}
            case "csv" | "dta" | "sav" if not document.sheets:
                raise InputError(f'This report has no rows to write to "{path}". Try .xlsx.')
            case "dta" | "sav" as kind:
                return {path: partial(render.exports.write_statistical, document.sheets[0], kind)}
            case "csv":
                return {path: partial(render.exports.write_csv, document.sheets[0])}
            case _:
                return {path: render.exports.as_json(self.numbers())}
