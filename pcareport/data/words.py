"""The word lists of words.toml, and what they say about a header or a cell."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import polars as pl

from pcareport.arrays import Mask

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.,:;/\\()\[\]#-]+")


@cache
def pattern(*kinds: str) -> str:
    """The regular expression for any of these kinds of word."""
    either = "|".join(re.sub(r"\n\|?", "|", _WORDS["patterns"][kind]) for kind in kinds)
    return "(?:" + re.sub(r"<(\w+)>", lambda inner: pattern(inner[1]), either) + ")"


@cache
def listed(*kinds: str) -> tuple[str, ...]:
    return tuple(word for kind in kinds for word in re.split("[|\n]", _WORDS["lists"][kind]))


GAPS = frozenset(listed("gaps"))
NUMBER_GAPS = frozenset(listed("gaps", "number_gaps"))


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split())


@lru_cache(10_000)
def says(header: str, *kinds: str) -> bool:
    """Whether a header's words, however they are joined, are of one of these kinds."""
    spaced = " ".join(_BREAKS.sub(" ", header).lower().split())
    return any(re.fullmatch(pattern(kind), spaced) for kind in kinds)


def saying(headers: Iterable[str], *kinds: str) -> list[int]:
    """The positions of such headers. A wide table's differ mostly in digits, and are tried once."""
    shapes = re.sub(r"\d+", "0", "\n".join(headers)).split("\n")
    found = {shape for shape in set(shapes) if says(shape, *kinds)}
    return [j for j, shape in enumerate(shapes) if shape in found]


def are(cells: pl.Series, *kinds: str) -> Mask:
    """Whether each cell is a word of one of these kinds."""
    found = cells.str.to_lowercase().str.contains(f"^{pattern(*kinds)}[:*.]?$")
    return found.fill_null(False).to_numpy()


def are_countries(names: pl.Series) -> bool:
    """Whether enough of these distinct names or codes are those of countries."""
    return 5 * names.str.to_lowercase().is_in(listed("countries")).sum() > 2 * len(names)


def same_unit(one: str, other: str) -> bool:
    both = {one.lower(), other.lower()}
    return one == other or any(both <= set(names.split()) for names in listed("same_units"))


# Looser than the cells' own reader, so that an odd number is refused there and not skipped.
_CURRENCY, _FLAGS = pattern("currency"), pattern("flags")
_NUMBER = re.compile(
    rf"\W*(?:{_CURRENCY}|[A-Z]{{1,3}}\$)?\W*\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\W*(?:{_CURRENCY}|{_FLAGS})\W*"
)
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.\d+|\d{4}\.\d\d?\.\d\d?")


def is_number(cell: str) -> bool:
    return len(cell) < 50 and bool(_NUMBER.fullmatch(cell)) and not _DOTTED_DATE.fullmatch(cell)


def is_word(cell: str) -> bool:
    return not (is_number(cell) or cell.lower() in NUMBER_GAPS or cell.startswith(": "))
