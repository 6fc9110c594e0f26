"""The measures that the paged formats share, in points."""

from dataclasses import dataclass

from pcareport.document.nodes import Document, Table
from pcareport.render.panels import TablePanel, split
from pcareport.render.runs import Numbers, Run, in_type, plain

ACCENT = "1F4E79"
TEXT_WIDTH = 453.6  # 6.3 inches on either paper, so that lines and tables break alike
TABLE_TYPE = 9
# Word and LaTeX may set a table in wider type than it was measured in.
LEEWAY = 1.12


@dataclass(frozen=True)
class Paper:
    name: str
    width: float
    height: float
    top_margin: float = 64
    bottom_margin: float = 62

    @property
    def side_margin(self) -> float:
        return round((self.width - TEXT_WIDTH) / 2, 2)


PAPERS = {"A4": Paper("A4", 595.28, 841.89), "Letter": Paper("Letter", 612, 792)}


def paper_of(document: Document) -> Paper:
    return PAPERS[document.layout.paper]


def page_panels(table: Table, numbers: Numbers, leeway: float = 1) -> list[TablePanel]:
    """The table in as many panels as the width of a page requires, at `leeway` times its size."""
    return split(table, numbers, in_type, TEXT_WIDTH / TABLE_TYPE / leeway, stretch=True)


def running_title(document: Document) -> str:
    """The title, cut short if it would not fit on one line at the head of a page."""
    title = plain(document.title)[:200]
    while in_type(Run(title)) > 0.9 * TEXT_WIDTH / TABLE_TYPE:
        title = title[:-2] + "…"
    return title
