"""Running text: our wording, with users' text, numbers and references as nodes inside it."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from string import Formatter
from typing import TypeAlias

from pcareport.document.numbers import Number

SPELLED = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True)
class UserText:
    """Text from the user or the data. Every renderer prints it as typed."""

    text: str


@dataclass(frozen=True)
class Code:
    """An option or a column's name, in a fixed-width font."""

    text: str


@dataclass(frozen=True)
class See:
    """A live reference, printed as " (Table 3)", or not at all when the target was left out."""

    target: str


@dataclass(frozen=True)
class Strong:
    text: "Text"


@dataclass(frozen=True)
class AboutBold:
    """A sentence that says what bold type means. Plain text leaves it out."""

    text: "Text"


Span: TypeAlias = str | UserText | Code | Number | See | Strong | AboutBold


@dataclass(frozen=True)
class Text:
    spans: tuple[Span, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __str__(self) -> str:
        """Without markup or references."""

        def printed(span: Span) -> str:
            match span:
                case UserText() | Code() | Strong() | AboutBold():
                    return str(span.text)
                case See():
                    return ""
            return str(span)

        return "".join(map(printed, self.spans))


Value: TypeAlias = Text | Span | int


def as_text(value: Value) -> Text:
    """A bare string is a user's text, and a bare integer a count."""
    match value:
        case Text():
            return value
        case str():
            return Text((UserText(value),))
        case UserText() | Code() | Number() | See() | Strong() | AboutBold():
            return Text((value,))
    return Text((Number(float(value), "count"),))


def say(sentence: str, /, **values: Value) -> Text:
    """Fill the named placeholders of a whole sentence of ours.

    `{see:tests}` refers to the node with that id, and `{option:keep}` names an option. Words that
    vary stay inside their sentence. `{name:yes|no}` chooses by a truth value, `{name:code=words|…}`
    by a code, with `other=` for those not listed, and `{name:one row|# rows}` by a count, which it
    spells out. Choices may be nested.
    """
    spans: list[Span] = []
    for literal, name, choices, _ in Formatter().parse(sentence):
        if literal:
            spans.append(literal.replace("'", "’"))
        if name == "see" and choices:
            spans.append(See(choices))
        elif name == "option" and choices:
            spans.append(Code(choices))
        elif name and choices:
            spans.extend(say(_chosen(choices, values[name]), **values).spans)
        elif name:
            spans.extend(as_text(values[name]).spans)
    return Text(tuple(spans))


def _chosen(written: str, value: Value) -> str:
    depths = accumulate((c == "{") - (c == "}") for c in written)
    outer = (
        "\0" if c == "|" and not depth else c for c, depth in zip(written, depths, strict=True)
    )
    choices = "".join(outer).split("\0")
    if isinstance(value, str):
        by_code = dict(choice.split("=", 1) for choice in choices)
        return by_code[value if value in by_code else "other"]
    if type(value) is int and "#" in choices[1]:
        return choices[value != 1].replace("#", SPELLED[value] if value < 10 else f"{value:,}")
    return choices[0 if value else 1]


def join(values: Iterable[Value | None], separator: str = " ") -> Text:
    """Join the values that are not empty."""
    spans: list[Span] = []
    for value in values:
        if value is not None and (text := as_text(value)):
            spans.extend((separator, *text.spans) if spans else text.spans)
    return Text(tuple(spans))


def cells(text: str) -> int:
    """The width on a terminal: East Asian characters take two cells, and combining marks none."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
