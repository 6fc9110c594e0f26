"""The header: which of a file's first lines name the columns, and what they say."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import shorten
from typing import Literal

from pcareport.data import limits
from pcareport.data.model import Note
from pcareport.data.sources.forms import Line
from pcareport.data.words import is_number, is_word, listed, says, tidy
from pcareport.errors import InputError

YEAR = re.compile(r"(1[5-9]|2[01])\d\d")
_DATE = re.compile(rf"{YEAR.pattern}([-/.: ]?[QMqm]?\d.*)?|\d\d?[-/. ]\w+[-/. ]\d{{2,4}}\b.*")
_STUB = re.compile(r"\W+|[(\[{].*|.*:|(units?|measure|description|name|text|label|code)\b.*", re.I)
_BRACKETED = re.compile(r"[(\[](.*)[)\]]")


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty where the header has none
    first_line: int  # of the data
    numeric: list[int]  # the columns that seem to hold numbers
    line: Line | None = None  # the one with most of the names
    above: Sequence[Line] = ()
    labels: dict[int, str] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    themes: dict[int, str] = field(default_factory=dict)

    @property
    def title(self) -> str | None:
        titles = (line.text for line in self.above if line.filled == 1 and self.line)
        return next((t.lstrip("# ") for t in titles if not t.startswith(("sep=", "```"))), None)


def find_header(source: Iterable[Line], header: int | Literal[False] | None) -> Header:
    """Read the header from a table's first lines. `header` is the option of that name."""
    lines = _first_lines(source, header or 0)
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
        start = next((i for i, line in enumerate(lines) if count(line, numeric)[0]), 0)
        names = [f"X{j + 1}" for j in range(max(len(line.cells) for line in lines[start:]))]
        notes = (*set_aside("title", lines[:start]), Note("no_header"))
        return Header(names, lines[start].number, numeric, above=lines[:start], notes=notes)

    start = top + 1
    while start < len(lines) and _is_annotation(lines, start, numeric):
        start += 1
    chosen = top if header else max(range(top, start), key=lambda i: _merit(lines, i, numeric))
    observed = (
        i
        for i in range(chosen + 1, start)
        if _has_label(lines[i], lines[chosen], lines[start:], numeric)
    )
    start = next(observed, start)
    _check_one_calendar(lines[chosen], lines[start:], alone=chosen == top)
    first_line = lines[start].number if start < len(lines) else lines[-1].number + 1
    return _read(lines[:chosen], lines[chosen], lines[chosen + 1 : start], numeric, first_line)


def _check_one_calendar(names: Line, rows: Sequence[Line], alone: bool) -> None:
    """Series that each bring their own dates must not be paired line by line."""
    for j, (before, name) in enumerate(pairwise(names.cells), 1):
        twin = name == names.at(0) and (alone or not before) and says(name, "time")
        if twin and any(_DATE.fullmatch(row.at(j)) and row.at(j) != row.at(0) for row in rows):
            raise InputError(
                f'Columns 1 and {j + 1} are both named "{name}", but hold different dates, as in '
                "tables side by side. Give the series one column of dates, at one frequency."
            )


def _read(
    above: list[Line], line: Line, below: list[Line], numeric: list[int], first_line: int
) -> Header:
    """Names, labels and units, from the line of names and those around it."""
    over: list[Line] = []
    for other in reversed(above):
        if other.number + len(over) + 1 != line.number or other.filled < 2:
            break
        over.append(other)
    names, joined = _joined(line, [*over, *below], numeric)
    for j in (j for j, name in enumerate(names) if not name):
        near = (other.at(j) for other in [*over[:1], *below] if other.at(j) not in names)
        names[j] = tidy(next((cell for cell in near if 1 < len(cell) < 40 and is_word(cell)), ""))
    themes = _spans(over[0], [j for j in numeric if line.at(j)]) if over and len(joined) < 3 else {}
    upper = over[:1] if themes else []
    notes = set_aside("title", [other for other in above if other not in [*joined, *upper]])
    notes += set_aside("theme", upper)
    labels, units, rest = dict[int, str](), dict[int, str](), []
    of_units = [other for other in below if says(other.at(0), "unit")]
    for other in (other for other in below if other not in joined):
        columns = range(min(numeric, default=len(names)), len(names))  # some may start late
        cells = {j: tidy(other.at(j)) for j in columns if names[j] and is_word(other.at(j))}
        bracketed = {j: unit[1] for j in cells if (unit := _BRACKETED.fullmatch(cells[j]))}
        sizes = [len(cell) for cell in cells.values()]
        if other.filled == 1 and says(other.at(0), "time", "label"):
            names[0] = other.text  # the corner above it named the other direction
        elif steps := _steps(other, names):
            notes.append(Note("code_lines", {"lines": [other.number], "steps": steps}))
        elif cells and not units and (other in of_units if of_units else max(sizes) <= 24):
            units = {j: cell for j, cell in cells.items() if cell != names[j]}
            units = bracketed if 2 * len(bracketed) > len(units) else units | bracketed
            notes += set_aside("units", [other])
        elif (
            not labels and sum(sizes) > sum(len(line.at(j)) for j in cells) and other.text[0] != "{"
        ):
            labels = cells  # they say more than the names, as codes do not
            notes += set_aside("label", [other])
        else:
            rest.append(other)
    notes += set_aside("header", joined if len(joined) > 1 else []) + set_aside("annotation", rest)
    return Header(names, first_line, numeric, line, above, labels, units, notes, themes)


def _spans(upper: Line, numeric: list[int]) -> dict[int, str]:
    """By column, the heading over it, if the line has headings that each span several."""
    found, heading = {}, ""
    for j in numeric:
        if heading := tidy(upper.at(j)) or heading:
            found[j] = heading
    distinct = set(found.values())
    worded = all(is_word(each) and not _STUB.fullmatch(each) for each in distinct)
    return found if worded and 2 <= len(distinct) <= 2 * len(found) / 3 else {}


def _steps(line: Line, names: Sequence[str]) -> dict[str, str]:
    """The steps by column, if this is a line of transformation codes, as FRED-MD has."""
    known = dict(enumerate(listed("transformation_codes"), 1))
    codes = {name: re.sub(r"[.,]0+$", "", line.at(j)) for j, name in enumerate(names) if j}
    codes = {name: code for name, code in codes.items() if name and code}
    if not says(line.at(0), "transformation") or not {*codes.values()} <= {*map(str, known)}:
        return {}
    return {name: known[int(code)] for name, code in codes.items()}


def _joined(line: Line, others: list[Line], numeric: list[int]) -> tuple[list[str], list[Line]]:
    """The names, with the words of as many other lines as tell them apart; and those lines."""

    def names(lines: list[Line]) -> list[str]:
        found, merged = [tidy(cell) for cell in line.cells], [""] * len(lines)
        for j in range(min(numeric, default=0), len(found)):
            merged = [each.at(j) or earlier for each, earlier in zip(lines, merged, strict=True)]
            found[j] = tidy(" ".join(dict.fromkeys(merged))) if found[j] else ""
        return found

    lines = [line]
    for other in others:
        more = sorted([*lines, other], key=lambda each: each.number)
        if len(set(names(more))) > len(set(names(lines))):
            lines = more
    # Names that are wrapped over several lines need no words from the columns to their left.
    stacked = [tidy(" ".join(each.at(j) for each in lines)) for j in range(len(line.cells))]
    wrapped = len(lines) > 2 and len({*stacked} - {""}) == sum(map(bool, stacked))
    return stacked if wrapped else names(lines), lines


def _first_lines(source: Iterable[Line], skipped: int) -> list[Line]:
    """Those that are not empty, up to the end of the first block of figures."""
    lines: list[Line] = []
    cells = figures = 0
    for line in source:
        limits.check_columns(len(line.cells))
        if line.number > skipped:
            cells, numbers = cells + len(line.cells), sum(map(is_number, line.cells[-5:]))
            apart = bool(lines) and line.number > lines[-1].number + 1
            if len(lines) > (limits.HEAD_ROWS if cells < limits.HEAD_CELLS else 15) + skipped or (
                figures > 5 and apart and line.filled and not numbers
            ):
                break
            figures += numbers > 0 and line.filled > 2
        lines += [line] if line.filled else []
    return lines


def _numeric_columns(lines: Sequence[Line]) -> list[int]:
    width = max((len(line.cells) for line in lines), default=0)
    numbers, words = [0] * width, [0] * width
    for line in lines:
        for j, cell in enumerate(line.cells):
            if is_number(cell):
                numbers[j] += 1
            elif is_word(cell):
                words[j] += 1
    return [j for j in range(width) if numbers[j] and 3 * numbers[j] >= words[j]]


def count(line: Line, columns: Sequence[int]) -> tuple[int, int]:
    """The numbers and the words that a line has in these columns."""
    cells = [line.at(j) for j in columns]
    return sum(map(is_number, cells)), sum(map(is_word, cells))


def _top_of_header(lines: Sequence[Line], numeric: Sequence[int]) -> int | None:
    """The first line that spans the columns of numbers, unless it is a row of data."""
    if not numeric:
        return max(range(len(lines)), key=lambda i: sum(map(bool, lines[i].cells)))
    for i, line in enumerate(lines):
        filled = sum(bool(line.at(j)) for j in numeric)
        # One name may be lacking, as over row numbers.
        if filled < min(0.7 * len(numeric), max(len(numeric) - 1, 2)):
            continue
        numbers, words = count(line, numeric)
        if words >= numbers or _numbers_are_names(line, lines[i + 1 :], numeric):
            return i
        if not any(count(later, numeric)[1] == len(numeric) for later in lines[i + 1 : i + 4]):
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
        if is_word(cell) and _heads_labels(cell, [each.at(j) for each in below], j in numeric):
            return True
    percentiles = len(cells) > 1 and all("%" in cell for cell in cells)
    if percentiles and below and not any("%" in each.text for each in below):
        return True
    if under and (not corner or (is_word(corner) and not is_word(under))):
        return True
    if _DATE.fullmatch(under) and not _DATE.fullmatch(corner):
        return True
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    gaps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
    if all(map(YEAR.fullmatch, cells)):
        return min(gaps) > 0 or max(gaps) < 0 or is_word(corner)
    whole = [each.at(j).isdecimal() for each in below for j in numeric]
    if gaps == {1}:
        return cells[0] == "0" or not all(whole)
    return len(cells) == len(numeric) > 2 and min(gaps) > 0 and 20 * sum(whole) < len(whole)


def _heads_labels(cell: str, column: Sequence[str], numeric: bool) -> bool:
    """Whether a word is the name of a column of labels or dates, and not one of them."""
    under = column[0] if column else ""
    if says(cell, "label"):
        return not says(under, "label") and cell not in column
    return not numeric and bool(_DATE.fullmatch(under)) and not re.search(r"\d", cell)


def _is_annotation(lines: Sequence[Line], i: int, numeric: Sequence[int]) -> bool:
    """Whether a line under the first names holds more names, years, units or codes."""
    line, below, corner = lines[i], lines[i + 1 :], lines[i].at(0)
    numbers, words = count(line, numeric)
    if not numbers and (words or (line.filled == 1 and says(corner, "time", "label"))):
        return True
    if corner in ("", lines[i - 1].at(0)) or says(corner, "time"):
        years = [
            sum(bool(YEAR.fullmatch(each.at(j))) for j in numeric) for each in lines[i : i + 2]
        ]
        if years[0] == numbers > max(1, len(numeric) / 2, *years[1:]):
            return True
    return (corner.endswith(":") and len(corner) > 1) or (
        _is_dated(below) and is_word(corner) and not re.search(r"\d", corner)
    )


def _is_dated(lines: Sequence[Line]) -> bool:
    return bool(lines) and all(_DATE.fullmatch(line.at(0)) for line in lines[len(lines) // 2 :][:3])


def _has_label(line: Line, names: Line, below: Sequence[Line], numeric: Sequence[int]) -> bool:
    """Whether a line of words is an observation after all, whose words must not pass unseen."""
    corner = line.at(0)
    if _is_dated(below):
        return bool(_DATE.fullmatch(corner))
    if 0 in numeric or corner in ("", names.at(0)):
        return False
    return not (_STUB.fullmatch(corner) or says(corner, "time", "label"))


def _merit(lines: Sequence[Line], i: int, numeric: Sequence[int]) -> tuple[int, ...]:
    """The header is the fullest line of distinct names, and no empty line follows it."""
    line = lines[i]
    next_follows = i + 1 == len(lines) or lines[i + 1].number == line.number + 1
    names = {line.at(j) for j in numeric if not _BRACKETED.fullmatch(line.at(j))} - {""}
    filled = line.filled - says(line.at(0), "series_code")
    return i == 0 or count(line, numeric)[1] > 0, len(names), filled, next_follows


def set_aside(kind: str, lines: Sequence[Line], loss: bool = False) -> list[Note]:
    if not lines:
        return []
    text = shorten(lines[0].text, 70, placeholder=" …")
    return [Note(f"{kind}_lines", {"lines": [line.number for line in lines], "text": text}, loss)]
