from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pcareport.document.nodes import Column
from pcareport.document.numbers import fixed, significant
from pcareport.document.text import as_text, cells, say
from pcareport.render import text
from pcareport.render.panels import split
from pcareport.render.runs import Run, in_type

names = st.text("abW 자é\n", max_size=120)
numbers = st.floats(width=32).map(significant)


def printed(entry):
    return "".join(run.text for run in entry.runs)


@st.composite
def contents(draw):
    width = draw(st.integers(1, 14))
    spanners = st.sampled_from([None, say("Robust"), say("w" * 90)])
    columns = [Column(as_text(draw(names)), draw(spanners)) for _ in range(width)]
    row = st.lists(names | numbers | st.none(), min_size=width, max_size=width)
    return columns, draw(st.lists(row, max_size=3))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(contents())
def test_panels_fit_and_hold_each_column_once(make, drawn):
    table = make.table("t", *drawn)
    panels = split(table, {}, in_type, 50, stretch=True)
    assert all(panel.width <= 50.001 for panel in panels)
    headers = [printed(header) for panel in panels for header in panel.headers[1:]]
    assert headers == [str(column.header).replace("\n", " ") for column in table.columns[1:]]
    for panel in panels:
        for row in panel.body:
            for entry, width in zip(row, panel.widths, strict=True):
                assert not entry.is_number or in_type(entry.runs[0]) + entry.indent <= width
    assert max(map(cells, text.render(make.document(table)).splitlines())) <= text.WIDTH


def test_panels_are_even_and_repeat_the_first_column(make):
    table = make.table("t", ["Row", *(f"x{i}" for i in range(16))], [["a", *[fixed(-0.5)] * 16]])
    panels = split(table, {}, in_type, 50)
    assert [len(panel.widths) for panel in panels] == [9, 9]
    assert [printed(panel.body[0][0]) for panel in panels] == ["a", "a"]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("gross_value_added_per_head", 9),
        ("MilesPerYoungDriver", 9),
        ("Jobs and pay versus the cost of a home in town", 9),
    ],
)
def test_long_names_wrap_in_the_heads_before_a_table_splits(make, name, count):
    table = make.table("t", ["Row", *[name] * count], [["a", *[fixed(-0.5)] * count]])
    (panel,) = split(table, {}, in_type, 50)
    for header, width in zip(panel.headers[1:], panel.widths[1:], strict=True):
        assert printed(header).replace(" ", "") == name.replace(" ", "")
        assert all(in_type(Run(word)) <= width for word in printed(header).split())
    short = make.table("t", ["Row", name], [["a", fixed(-0.5)]])
    assert printed(split(short, {}, in_type, 50)[0].headers[1]) == name


def test_a_spanner_keeps_its_columns_together(make):
    columns = [Column(say(end), say(f"Test {i}")) for i in range(7) for end in ("Lower", "Upper")]
    table = make.table("t", ["Row", *columns], [["a", *[fixed(1000)] * 14]])
    panels = split(table, {}, in_type, 50)
    assert len(panels) == 2
    assert all(spanner.columns == 2 for panel in panels for spanner in panel.spanners[1:])


def test_decimal_points_line_up(make):
    values = [significant(12345), significant(0.01234), replace(fixed(2.5), style="parentheses")]
    (panel,) = split(make.table("t", ["", "x"], [["a", v] for v in values]), {}, in_type, 50)
    # In the report's type a digit is half an em, a point a quarter and a parenthesis a third.
    indents = [row[1].indent for row in panel.body]
    assert indents == pytest.approx([2.75, 0, 2.75 - 1.25 - 0.333])
