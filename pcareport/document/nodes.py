"""The blocks of a document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from pcareport.arrays import Floats
from pcareport.document.charts import Chart
from pcareport.document.numbers import Kind, Number
from pcareport.document.text import Text

PASTED_WIDTH = 80  # characters, of which a wide one counts twice


@dataclass(frozen=True)
class Paragraph:
    """A "lead" opens the findings, a "caution" limits them, and a "comment" is the analyst's."""

    text: Text
    style: Literal["body", "lead", "caution", "comment", "small"] = "body"


@dataclass(frozen=True)
class Bullets:
    items: tuple[Text, ...]


@dataclass(frozen=True)
class Listing:
    """Fixed-width lines, such as an equation. Long lines wrap.

    Lines `to_paste` are not indented or parted by a page, and fit within `PASTED_WIDTH`.
    """

    lines: tuple[Text, ...]
    to_paste: bool = False


@dataclass(frozen=True)
class Column:
    header: Text
    spanner: Text | None = None  # printed once above the adjacent columns that share it


@dataclass(frozen=True)
class Table:
    """The first column names the rows, and is repeated when a wide table splits into panels."""

    id: str
    caption: Text
    columns: tuple[Column, ...]
    rows: tuple[tuple[Text | Number | None, ...], ...]
    note: Text | None = None
    footer_rows: int = 0  # how many of the last rows stand below a rule


@dataclass(frozen=True)
class Figure:
    id: str
    caption: Text
    alt: str
    panels: tuple[Chart, ...]  # side by side, in as many rows as they need
    note: Text | None = None


@dataclass(frozen=True)
class Section:
    """Top-level sections are numbered, except for the "opening", which has the first page."""

    id: str
    title: Text
    blocks: tuple["Node", ...]
    role: Literal["opening", "body", "appendix"] = "body"


Node: TypeAlias = Paragraph | Bullets | Listing | Table | Figure | Section


@dataclass(frozen=True)
class Sheet:
    """A table in full, for data exports. `batches` yields its rows as lists of columns."""

    name: str
    headers: tuple[str, ...]
    kinds: tuple[Kind | None, ...]  # None for a column of text
    batches: Callable[[], Iterator[Sequence[Sequence[str] | Floats]]]
    about: str = ""  # for a list of contents
    verbatim: tuple[str, ...] = ()  # the columns that stay text, even if they hold only digits


@dataclass(frozen=True)
class Layout:
    paper: str = "A4"
    templates: Path | None = None
    stylesheet: Path | None = None


class Numbered(Enum):
    """The kinds of node that are counted, each in its own sequence."""

    TABLE = auto()
    FIGURE = auto()
    SECTION = auto()
    APPENDIX = auto()


WORDS = {
    Numbered.TABLE: "Table",
    Numbered.FIGURE: "Figure",
    Numbered.SECTION: "Section",
    Numbered.APPENDIX: "Appendix",
}


class Reference(NamedTuple):
    """How the text refers to a node: "Table 3", "Section 4.1"."""

    kind: Numbered
    number: str

    def __str__(self) -> str:
        return f"{WORDS[self.kind]} {self.number}"


@dataclass(frozen=True)
class Document:
    title: Text
    sections: tuple[Section, ...]
    subtitle: Text | None = None
    author: str | None = None
    date: str | None = None
    sheets: tuple[Sheet, ...] = ()  # a CSV export holds the first
    layout: Layout = Layout()

    def walk(self) -> Iterator[Node]:
        """Every node, in reading order."""

        def within(nodes: Sequence[Node]) -> Iterator[Node]:
            for node in nodes:
                yield node
                if isinstance(node, Section):
                    yield from within(node.blocks)

        return within(self.sections)

    @cached_property
    def numbers(self) -> dict[str, Reference]:
        """The kind and number of each node that has one, by id."""
        found: dict[str, Reference] = {}
        for kind, node_type in ((Numbered.TABLE, Table), (Numbered.FIGURE, Figure)):
            nodes = [node for node in self.walk() if isinstance(node, node_type)]
            found |= {node.id: Reference(kind, str(i)) for i, node in enumerate(nodes, 1)}
        body = [section for section in self.sections if section.role == "body"]
        appendices = [section for section in self.sections if section.role == "appendix"]
        numbered = [(Numbered.SECTION, str(i), part) for i, part in enumerate(body, 1)]
        numbered += [(Numbered.APPENDIX, chr(65 + i), part) for i, part in enumerate(appendices)]
        for kind, number, section in numbered:
            found[section.id] = Reference(kind, number)
            parts = [node for node in section.blocks if isinstance(node, Section)]
            found |= {part.id: Reference(kind, f"{number}.{i}") for i, part in enumerate(parts, 1)}
        return found
