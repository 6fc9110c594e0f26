"""Measuring, wrapping and shortening text, without laying it out."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from os.path import commonprefix

from matplotlib.ft2font import LoadFlags

from pcareport.render.fonts import SANS, SERIF, SERIF_BOLD, Font, face, fallback_fonts

LEADING = 1.12  # from one line to the next, in font sizes
_KERNING_ALLOWANCE = 1.02
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]+")
_PIECES = re.compile(r"[^ _/-]*(?:[ _/-]+|$)")  # a line may break after each
_WORDS = re.compile(r"[^ _]{1,12}(?:[ _]+|$)|\d{1,6}|.{1,3}")  # each is kept or left out whole


@dataclass(frozen=True)
class Wrapped:
    """Lines of text that are placed together."""

    lines: tuple[str, ...]
    size: float
    bold: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def width(self) -> float:
        return max((measure(line, self.size, self.bold) for line in self.lines), default=0.0)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING

    @property
    def pitch(self) -> float:
        """The room it takes in a stack, where wrapped names must not run together."""
        return self.height + (2.5 if len(self.lines) > 1 else 0.3)


def measure(text: str, size: float, bold: bool = False) -> float:
    return sum(_advance(character, bold) for character in text) * size * _KERNING_ALLOWANCE


@cache
def font_of(character: str, bold: bool = False) -> Font | None:
    for font in (SERIF_BOLD if bold else SERIF, SANS):
        if face(font).get_char_index(ord(character)):
            return font
    return next(iter(fallback_fonts(character)), None)


@cache
def _advance(character: str, bold: bool) -> float:
    font = font_of(character, bold)
    if font is None:
        return 1.15  # a box
    opened = face(font)
    advance = opened.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance
    # A bold variant is wider, and so are some of the forms that letters take when they join.
    joins = unicodedata.bidirectional(character) == "AL"
    return advance / opened.units_per_EM * (1.15 if joins or (bold and not font.bold) else 1)


def fit(text: str, width: float, size: float, lines: int = 1) -> Wrapped:
    """The text in at most so many lines, cut short if need be."""
    return fit_all([text], width, size, lines)[0]


def fit_all(
    texts: Sequence[str], width: float, size: float, lines: int = 1, bold: bool = False
) -> list[Wrapped]:
    """As `fit`, but names that differ still differ when they are shortened."""
    names = [unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", text)).strip() for text in texts]
    distinct = list(dict.fromkeys(names))
    box = _TextBox(width, size, lines, bold)
    short = {name: box.shorten(name, distinct) for name in distinct}
    counts = Counter(short.values())
    for number, name in enumerate(distinct, 1):
        if counts[short[name]] > 1 and short[name] != name:
            short[name] = box.shorten(name, [], f" ({number})")
    return [Wrapped(box.balance(short[name]), size, bold) for name in names]


def is_shortened(blocks: Sequence[Wrapped]) -> bool:
    return any("…" in line for block in blocks for line in block.lines)


@dataclass(frozen=True)
class _TextBox:
    width: float
    size: float
    lines: int
    bold: bool

    def wrap(self, text: str, width: float) -> tuple[str, ...]:
        """Lines break between words, and within a word only if it is longer than a line."""
        lines, used = [""], 0.0
        for piece in _PIECES.findall(text):
            whole = measure(piece.rstrip(), self.size, self.bold) <= self.width
            for part in [piece] if whole else piece:
                if lines[-1] and used + measure(part.rstrip(), self.size, self.bold) > width:
                    lines.append("")
                    used = 0.0
                lines[-1] += part
                used += measure(part, self.size, self.bold)
        return tuple(line.strip() for line in lines if line.strip())

    def balance(self, text: str) -> tuple[str, ...]:
        """Lines of about equal length, so that no word is left alone on the last."""
        lines = self.wrap(text, self.width)
        if len(lines) > 1:
            even = 1.15 * measure(text, self.size, self.bold) / len(lines)
            balanced = self.wrap(text, min(even, self.width))
            return balanced if len(balanced) == len(lines) else lines
        return lines

    def holds(self, text: str) -> bool:
        if measure(text, self.size, self.bold) <= self.width:
            return True
        return self.lines > 1 and len(self.wrap(text, self.width)) <= self.lines

    def shorten(self, name: str, others: Sequence[str], suffix: str = "") -> str:
        """Keep the start, and what surrounds each place where the name parts from another."""
        if self.holds(name + suffix):
            return name + suffix
        forks = {len(commonprefix([name, o])) for o in others if o != name}  # noqa: RUF071
        reach = int(self.lines * self.width / self.size * 4)  # more characters than can fit
        words = [match.span() for match in _WORDS.finditer(name)]
        starts = [start for start, _ in words]
        worth = {i: float(starts[i]) for i in range(bisect_left(starts, reach))}
        for fork in forks:
            at = bisect_right(starts, fork) - 1
            for i in range(max(at - 2, 0), bisect_left(starts, fork + reach)):
                distance = -1 if i == at else 2 * (starts[i] - fork) if i > at else 14 * (at - i)
                worth[i] = min(worth.get(i, distance), distance)
        ranked = sorted(worth, key=lambda i: (worth[i], -i))

        def keeping(count: int) -> str:
            return _elide(name, [words[i] for i in sorted(ranked[:count])]) + suffix

        counts = range(1, len(ranked) + 1)
        return keeping(bisect_left(counts, True, key=lambda n: not self.holds(keeping(n))))


def _elide(name: str, kept: Sequence[tuple[int, int]]) -> str:
    """The kept spans, with an ellipsis for each gap."""
    text, expected = "", 0
    for start, end in [*kept, (len(name), len(name))]:
        if start > expected:
            text = text.rstrip(" ,") + "…" + " " * (name[start - 1] == " " and bool(text))
        text += name[start:end]
        expected = end
    return text
