import io
import logging
import re
import subprocess
import sys
import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread
from matplotlib.path import Path
from pypdf import PdfReader

from pcareport.document.charts import (
    Arrow,
    Axis,
    Bars,
    Guide,
    Heatmap,
    Label,
    Lines,
    Ranges,
    Scatter,
    Series,
)
from pcareport.document.nodes import Figure
from pcareport.render import fonts
from pcareport.render.figures import draw, export
from pcareport.render.figures.density import densest, ellipse
from pcareport.render.figures.lettering import fit, fit_all

SVG = "{http://www.w3.org/2000/svg}"
TYPED = ("$ per $ of_sales", "R&D <b>per</b>", "{{ margin }} 100%", "_hidden", r"\alpha", "Łoś Жук")
K = np.arange(1.0, 7)
NONE = np.array([])
NAN = np.full(6, np.nan)
SCREE = Lines(
    Axis("Component", "integer"),
    Axis("Eigenvalue", "log"),
    (Series("Observed", K, 4 / K, 3 / K, 5 / K, hollow=K > 2),),
    (Guide("y", 1, "Average"),),
    "Scree plot",
)


def figure(*panels, id="figure"):
    return Figure(id, None, "alt", panels)


def texts(svg):
    return [element.text for element in ET.fromstring(svg).iter(f"{SVG}text")]


def on_page(drawing, pixels):
    return (pixels * (1, -1) + (0, drawing.bbox.height)) * 72 / drawing.dpi


def pixels(drawing):
    drawing.savefig(file := io.BytesIO(), format="png", dpi=60, facecolor="white")
    return imread(io.BytesIO(file.getvalue()))


def ticks(axis):
    low, high = sorted(axis.get_view_interval())
    return [
        t.get_text()
        for t in axis.get_ticklabels()
        if low <= t.get_position()[axis.axis_name == "y"] <= high
    ]


def test_marks_are_at_their_values():
    (axes,) = draw(figure(SCREE)).axes
    line, hollow = (line for line in axes.lines if line.get_marker() == "o")
    assert (axes.get_yscale(), axes.get_title()) == ("log", "Scree plot")
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Component", "Eigenvalue")
    np.testing.assert_allclose(line.get_xydata(), np.column_stack([K, 4 / K]))
    np.testing.assert_allclose(hollow.get_ydata(), 4 / K[2:])
    assert hollow.get_markerfacecolor() == "#ffffff"
    assert ticks(axes.xaxis) == list("123456")


def test_a_reports_figure_is_the_users_to_change(make):
    series = tuple(Series(name, 2000 + K, K * size) for name, size in (("a", 1), ("b", 2)))
    chart = Figure("time", None, "", (Lines(Axis(scale="years"), Axis("y"), series, title="Old"),))
    drawing = make.report(make.document(chart)).figures["time"]
    (axes,) = drawing.axes
    assert [text.get_text() for text in axes.get_legend().get_texts()] == ["a", "b"]
    axes.set(xlabel="Fiscal year\n(to June)", ylabel="Index", title="Renamed", ylim=(0, 500))
    axes.set_xticks([2002, 2004.5])
    drawing.savefig(file := io.BytesIO(), format="pdf")
    printed = PdfReader(file).pages[0].extract_text().replace(" ", "")
    assert all(text in printed for text in ("Fiscalyear", "Index", "Renamed", "2004.5", "400"))
    assert not any(text in printed for text in ("Old", "2003"))
    drawing.draw_without_rendering()
    assert axes.get_legend().get_window_extent().y1 <= axes.xaxis.label.get_window_extent().y0
    title = axes.title.get_window_extent()
    assert title.x0 + title.x1 == pytest.approx(axes.bbox.x0 + axes.bbox.x1)


def test_bars_reach_their_values_with_the_first_on_top():
    (axes,) = draw(figure(Bars(("a", "b"), np.array([0.8, -0.3]), Axis()))).axes
    (bars,) = [patch.get_path().to_polygons() for patch in axes.patches]
    spans = [(bar[:, 0].min(), bar[:, 0].max()) for bar in bars]
    np.testing.assert_allclose(spans, [(0, 0.8), (-0.3, 0)], atol=1e-12)
    first, second = (axes.transData.transform(bar)[:, 1].mean() for bar in bars)
    assert first > second


def test_bars_with_the_same_labels_share_them_and_their_scale():
    drawing = draw(figure(*(Bars(TYPED, K * size, Axis()) for size in (1, -2, 3))))
    assert [ticks(axes.yaxis) for axes in drawing.axes] == [list(TYPED), [], []]
    assert len({axes.get_xlim() for axes in drawing.axes}) == 1


def cells(axes):
    numbers = (text for text in axes.texts if "." in text.get_text())
    return {tuple(map(round, text.get_position()[::-1])): text.get_text() for text in numbers}


def test_heat_map_prints_each_value_in_its_cell():
    values = np.array([[1, np.nan, np.nan], [-0.456, 1, np.nan], [-0.001, 0.7, 1]])
    (axes,) = draw(figure(Heatmap(("a", "b", "c"), ("a", "b", "c"), values))).axes
    diagonal = {(i, i): "1.00" for i in range(3)}
    assert cells(axes) == diagonal | {(1, 0): "−0.46", (2, 0): "0.00", (2, 1): "0.70"}


def test_numbered_columns_of_a_triangle_are_all_named():
    names = tuple(f"Gross value added per employee in sector {i}" for i in "abcd")
    (axes,) = draw(figure(Heatmap(names[1:], names[:-1], np.eye(3) / 2))).axes
    assert (ticks(axes.yaxis), ticks(axes.xaxis)) == (list(names), ["1", "2", "3"])
    assert [cell for cell, text in cells(axes).items() if text == "0.50"] == [
        (1, 0),
        (2, 1),
        (3, 2),
    ]


def test_small_negative_cells_carry_a_sign():
    names = tuple(f"x{i}" for i in range(30))
    values = np.random.default_rng(0).choice([-1, -0.4, 0.4, 1], (30, 30))
    (axes,) = draw(figure(Heatmap(names, names, values))).axes
    strokes = np.vstack([line.get_xydata() for line in axes.lines])
    signs = {(round(y), round(x)) for x, y in strokes if not np.isnan(x)}
    assert signs == set(map(tuple, np.argwhere(values < 0)))


def test_equal_scales_are_equal():
    points = np.random.default_rng(0).normal(size=(50, 2)) * (5, 1)
    chart = Scatter(Axis("a"), Axis("b"), points, equal_scales=True)
    circle = Scatter(Axis(), Axis(), arrows=(Arrow("a", 0.5, 0.5),), unit_circle=True)
    for panels in ([chart], [circle], [chart, circle]):
        for axes in draw(figure(*panels)).axes:
            across, up = np.diff(axes.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
            assert across == pytest.approx(up)


def test_a_long_line_is_thinned_but_keeps_its_spikes():
    y = np.random.default_rng(0).normal(size=20_000)
    y[[777, 12_345]] = 40, -30
    chart = Lines(Axis(), Axis(), (Series("", np.arange(20_000.0), y, markers=False),))
    (axes,), svg = (drawing := draw(figure(chart))).axes, export(figure(chart), "svg").data
    assert len(svg) < 100_000
    line = max((path.get("d") for path in ET.fromstring(svg).iter(f"{SVG}path")), key=len)
    depths = np.array(re.findall(r"[ML] \S+ (\S+)", line), float)
    expected = on_page(drawing, axes.transData.transform([(777, 40), (12_345, -30)]))[:, 1]
    np.testing.assert_allclose([depths.min(), depths.max()], expected, atol=0.3)


def test_regions_hold_their_share_of_the_points():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, 20_000)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.normal(80, 9, (20_000, 1))
    for points in (ring, rng.standard_t(4, (20_000, 2)) * (20, 8)):
        regions = densest(points, [0.99, 0.5])
        for share, outlines in zip([0.99, 0.5], regions.outlines, strict=True):
            inside = sum(Path(outline).contains_points(points) for outline in outlines) % 2
            assert inside.mean() == pytest.approx(share, abs=0.015)


def test_a_groups_ellipse_holds_its_share():
    points = np.random.default_rng(0).lognormal(size=(2000, 2)) @ [[20, 5], [3, 9]]
    assert Path(ellipse(points, 0.75)).contains_points(points).mean() == pytest.approx(
        0.75, abs=0.01
    )


def test_a_dense_cloud_is_small_and_keeps_its_outlier():
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    points[0] = 15, -9
    cloud = figure(Scatter(Axis(), Axis(), points))
    assert len(export(cloud, "svg").data) < 60_000
    dots = np.vstack([line.get_xydata() for line in draw(cloud).axes[0].lines])
    assert np.isclose(dots, points[0]).all(axis=1).any()


@pytest.mark.parametrize(
    ("scale", "limits", "expected"),
    [
        ("linear", (-1, 1), "−1.0 −0.5 0.0 0.5 1.0"),
        ("linear", (0, 41_000), "0 10,000 20,000 30,000 40,000"),
        ("linear", (-1.2e-9, 3.2e-9), "−1e−9 0 1e−9 2e−9 3e−9"),
        ("linear", (1e12, 3e12), "1.0e12 1.5e12 2.0e12 2.5e12 3.0e12"),
        ("percent", (0, 1), "0% 20% 40% 60% 80% 100%"),
        ("integer", (0.9, 2.1), "1 2"),
        ("integer", (0.5, 45), "1 10 20 30 40"),
        ("log", (0.005, 200), "0.01 0.1 1 10 100"),
        ("years", (1820, 2020), "1850 1900 1950 2000"),
        ("years", (2021.7, 2022.6), "Nov 2021 Jan 2022 Mar 2022 May 2022 Jul 2022"),
        ("years", (2024 + 57.5 / 366, 2024 + 60.5 / 366), "28 Feb 2024 29 Feb 2024 1 Mar 2024"),
    ],
)
def test_ticks(scale, limits, expected):
    chart = Lines(Axis(), Axis(scale=scale, limits=limits), ())
    assert " ".join(ticks(draw(figure(chart, chart)).axes[0].yaxis)) == expected


@pytest.mark.parametrize("lines", [1, 2])
@pytest.mark.parametrize("gap", [" ", "_", ""])
def test_shortened_names_keep_what_sets_them_apart(lines, gap):
    stem = "Share of the population aged 25 to 64 with tertiary education "
    parts = [(a, b) for a in ("men", "women") for b in ("rural", "urban")]
    names = [f"{stem}{a} {stem}{b} {stem}".replace(" ", gap) for a, b in parts]
    blocks = fit_all(names, 110, 8, lines)
    assert all(block.width <= 110 and len(block.lines) <= lines for block in blocks)
    assert len(set(blocks)) == len(names)
    if gap:
        for block, words in zip(blocks, parts, strict=True):
            assert all(word in "".join(block.lines) for word in ("Share", *words))


def test_text_that_fits_is_kept_whole():
    assert fit("two\nlines\x00", 100, 8).lines == ("two lines",)
    assert " ".join(fit("Gross value added per employee", 70, 8, 2).lines).endswith("per employee")


def test_text_stays_as_typed():
    chart = figure(Bars(TYPED, K, Axis("$x^2$")))
    assert {*TYPED, "$x^2$"} <= set(texts(export(chart, "svg").data))
    printed = PdfReader(io.BytesIO(export(chart, "pdf").data)).pages[0].extract_text()
    assert all(text.replace(" ", "") in printed.replace(" ", "") for text in TYPED)
    assert not any(text.get_parse_math() for text in draw(chart).axes[0].get_yticklabels())


def test_svg_puts_text_and_points_where_the_drawing_has_them():
    points = np.random.default_rng(0).normal(size=(9, 2))
    chart = figure(SCREE, Scatter(Axis("a"), Axis(), points, labels=(Label("b", 3, 3),)))
    drawing, root = draw(chart), ET.fromstring(export(chart, "svg").data)
    (label,) = (e for e in root.iter(f"{SVG}text") if e.text == "b")
    left, bottom, right, top = drawing.axes[1].texts[0].get_window_extent().extents
    corners = on_page(drawing, np.array([(left, top), (right, bottom)]))
    written = np.array([label.get("x"), label.get("y")], float)
    assert ((corners[0] - 0.5 < written) & (written < corners[1] + 0.5)).all()
    paths = [re.findall(r"M (\S+) (\S+)", path.get("d")) for path in root.iter(f"{SVG}path")]
    expected = on_page(drawing, drawing.axes[1].transData.transform(points))
    assert any(
        np.allclose(np.array(path, float), expected, atol=0.1) for path in paths if len(path) == 9
    )


def test_text_outside_the_body_font_is_drawn_as_outlines():
    svg = export(figure(Bars(("الناتج", "Việt Nam", "GDP"), K[:3], Axis())), "svg").data
    assert [text for text in texts(svg) if not text[-1].isdigit()] == ["GDP"]
    assert b"DejaVuSans-" in svg


def test_figures_can_share_a_page():
    chart = Bars(("Việt Nam",), K[:1], Axis())
    first, second = (export(figure(SCREE, chart, id=id), "svg").data.decode() for id in "ab")
    ids = re.findall(r' id="([^"]+)"', first + second)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', first + second)) <= set(ids)
    assert first.startswith("<svg ")
    assert "<style" not in first


def test_a_character_without_a_font_is_reported_once(caplog, monkeypatch, recwarn):
    monkeypatch.setattr(fonts, "_installed", list)
    monkeypatch.setattr(fonts, "_suggested", set())
    with caplog.at_level(logging.WARNING, "pcareport"):
        for format in ("svg", "pdf", "png"):
            export(figure(Bars(("ខ្មែរ", "கடன்"), K[:2], Axis())), format)
    (message,) = caplog.messages
    assert "Noto Sans Khmer" in message
    assert "Noto Sans Tamil" in message
    assert not recwarn.list


def test_the_size_is_the_files():
    image = export(figure(SCREE), "pdf")
    box = PdfReader(io.BytesIO(image.data)).pages[0].mediabox
    assert (box.width, box.height) == pytest.approx((72 * image.width, 72 * image.height))


def test_another_process_gives_the_same_bytes():
    program = """
import hashlib, numpy as np
from pcareport.document.charts import *
from pcareport.document.nodes import Figure
from pcareport.render.figures import export
chart = Scatter(Axis("Việt"), Axis("y"), np.eye(2), labels=(Label("Жук", 1, 0),), title="Map")
for format in ("svg", "pdf", "png"):
    print(hashlib.sha256(export(Figure("id", None, "", (chart,)), format).data).hexdigest())
"""
    command = [sys.executable, "-c", program]
    first, second = (subprocess.run(command, capture_output=True, check=True) for _ in range(2))
    assert first.stdout == second.stdout


def test_the_users_settings_neither_matter_nor_change():
    chart = figure(SCREE, Bars(TYPED, K, Axis("$x$")))
    plain = [export(chart, format) for format in ("svg", "pdf", "png")]
    picture = pixels(draw(chart))
    settings = {
        "text.usetex": True,
        "font.size": 30,
        "font.style": "italic",
        "figure.autolayout": True,
        "figure.facecolor": "black",
        "axes.grid": True,
        "path.sketch": (1, 100, 2),
        "svg.fonttype": "none",
        "savefig.transparent": True,
    }
    with matplotlib.rc_context(settings):
        before = dict(matplotlib.rcParams.copy())
        assert [export(chart, format) for format in ("svg", "pdf", "png")] == plain
        np.testing.assert_array_equal(pixels(draw(chart)), picture)
        assert dict(matplotlib.rcParams.copy()) == before


X = Axis("x")
LOG = Axis("x", "log")
DEGENERATE = [
    Lines(X, X, ()),
    Lines(X, LOG, (Series("a", NONE, NONE, NONE, NONE),)),
    Lines(X, X, tuple(Series(name, K, NAN, NAN, NAN, markers=False) for name in TYPED)),
    Lines(X, LOG, (Series("a", K, K - 3, K - 9, K * np.inf),), (Guide("y", 0, "zero"),)),
    Lines(X, LOG, (Series("a", K, K, K - 9, K * np.inf, markers=False),)),
    Lines(X, X, (Series("a", K, K * 0 + 7), Series("b", K, K * np.inf)), (Guide("x", np.nan),)),
    Lines(X, X, (Series("a", K, 1e9 + K * 1e-3),)),
    Lines(X, LOG, (Series("a", K, 10 ** (K * 50 - 200)),)),
    Lines(Axis("x", "years"), Axis("x", limits=(9, 0)), (Series("a", 2020 + K * 1e-5, K),)),
    Lines(Axis("x", "integer", (0.2, 0.8)), Axis("x", categories=TYPED), (Series("a", K, K),)),
    Bars((), NONE, X),
    Bars(TYPED, NAN, X),
    Bars(TYPED, K * 0, X),
    Bars(TYPED, K * np.inf, LOG),
    Ranges((), NONE, NONE, NONE, X),
    Ranges(TYPED, K, NAN, K * np.inf, X, NAN, ("a", "b")),
    Heatmap((), (), np.empty((0, 0)), "x"),
    Heatmap(("x",), ("x",), np.full((1, 1), np.nan)),
    Scatter(X, X),
    Scatter(X, X, unit_circle=True),
    Scatter(X, X, np.zeros((5000, 2)), equal_scales=True),
    Scatter(X, X, np.tile(K, (2, 500)).T, np.arange(3000) % 2, ("a", "b", "c")),
    Scatter(X, X, np.full((9, 2), np.nan), labels=(Label("a", np.nan, np.inf),)),
    Scatter(X, X, arrows=(Arrow("a", 0, 0), Arrow("", 1, 0), Arrow("b", np.nan, 1))),
    Scatter(X, X, arrows=(Arrow("a", 0, 0), Arrow("b", np.nan, 1)), unit_circle=True),
    Scatter(LOG, LOG, np.column_stack([K - 1, K]), labels=(Label("a", 0, 1),)),
]


@pytest.mark.parametrize("chart", DEGENERATE, ids=lambda chart: type(chart).__name__)
def test_degenerate_charts_are_drawn(chart):
    svg = export(figure(chart), "svg").data
    assert "x" in texts(svg)
    assert not re.search(rb"\b(nan|inf)\b", svg)
