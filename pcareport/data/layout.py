"""Where the table lies in a file's rows: under a title and a header, and above its footnotes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import shorten
from typing import Literal

from pcareport.data import headers
from pcareport.data.cells import CURRENCY_WORDS, NUMBER_GAPS
from pcareport.data.model import Note
from pcareport.errors import InputError

HEAD_ROWS = 300
HEAD_CELLS = 10_000
FOOT_ROWS = 100

# Looser than the cells' own reader, so that an odd number is refused there and not skipped here.
_NUMBER = re.compile(
    rf"\W*(?:{CURRENCY_WORDS}|[A-Z]{{1,3}}\$)?\W*\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\W*(?:{CURRENCY_WORDS})?\W*"
)
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d+|\d{4}\.\d\d?\.\d\d?")
_YEAR = re.compile(r"(1[5-9]|2[01])\d\d")
_DATE = re.compile(rf"{_YEAR.pattern}([-/.: ]?[QMqm]?\d.*)?|\d\d?[-/. ]\w+[-/. ]\d{{2,4}}\b.*")
_STUB = re.compile(r"\W+|[(\[].*|.*:|(units?|measure|description|name|text|label|code)\b.*", re.I)
_FOOTNOTE = re.compile(
    r"(data )?(sources?|notes?|footnotes?|quelle|źródło|fuente|fonte|last updated)\b\s*[:.]"
    r"|[*†‡©#`¹²³]|\(?\w\)\s|\[\w\]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    number: int  # counted from 1
    cells: Sequence[str]  # stripped

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def text(self) -> str:
        return headers.tidy(" ".join(self.cells))


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty where the header has none
    first_line: int  # of the data
    numeric: list[int]  # the columns that seem to hold numbers
    has_header: bool = True
    title: str | None = None
    units: dict[int, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell)) and not _DOTTED_DATE.fullmatch(cell)


def _is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in NUMBER_GAPS


def find_layout(head: Sequence[Line], header: int | Literal[False] | None) -> Layout:
    """Read the layout from a file's first lines. `header` is the option of that name."""
    lines = [line for line in head if any(line.cells)]
    if not lines:
        raise InputError("The table is empty.")
    numeric = _numeric_columns([line for line in lines if line.number > (header or 0)])
    if header:
        top = next((i for i, line in enumerate(lines) if line.number == header), None)
        if top is None:
            raise InputError(f"Line {header} holds no column names. Check header.")
    else:
        top = None if header is False else _top_of_header(lines, numeric)
    if top is None:
        start = next((i for i, line in enumerate(lines) if _count(line, numeric)[0]), 0)
        width = max(len(line.cells) for line in lines[start:])
        notes = (*_set_aside("title", lines[:start]), Note("no_header"))
        names = [f"X{j + 1}" for j in range(width)]
        return Layout(names, lines[start].number, numeric, False, notes=notes)

    start = top + 1
    while start < len(lines) and _is_annotation(lines[start], lines[start + 1 :], numeric):
        start += 1
    chosen = top if header else max(range(top, start), key=lambda i: _merit(lines, i, numeric))
    start = next(
        (
            i
            for i in range(chosen + 1, start)
            if _has_label(lines[i], lines[chosen], lines[start:], numeric)
        ),
        start,
    )
    above, below = lines[:chosen], lines[chosen + 1 : start]
    names = [headers.tidy(cell) for cell in lines[chosen].cells]
    if above and above[-1].number + 1 == lines[chosen].number:
        names = _with_groups(names, above[-1])
    titles = [line.text for line in above if sum(map(bool, line.cells)) == 1]
    units = _units(below[0], numeric) if below else {}
    return Layout(
        names,
        lines[start].number if start < len(lines) else head[-1].number + 1,
        numeric,
        title=next((t.lstrip("# ") for t in titles if not t.startswith(("sep=", "```"))), None),
        units=units,
        notes=(
            *_set_aside("title", above),
            *_set_aside("units", below[: bool(units)]),
            *_set_aside("annotation", below[bool(units) :]),
        ),
    )


def find_footer(tail: Sequence[Line], layout: Layout) -> tuple[int, tuple[Note, ...]]:
    """How many of a file's last lines come before its footnotes, and the note on those."""

    def is_data(line: Line) -> bool:
        numbers, words = _count(line, layout.numeric)
        if _FOOTNOTE.match(line.text):
            return numbers > words and 2 * numbers >= len(layout.numeric)
        return numbers > words or 2 * sum(map(bool, line.cells)) > max(len(layout.names), 4)

    end = next((i + 1 for i in reversed(range(len(tail))) if is_data(tail[i])), 0)
    # A label with nothing beside it, right under the data, is a row of gaps.
    while end < len(tail) and _is_bare_row(tail[end], layout):
        end += 1
    return end, _set_aside("footnote", [line for line in tail[end:] if any(line.cells)])


def _is_bare_row(line: Line, layout: Layout) -> bool:
    if not line.text or _FOOTNOTE.match(line.text):
        return False
    numbers, words = _count(line, layout.numeric)
    if numbers or any(line.at(j) and not _is_word(line.at(j)) for j in layout.numeric):
        return True
    prose = len(line.text.split()) > 4 or ":" in line.text or line.text.endswith(".")
    return not (words or prose or len(line.cells) < len(layout.names))


def _numeric_columns(lines: Sequence[Line]) -> list[int]:
    width = max((len(line.cells) for line in lines), default=0)
    numbers, words = [0] * width, [0] * width
    for line in lines:
        for j, cell in enumerate(line.cells):
            if is_number(cell):
                numbers[j] += 1
            elif cell.lower() not in NUMBER_GAPS:
                words[j] += 1
    return [j for j in range(width) if numbers[j] and 3 * numbers[j] >= words[j]]


def _count(line: Line, columns: Sequence[int]) -> tuple[int, int]:
    """The numbers and the words that a line has in these columns."""
    cells = [line.at(j) for j in columns]
    return sum(map(is_number, cells)), sum(map(_is_word, cells))


def _top_of_header(lines: Sequence[Line], numeric: Sequence[int]) -> int | None:
    """The first line that spans the columns of numbers, unless it is a row of data."""
    if not numeric:
        return max(range(len(lines)), key=lambda i: sum(map(bool, lines[i].cells)))
    for i, line in enumerate(lines):
        filled = sum(bool(line.at(j)) for j in numeric)
        # One name may be lacking, as over row numbers.
        if filled < min(0.7 * len(numeric), max(len(numeric) - 1, 2)):
            continue
        numbers, words = _count(line, numeric)
        if words >= numbers or _numbers_are_names(line, lines[i + 1 :], numeric):
            return i
        if not any(_count(later, numeric)[1] == len(numeric) for later in lines[i + 1 : i + 4]):
            # Names that are too few for the cells are refused later, not skipped as a title.
            above = lines[i - 1].cells if i and lines[i - 1].number + 1 == line.number else ()
            return (
                i - 1 if len(above) > 1 and all(above) and not any(map(is_number, above)) else None
            )
    return 0


def _numbers_are_names(line: Line, below: Sequence[Line], numeric: Sequence[int]) -> bool:
    """Whether numbers head the columns, as years and maturities do."""
    cells = [cell for j in numeric if is_number(cell := line.at(j))]
    corner, under = line.at(0), below[0].at(0) if below else ""
    for j, cell in enumerate(line.cells):
        if _is_word(cell) and _heads_labels(cell, [each.at(j) for each in below], j in numeric):
            return True
    percentiles = len(cells) > 1 and all("%" in cell for cell in cells)
    if percentiles and below and not any("%" in each.text for each in below):
        return True
    if under and (not corner or (_is_word(corner) and not _is_word(under))):
        return True
    if _DATE.fullmatch(under) and not _DATE.fullmatch(corner):
        return True
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    gaps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
    if all(map(_YEAR.fullmatch, cells)):
        return min(gaps) > 0 or max(gaps) < 0 or _is_word(corner)
    whole = [each.at(j).isdecimal() for each in below for j in numeric]
    if gaps == {1}:
        return cells[0] == "0" or not all(whole)
    return len(cells) == len(numeric) > 2 and min(gaps) > 0 and 20 * sum(whole) < len(whole)


def _heads_labels(cell: str, column: Sequence[str], numeric: bool) -> bool:
    """Whether a word is the name of a column of labels or dates, and not one of them."""
    under = column[0] if column else ""
    if headers.says(headers.LABEL, cell):
        return not headers.says(headers.LABEL, under) and cell not in column
    return not numeric and bool(_DATE.fullmatch(under)) and not re.search(r"\d", cell)


def _is_annotation(line: Line, below: Sequence[Line], numeric: Sequence[int]) -> bool:
    """Whether a line under the first names holds more names, units or codes."""
    numbers, words = _count(line, numeric)
    if words and not numbers:
        return True
    dated, corner = _is_dated(below), line.at(0)
    return (corner.endswith(":") and len(corner) > 1) or (
        dated and _is_word(corner) and not re.search(r"\d", corner)
    )


def _is_dated(lines: Sequence[Line]) -> bool:
    return bool(lines) and all(_DATE.fullmatch(line.at(0)) for line in lines[len(lines) // 2 :][:3])


def _has_label(line: Line, names: Line, below: Sequence[Line], numeric: Sequence[int]) -> bool:
    """Whether a line of words is an observation after all, whose words must not pass unseen."""
    corner = line.at(0)
    if _is_dated(below):
        return bool(_DATE.fullmatch(corner))
    return (
        0 not in numeric and bool(corner) and corner != names.at(0) and not _STUB.fullmatch(corner)
    )


def _merit(lines: Sequence[Line], i: int, numeric: Sequence[int]) -> tuple[bool, int, bool]:
    """The header is the fullest line of distinct names, and no empty line follows it."""
    line = lines[i]
    next_follows = i + 1 == len(lines) or lines[i + 1].number == line.number + 1
    names = {cell for cell in line.cells if cell}
    return i == 0 or _count(line, numeric)[1] > 0, len(names), next_follows


def _with_groups(names: list[str], above: Line) -> list[str]:
    """Complete names from the line above, where cells are merged over or into them."""
    if sum(map(bool, above.cells)) < 2:
        return names
    groups, group = [], ""
    for j in range(len(names)):
        group = headers.tidy(above.at(j)) or group
        groups.append(group)
    given = [name for name in names if name]
    repeated = len(set(given)) < len(given)
    return [
        f"{groups[j]} {name}".strip() if repeated and name else name or headers.tidy(above.at(j))
        for j, name in enumerate(names)
    ]


def _units(line: Line, numeric: Sequence[int]) -> dict[int, str]:
    cells = {j: line.at(j) for j in numeric if _is_word(line.at(j))}
    if not cells or max(map(len, cells.values())) > 24:
        return {}
    return {j: re.sub(r"^[(\[](.*)[)\]]$", r"\1", cell) for j, cell in cells.items()}


def _set_aside(kind: str, lines: Sequence[Line]) -> tuple[Note, ...]:
    if not lines:
        return ()
    facts = {
        "lines": [line.number for line in lines],
        "text": shorten(lines[0].text, 70, placeholder=" …"),
    }
    return (Note(f"{kind}_lines", facts),)
