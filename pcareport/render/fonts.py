"""The fonts that come with matplotlib, and installed ones for the characters they lack."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FT2Font

logger = logging.getLogger("pcareport")


@dataclass(frozen=True)
class Font:
    family: str
    path: Path
    index: int = 0  # position in a collection (.ttc)
    bold: bool = False
    italic: bool = False


_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")

SERIF = Font("STIXGeneral", _FOLDER / "STIXGeneral.ttf")
SERIF_BOLD = Font("STIXGeneral", _FOLDER / "STIXGeneralBol.ttf", bold=True)
SERIF_ITALIC = Font("STIXGeneral", _FOLDER / "STIXGeneralItalic.ttf", italic=True)
SERIF_BOLD_ITALIC = Font("STIXGeneral", _FOLDER / "STIXGeneralBolIta.ttf", bold=True, italic=True)
SANS = Font("DejaVu Sans", _FOLDER / "DejaVuSans.ttf")
SANS_BOLD = Font("DejaVu Sans", _FOLDER / "DejaVuSans-Bold.ttf", bold=True)
MONO = Font("DejaVu Sans Mono", _FOLDER / "DejaVuSansMono.ttf")
BUNDLED = (SERIF, SERIF_BOLD, SERIF_ITALIC, SERIF_BOLD_ITALIC, SANS, SANS_BOLD, MONO)

# By the first word of a character's Unicode name. Most scripts have a "Noto Sans <Script>".
_SUGGESTIONS = {
    "HANGUL": "Noto Sans CJK KR",
    "CJK": "Noto Sans CJK",
    "HIRAGANA": "Noto Sans CJK JP",
    "KATAKANA": "Noto Sans CJK JP",
    "IDEOGRAPHIC": "Noto Sans CJK",
    "FULLWIDTH": "Noto Sans CJK",
    "HALFWIDTH": "Noto Sans CJK",
}
_FONTS_OF_LAST_RESORT = ("last resort", "lastresort", ".lastresort", "adobe blank")
_reported: set[str] = set()


def fallback_fonts(text: str) -> tuple[Font, ...]:
    """The installed fonts that `text` needs besides `SERIF` and `SANS`, the most useful first.

    Characters that no font has are logged in one warning, and never warned of again.
    """
    missing = lacking(SANS, "".join(lacking(SERIF, text)))
    chosen = []
    while missing:
        left = {font: lacking(font, "".join(missing)) for font in _candidates(missing)}
        if not left:
            _warn(missing)
            break
        chosen.append(min(left, key=lambda font: len(left[font])))
        missing = left[chosen[-1]]
    return tuple(chosen)


def lacking(font: Font, text: str) -> set[str]:
    """The visible characters of `text` that `font` cannot draw."""
    return {
        character
        for character in set(text)
        if not character.isascii()
        and not face(font).get_char_index(ord(character))
        and unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp")
        and "VARIATION SELECTOR" not in unicodedata.name(character, "")
    }


@cache
def face(font: Font) -> FT2Font:
    """The font, opened for reading its glyphs."""
    return FT2Font(str(font.path), face_index=font.index)


def _candidates(characters: set[str]) -> list[Font]:
    """The installed fonts that have some of the characters, the plainest first."""
    return [font for font, has in _installed() if any(ord(c) in has for c in characters)]


@cache
def _installed() -> list[tuple[Font, frozenset[int]]]:
    """Read from the disk, since matplotlib's own list misses fonts installed after it."""
    from matplotlib.font_manager import findSystemFonts

    found = []
    for path in sorted(findSystemFonts()):
        for index, opened in enumerate(_faces(path)):
            family = opened.family_name
            if opened.scalable and not family.lower().startswith(_FONTS_OF_LAST_RESORT):
                plain = opened.style_name in ("Regular", "Book", "Normal", "Roman")
                rank = (not plain, not family.startswith("Noto"), len(family), family)
                found.append((rank, Font(family, Path(path), index), opened.get_charmap()))
    found.sort(key=lambda entry: entry[0])
    return [(font, frozenset(charmap)) for _, font, charmap in found]


def _faces(path: str) -> Iterator[FT2Font]:
    try:
        for index in range(FT2Font(path).num_faces):
            yield FT2Font(path, face_index=index)
    except (OSError, RuntimeError):  # damaged, unreadable or bitmaps only
        return


def _warn(characters: set[str]) -> None:
    if new := sorted(characters - _reported):
        _reported.update(new)
        fonts = [name for name, _ in Counter(map(_suggestion, new)).most_common(3)]
        logger.warning(
            "No installed font has %s, which will print as boxes. Install %s and run again.",
            ", ".join(f"{c} (U+{ord(c):04X})" for c in new[:3]) + (", …" if new[3:] else ""),
            " and ".join(fonts),
        )


def _suggestion(character: str) -> str:
    script = unicodedata.name(character, "").replace("-", " ").partition(" ")[0]
    if script in _SUGGESTIONS:
        return _SUGGESTIONS[script]
    if script and unicodedata.category(character)[0] in "LMN":
        return f"Noto Sans {script.title()}"
    return "Noto Emoji" if ord(character) >= 0x1F300 else "Noto Sans Symbols 2"
