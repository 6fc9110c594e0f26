"""Small pieces of English that every report needs: plurals, lists and rounded figures."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from pcareport.document.numbers import SMALLEST_PVALUE, Number, fixed, pvalue, share, significant
from pcareport.document.text import SPELLED, AboutBold, Strong, Text, Value, as_text, join, say

TABLE_CHARACTERS = 700  # of text in one table; long labels take more lines

_WHOLE = ContextVar("whole_tables", default=False)

SMALL_SAMPLE = say("The sample is small, so treat every figure as rough.")


def spelled(number: int) -> Text:
    return say(SPELLED[number]) if number < len(SPELLED) else as_text(number)


def capitalized(text: Text) -> Text:
    """For the start of a sentence or a cell. A user's text stays as it is."""
    first, *rest = text.spans
    return Text((first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest))


def plural(number: int, one: str, many: str, /, **values: Value) -> Text:
    """The sentence that fits `number`, which it may quote as {n}."""
    return say(one if number == 1 else many, n=spelled(number), **values)


def if_any(number: int, one: str, many: str, /, **values: Value) -> Text | None:
    """As `plural`, but nothing is said of none."""
    return plural(number, one, many, **values) if number else None


def say_if(condition: object, sentence: str, /, **values: Value) -> Text | None:
    return say(sentence, **values) if condition else None


def capped(total: int, most: int, slack: int | None = None) -> int:
    """How many of its rows a table prints. A cap does not cut so few that it saves nothing."""
    slack = max(3, most // 3) if slack is None else slack
    return total if _WHOLE.get() or total <= most + slack else most


@contextmanager
def whole_tables(whole: bool) -> Iterator[None]:
    """Lifts the caps of the tables that are built meanwhile, or puts them back."""
    token = _WHOLE.set(whole)
    try:
        yield
    finally:
        _WHOLE.reset(token)


def if_cut(n: int, total: int, sentence: str) -> Text | None:
    """The note under a table or figure that shows only {n} of its {total} items."""
    return say_if(n < total, sentence, n=n, total=total)


def plain(sentence: str, /, **values: Value) -> str:
    """For charts, whose text has no markup."""
    return str(say(sentence, **values))


def brief_listing(labels: Sequence[str], characters: int, most: int | None = None) -> Text:
    """As many of the labels as fit in so many characters, and the number of the others."""
    return listing(labels, fitting(labels[:most], characters))


def listing(
    items: Sequence[Value], most: int = 6, total: int | None = None, word: str = "and"
) -> Text:
    """ "a, b and c", or "a, b and 5 more". `total` also counts items that are not given."""
    total = total or len(items)
    comma = "; " if any(", " in str(each) for each in items[: most + 1]) else ", "
    if total > min(most + 1, len(items)):  # "and 1 more" would be no shorter than the item
        shown = items[:most]
        return say("{items} and {n} more", items=join(shown, comma), n=total - len(shown))
    if len(items) < 2:
        return join(items)
    return join([join(items[:-1], comma), items[-1]], f" {word} ")


def fitting(labels: Sequence[str], characters: int) -> int:
    """How many of the labels fit in so many characters; at least one."""
    used = 0
    for count, label in enumerate(labels):
        used += len(label) + 2
        if count and used > characters:
            return count
    return len(labels)


def room_for(labels: Sequence[str], most: int) -> int:
    """How many rows a table may have. Long labels take more lines, so down to half of `most`."""
    typical = max(sum(map(len, labels)) / len(labels), 1)
    return min(max(int(TABLE_CHARACTERS // typical), most // 2), most)


def confidence(alpha: float) -> Number:
    return level(1 - alpha)


def with_value(label: Value, value: Value) -> Text:
    return say("{label} ({value})", label=label, value=value)


def from_to(first: str, last: str) -> Text:
    """A stretch of dates, or the one date if it ends where it begins."""
    return as_text(first) if first == last else say("{first} to {last}", first=first, last=last)


def p_equals(p: float) -> Text:
    if p < SMALLEST_PVALUE:
        return say("p\u00a0<\u00a0{p}", p=fixed(SMALLEST_PVALUE, 3))
    return say("p\u00a0=\u00a0{p}", p=pvalue(p))


def level(fraction: float) -> Number:
    """A chosen share, such as 95% or 97.5%, with no more decimals than it has."""
    return share(fraction, len(f"{100 * fraction:.6f}".rstrip("0").partition(".")[2]))


def decimals_to_show(gap: float, most: int = 4) -> int:
    """For a percentage that must not be rounded across this gap."""
    return next((d for d in range(1, most) if gap > 0.5 * 10.0 ** -(d + 2)), most)


def in_units(value: float, spread: float, digits: int = 3) -> Number:
    """A value in a variable's own units, precise enough to compare with its spread."""
    if significant(spread).scientific:
        return significant(value, digits)
    return fixed(value, max(digits - 1 - math.floor(math.log10(spread)), 0))


def degrees(df: float) -> Number:
    return fixed(df, 0 if isinstance(df, int) else 1)


def headed(heading: str, *sentences: Text | None) -> Text:
    """Sentences behind a bold run-in heading."""
    return join([Strong(say(heading)), *sentences])


def about_bold(sentence: str) -> Text:
    return as_text(AboutBold(say(sentence)))
