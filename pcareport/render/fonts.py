"""The fonts that come with matplotlib and go into a page, and installed ones for the rest."""

import io
import logging
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import matplotlib
from matplotlib.ft2font import FaceFlags, FT2Font

from pcareport.render.runs import glyph_widths

logger = logging.getLogger("pcareport")


@dataclass(frozen=True)
class Font:
    family: str
    path: Path
    index: int = 0  # position in a collection (.ttc)
    bold: bool = False
    role: str = ""  # of one that a page may carry, such as "serif-bold"


_FOLDER = Path(matplotlib.get_data_path(), "fonts", "ttf")

SERIF = Font("STIXGeneral", _FOLDER / "STIXGeneral.ttf", role="serif")
SERIF_BOLD = Font("STIXGeneral", _FOLDER / "STIXGeneralBol.ttf", bold=True, role="serif-bold")
SANS = Font("DejaVu Sans", _FOLDER / "DejaVuSans.ttf", role="sans")
MONO = Font("DejaVu Sans Mono", _FOLDER / "DejaVuSansMono.ttf", role="mono")
BUNDLED = (SERIF, SERIF_BOLD, SANS, MONO)
READY_CUT = (SERIF, SERIF_BOLD, MONO)  # to Latin, Greek and Cyrillic, in templates/fonts/

# By the first word of a character's Unicode name.
_SUGGESTIONS = {
    "HANGUL": "Noto Sans CJK KR",
    "CJK": "Noto Sans CJK",
    "HIRAGANA": "Noto Sans CJK JP",
    "KATAKANA": "Noto Sans CJK JP",
    "IDEOGRAPHIC": "Noto Sans CJK",
    "FULLWIDTH": "Noto Sans CJK",
    "HALFWIDTH": "Noto Sans CJK",
}
_SCRIPTS = {
    "ARABIC", "ARMENIAN", "BENGALI", "DEVANAGARI", "ETHIOPIC", "GEORGIAN", "GUJARATI", "GURMUKHI",
    "HEBREW", "KANNADA", "KHMER", "LAO", "MALAYALAM", "MONGOLIAN", "MYANMAR", "ORIYA", "SINHALA",
    "SYRIAC", "TAMIL", "TELUGU", "THAANA", "THAI",
}  # fmt: skip
# These claim every character, or are hidden from programs (macOS starts those with a dot).
_PLACEHOLDER_FONTS = ("last resort", "lastresort", "adobe blank", ".")
_suggested: set[str] = set()


def fallback_fonts(text: str) -> tuple[Font, ...]:
    """The installed fonts that `text` needs besides `SERIF` and `SANS`, the most useful first.

    If no font has some character, one warning says which to install. It is not repeated.
    """
    missing = lacking(SANS, "".join(lacking(SERIF, text)))
    chosen = []
    while missing:
        best, left = None, missing
        for font in _installed():
            if len(rest := {c for c in missing if ord(c) not in _charmap(font)}) < len(left):
                best, left = font, rest
            if not left:
                break
        if best is None:
            _warn(missing)
            break
        chosen.append(best)
        missing = left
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


@cache
def _charmap(font: Font) -> frozenset[int]:
    return frozenset(FT2Font(str(font.path), face_index=font.index).get_charmap())


@cache
def _installed() -> list[Font]:
    """The plainest face of each family, Noto's first.

    They are read from the disk, since matplotlib's own list misses fonts installed after it.
    """
    from matplotlib.font_manager import findSystemFonts

    found = []
    for path in findSystemFonts():
        for index, opened in enumerate(_faces(path)):
            family = opened.family_name
            if _has_outlines(opened) and not family.lower().startswith(_PLACEHOLDER_FONTS):
                plain = opened.style_name in ("Regular", "Book", "Normal", "Roman")
                rank = (not plain, not family.startswith("Noto"), len(family))
                found.append((rank, family, path, index))
    fonts: dict[str, Font] = {}
    for _, family, path, index in sorted(found):
        fonts.setdefault(family, Font(family, Path(path), index))
    return list(fonts.values())


def _has_outlines(opened: FT2Font) -> bool:
    """matplotlib cannot draw bitmaps or coloured emoji."""
    return opened.scalable and FaceFlags.COLOR not in opened.face_flags


def _faces(path: str) -> Iterator[FT2Font]:
    try:
        for index in range(FT2Font(path).num_faces):
            yield FT2Font(path, face_index=index)
    except (OSError, RuntimeError):  # damaged, unreadable or bitmaps only
        return


def _warn(characters: set[str]) -> None:
    if new := sorted(c for c in characters if _suggestion(c) not in _suggested):
        fonts = dict.fromkeys(map(_suggestion, new))
        _suggested.update(fonts)
        logger.warning(
            "No installed font has %s, which will print as boxes. Install %s and run again.",
            ", ".join(f"{c} (U+{ord(c):04X})" for c in new[:3])
            + (" and others" if new[3:] else ""),
            " and ".join(fonts),
        )


def script_of(character: str) -> str:
    """The name of a script with its own fonts and rules, such as "Arabic", or else nothing."""
    return word.title() if (word := _first_word(character)) in _SCRIPTS else ""


def _first_word(character: str) -> str:
    return unicodedata.name(character, "").replace("-", " ").partition(" ")[0]


def _suggestion(character: str) -> str:
    if _first_word(character) in _SUGGESTIONS:
        return _SUGGESTIONS[_first_word(character)]
    if script := script_of(character):
        return f"Noto Sans {script}"
    if unicodedata.category(character) == "So":
        return "Noto Emoji" if ord(character) >= 0x2600 else "Noto Sans Symbols 2"
    return "a font that has them, such as one of the Noto family,"


def embedded(text: str) -> list[tuple[Font, bytes]]:
    """The bundled fonts that `text` needs, as WOFF files."""
    rare = "".join({c for c in set(text) if not c.isascii()})
    found = []
    for font in READY_CUT:
        beyond = set(rare) - glyph_widths()[font.role].keys()
        if beyond - lacking(font, "".join(beyond)):
            data = cut(font, text)
        else:
            data = files("pcareport.templates").joinpath(f"fonts/{font.role}.woff").read_bytes()
        found.append((font, data))
    left = "".join(lacking(SERIF, rare) | lacking(SERIF_BOLD, rare))
    if set(left) - lacking(SANS, left):
        found.append((SANS, cut(SANS, left)))
    return found


def cut(source: Font, text: str) -> bytes:
    """A WOFF file with the characters of `text`. WeasyPrint is slow to unpack WOFF2."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(source.path, recalcTimestamp=False)
    # Without ligatures, text copied from the PDF is the text that was typed.
    features = ["kern", "mark", "init", "medi", "fina", "rlig"]
    options = subset.Options(layout_features=features, hinting=False, name_IDs=[0])
    options.drop_tables += ["FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=text)
    subsetter.subset(font)
    # The licences reserve the fonts' names for unmodified copies.
    style = "Bold" if source.bold else "Regular"
    family = f"Report {source.role.removesuffix('-bold').title()}"
    full = f"{family} {style}"
    for name_id, name in {1: family, 2: style, 3: full, 4: full, 6: full.replace(" ", "")}.items():
        font["name"].setName(name, name_id, 3, 1, 0x409)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    return file.getvalue()
