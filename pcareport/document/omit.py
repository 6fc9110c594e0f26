"""Sentences without some of what they quote."""

import re
from collections.abc import Callable

from pcareport.document.text import Span, Text

_GONE, _FIRST_SPAN = "\ue000", 0xE001  # private characters stand for the spans that are not words
_ASIDES = (
    rf" \([^()]*{_GONE}[^()]*\)",
    rf": [^.:]*{_GONE}[^.:]*(?=\.)",
    rf"(?<=\w), (?:such as “)?{_GONE}”?,(?= )",
)
_SENTENCE_ONWARDS = rf"(^|(?<=\.) )(?:[^.]|\.(?! ))*{_GONE}.*"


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
