"""Random charts with awkward text, measured on the drawn figure."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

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
from pcareport.render.figures import draw

# No Hangul font need be installed: a box takes room too.
pytestmark = pytest.mark.filterwarnings("ignore:Glyph .* missing")

SEEDS = range(6)
AWKWARD = ["$ per $ of_", "<b>R&D</b> ", "{{ x }} ", "_", "a\nb", "자산 ", "Численность ", "Łoś "]
LONG = "Share of the population aged 25 to 64 who have completed tertiary education, " * 2


def names(rng, count):
    stem = rng.choice(["x", "Variable ", "Gross value added per employee in the sector ", LONG])
    pool = [AWKWARD, [stem], [stem], ["W" * 60, "x", LONG]][rng.integers(4)]
    tail = rng.choice(["", ", in thousands of euro at 2015 prices"], p=[0.7, 0.3])
    return tuple(f"{rng.choice(pool)}{i}{tail}" for i in range(count))


def name(rng):
    return rng.choice(["", "PC1 (43%)", names(rng, 1)[0]])


def magnitude(rng):
    return 10.0 ** rng.choice([0, 0, 0, -12, -3, 5, 14])


def guides(rng, axes, x, y):
    values = {"x": x, "y": y}
    chosen = rng.choice(list(axes), rng.integers(3))
    return tuple(Guide(a, float(np.median(values[a])), name(rng) or "85%") for a in chosen)


def lines(rng):
    n = rng.choice([1, 2, 12, 40, 3000])
    x, axis = np.arange(float(n)), Axis(name(rng), "integer")
    if rng.random() < 0.3:
        x, axis = 1987.3 + x / n * rng.choice([0.05, 0.8, 5, 300]), Axis("", "years")
    elif rng.random() < 0.4 and n <= 40:
        axis = Axis(name(rng), categories=names(rng, n))
    size, series = magnitude(rng), []
    for label in names(rng, rng.choice([1, 3, 12])):
        y = np.exp(rng.normal(size=n)) * size
        upper = np.where(rng.random(n) < 0.2, rng.choice([np.inf, np.nan]), y * 1.3)
        series.append(Series(label, x, y, y * 0.8, upper, markers=rng.random() < 0.5))
    scale = rng.choice(["linear", "log", "percent" if size <= 1 else "linear"])
    return Lines(axis, Axis(name(rng), scale), tuple(series), guides(rng, "xy", x, y), name(rng))


def scatter(rng, labels=None):
    n = rng.choice([8, 60, 500, 20_000])
    points = rng.standard_t(3, (n, 2)) * magnitude(rng) * (1, rng.choice([1, 0.01]))
    groups = names(rng, rng.choice([0, 2, 8]))
    texts = names(rng, min(n, rng.choice([0, 10, 60]))) if labels is None else labels
    return Scatter(
        Axis(name(rng)),
        Axis(name(rng)),
        points,
        rng.integers(-1, len(groups), n) if groups else None,
        groups,
        tuple(Label(text, *point) for text, point in zip(texts, points, strict=False)),
        arrows(rng, points.std()) if rng.random() < 0.3 else (),
        equal_scales=rng.random() < 0.5,
        guides=guides(rng, "xy", *points.T),
        title=name(rng),
    )


def arrows(rng, length):
    n = rng.choice([2, 7, 13, 25, 40])
    angles = rng.choice(rng.uniform(0, 7, rng.integers(1, 4)), n) + rng.normal(0, 0.05, n)
    tips = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.1, 1, (n, 1)) * length
    return tuple(Arrow(text, *tip) for text, tip in zip(names(rng, n), tips, strict=True))


def circle(rng):
    return Scatter(Axis(name(rng)), Axis(name(rng)), arrows=arrows(rng, 1), unit_circle=True)


def bars(rng):
    n, shared = rng.integers(1, 13), rng.random() < 0.5
    labels, axis, size = names(rng, n), Axis(name(rng)), magnitude(rng)
    return [
        Bars(labels if shared else names(rng, n), rng.normal(size=n) * size, axis, title=name(rng))
        for _ in range(rng.integers(1, 7))
    ]


def ranges(rng):
    n = rng.choice([1, 8, 25, 60])
    ranks = np.arange(1.0, n + 1)
    return Ranges(
        names(rng, n),
        ranks,
        np.maximum(ranks - 4, 1),
        ranks + 3,
        Axis(name(rng), "integer"),
        rng.permutation(ranks),
        names(rng, 2),
        guides(rng, "x", ranks, None),
    )


def heatmap(rng):
    rows = names(rng, rng.choice([2, 5, 12, 17, 29, 40]))
    columns = rows if rng.random() < 0.7 else names(rng, rng.choice([1, 4, 12, 40]))
    values = rng.uniform(-1, 1, (len(rows), len(columns)))
    values[np.triu_indices_from(values, 1)] = np.nan
    if rows == columns and rng.random() < 0.5:
        rows, columns, values = rows[1:], columns[:-1], values[1:, :-1]
    return Heatmap(rows, columns, values, name(rng), name(rng))


FIGURES = {
    "lines": lambda rng: [lines(rng) for _ in range(rng.integers(1, 3))],
    "scatter": lambda rng: [scatter(rng) for _ in range(rng.integers(1, 3))],
    "circle": lambda rng: [circle(rng)],
    "circle and biplot": lambda rng: [circle(rng), scatter(rng)],
    "bars": bars,
    "ranges": lambda rng: [ranges(rng)],
    "heatmap": lambda rng: [heatmap(rng)],
}


def shown(axes):
    yield from (*axes.texts, axes.title, axes.xaxis.label, axes.yaxis.label)
    if legend := axes.get_legend():
        yield from (*legend.get_texts(), legend.get_title())
    for i, axis in enumerate((axes.xaxis, axes.yaxis)):
        low, high = sorted(axis.get_view_interval())
        yield from (t for t in axis.get_ticklabels() if low <= t.get_position()[i] <= high)


def measured(panels, dpi=100):
    """The drawn figure, and each text with its extent in points."""
    figure = draw(Figure("id", None, "alt", tuple(panels)))
    figure.set_dpi(dpi)
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in shown(axes) if text.get_text()]
    return figure, [(t, t.get_window_extent(renderer).extents * 72 / dpi) for t in texts]


@pytest.mark.parametrize(("kind", "seed"), list(itertools.product(FIGURES, SEEDS)))
def test_no_text_overlaps_or_is_clipped(kind, seed):
    rng = np.random.default_rng([seed, list(FIGURES).index(kind)])
    figure, texts = measured(FIGURES[kind](rng))
    width, height = figure.get_size_inches() * 72
    assert width <= 6.3 * 72 + 1e-6
    assert height <= 8.6 * 72
    boxes = np.array([box for _, box in texts])
    outside = (boxes[:, :2] < 0).any(axis=1) | (boxes[:, 2:] > (width, height)).any(axis=1)
    assert [texts[i][0].get_text() for i in np.flatnonzero(outside)] == []
    depth = np.minimum(boxes[:, None, 2:], boxes[:, 2:]) - np.maximum(
        boxes[:, None, :2], boxes[:, :2]
    )
    # An extent includes the room for ascenders and descenders, so lines may touch.
    pairs = np.argwhere(np.triu((depth > 0.6).all(axis=2), 1))
    assert [(texts[i][0].get_text(), texts[j][0].get_text()) for i, j in pairs] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_labels_of_points_stay_inside_the_axes(seed):
    labels = tuple(f"Firm number {i}" for i in range(60))
    figure, texts = measured([scatter(np.random.default_rng(seed), labels)])
    frame = figure.axes[0].bbox.extents * 0.72
    boxes = np.array([box for text, box in texts if text.get_text() in labels])
    assert len(boxes)
    assert (boxes[:, :2] >= frame[:2]).all()
    assert (boxes[:, 2:] <= frame[2:]).all()


def test_a_crowd_of_labels_loses_the_least_important():
    labels = tuple(Label(f"Firm number {i}", 0, 0) for i in range(60))
    _, texts = measured([Scatter(Axis(), Axis(), labels=labels)])
    kept = [label.text in {text.get_text() for text, _ in texts} for label in labels]
    assert 6 <= sum(kept) < 60
    assert kept == sorted(kept, reverse=True)


@pytest.mark.parametrize("angle", [0, 0.8, 1.57, 3.1, 4.7])
def test_forty_coincident_arrows_all_keep_their_names(angle):
    tips = [Arrow(f"Series {i}", 0.9 * np.cos(angle), 0.9 * np.sin(angle)) for i in range(40)]
    _, texts = measured([Scatter(Axis(), Axis(), arrows=tuple(tips), unit_circle=True)])
    assert {tip.text for tip in tips} <= {text.get_text() for text, _ in texts}


@pytest.mark.parametrize("angle", [0, 0.8, 1.57, 3.1, 4.7])
def test_coincident_arrows_of_a_biplot_keep_their_names(angle):
    tips = [Arrow(f"Series {i}", 3 * np.cos(angle), 3 * np.sin(angle)) for i in range(10)]
    points = np.random.default_rng(0).normal(size=(200, 2))
    _, texts = measured([Scatter(Axis(), Axis(), points, arrows=tuple(tips), equal_scales=True)])
    assert {tip.text for tip in tips} <= {text.get_text() for text, _ in texts}


def test_guides_at_the_same_place_keep_their_labels():
    labels = ["Cross-validation", "85% rule", "Lowest error"]
    x = np.arange(1.0, 9)
    chart = Lines(Axis(), Axis(), (Series("", x, 1 / x),), tuple(Guide("x", 8, t) for t in labels))
    _, texts = measured([chart, chart])
    assert sorted(t.get_text() for t, _ in texts if t.get_text() in labels) == sorted(labels * 2)
