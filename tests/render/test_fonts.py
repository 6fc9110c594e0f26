import io
import logging

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTCollection
from matplotlib import font_manager
from pypdf import PdfReader

from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Figure
from pcareport.render import fonts
from pcareport.render.figures import export


def squares(family, characters, style="Regular"):
    """An OpenType font in which each of the characters is a square."""
    pen = T2CharStringPen(900, None)
    pen.moveTo((100, 0))
    for corner in ((800, 0), (800, 700), (100, 700)):
        pen.lineTo(corner)
    pen.closePath()
    glyphs, name = [".notdef", "square"], f"{family}-{style}".replace(" ", "")
    builder = FontBuilder(1000, isTTF=False)
    builder.setupGlyphOrder(glyphs)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "square"))
    builder.setupCFF(name, {"FamilyName": family}, {g: pen.getCharString() for g in glyphs}, {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (900, 100)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": style, "psName": name})
    builder.setupOS2()
    builder.setupPost()
    return builder.font


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The only place with installed fonts. matplotlib's own list knows nothing of it."""
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: list(map(str, tmp_path.iterdir())))
    monkeypatch.setattr(fonts, "_suggested", set())
    fonts._installed.cache_clear()
    yield tmp_path
    fonts._installed.cache_clear()


def test_the_bundled_fonts_exist():
    assert all(fonts.face(font).family_name == font.family for font in fonts.BUNDLED)


@pytest.mark.parametrize("font", [fonts.SERIF, fonts.SERIF_BOLD])
def test_the_body_font_has_polish_greek_and_cyrillic(font):
    assert not fonts.lacking(font, "Zażółć gęślą jaźń Ελλάδα Численность їєґ − – … € ’")


def test_no_search_is_made_when_the_bundled_fonts_suffice(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda: pytest.fail("searched"))
    assert fonts.fallback_fonts("Łódź Việt Nam ₩ \n\t\u200b\ufe0f\x85") == ()


def test_the_fewest_and_plainest_fonts_are_chosen(folder, caplog):
    squares("Half", "자").save(folder / "a.otf")
    squares("Whole", "자산", "Bold").save(folder / "b.otf")
    squares("Whole", "자산").save(folder / "c.otf")
    squares("Thai", "ก").save(folder / "d.otf")
    squares("Last Resort", "자산ก").save(folder / "e.otf")
    (folder / "damaged.ttf").write_bytes(b"not a font")
    assert fonts.fallback_fonts("ก 자산") == (
        fonts.Font("Whole", folder / "c.otf"),
        fonts.Font("Thai", folder / "d.otf"),
    )
    assert not caplog.messages


def test_a_new_font_in_a_collection_is_found_and_drawn(folder):
    collection = TTCollection()
    collection.fonts = [squares("First Face", "자"), squares("Second Face", "ꯀꯁ")]
    collection.save(folder / "both.ttc")
    assert fonts.fallback_fonts("ꯀ") == (fonts.Font("Second Face", folder / "both.ttc", 1),)
    figure = Figure("id", None, "", (Bars(("ꯀ",), np.ones(1), Axis()),))
    assert b"SecondFace" in export(figure, "svg").data
    page = PdfReader(io.BytesIO(export(figure, "pdf").data)).pages[0]
    assert "ꯀ" in page.extract_text()


def test_one_warning_says_which_font_to_install(folder, caplog):
    with caplog.at_level(logging.WARNING, "pcareport"):
        assert fonts.fallback_fonts("자산") == ()
        fonts.fallback_fonts("부채")
    (record,) = caplog.records
    assert record.name == "pcareport"
    assert "자 (U+C790)" in record.message
    assert "Install Noto Sans CJK KR" in record.message
