"""What sets one report on an index apart. All the rest is shared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pcareport.document.nodes import Node, Sheet, Table
from pcareport.document.text import Text
from pcareport.reporting.contract import Outline, Sentences


@dataclass(frozen=True, kw_only=True)
class IndexReport:
    title: Text
    lead: Text
    exhibits: Callable[[], Iterable[Sequence[Node]]]  # of the first page, the fullest first
    remarks: Sequence[tuple[str, str, Sentences]] = ()
    trust: Sentences
    sections: Outline  # before the one on how the index is built
    methods: Callable[[], Sentences]
    tables: Callable[[], Iterable[Table | None]]
    sheets: Callable[[], Iterable[Sheet]]  # the first has every row's result
    numbers: Callable[[], Mapping[str, Any]]
