"""The fonts that a page carries with it, so that it looks the same everywhere."""

import io
from importlib.resources import files
from typing import NamedTuple

from pcareport.render import fonts
from pcareport.render.runs import glyph_widths


class FontFace(NamedTuple):
    name: str
    source: fonts.Font


# These come ready cut to Latin, Greek and Cyrillic.
FACES = (
    FontFace("serif", fonts.SERIF),
    FontFace("serif-bold", fonts.SERIF_BOLD),
    FontFace("mono", fonts.MONO),
)


def embedded(text: str) -> list[tuple[fonts.Font, bytes]]:
    """The bundled fonts that `text` needs, as WOFF files."""
    rare = "".join({c for c in set(text) if not c.isascii()})
    found = []
    for face in FACES:
        beyond = set(rare) - glyph_widths()[face.name].keys()
        if beyond - fonts.lacking(face.source, "".join(beyond)):
            data = cut(face, text)
        else:
            data = files("pcareport.templates").joinpath(f"fonts/{face.name}.woff").read_bytes()
        found.append((face.source, data))
    left = "".join(fonts.lacking(fonts.SERIF, rare) | fonts.lacking(fonts.SERIF_BOLD, rare))
    if set(left) - fonts.lacking(fonts.SANS, left):
        found.append((fonts.SANS, cut(FontFace("sans", fonts.SANS), left)))
    return found


def cut(face: FontFace, text: str) -> bytes:
    """A WOFF file with the characters of `text`. WeasyPrint is slow to unpack WOFF2."""
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font = TTFont(face.source.path, recalcTimestamp=False)
    # Without ligatures, text copied from the PDF is the text that was typed.
    features = ["kern", "mark", "init", "medi", "fina", "rlig"]
    options = subset.Options(layout_features=features, hinting=False, name_IDs=[0])
    options.drop_tables += ["FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=text)
    subsetter.subset(font)
    # The licences reserve the fonts' names for unmodified copies.
    style = "Bold" if face.source.bold else "Regular"
    family = f"Report {face.name.removesuffix('-bold').title()}"
    full = f"{family} {style}"
    for name_id, name in {1: family, 2: style, 3: full, 4: full, 6: full.replace(" ", "")}.items():
        font["name"].setName(name, name_id, 3, 1, 0x409)
    font.flavor = "woff"
    font.save(file := io.BytesIO())
    return file.getvalue()
