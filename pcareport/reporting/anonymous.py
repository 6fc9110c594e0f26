"""Keeping every single row's label and value out of a report, whatever its kind.

A method may word its report for `anonymous`, but need not: all that it makes passes through here.
Labels are known by the data themselves, and values by where they stand.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from pcareport.data.keys.private import concealed, quoted
from pcareport.data.model import Block, Dataset
from pcareport.document.charts import Chart, Lines, Scatter
from pcareport.document.nodes import (
    Bullets,
    Figure,
    Listing,
    Node,
    Paragraph,
    Section,
    Sheet,
    Table,
)
from pcareport.document.rewrite import leaves, without
from pcareport.document.text import See, Span, Text, UserText, say
from pcareport.reporting import notes
from pcareport.reporting.reproduce import without_labels
from pcareport.reporting.sheets import label_header

EXTREMES = (str(say("Minimum")), str(say("Maximum")))  # columns of single rows' values
_LONG, _TAIL = 40, 20  # a label that is shortened in print keeps its end


@dataclass(frozen=True)
class Anonymizer:
    data: Dataset

    # What tells of a single row

    @cached_property
    def _hashes(self) -> np.ndarray:
        """Of the rows' labels, the entities' names, and the cells that notes quote."""

        def of_rows(block: Block) -> list[np.ndarray]:
            named = block.labels.texts is not None
            return [_hashed(block.labels.spoken(np.arange(len(block) * named)))]

        others = [cell for note in self.data.notes for cell in quoted(note)]
        others += self.data.cluster.levels if self.data.cluster else ()
        return np.unique(
            np.hstack([*self.data.rows.reduce(of_rows, list.__add__), _hashed(others)])
        )

    @cached_property
    def _columns(self) -> set[str]:
        variables = *self.data.variables, *self.data.supplementary
        return {text for each in variables for text in (each.name, each.label)}

    def _names_a_row(self, text: str) -> bool:
        if re.search(r"\brow \d", text):
            return True
        if text in self._columns or not len(self._hashes):
            return False
        hashes = (
            pl.Series([text, *_phrases(text) - self._columns], dtype=pl.String).hash().to_numpy()
        )
        found = self._hashes[np.searchsorted(self._hashes, hashes) % len(self._hashes)]
        return bool((found == hashes).any())

    def _has_label(self, part: Any) -> bool:
        return any(self._names_a_row(span.text) for span in leaves(part, UserText))

    def _shows_rows(self, chart: Chart) -> bool:
        if isinstance(chart, Scatter) and chart.points is not None:
            return True
        axis = getattr(chart, "x", None)
        if getattr(axis, "scale", None) == "years" and not self.data.cluster:
            return True
        if isinstance(chart, Lines) and any(
            len(line.x) == self.data.n_rows > len(self.data.variables) for line in chart.series
        ):
            return True
        return any(map(self._names_a_row, leaves(chart, str)))

    # Documents

    def section(self, section: Section) -> Section | None:
        """None if nothing is left of it."""
        figures = (each for each in leaves(section, Figure))
        gone = {each.id for each in figures if all(map(self._shows_rows, each.panels))}
        found = self._node(section, gone)
        return found if isinstance(found, Section) else None

    def _text(self, text: Text, gone: Iterable[str] = ()) -> Text:
        def unwanted(span: Span) -> bool:
            return span.target in gone if isinstance(span, See) else self._has_label(span)

        return without(text, unwanted)

    def _node(self, node: Node, gone: set[str]) -> Node | None:
        match node:
            case Section():
                blocks = tuple(filter(None, (self._node(each, gone) for each in node.blocks)))
                titled = blocks and not self._has_label(node.title)
                return replace(node, blocks=blocks) if titled or node.role == "opening" else None
            case Paragraph():
                return replace(node, text=text) if (text := self._text(node.text, gone)) else None
            case Bullets():
                items = tuple(filter(None, (self._text(item, gone) for item in node.items)))
                return Bullets(items) if items else None
            case Listing():
                return None if self._has_label(node) else node
            case Table():
                return self._table(node)
            case Figure():
                panels = tuple(chart for chart in node.panels if not self._shows_rows(chart))
                if not panels or self._has_label(node.caption):
                    return None
                note = node.note and self._text(node.note)
                return replace(node, panels=panels, alt=str(node.caption), note=note or None)

    def _table(self, table: Table) -> Table | None:
        """Without the columns that name rows; and not at all, if its lines are rows."""
        kept = [
            j
            for j, column in enumerate(table.columns)
            if str(column.header) not in EXTREMES
            and not self._has_label((column, *(row[j] for row in table.rows)))
        ]
        ranked = len(kept) < len(table.columns) and all(
            not isinstance(row[0], Text) for row in table.rows
        )
        if kept[:1] != [0] or len(kept) < 2 or ranked or self._has_label(table.caption):
            return None
        return replace(
            table,
            columns=tuple(table.columns[j] for j in kept),
            rows=tuple(tuple(row[j] for j in kept) for row in table.rows),
            note=(table.note and self._text(table.note)) or None,
        )

    # Exports

    def sheets(self, sheets: Iterable[Sheet]) -> list[Sheet]:
        return [_without_extremes(sheet) for sheet in sheets if not self._lists_rows(sheet)]

    def _lists_rows(self, sheet: Sheet) -> bool:
        if label_header(self.data) in sheet.headers:
            return True
        first = next(iter(sheet.batches()), [[]] * len(sheet.kinds))
        texts = [cells[:20] for cells, kind in zip(first, sheet.kinds, strict=True) if not kind]
        return any(self._names_a_row(str(cell)) for cells in texts for cell in cells)

    def numbers(self, numbers: Mapping[str, Any]) -> dict[str, Any]:
        """Without the arrays that run along the rows, or along a list of labels."""
        named = (each for each in numbers.values() if isinstance(each, list | tuple))
        lengths = {self.data.n_rows, *(len(each) for each in named if self._is_label(each))}

        def stays(value: Any) -> bool:
            if isinstance(value, Mapping):  # beside a label stand that row's numbers
                beside = "labels" in value or any(map(self._is_label, value.values()))
                return "kind" in value or not beside
            figures = isinstance(value, np.ndarray) and value.ndim > 0
            return not (self._is_label(value) or (figures and len(value) in lengths))

        def cleared(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {
                    name: cleared(each)
                    for name, each in value.items()
                    if stays(each) and name not in ("options", "notes")
                }
            listed = isinstance(value, list | tuple)
            return [cleared(each) for each in value if stays(each)] if listed else value

        options = without_labels(self.data, numbers.get("options", {}), anonymous=True)
        told = [
            {"code": n.code, "text": str(notes.describe(concealed(n)))} for n in self.data.notes
        ]
        return cleared(numbers) | {"options": options, "notes": told}

    def _is_label(self, value: Any) -> bool:
        texts = value[:20] if isinstance(value, list | tuple) else [value]
        return any(isinstance(each, str) and self._names_a_row(each) for each in texts)


def _phrases(text: str) -> set[str]:
    """Every run of whole words that could be a name."""
    cuts = [found.start() for found in re.finditer(r"(?<!\w)|(?!\w)", text)]
    runs = (text[a:b] for i, a in enumerate(cuts) for b in cuts[i + 1 : i + _LONG] if b - a > 1)
    return {run for run in runs if len(run) > 3 or any(map(str.isalpha, run))}


def _hashed(labels: list[str]) -> np.ndarray:
    texts = pl.Series(labels, dtype=pl.String)
    ends = texts.filter(texts.str.len_chars() > _LONG).str.tail(_TAIL)
    return pl.concat([texts, ends]).hash().to_numpy()


def _without_extremes(sheet: Sheet) -> Sheet:
    kept = [j for j, header in enumerate(sheet.headers) if header not in EXTREMES]

    def batches() -> Iterator[list[Any]]:
        return ([batch[j] for j in kept] for batch in sheet.batches())

    headers, kinds = (tuple(each[j] for j in kept) for each in (sheet.headers, sheet.kinds))
    return replace(sheet, headers=headers, kinds=kinds, batches=batches)  # type: ignore[arg-type]
