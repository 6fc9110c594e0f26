import subprocess
import sys

from pcareport.document.nodes import Column, Paragraph
from pcareport.document.numbers import fixed, pvalue, significant
from pcareport.document.text import See, as_text, say
from pcareport.render import text


def test_a_table_is_aligned_as_r_would(make):
    table = make.table(
        "t",
        ["Name", Column(say("Mean"), say("Test")), Column(say("p"), say("Test"))],
        [["자산", significant(1234.5), pvalue(0)], ["All", fixed(-0.5), pvalue(0.25)]],
        note=say("A note."),
        footer_rows=1,
    )
    assert text.render(make.document(table)).splitlines()[5:] == [
        "Table 1. A table",
        "----------------------",
        "            Test",
        "      ----------------",
        "Name      Mean       p",
        "----------------------",
        "자산  1,234     <0.001",
        "----------------------",
        "All      −0.50   0.250",
        "----------------------",
        "A note.",
    ]


def test_figures_and_references_to_them_are_left_out(make):
    sentence = say("Look{f}{t}{gone}.", f=See("f"), t=See("t"), gone=See("gone"))
    blocks = Paragraph(sentence), make.figure("f"), make.table("t", ["a"], [["b"]])
    printed = text.render(make.document(*blocks))
    assert "Look (Table 1)." in printed
    assert "Figure" not in printed


def test_control_characters_cannot_reach_a_terminal(make):
    name = "a\x1b[2Jb\r\nc\u202ed\x9b\udc80"
    blocks = Paragraph(as_text(name)), make.table("t", [name], [[name]])
    printed = text.render(make.document(*blocks, title=name, author=name))
    assert printed.count("a�[2Jb c�d��") == 5


def test_wide_tables_continue_in_panels(sample):
    assert "Table 4 (continued)" in sample.text()
    assert max(map(len, sample.text().splitlines())) <= 90


def test_names_print_as_typed(make):
    printed = text.render(make.awkward())
    assert all(printed.count(name) >= 3 for name in make.names)


def test_nothing_heavy_is_imported():
    code = "import sys, pcareport.report; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert not {b"matplotlib", b"jinja2", b"pandas", b"weasyprint"} & set(loaded.split())
