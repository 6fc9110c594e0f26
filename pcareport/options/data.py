"""Options that say what the data are."""

import codecs
import datetime
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pcareport.errors import InputError
from pcareport.options import forms
from pcareport.options.declare import Form, Options, option
from pcareport.options.steps import STEPS

_STEP = forms.one_of(*STEPS)
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def _or_false(form: Form) -> Form:
    """`form`, or False ("none" on the command line) to switch a recognition off."""

    def parse(words: tuple[str, ...]) -> Any:
        return False if words[-1].casefold() in ("none", "false") else form.parse(words)

    return Form(
        f"{form.expected}, or False",
        f"{form.metavar}|none",
        lambda value: False if value is False else form.check(value),
        parse,
    )


def _cell(value: Any) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    text = str(value).lower() if isinstance(value, bool) else forms.text(value)
    return re.sub(r"^(-?\d+)\.00?$", r"\1", text)  # as whole numbers are read from cells


def _cells(value: Any) -> tuple[str, ...]:
    return tuple(map(_cell, forms.listed(value)))


def _conditions(words: tuple[str, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for word in words:
        for column, values in forms.pairs([word]).items():
            found.setdefault(column, []).extend(forms.comma_separated([values]))
    return found


def _steps(value: Any) -> str | dict[str, str]:
    return _STEP.check(value) if isinstance(value, str) else forms.mapping(_STEP.check)(value)


def _parse_steps(words: tuple[str, ...]) -> str | dict[str, str]:
    return words[0] if len(words) == 1 and "=" not in words[0] else forms.pairs(words)


def _separator(value: Any) -> str:
    character = _SEPARATORS.get(forms.text(value).casefold(), value)
    forms.require(len(character.encode()) == 1 and character not in '"\r\n')
    return character


def _encoding(value: Any) -> str:
    try:
        "a".encode(value)
    except LookupError:
        raise ValueError from None
    return codecs.lookup(value).name


def _pattern(value: Any) -> str:
    forms.require("%" in forms.text(value))
    return value


def _codebook(value: Any) -> Path | dict[str, tuple[str, ...]]:
    """A file, or the cells of a data frame or a mapping, by column."""
    if isinstance(value, str | os.PathLike):
        return forms.PATH.check(value)
    heads = value.columns if hasattr(value, "columns") else value
    cells = {str(h): tuple("" if x is None else str(x) for x in value[h]) for h in heads}
    forms.require(len(set(map(len, cells.values()))) == 1)
    return cells


def _ranges(value: Any) -> float:
    forms.require(not isinstance(value, bool) and 1 <= float(value) < float("inf"))
    return float(value)


_DATE = Form("a date such as 1990, '1990Q1' or '1990-03'", "DATE", _cell)
_VALUES = Form("a list of values", "A,B,…", _cells, forms.comma_separated)


@dataclass(frozen=True, kw_only=True)
class DataOptions(Options):
    columns: tuple[str, ...] | None = option(forms.COLUMNS, "Analyse these columns only.")
    exclude: tuple[str, ...] | None = option(forms.COLUMNS, "Leave these columns out.")
    categorical: tuple[str, ...] | bool | None = option(
        Form(
            "a list of columns, or True",
            "A,B,…|all",
            lambda value: value if isinstance(value, bool) else forms.COLUMNS.check(value),
            lambda words: words in (("all",), ("true",)) or forms.COLUMNS.parse(words),
        ),
        "Analyse these columns as categories; or all, for every column of categories with no "
        "other role.",
    )
    where: Mapping[str, tuple[str, ...]] | None = option(
        Form(
            "a mapping from columns to a value or a list of values",
            "COLUMN=A,B,…",
            forms.mapping(_cells),
            _conditions,
        ),
        "Keep only the rows that hold one of these values, such as year=1988.",
    )
    exclude_rows: tuple[str, ...] | None = option(
        replace(_VALUES, expected="a list of row labels"), "Leave out the rows with these labels."
    )
    id: str | Literal[False] | None = option(
        _or_false(forms.COLUMN), "The column that labels the rows. By default it is recognised."
    )
    variable_labels: Mapping[str, str] | None = option(
        forms.TEXT_BY_NAME, "What the report calls each column.", flag="--variable-label"
    )
    units: Mapping[str, str] | None = option(
        forms.TEXT_BY_NAME, "The unit of each column.", flag="--unit"
    )
    themes: Mapping[str, tuple[str, ...]] | None = option(
        forms.named_lists("NAME=A,B,…"),
        "Named groups of variables. By default, those that the header or the names show.",
        flag="--theme",
    )
    codebook: Path | Mapping[str, tuple[str, ...]] | None = option(
        Form("a file or a data frame", "PATH", _codebook),
        "A table with a line for each column, and any of its label, unit, theme, direction and "
        "preprocess.",
    )
    time: str | Literal[False] | None = option(
        _or_false(forms.COLUMN), "The column of dates or years. By default it is recognised."
    )
    cluster: str | Literal[False] | None = option(
        _or_false(forms.COLUMN),
        "The column of entities whose rows are not independent. A panel's is recognised.",
    )
    strata: str | None = option(forms.COLUMN, "The column of a survey's strata.")
    group: str | None = option(forms.COLUMN, "A column of classes, compared in the report.")
    supplementary: tuple[str, ...] | None = option(
        forms.COLUMNS, "Columns that are related to the components without shaping them."
    )
    weights: str | None = option(forms.COLUMN, "The column of sampling weights.")
    frequencies: str | None = option(forms.COLUMN, "The column that counts each row's repeats.")
    preprocess: str | Mapping[str, str] | None = option(
        Form(
            "a step such as 'log', 'diff' or 'logdiff', or a mapping from columns to steps",
            "[COLUMN=]STEP",
            _steps,
            _parse_steps,
        ),
        "Transform all variables or single columns: log, diff, logdiff, diff2, logdiff2, "
        "growthdiff, logratio or logratiodiff. By default a file's own codes are obeyed, and the "
        "report on trending series leads with their changes; none switches both off.",
    )
    start: str | None = option(_DATE, "The first date to keep, such as 1990 or 1990-03.")
    end: str | None = option(_DATE, "The last date to keep. A year is kept to its end.")
    outlier_cells: float | None = option(
        Form("a number of at least 1", "RANGES", _ranges),
        "Treat as gaps the cells that lie so many interquartile ranges from their median, such "
        "as 10.",
    )
    within: str | None = option(
        forms.one_of("entity", "period"),
        "In a panel, first take out each entity's means, or each period's.",
    )
    missing: str = option(
        forms.one_of("auto", "drop", "impute", "error"),
        "What to do about gaps: drop leaves out incomplete rows, impute estimates the empty cells, "
        "and error stops. auto estimates, unless few rows are incomplete.",
        default="auto",
    )
    missing_values: tuple[str, ...] | None = option(
        _VALUES, "More cell values that stand for a gap, such as -999."
    )
    totals: str = option(
        forms.one_of("drop", "keep"),
        "What to do with total rows and aggregates such as World.",
        default="drop",
    )
    variables_from: str | Literal[False] | None = option(
        _or_false(forms.COLUMN),
        "The column whose values name the variables, in a long table. By default it is recognised.",
    )
    values_from: str | Literal[False] | None = option(
        _or_false(forms.COLUMN),
        "The column of figures in a long table. By default it is recognised.",
    )
    transpose: bool | None = option(
        forms.SWITCH, "Swap rows and columns. By default, if the rows are indicators."
    )
    table: int | None = option(
        forms.count(1), "Which of several stacked tables to read, counted from 1."
    )
    sheet: str | None = option(
        Form("a sheet's name or number", "NAME|N", forms.text),
        "The workbook's sheet, by name or counted from 1. By default, the first with a table.",
    )
    header: int | Literal[False] | None = option(
        _or_false(forms.count(1)),
        "The line that holds the columns' names, counted from 1. By default it is recognised.",
    )
    encoding: str | None = option(
        Form("the name of a text encoding, such as 'cp1250'", "NAME", _encoding),
        "The file's text encoding. By default it is recognised.",
    )
    sep: str | None = option(
        Form("one character, 'tab' or 'space'", "CHARACTER", _separator),
        "The character between cells, or tab or space. By default it is recognised.",
    )
    decimal: str | None = option(
        forms.one_of(".", ","), "The decimal mark. By default it is recognised."
    )
    date_format: str | None = option(
        Form("a date pattern such as '%d/%m/%Y'", "PATTERN", _pattern),
        "How the dates are written, such as %d/%m/%Y. By default it is recognised.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights and self.frequencies:
            raise InputError("Give weights or frequencies, not both.")

    @property
    def categorical_names(self) -> tuple[str, ...]:
        return self.categorical if isinstance(self.categorical, tuple) else ()

    @property
    def key_names(self) -> set[str]:
        """The columns that are named as labels, dates or classes."""
        named = (self.id, self.time, self.cluster, self.strata, self.group, self.variables_from)
        listed = (*self.categorical_names, *(self.where or ()))
        return {name for name in (*named, *listed) if isinstance(name, str)}

    @property
    def differenced(self) -> bool:
        asked = self.preprocess or {}
        return any(
            STEPS[step].lags for step in ([asked] if isinstance(asked, str) else asked.values())
        )

    def check_source(self, source: str, *usable: str) -> None:
        """Refuse the options on reading a file that this kind of source has no use for."""
        for name in ("sheet", "table", "header", "encoding", "sep"):
            if name not in usable and getattr(self, name) is not None:
                raise InputError(f"{name} was given, but it does not apply to {source}.")
