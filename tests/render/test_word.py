import re

import docx
import pytest


@pytest.fixture(scope="module")
def path(sample, tmp_path_factory):
    sample.save(path := tmp_path_factory.mktemp("word") / "r.docx")
    return path


def styled(file, style):
    return [paragraph.text for paragraph in file.paragraphs if paragraph.style.name == style]


def test_headings_captions_tables_and_figures_are_words_own(path):
    file = docx.Document(path)
    assert styled(file, "Heading 1")[:2] == ["Findings", "The data"]
    assert styled(file, "Caption")[0] == "Table 1. The components that were kept"
    assert "Table 4 (continued)" in styled(file, "Caption")
    assert [cell.text for cell in file.tables[1].rows[1].cells][2:5] == [
        "12,346",
        "(4,115)",
        "<0.001",
    ]
    assert all(table._element.xpath("w:tr[1]//w:tblHeader") for table in file.tables)
    assert file.element.xpath("//wp:docPr/@descr")[1] == "Bars of first."
    assert file.core_properties.author == "Research Department"
    assert file.settings.element.xpath("//*[@w:name='compatibilityMode']/@w:val") == ["15"]


def test_every_reference_and_style_is_defined(path):
    file = docx.Document(path)
    references = set(re.findall(r"REF (\w+)", file.element.xml))
    assert len(references) == 6
    assert references <= set(file.element.xpath("//w:bookmarkStart/@w:name"))
    used = file.element.xpath("(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val")
    assert set(used) <= {style.style_id for style in file.styles}


def test_libreoffice_arrives_at_the_same_numbers(path, run):
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", path.parent, path)
    pages = run("pdftotext", "-layout", path.with_suffix(".pdf"), "-").split("\f")
    assert "1 The data" in pages[1]
    text = " ".join(" ".join(pages).split())
    for part in ("3.2 The second", "Appendix A Detailed", "Table 5. The scores", "(Section 1)"):
        assert part in text


def test_names_print_as_typed(make, tmp_path):
    make.report(make.awkward((*make.names, "a\0b"))).save(tmp_path / "r.docx")
    file = docx.Document(tmp_path / "r.docx")
    expected = [*make.names, "a�b"]
    assert styled(file, "Body Text") == styled(file, "Listing") == expected
    assert [row.cells[0].text for row in file.tables[0].rows[1:]] == expected
