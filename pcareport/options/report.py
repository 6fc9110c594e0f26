"""Options that shape the document."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pcareport.options import forms
from pcareport.options.declare import Form, Options, option


def _date(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime.date) else forms.text(value)


def _comments(value: Any) -> dict[str, str]:
    return forms.mapping(forms.text)({"findings": value} if isinstance(value, str) else value)


def _plane(value: Any) -> tuple[str, ...]:
    names = forms.texts(value)
    forms.require(len(set(names)) == len(names) == 2)
    return names


@dataclass(frozen=True, kw_only=True)
class ReportOptions(Options):
    title: str | None = option(forms.TEXT, "The report's title.")
    author: str | None = option(forms.TEXT, "The author, printed under the title.")
    date: str | None = option(
        Form("text or a date", "TEXT", _date), "The date to print. By default there is none."
    )
    comments: Mapping[str, str] | None = option(
        Form("text, or a mapping from sections to text", "SECTION=TEXT", _comments, forms.pairs),
        "Your own paragraphs, by section. A blank line starts a new paragraph.",
        flag="--comment",
    )
    sections: tuple[str, ...] | None = option(
        Form("a list of section names", "A,B,…", forms.texts, forms.comma_separated),
        "Print these sections only, such as findings,meaning,appendix.",
    )
    plane: tuple[str, ...] | None = option(
        Form("two different components", "PC1,PC2", _plane, forms.comma_separated),
        "The two components on the axes of the maps. By default, the first two.",
    )
    anonymous: bool = option(
        forms.SWITCH, "Keep every single row's label and value out of every format.", default=False
    )
    full_tables: bool = option(
        forms.SWITCH, "Print every variable and every kept component in the tables.", default=False
    )
    paper: str = option(forms.one_of("A4", "Letter"), "The paper size.", default="A4")
    templates: Path | None = option(
        forms.PATH, "A folder whose templates replace the built-in ones."
    )
    stylesheet: Path | None = option(forms.PATH, "A CSS file applied after the built-in styles.")
