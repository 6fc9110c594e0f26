"""The first page's table of components, and its one figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import evenly_spaced, largest_in_turn
from pcareport.core.stability import doubt_about
from pcareport.document.charts import Axis, Heatmap
from pcareport.document.nodes import Figure, Node, Table
from pcareport.document.text import Text, join, say
from pcareport.document.wording import plain, say_if, spelled
from pcareport.methods.pca.report import findings, pattern
from pcareport.reporting import cautions, curves, maps, over_time, themes
from pcareport.reporting.blocks import Row, columns, figure_of, table_of
from pcareport.reporting.first_page import first_few, other_components
from pcareport.reporting.folded import folded, unsigned
from pcareport.reporting.names import component_title, loading_bars
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.profiles import profiles
from pcareport.reporting.standouts import Standouts

MOST_VARIABLES, FEWEST_VARIABLES = 12, 6  # in the figure
ALIKE = 0.2  # the range of correlations that are not worth drawing
CELL = 66  # characters
FEWEST_PERIODS = 8
MOVING = 0.25  # of a panel's first component, between periods
FEWEST_PROFILED, FEWEST_ANONYMOUS = 25, 50  # rows, of which a fifth is described
PROFILED_CELLS = 2e6  # more are slow to read again

_ENDS = {
    "labels": ("Highest", "Lowest"),
    "profiles": ("Highest fifth", "Lowest fifth"),
    "words": ("A high score", "A low score"),
    "none": (),
}
_MARKS = {
    "tied": ("†", "†\u00a0Tentative: close in size to another, so the two could mix."),
    "doubted": ("†", "†\u00a0Tentative: it may change with new data."),
    "chance": (cautions.CHANCE, cautions.CHANCE_NOTE),
}


def exhibits(view: Presenter, anonymous: bool) -> Iterator[list[Node]]:
    """From the fullest to the figure alone. The figure shrinks before the table loses a row, and
    the table loses its ends before a row that it must have."""
    indices, ends = findings.shown(view), _kind_of_ends(view, anonymous)
    rows = [_row(view, *each) for each in enumerate(_ends(view, indices, ends))]
    counts = range(len(indices), findings.fewest_shown(view) - 1, -1)
    for count in (each for each in counts if each + 1 != findings.quoted(view)):
        table = _table(view, rows[:count], ends)
        for most in range(MOST_VARIABLES, FEWEST_VARIABLES - 1, -2):
            yield [table, _figure(view, range(count), anonymous, max(most, count))]
    table = _table(view, [row[:2] for row in rows[:count]], "none")
    for drawn in range(count, 0, -1):
        yield [table, _figure(view, range(drawn), anonymous, FEWEST_VARIABLES)]
    yield [_figure(view, indices, anonymous, MOST_VARIABLES)]


# The table


def _kind_of_ends(view: Presenter, anonymous: bool) -> str:
    """Rows that go by numbers or codes are no finding, so such ends are described."""
    data = view.fit.data
    if data and data.named_rows and not anonymous:
        return "labels"
    plain_values = not any(each.preprocess for each in view.fit.variables)
    plain_values &= view.fit.estimate.recoding is None
    fewest = FEWEST_ANONYMOUS if anonymous else FEWEST_PROFILED
    sized = data and fewest <= data.n_rows <= PROFILED_CELLS / len(view.labels)
    return "profiles" if sized and plain_values and not view.is_sequence else "words"


def _table(view: Presenter, rows: list[Row], ends: str) -> Table:
    count = len(rows)
    total = max(findings.quoted(view), count)
    shares = view.fit.extended(total).shares[:total]
    built = any(view.namer.name(i).source in ("themes", "words", "variables") for i in range(count))
    definition = (
        "A component is a weighted sum of the variables{built:, named after leading ones at each "
        "end|}."
    )
    doubts = {_doubt(view, i) for i in range(count)}
    doubts -= {"tied"} if "doubted" in doubts else set()
    notes = [
        say_if(ends != "none", definition, built=built),
        say_if(ends == "profiles", "The figures are means in each fifth of the rows."),
        *(say(note) for doubt, (_, note) in _MARKS.items() if doubt in doubts),
    ]
    cells = [*rows, *other_components(view, shares, count, *[None] * len(_ENDS[ends]))]
    headers = columns("Component", "Share", *_ENDS[ends])
    return table_of("components", "The components", headers, cells, *notes)


def _doubt(view: Presenter, index: int) -> str | None:
    if cautions.like_chance(view, index):
        return "chance"
    if not (doubt := doubt_about(view.fit, index)):
        return None
    return "tied" if doubt.reason == "tied" and not view.fit.rotation else "doubted"


def _row(view: Presenter, index: int, ends: Sequence[Text]) -> Row:
    title = component_title(index, view.name(index))
    if doubt := _doubt(view, index):
        title = join([title, say(_MARKS[doubt][0])], "\u00a0")
    return [title, view.share(view.fit.extended(index + 1).shares[index]), *ends]


def _ends(view: Presenter, indices: range, kind: str) -> Sequence[Sequence[Text]]:
    if kind == "words":
        return list(map(view.ends, indices))
    if kind == "profiles":
        return profiles(view, len(indices))
    crowded = len(indices) > 3 and over_time.is_dated(view.fit.data)
    return [
        [
            first_few(
                [each.label for each in found.highest(2 if crowded and found.index else 3, sign)],
                CELL,
            )
            for sign in (1, -1)
        ]
        for found in (Standouts(view, index) for index in indices)
    ]


# The figure


def _figure(view: Presenter, indices: range, anonymous: bool, most: int) -> Figure:
    """The one that answers."""
    data = view.fit.data
    if view.is_sequence:
        return curves.figure(view, "shapes")
    if _moves_over_time(view) and not anonymous and not cautions.no_structure(view):
        caption = say("“{name}” over time", name=view.name(0))
        return over_time.figure(view, [0], "first-over-time", caption)
    spelt_out = any(view.namer.name(i).variables for i in indices)
    if len(indices) > 1 and not spelt_out and (by_theme := themes.make_up(view, indices)):
        return by_theme
    correlations = view.fit.extended(len(indices)).correlations[:, indices]
    if np.ptp(correlations) < ALIKE and data and data.named_rows and view.plane and not anonymous:
        return replace(maps.score_map(view), id="first-map")
    quoted = _in_words(view, indices)
    if len(indices) == 1:
        return _bars(folded(view), quoted)
    return _make_up(folded(view), indices, most, quoted)


def _in_words(view: Presenter, indices: range) -> list[int]:
    """The variables in the lead and in the names, with each category as one."""
    named = {v.category or v.name for i in indices for v in view.namer.name(i).variables}
    variables = folded(view).fit.variables
    quoted = [j for side in pattern.quoted(view) or () for j in side]
    quoted += [j for j, each in enumerate(variables) if (each.category or each.name) in named]
    return list(dict.fromkeys(quoted))


def _moves_over_time(view: Presenter) -> bool:
    data = view.fit.data
    if not (data and data.time and len(data.time.periods) >= FEWEST_PERIODS):
        return False
    few = not data.cluster or len(data.cluster.levels) <= over_time.MOST_LINES
    return few or Standouts(view, 0).between_periods >= MOVING


def _with_quoted(quoted: list[int], others: list[int], count: int) -> list[int]:
    """The variables to draw: never without one that the lead or a name has."""
    return list(dict.fromkeys([*quoted, *others]))[: max(count, len(quoted))]


def _bars(view: Presenter, quoted: list[int]) -> Figure:
    correlations = view.fit.components.correlations[:, 0]
    axis = Axis(plain("Correlation"), limits=(-1.0 if correlations.min() < 0 else 0.0, 1.0))
    chart = replace(loading_bars(correlations, view.labels, axis), title="", emphasis=None)
    count, others = len(chart.labels), np.argsort(-np.abs(correlations))
    if np.ptp(chart.values) < ALIKE:  # then the whole range says more than the closest few
        others = np.argsort(-correlations)[evenly_spaced(len(correlations), count)]
    rows = sorted(_with_quoted(quoted, others.tolist(), count), key=lambda j: -correlations[j])
    chart = replace(chart, labels=tuple(view.labels[j] for j in rows), values=correlations[rows])
    caption = say(
        "How closely {some:{n} of |}the variables follow “{name}”",
        some=len(chart.labels) < len(view.labels),
        n=spelled(len(chart.labels)),
        name=view.name(0),
    )
    alt = join([say("Bar chart of the variables' correlations with it."), view.meaning(0)])
    return figure_of("make-up", caption, alt, (chart,), unsigned(view))


def _make_up(view: Presenter, indices: range, most: int, quoted: list[int]) -> Figure:
    components = view.fit.extended(len(indices))
    sizes = np.abs(components.correlations[:, indices]).round(9)
    most = len(sizes) if len(sizes) <= most + 1 else most
    in_turn = largest_in_turn(components.loadings[:, indices], most)
    shown = _with_quoted([*dict.fromkeys([*quoted, *sizes.argmax(axis=0).tolist()])], in_turn, most)
    shown.sort(key=lambda j: (sizes[j].argmax(), -sizes[j].max()))
    heads = tuple(str(component_title(i, view.name(i))) for i in indices)
    labels, values = (
        tuple(view.labels[j] for j in shown),
        components.correlations[shown][:, indices],
    )
    caption = say(
        "How closely {some:{n} of |}the variables follow each component",
        some=len(shown) < len(view.labels),
        n=spelled(len(shown)),
    )
    alt = say("Heat map of the correlations between the variables and the components.")
    return figure_of(
        "make-up",
        caption,
        alt,
        (Heatmap(labels, heads, values, plain("Correlation")),),
        unsigned(view),
    )
