import pytest

from pcareport.document.nodes import Layout
from pcareport.errors import InputError


@pytest.fixture
def styled(make, tmp_path):
    """A report with the given files as its stylesheet or its templates."""

    def report(files):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode("latin-1"))
        sheet = tmp_path / "house.css"
        layout = Layout(stylesheet=sheet) if sheet.name in files else Layout(templates=tmp_path)
        table = make.table("t", ["a"], [["b"]])
        return make.report(make.document(make.prose(), table, layout=layout))

    return report


def test_a_stylesheet_comes_last_with_its_files_embedded(styled):
    css = 'h1 { background: url("my logo.png"); content: "</style>" } /* url(gone.png) */'
    html = styled({"house.css": css, "my logo.png": "abc"}).html()
    assert html.index('url("data:image/png;base64,YWJj")') > html.index("min-width: 1240px")
    assert html.count("</style>") == 3


def test_one_macro_can_be_replaced(styled):
    macro = "{% macro paragraph(node, level) %}<aside>{{ node.text|text }}</aside>{% endmacro %}"
    html = styled({"nodes.html.j2": macro}).html()
    assert "<aside>The variables" in html
    assert "<table" in html


def test_a_template_can_extend_ours(styled):
    body = (
        '{% extends "builtin/body.html.j2" %}'
        '{% block title %}<img src="{{ embed("logo.png") }}">{{ super() }}{% endblock %}'
    )
    html = styled({"body.html.j2": body, "logo.png": "abc"}).html()
    assert '<img src="data:image/png;base64,YWJj"><h1>A report' in html


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("house.css", "h1 { color: red }\np { color: red", "broken near line 2"),
        ("house.css", "h1 { color: red } }\np {}", "broken near line 1"),
        ("house.css", "p {} /* open", "broken"),
        ("house.css", "/* é */", "UTF-8"),
        ("house.css", '@import "other.css";', "@import"),
        ("house.css", "h1 { background: url(gone.png) }", 'Cannot embed "gone.png"'),
        ("bodyy.html.j2", "", "holds none of body.html.j2"),
        ("body.html.j2", "\n{% if %}", 'body.html.j2" is broken at line 2'),
        ("body.html.j2", "{{ titel }}", "line 1: 'titel' is undefined"),
        ("body.html.j2", "{{ 1 / 0 }}", "line 1: division by zero"),
        ("body.html.j2", '{% include "gone.j2" %}', 'no template "gone.j2"'),
        ("body.html.j2", "é", "UTF-8"),
        ("nodes.html.j2", "{% macro table() %}{% endmacro %}", "broken"),
        ("word-styles.xml.j2", "<w:style>", 'word-styles.xml.j2" is broken'),
        ("report.tex.j2", "<< nothing >>", "'nothing' is undefined"),
    ],
)
def test_a_broken_file_is_explained(styled, tmp_path, name, content, reason):
    extension = "docx" if "word" in name else "tex" if ".tex" in name else "html"
    with pytest.raises(InputError, match=reason):
        styled({name: content}).save(tmp_path / f"r.{extension}")


@pytest.mark.parametrize("option", ["templates", "stylesheet"])
def test_a_missing_file_is_named(make, tmp_path, option):
    document = make.document(layout=Layout(**{option: tmp_path / "gone"}))
    with pytest.raises(InputError, match="gone"):
        make.report(document).html()
