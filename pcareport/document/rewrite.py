"""Searching a document's parts, and copying them with some of what they hold changed or cut."""

import re
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.text import See, Span, Text

Part = TypeVar("Part")

_GONE, _FIRST_SPAN = "\ue000", 0xE001  # private characters stand for the spans that are not words
_ASIDES = (
    rf" \([^()]*{_GONE}[^()]*\)",
    rf": [^.:]*{_GONE}[^.:]*(?=\.)",
    rf"(?<=\w), (?:such as “)?{_GONE}”?,(?= )",
)
_SENTENCE_ONWARDS = rf"(^|(?<=\.) )(?:[^.]|\.(?! ))*{_GONE}.*"


def rewritten(part: Part, change: Callable[[Any], Any]) -> Part:
    """Pass every node, text, span and chart through `change`, the innermost first."""
    found: Any = part
    if type(found) is tuple:
        found = tuple(rewritten(each, change) for each in found)
    elif is_dataclass(found) and not isinstance(found, type):
        held = {each.name: rewritten(getattr(found, each.name), change) for each in fields(found)}
        found = change(replace(found, **held))
    return found


def leaves(part: Any, kind: type[Part]) -> Iterator[Part]:
    """Everything of this kind that a part holds, at any depth."""
    if isinstance(part, kind):
        yield part
    elif isinstance(part, tuple):
        for each in part:
            yield from leaves(each, kind)
    elif is_dataclass(part):
        yield from leaves(tuple(getattr(part, each.name) for each in fields(part)), kind)


def prefixed(part: Part, prefix: str) -> Part:
    """With other ids, so that it can stand beside the same part of another analysis."""

    def change(each: Any) -> Any:
        if isinstance(each, Table | Figure | Section):
            return replace(each, id=f"{prefix}-{each.id}")
        return See(f"{prefix}-{each.target}") if isinstance(each, See) else each

    return rewritten(part, change)


def without(text: Text, unwanted: Callable[[Span], bool]) -> Text:
    """An aside that holds an unwanted span is cut. Where the sentence needs the span, the sentence
    goes, and so do those after it, which may refer to it."""
    gone = list(map(unwanted, text.spans))
    if not any(gone):
        return text
    outline = "".join(
        _GONE if out else span if isinstance(span, str) else chr(_FIRST_SPAN + i)
        for i, (span, out) in enumerate(zip(text.spans, gone, strict=True))
    )
    for aside in _ASIDES:
        outline = re.sub(aside, "", outline)
    outline = re.sub(_SENTENCE_ONWARDS, "", outline, count=1, flags=re.DOTALL)
    pieces = filter(None, re.split("([\ue001-\uf8ff])", outline))
    return Text(
        tuple(text.spans[ord(p) - _FIRST_SPAN] if "\ue001" <= p <= "\uf8ff" else p for p in pieces)
    )
