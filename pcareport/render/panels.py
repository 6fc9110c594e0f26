"""Lay a table out for any format: align its numbers, size its columns, and split it if too wide.

All widths are in ems, and a column's width leaves out the gap between it and the next.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from pcareport.document.nodes import Table
from pcareport.document.numbers import Number
from pcareport.document.text import Text
from pcareport.render.runs import Measure, Numbers, Run, runs

GAP = 1.0
SLACK = 0.15  # for the rounding and the slightly different type of other programs
LONGEST_WORD = 15.0  # a longer one is broken
NARROWEST_PROSE = 8.0  # text is wrapped to this before the table is split
NARROWEST_STUB = 12.0
NARROWEST_HEADER = 6.0
HEADER_LINES, TIGHT_HEADER_LINES = 3, 5
RAGGED = 1.5  # a difference in decimals past which a header is centered over its numbers
SHORT_PANEL = 16  # lines; a panel no longer than this is kept on one page

_JOINT = re.compile(r"(?<=[^\W_][_/.])(?=[^\W\d_]{2})|(?<=[a-z]{2})(?=[A-Z][a-z])")
_UP_TO_UNITS = re.compile(r"\D*[\d,]+")

Runs: TypeAlias = tuple[Run, ...]


class Entry(NamedTuple):
    runs: Runs
    is_number: bool = False
    indent: float = 0  # from the right, which brings the decimal points into line


class Spanner(NamedTuple):
    runs: Runs
    columns: int


@dataclass(frozen=True)
class TablePanel:
    widths: tuple[float, ...]
    numeric: tuple[bool, ...]  # such columns are set flush right
    spanners: tuple[Spanner, ...]  # covers every column, or is empty
    headers: tuple[Entry, ...]
    body: tuple[tuple[Entry, ...], ...]
    footer: tuple[tuple[Entry, ...], ...]
    lines: int  # of the rows, once their text is wrapped
    least_width: float  # at which it is still legible

    @property
    def short(self) -> bool:
        return self.lines <= SHORT_PANEL

    def holds_next(self, row: int) -> bool:
        """Whether a row stays on the next one's page.

        No page has fewer than three rows, or starts with an unnamed one, as of standard errors.
        """
        unnamed = row + 1 < len(self.body) and not self.body[row + 1][0].runs
        return unnamed or row < 2 or len(self.body) + len(self.footer) - row <= 3

    @property
    def has_headers(self) -> bool:
        return any(header.runs for header in self.headers)

    @property
    def width(self) -> float:
        return sum(self.widths) + GAP * (len(self.widths) - 1)


@dataclass
class _SizedColumn:
    """A column, with the widths at which it is legible, has unwrapped cells, and wraps nothing."""

    spanner: Runs
    header: Entry
    entries: list[Entry]
    numeric: bool
    lengths: Sequence[float] = ()  # of the entries
    least: float = 0
    roomy: float = 0
    most: float = 0


def split(
    table: Table, numbers: Numbers, measure: Measure, room: float, stretch: bool = False
) -> list[TablePanel]:
    """Each panel fits in `room` and starts with the first column. `stretch` widens narrow ones."""
    numeric = numeric_columns(table)
    # Text would be crowded by the column before it, above all by numbers set flush right.
    margins = [
        0 if after else GAP if this else GAP / 2 for this, after in pairwise([*numeric, True])
    ]
    columns = []
    for i, column in enumerate(table.columns):
        entries = [_entry(row[i], numbers) for row in table.rows]
        entries = _aligned(entries, measure) if numeric[i] else entries
        header, spanner = (_entry(each, numbers).runs for each in (column.header, column.spanner))
        columns.append(_SizedColumn(spanner, Entry(header, indent=margins[i]), entries, numeric[i]))

    def divided(tight: bool) -> list[list[_SizedColumn]]:
        stub, *others = (_sized(each, measure, each is columns[0], tight) for each in columns)
        groups = [list(group) for _, group in groupby(others, lambda s: s.spanner or id(s))]
        for group in groups:
            _widen_under_spanner(group, measure)
        return [[stub, *part] for part in _balanced(groups, room - stub.least)]

    parts = divided(tight=False)
    if len(parts) > 1:
        parts = min(parts, divided(tight=True), key=len)
    return [_panel(part, table.footer_rows, room, stretch, measure) for part in parts]


def numeric_columns(table: Table) -> list[bool]:
    """Which columns hold mostly numbers. The first never counts, since it names the rows."""
    filled = [
        [not isinstance(row[i], Text) for row in table.rows if row[i]]
        for i in range(1, len(table.columns))
    ]
    return [False, *(any(cells) and 2 * sum(cells) >= len(cells) for cells in filled)]


def _entry(cell: Text | Number | None, numbers: Numbers) -> Entry:
    if isinstance(cell, Number):
        return Entry((Run(str(cell), strong=cell.style == "strong"),), True)
    return Entry(tuple(runs(cell, numbers)) if cell else ())


def _tail(entry: Entry, measure: Measure) -> float:
    """The width of what follows the units digit."""
    (run,) = entry.runs
    units = _UP_TO_UNITS.match(run.text)
    return measure(run._replace(text=run.text[units.end() :])) if units else 0


def _aligned(entries: list[Entry], measure: Measure) -> list[Entry]:
    tails = {i: _tail(entry, measure) for i, entry in enumerate(entries) if entry.is_number}
    longest = max(tails.values())
    return [
        entry._replace(indent=round(longest - tails.get(i, longest), 3))
        for i, entry in enumerate(entries)
    ]


def _length(text: Runs, measure: Measure) -> float:
    return sum(map(measure, text))


def _longest_word(text: Runs, measure: Measure) -> float:
    """Of those that are not so long that they will be broken."""
    words = [0.0]
    for run in text:
        first, *others = (measure(run._replace(text=part)) for part in run.text.split(" "))
        words[-1] += first
        words += others
    return max((word for word in words if word <= LONGEST_WORD), default=0)


def _least_for_header(text: Runs, measure: Measure, tight: bool = False) -> float:
    """A `tight` header takes more lines, and its words may break at their joints."""
    if tight:
        pieces = tuple(run._replace(text=_JOINT.sub(" ", run.text)) for run in text)
        return max(_longest_word(pieces, measure), _length(text, measure) / TIGHT_HEADER_LINES)
    folded = min(_length(text, measure) / HEADER_LINES, NARROWEST_HEADER)
    return max(_longest_word(text, measure), folded)


def _wrapped(header: Entry, width: float, measure: Measure) -> Entry:
    """A word wider than its column gets spaces at the joints where it must break."""

    def broken(word: Run) -> str:
        lines = [""]
        for piece in _JOINT.split(word.text):
            if lines[-1] and measure(word._replace(text=lines[-1] + piece)) > width - header.indent:
                lines.append("")
            lines[-1] += piece
        return " ".join(lines)

    return header._replace(
        runs=tuple(
            run._replace(text=" ".join(broken(run._replace(text=w)) for w in run.text.split(" ")))
            for run in header.runs
        )
    )


def _sized(column: _SizedColumn, measure: Measure, is_stub: bool, tight: bool) -> _SizedColumn:
    header, margin = column.header, column.header.indent
    entries = [entry._replace(indent=entry.indent + margin) for entry in column.entries]
    lengths = [_length(entry.runs, measure) + entry.indent + SLACK for entry in entries]
    if any(entry.indent > margin + RAGGED for entry in entries):
        # Numbers of mixed sizes have no right edge for the header to share.
        widest = max(size for size, e in zip(lengths, entries, strict=True) if e.is_number)
        spare = widest - SLACK - margin - _length(header.runs, measure)
        header = header._replace(indent=margin + max(spare / 2, 0))
    narrowest = NARROWEST_STUB if is_stub else NARROWEST_PROSE
    least = max(1.0, _least_for_header(header.runs, measure, tight)) + margin + SLACK
    for entry, length in zip(entries, lengths, strict=True):
        if length > narrowest and not entry.is_number:
            length = max(narrowest, _longest_word(entry.runs, measure) + margin + SLACK)
        least = max(least, length)
    roomy = max([least, *lengths])
    most = max(roomy, _length(header.runs, measure) + margin + SLACK)
    return _SizedColumn(
        column.spanner, header, entries, column.numeric, lengths, least, roomy, most
    )


def _needed(columns: Sequence[_SizedColumn]) -> float:
    return sum(column.least + GAP for column in columns)


def _widen_under_spanner(group: list[_SizedColumn], measure: Measure) -> None:
    spanner = group[0].spanner
    least = max(_least_for_header(spanner, measure) + SLACK + GAP - _needed(group), 0) / len(group)
    most = (_length(spanner, measure) + GAP) / len(group) - GAP / 2
    for column in group:
        column.least += least
        column.roomy = max(column.roomy, column.least)
        column.most = max(column.most, column.least, most)


def _balanced(groups: list[list[_SizedColumn]], room: float) -> list[list[_SizedColumn]]:
    """The fewest panels, as even as they can be. A spanner's columns stay together if they fit."""
    units = [
        unit
        for group in groups
        for unit in ([group] if _needed(group) <= room else [[column] for column in group])
    ]

    def packed(limit: float) -> list[list[_SizedColumn]]:
        parts: list[list[_SizedColumn]] = [[]]
        for unit in units:
            if parts[-1] and _needed(parts[-1] + unit) > limit:
                parts.append([])
            parts[-1] += unit
        return parts

    parts = packed(room)
    while room > 0 and len(parts) == len(narrower := packed(room := room - 1)):
        parts = narrower
    return parts


def _grow(widths: list[float], wishes: list[float], room: float) -> list[float]:
    """Share the spare room: small wishes are met in full, large ones by the root of their size."""
    widths, spare = list(widths), max(room - sum(widths), 0)
    wanting = sorted((wish - widths[i], i) for i, wish in enumerate(wishes) if wish > widths[i])
    for done, (lack, i) in enumerate(wanting):
        weight = math.sqrt(lack) / sum(math.sqrt(other) for other, _ in wanting[done:])
        granted = min(lack, spare * weight)
        widths[i] += granted
        spare -= granted
    return widths


def _widths(columns: list[_SizedColumn], room: float, stretch: bool) -> list[float]:
    gaps = GAP * (len(columns) - 1)
    widths = _grow([s.least for s in columns], [s.roomy for s in columns], room - gaps)
    widths = _grow(widths, [s.most for s in columns], room - gaps)
    if not stretch:
        return widths
    # The eye loses the row in a narrow table that is spread across the page.
    natural = sum(widths) + gaps
    spare = max((room if natural > 0.4 * room else 0.6 * room) - natural, 0)
    return [width + spare / len(widths) for width in widths]


def _panel(
    columns: list[_SizedColumn], footer_rows: int, room: float, stretch: bool, measure: Measure
) -> TablePanel:
    widths = _widths(columns, room, stretch)
    rows = tuple(zip(*(column.entries for column in columns), strict=True))
    spanners = [Spanner(text, len(list(g))) for text, g in groupby(s.spanner for s in columns)]
    lines = sum(
        max(math.ceil(length / width - 1e-6) for length, width in zip(row, widths, strict=True))
        for row in zip(*(column.lengths for column in columns), strict=True)
    )
    return TablePanel(
        widths=tuple(widths),
        numeric=tuple(column.numeric for column in columns),
        spanners=tuple(spanners) if any(spanner.runs for spanner in spanners) else (),
        headers=tuple(
            _wrapped(s.header, w - SLACK / 2, measure) for s, w in zip(columns, widths, strict=True)
        ),
        body=rows[: len(rows) - footer_rows],
        footer=rows[len(rows) - footer_rows :],
        lines=lines,
        least_width=_needed(columns) - GAP,
    )
