"""Rebuild the fonts that reports embed, from matplotlib's: `python templates/fonts/build.py`.

Subsetting for each report would cost a third of a second, so the common scripts are cut once.
"""

import io
import json
import shutil
from pathlib import Path

from fontTools.subset import parse_unicodes
from fontTools.ttLib import TTFont

from pcareport.render import fonts

HERE = Path(__file__).parent
CODES = parse_unicodes(
    "20-7E A0-17F 218-21B"  # Latin
    " 302-304 384-3CE 400-45F 490-491"  # accents over symbols, Greek and Cyrillic
    " 2010-2015 2018-201E 2020-2022 2026 2030 2032-2033 2039-203A 20AC 2116 2122"  # punctuation
    " 2009 2016 202F 2070-208E"  # thin spaces, superscripts and subscripts
    " 2190-2193 2211-2212 221A 221E 2248 2260 2264-2265"  # mathematics
)


def main() -> None:
    widths = {}
    for face in fonts.READY_CUT:
        data = fonts.cut(face, "".join(map(chr, CODES)))
        (HERE / f"{face.role}.woff").write_bytes(data)
        font = TTFont(io.BytesIO(data))
        widths[face.role] = {
            chr(code): round(font["hmtx"][glyph][0] / font["head"].unitsPerEm, 3)
            for code, glyph in sorted(font.getBestCmap().items())
        }
    (HERE / "widths.json").write_text(json.dumps(widths, ensure_ascii=False) + "\n", "utf-8")
    for licence in ("LICENSE_STIX", "LICENSE_DEJAVU"):
        shutil.copyfile(fonts.SERIF.path.with_name(licence), HERE / licence)


if __name__ == "__main__":
    main()
