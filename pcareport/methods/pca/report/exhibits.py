"""The first page's table of components, and its one figure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pcareport.arrays import largest_in_turn
from pcareport.document.charts import Axis, Bars, Heatmap, Lines
from pcareport.document.nodes import Figure, Node, Table
from pcareport.document.text import Text, join, say
from pcareport.document.wording import level, plain, say_if, spelled
from pcareport.methods.pca.report import findings, pattern
from pcareport.reporting import curves, glosses, over_time, profiles, themes
from pcareport.reporting.blocks import Row, columns, figure_of, table_of
from pcareport.reporting.first_page import first_few
from pcareport.reporting.folded import folded, n_variables, unsigned
from pcareport.reporting.names import component_title, key_text, largest_with_room
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.standouts import Standouts

MOST_VARIABLES, FEWEST_VARIABLES = 12, 6  # in the figure
CELL = 66  # characters
FEWEST_PERIODS = 8
MOVING = 0.25  # of a panel's first component, between periods
FEWEST_PROFILED, FEWEST_ANONYMOUS = 20, 50  # rows, of which a fifth is described
PROFILED_CELLS = 2e6  # more are slow to read again

_ENDS = {
    "labels": ("Highest scores", "Lowest scores"),
    "profiles": ("Averages in the top fifth by score", "In the bottom fifth"),
    "words": ("A high score means",),
    "none": (),
}


def exhibits(view: Presenter, anonymous: bool) -> Iterator[list[Node]]:
    """From the fullest to the figure alone. The figure shrinks before the table loses its ends."""
    indices, kind = findings.shown(view), _kind_of_ends(view, anonymous)
    table = _table(view, _ends(view, indices, kind), kind)
    for most in range(MOST_VARIABLES, FEWEST_VARIABLES - 1, -2):
        yield [table, _figure(view, indices, anonymous, most)]
    least = _figure(view, range(1), anonymous, FEWEST_VARIABLES, beside=True)
    yield [table, least]
    yield [_table(view, [()] * len(indices), "none"), least]
    yield [least]


# The table


def _kind_of_ends(view: Presenter, anonymous: bool) -> str:
    """Rows that go by numbers or codes are no finding, so such ends are described."""
    data = view.fit.data
    if findings.is_empty(view):
        return "none"
    if view.named_rows and not anonymous:
        return "labels"
    plain_values = {each.preprocess for each in view.fit.variables} <= profiles.STEPS
    plain_values &= view.fit.estimate.recoding is None
    fewest = FEWEST_ANONYMOUS if anonymous else FEWEST_PROFILED
    sized = data and fewest <= data.n_rows <= PROFILED_CELLS / len(view.labels)
    return "profiles" if sized and plain_values and not view.is_sequence else "words"


def _table(view: Presenter, ends: Sequence[Sequence[Text]], kind: str) -> Table:
    shares = view.fit.extended(len(ends)).shares
    rows: list[Row] = [
        [component_title(i, view.name(i)), view.share(shares[i]), *each]
        for i, each in enumerate(ends)
    ]
    rest = [[*row, *[None] * len(_ENDS[kind])] for row in _rest(view, len(ends))]
    scores = say_if(
        kind in ("labels", "profiles"),
        "Scores rank the {rows} on each component: a high score on PC1 means {end}, and a low "
        "score the reverse.",
        end=pattern.high_score(view),
        rows=pattern.rows(view),
    )
    # A name that lists variables says itself what a high score means.
    meanings = (
        say(
            "On {key}, a high score means {end}.",
            key=key_text(i),
            end=glosses.end(view.namer, i, view.labels),
        )
        for i in range(1, len(ends))
        if kind == "labels" and not view.namer.name(i).variables
    )
    headers, notes = columns("Principal component", "Share", *_ENDS[kind]), (scores, *meanings)
    caption = "The components, and their shares of the variation"
    return table_of(
        "components", caption, headers, rows + rest, *notes, _target(view), footer=len(rest)
    )


def _rest(view: Presenter, shown: int) -> Iterator[Row]:
    """The unnamed components that the lead counts, and all the others."""
    fit, counted = view.fit, findings.counts(view)
    quoted = max(findings.quoted(view), shown) if counted or findings.chosen(view) else shown
    if quoted > shown:
        words = "{n:One more{counted: that stands out|}|Another #{counted: that stand out|}}"
        more = say(words, counted=counted, n=quoted - shown)
        yield [more, view.share(fit.extended(quoted).shares[shown:quoted].sum())]
    if fit.rank > quoted:
        words = "The {n:last{small:, too|}|other #{small:, each too|}}{small: small to stand out|}"
        if fit.rank < len(fit.variables):  # their number would look like a miscount
            words = "The rest{small:, too small to stand out|}"
        others = say(words, small=counted, n=fit.rank - quoted)
        yield [others, view.share(1 - fit.cumulative[quoted - 1])]


def _target(view: Presenter) -> Text | None:
    """How far the table can be condensed, unless the lead's own count has said it."""
    fit, p = view.fit, n_variables(view)
    needed = fit.retention.by_information(fit.target_share)
    said = findings.counts(view) and needed <= findings.quoted(view)
    return say_if(
        not (said or findings.chosen(view) or findings.is_empty(view)),
        "{poorly:The {p} variables condense poorly: keeping {target} of their variation would "
        "still take {n:one component|# components}|The {p} variables could be condensed to "
        "{n:one component|# components} and keep {target} of their variation}.",
        poorly=2 * needed > fit.rank,
        p=spelled(p),
        target=level(fit.target_share),
        n=needed,
    )


def _ends(view: Presenter, indices: range, kind: str) -> Sequence[Sequence[Text]]:
    if kind in ("words", "none"):
        return [view.ends(index)[: len(_ENDS[kind])] for index in indices]
    if kind == "profiles":
        return profiles.profiles(view, len(indices))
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


def _figure(
    view: Presenter, indices: range, anonymous: bool, most: int, beside: bool = False
) -> Figure:
    """The one that answers."""
    if view.is_sequence:
        return curves.figure(view, "shapes")
    if _moves_over_time(view) and not anonymous and not findings.is_empty(view):
        return _over_time(view, min(most, 9), beside)
    spelt_out = view.namer.has_stems or any(view.namer.name(i).variables for i in indices)
    if len(indices) > 1 and not spelt_out and (by_theme := themes.make_up(view, indices)):
        return by_theme
    if len(indices) > 1:
        return _make_up(folded(view), indices, most, _in_words(view, indices))
    bars = _bars(view, most)
    alt = join([say("Bar chart of the variables' correlations with it."), view.meaning(0)])
    return figure_of("make-up", bars.title, alt, [replace(bars, title="")], unsigned(view))


def _over_time(view: Presenter, most: int, beside: bool) -> Figure:
    """With its variables below it or, to save room, `beside` it."""
    found = over_time.figure(
        view, [0], "first-over-time", say("PC1, the largest component, over time")
    )
    (line,), bars = found.panels, _bars(view, most)
    assert isinstance(line, Lines)
    return replace(found, panels=(replace(line, low=beside), bars))


def _in_words(view: Presenter, indices: range) -> list[int]:
    """The variables in the lead and in the table, with each category as one."""
    own = (view.fit.variables[j] for i in indices for j in view.namer.foremost(i))
    named = {each.category or each.name for each in own}
    variables = folded(view).fit.variables
    quoted = [] if view.fit.folding.split.any() else pattern.quoted(view)
    quoted += [j for j, each in enumerate(variables) if (each.category or each.name) in named]
    return list(dict.fromkeys(quoted))


def _moves_over_time(view: Presenter) -> bool:
    data = view.fit.data
    if not (data and data.time and len(data.time.periods) >= FEWEST_PERIODS):
        return False
    few = not data.cluster or len(data.cluster.levels) <= over_time.MOST_LINES
    return few or Standouts(view, 0).between_periods >= MOVING


def _with_quoted(view: Presenter, quoted: list[int], others: list[int], count: int) -> list[int]:
    """The variables to draw: never without one that the lead or a name has, and none twice."""
    distinct = (j for j in others if view.fit.variables[j].name not in view.namer.twins())
    return list(dict.fromkeys([*quoted, *distinct]))[: max(count, len(quoted))]


def _bars(view: Presenter, most: int) -> Bars:
    """Of the first component."""
    quoted, view = _in_words(view, range(1)), folded(view)
    correlations, labels = view.fit.components.correlations[:, 0], _labels(view)
    others = largest_with_room(np.abs(correlations), labels, most + (len(labels) == most + 1))
    rows = _with_quoted(view, quoted, others.tolist(), len(others))
    rows.sort(key=lambda j: -correlations[j])
    axis = Axis(plain("Correlation"), limits=(-1.0 if correlations[rows].min() < 0 else 0.0, 1.0))
    title = plain(
        "{some:The {n} variables closest to PC1|How closely the variables follow PC1}",
        some=len(others) < len(labels),
        n=spelled(len(rows)),
    )
    return Bars(tuple(labels[j] for j in rows), correlations[rows], axis, title=title)


def _labels(view: Presenter) -> list[str]:
    """Where all are changes, the page has said so."""
    return [v.label for v in view.fit.variables] if pattern.of_changes(view) else view.labels


def _make_up(view: Presenter, indices: range, most: int, quoted: list[int]) -> Figure:
    components = view.fit.extended(len(indices))
    sizes = np.abs(components.correlations[:, indices]).round(9)
    most = len(sizes) if len(sizes) <= most + 1 else most
    in_turn = largest_in_turn(components.loadings[:, indices], most)
    shown = _with_quoted(view, quoted, in_turn, most)
    shown.sort(key=lambda j: (sizes[j].argmax(), -sizes[j].max()))
    heads = tuple(str(component_title(i, view.name(i))) for i in indices)
    labels, values = (
        tuple(np.array(_labels(view), object)[shown]),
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
