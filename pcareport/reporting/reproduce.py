"""How to get the same report again: the input, the options and the versions."""

import json
import platform
import re
from collections.abc import Mapping
from typing import Any

import numpy
import scipy

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.document.nodes import Listing, Node, Section
from pcareport.document.text import Code, as_text, join, say
from pcareport.options.declare import Options
from pcareport.reporting.wording import paragraph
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


def section(source: Dataset | Matrix, options: Options) -> Section:
    software = say(
        "The report was made with {versions}.",
        versions=join([say(f"{name} {number}") for name, number in versions().items()], ", "),
    )
    checksum = source.origin.checksum() if isinstance(source, Dataset) else None
    origin = checksum and say("The SHA-256 checksum of the input is {sum}.", sum=Code(checksum))
    lines = [f"{name} = {_toml(value)}" for name, value in options_used(source, options).items()]
    settings = say(
        "These options of the analysis differ from their defaults:"
        if lines
        else "Every option of the analysis has its default."
    )
    blocks: list[Node] = [paragraph(software, origin or None, settings)]
    if lines:
        blocks.append(Listing(tuple(as_text(_shortened(line)) for line in lines)))
    if any(len(line) > LONGEST_LINE for line in lines):
        blocks.append(paragraph(say("The JSON export holds the shortened options in full.")))
    return Section("reproduce", say("How to reproduce it"), tuple(blocks))


def _shortened(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} …"


def _toml(value: Any) -> str:
    if not isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    keys = (key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml(key) for key in value)
    entries = (f"{key} = {_toml(item)}" for key, item in zip(keys, value.values(), strict=True))
    return f"{{{', '.join(entries)}}}"
