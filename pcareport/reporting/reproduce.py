"""How to get the same report again: the input, the options and the versions."""

import json
import platform
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy
import scipy

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.document.nodes import Listing, Paragraph, Section
from pcareport.document.text import Code, Text, as_text, join, say
from pcareport.document.wording import say_if
from pcareport.options.declare import Options
from pcareport.reporting.blocks import paragraph, section_of
from pcareport.version import VERSION

LONGEST_LINE = 400


def versions() -> dict[str, str]:
    return {
        "pcareport": VERSION,
        "Python": platform.python_version(),
        "NumPy": numpy.__version__,
        "SciPy": scipy.__version__,
    }


def options_used(source: Dataset | Matrix, options: Options) -> dict[str, Any]:
    return (source.options.given() if isinstance(source, Dataset) else {}) | options.given()


def _toml(value: Any) -> str:
    if not isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml(key) for key in value)
    entries = (f"{key} = {_toml(item)}" for key, item in zip(keys, value.values(), strict=True))
    return f"{{{', '.join(entries)}}}"


def appendix_of(
    details: Iterable[Section | None],
    methods: Iterable[Text | None],
    source: Dataset | Matrix,
    options: Options,
) -> Section:
    """Every report's appendix: its detailed tables, its methods, and how to reproduce it."""
    small = section_of(
        "methods", "Methods", *(Paragraph(text, "small") for text in methods if text)
    )
    parts = *filter(None, details), small, _reproduction(source, options)
    return Section("appendix", say("Details and methods"), parts, "appendix")


def _reproduction(source: Dataset | Matrix, options: Options) -> Section:
    software = join([say(f"{name} {number}") for name, number in versions().items()], ", ")
    checksum = source.origin.checksum() if isinstance(source, Dataset) else None
    lines = [f"{name} = {_toml(value)}" for name, value in options_used(source, options).items()]
    short = [line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} …" for line in lines]
    text = paragraph(
        say("The report was made with {versions}.", versions=software),
        say_if(checksum, "The SHA-256 checksum of the input is {sum}.", sum=Code(checksum or "")),
        say_if(lines, "These options of the analysis differ from their defaults:"),
        say_if(not lines, "Every option of the analysis has its default."),
    )
    used = Listing(tuple(map(as_text, short))) if lines else None
    cut = say_if(short != lines, "The JSON export holds the shortened options in full.")
    return section_of("reproduce", "How to reproduce it", text, used, cut)
