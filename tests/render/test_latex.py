import re
import unicodedata

import pytest
from pypdf import PdfReader

import pcareport as pr
from pcareport.document.nodes import Paragraph
from pcareport.document.numbers import fixed
from pcareport.document.text import say
from pcareport.render.latex import _BEYOND_PDFLATEX


@pytest.fixture
def compiled(run):
    """The text that an engine makes of a file, which must lose nothing and fit its margins."""

    def text(path, engine="xelatex", passes=2):
        for _ in range(passes):
            run(engine, "-interaction=nonstopmode", "-halt-on-error", path.name, cwd=path.parent)
        log = path.with_suffix(".log").read_text(errors="replace")
        assert not re.findall(r"Overfull.*|Missing character.*|Float too large.*", log)
        pages = PdfReader(path.with_suffix(".pdf")).pages
        return re.sub(r"\s", "", "".join(page.extract_text() for page in pages))

    return text


@pytest.mark.parametrize("engine", ["xelatex", "pdflatex"])
def test_the_document_compiles_with_the_same_numbers(sample, tmp_path, compiled, engine):
    sample.save(tmp_path / "my report.tex")
    text = compiled(tmp_path / "my report.tex", engine)
    for part in ("3.2Thesecond", "AppendixA", "Table4(continued)", "Table5.Thescores", "(Table3)"):
        assert part in text
    assert "??" not in text


def test_names_print_as_typed(make, tmp_path, compiled):
    names = (*make.names, "Việt ₽", "x" * 200)
    make.report(make.awkward(names)).save(tmp_path / "r.tex")
    text = compiled(tmp_path / "r.tex", passes=1)
    assert [name for name in names if text.count(name.replace(" ", "")) < 3] == []


def test_long_panels_share_one_number(make, tmp_path, compiled):
    rows = [[f"r{i}", *[fixed(-1000)] * 12] for i in range(40)]
    tables = (
        make.table("a", ["Row", *"abcdefghijkl"], rows),
        make.table("b", ["a"], [["b"]], "Last"),
    )
    make.report(make.document(Paragraph(say("λ ≥ χ²")), *tables)).save(tmp_path / "r.tex")
    assert "Table2.Last" in compiled(tmp_path / "r.tex", "pdflatex", passes=1)


def test_every_table_can_be_taken_into_a_paper(sample, tmp_path, compiled):
    tables = "\n".join(table.latex() for table in sample.tables.values())
    (paper := tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,array,longtable,graphicx}"
        rf"\begin{{document}}{tables}\end{{document}}",
        "utf-8",
    )
    assert "12,346" in compiled(paper, "pdflatex", passes=1)
    assert r"\toprule" in tables


def test_a_regression_table_stays_in_one_piece_in_a_paper(crime, tmp_path, compiled):
    table = pr.pcr(crime, "murder", keep=2).report().tables["coefficients"].latex()
    assert table.count(r"\begin{table}") == 1
    (paper := tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,array,longtable,graphicx}"
        rf"\begin{{document}}{table}\end{{document}}",
        "utf-8",
    )
    assert "OLS" in compiled(paper, "pdflatex", passes=1)


def test_reports_do_not_share_a_folder(make, tmp_path):
    make.report(make.document()).save(
        *(tmp_path / name for name in ("ab.tex", "a b.tex", "a%b.tex"))
    )
    assert len(list(tmp_path.glob("ab*-files"))) == 3


def test_arabic_is_joined_and_reads_from_the_right(make, tmp_path, compiled, run):
    names = ("שלום עולם", "سعر بلد", "س", "ع", "ر")
    make.report(make.document(*(Paragraph(say(name)) for name in names))).save(tmp_path / "r.tex")
    compiled(tmp_path / "r.tex", passes=1)
    page = run("pdftotext", "-bbox", tmp_path / "r.pdf", "-")
    found = re.findall(r'xMin="(.*?)".*xMax="(.*?)" yMax=".*?">([^\0-\x7f]+)<', page)
    spans = {
        "".join(sorted(unicodedata.normalize("NFKC", word))): (float(left), float(right))
        for left, right, word in found
    }
    first, second, joined, after, *letters = (
        spans["".join(sorted(word))] for word in " ".join(names).split()
    )
    assert first > second and joined > after
    assert joined[1] - joined[0] < 0.9 * sum(right - left for left, right in letters)


def test_saving_says_when_pdflatex_will_not_do(make, tmp_path, compiled, caplog):
    known = [chr(code) for code in range(0xA1, 0x2200) if not _BEYOND_PDFLATEX.match(chr(code))]
    make.report(make.document(Paragraph(say(" ".join(known))))).save(tmp_path / "europe.tex")
    assert caplog.messages == []
    assert "ß" in compiled(tmp_path / "europe.tex", "pdflatex", passes=1)
    make.report(make.document(Paragraph(say("Hà Nội")))).save(tmp_path / "r.tex")
    assert caplog.messages == ['Compile "r.tex" with XeLaTeX: pdfLaTeX cannot print ộ.']
    with pytest.raises(AssertionError, match="Compile it with XeLaTeX"):
        compiled(tmp_path / "r.tex", "pdflatex", passes=1)
