"""The report on an index over time: the latest reading, what drove it, and how firm it is."""

from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.inference.series import TimeAxis
from pcareport.document.charts import Axis, Lines, Series, Stacks
from pcareport.document.nodes import Column, Figure, Section, Sheet, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import (
    brief_listing,
    capped,
    from_to,
    headed,
    if_cut,
    listing,
    plain,
    say_if,
    with_value,
)
from pcareport.methods.ranking.fit.readings import Readings, Revision
from pcareport.methods.ranking.report import basis
from pcareport.methods.ranking.report.terms import Face, Terms
from pcareport.reporting.blocks import Cells, Row, by_column, figure_of, section_of, table_of
from pcareport.reporting.over_time import shading
from pcareport.reporting.sheets import of_one_kind, sheet

CHARTED, TABLED = 36, 12  # periods
MOST_LAYERS, MOST_DRIVERS = 6, 12
NOTABLE_SPAN = 6  # periods; a high or a low of so many is worth a word
NO_CHANGE = 0.005
_REVISIONS = "Before", "New or revised data", "Re-estimation", "Now"


def face(terms: Terms) -> Face:
    found, revision = terms.study.readings, terms.study.revision
    news = [_drivers(found, terms), _revised(terms), basis.make_up(terms)]
    dates = [terms.date(row) for row in revision.rows] if revision else []
    return Face(
        title=say("A composite index over time"),
        lead=join([_latest(found, terms), _in_history(found, terms), _scale(terms)]),
        exhibits=lambda: [[_stacked(found, terms)]],
        remarks=[("drivers", "What is behind it", news)],
        trust=[_ragged_edge(found, terms)],
        section=partial(_section, terms),
        methods=lambda: [_method(found)],
        tables=partial(_tables, terms),
        sheets=lambda: [_revision_sheet(revision, dates)] if revision else [],
        numbers=lambda: {"revision": revision and {"dates": dates, **revision.columns}},
    )


def _latest(found: Readings, terms: Terms) -> Text:
    change, average = found.changes[-1], found.averages[-1]
    move = "flat" if abs(change) < NO_CHANGE else "up" if change > 0 else "down"
    reading = say(
        "The reading for {date} is {score}{move:none=|flat=, as in {before}|up=, up "
        "{size} from {before}|down=, down {size} from {before}}.",
        date=terms.date(-1),
        score=fixed(found.index.scores[-1]),
        move="none" if np.isnan(change) else move,
        size=fixed(abs(change)),
        before=terms.date(found.previous[-1]),
    )
    smooth = "The three-period average is {average}."
    return join([reading, say_if(not np.isnan(average), smooth, average=fixed(average))])


def _scale(terms: Terms) -> Text:
    zero = "Zero is the average since {first}, and the unit is one standard deviation."
    changes = "The series trend, so the index follows their changes, and not their levels."
    return join([say(zero, first=terms.date(0)), say_if(terms.index.differenced, changes)])


def _in_history(found: Readings, terms: Terms) -> Text:
    scores = found.index.scores
    sign = 1 if scores[-1] > scores[-2] else -1
    beyond, high = found.last_beyond(sign), sign > 0
    if beyond is None:
        return say("The reading is the {high:highest|lowest} of all {n}.", high=high, n=len(scores))
    above = scores[-1] >= np.median(scores)
    passed = np.mean(scores[:-1] < scores[-1] if above else scores[:-1] > scores[-1])
    return say(
        "The reading is {above:higher|lower} than {part} of the earlier ones{record:high=, and the "
        "highest since {date}|low=, and the lowest since {date}|none=}.",
        above=bool(above),
        part=share(passed, 0 if passed < 0.995 else 1),
        record="none" if len(scores) - 1 - beyond <= NOTABLE_SPAN else "high" if high else "low",
        date=terms.date(beyond),
    )


def _moves(found: Readings) -> Floats:
    """Each part's contribution to the latest reading, the one before, and their difference."""
    now, before = found.index.by_part(found.index.contributions(np.r_[-1, found.previous[-1]]))
    before = before if found.previous[-1] >= 0 else before * np.nan
    return np.array([before, now, now - before])


def _drivers(found: Readings, terms: Terms) -> Text | None:
    labels, moves = terms.parts, _moves(found)[2]
    if np.isnan(moves).any():
        return None

    def side(sign: float, most: int) -> Text:
        chosen = [j for j in largest(sign * moves, most) if sign * moves[j] >= NO_CHANGE]
        return listing([with_value(labels[j], fixed(moves[j])) for j in chosen])

    sign = np.copysign(1, moves.sum())
    main, against = side(sign, 2), side(-sign, 1)
    sentence = (
        "The latest {up:rise|fall} came most from {main}{see:driver-table}.{against: The largest "
        "pull the other way came from {against}.|}"
    )
    moved = main and abs(moves.sum()) >= NO_CHANGE
    return say_if(moved, sentence, up=bool(sign > 0), main=main, against=against)


def _ragged_edge(found: Readings, terms: Terms) -> Text:
    if not found.awaited:
        return say("Every series is in for {date}.", date=terms.date(-1))
    names = terms.heaviest_first(found.awaited)
    score, margin = found.index.scores[-1], found.margins[-1]
    return terms.say(
        "For {date}, {n:one series is|# series are} not in yet: {names}. When {many:they come|it "
        "comes} in, the reading should lie between {lower} and {upper}, with {level} probability.",
        n=len(names),
        many=len(names) > 1,
        date=terms.date(-1),
        names=brief_listing(names, 100),
        lower=fixed(score - margin),
        upper=fixed(score + margin),
    )


def _revised(terms: Terms) -> Text | None:
    if not (revision := terms.study.revision):
        return None
    return say(
        "The reading for {date} is revised from {before} to {now}: {data} from new or revised "
        "data, and {estimation} from estimating the index again{see:revision-table}."
        if max(abs(revision.data[-1]), abs(revision.estimation[-1])) >= NO_CHANGE
        else "The reading for {date} is not revised, and stays at {now}{see:revision-table}.",
        date=terms.date(revision.rows[-1]),
        **{name: fixed(values[-1]) for name, values in revision.columns.items()},
    )


def _line(found: Readings, label: str, values: Floats, rows: Ints) -> Series:
    """It breaks where a period is missing."""
    breaks = np.flatnonzero(found.previous[rows][1:] < 0) + 1
    x, y = (np.insert(each[rows], breaks, np.nan) for each in (found.time.years, values))
    return Series(label, x, y, markers=False)


def _stacked(found: Readings, terms: Terms) -> Figure:
    index, labels, rows = found.index, terms.parts, np.arange(len(found.index))[-CHARTED:]
    values, years = index.by_part(index.contributions(rows)), found.time.years[rows]
    most = len(labels) if len(labels) <= MOST_LAYERS + 2 else MOST_LAYERS
    shown = largest(np.abs(values).mean(axis=0).round(12), most)
    layers, names = values[:, shown], [labels[j] for j in shown]
    if most < len(labels):
        layers = np.column_stack([layers, values.sum(axis=1) - layers.sum(axis=1)])
        names.append(plain("All others"))
    scores, margins = index.scores[rows], found.margins[rows]
    total = Series(plain("Index"), years, scores, scores - margins, scores + margins)
    axes = Axis(scale="years"), Axis(plain("Standard deviations"))
    width = 0.8 * float(np.diff(years).min())
    chart = Stacks(*axes, years, width, layers, tuple(names), total=total)
    span = from_to(terms.date(rows[0]), terms.date(-1))
    caption = say("The index and its contributions, {span}", span=span)
    band = say_if(found.awaited, "Whiskers show how far a reading may move when the rest is in.")
    alt = join([say("Stacked bar chart, with the index as a line."), _latest(found, terms)])
    return figure_of("index-parts", caption, alt, [chart], band)


def _history(found: Readings, terms: Terms) -> list[Text | Figure]:
    scores, rows = found.index.scores, np.arange(len(found.index))
    high, low = int(scores.argmax()), int(scores.argmin())
    text = say(
        "The highest reading is that for {peak} ({high}), and the lowest that for {trough} "
        "({low}){see:index-history}.",
        peak=terms.date(high),
        high=fixed(scores[high]),
        trough=terms.date(low),
        low=fixed(scores[low]),
    )
    lines = (
        _line(found, plain("Three-period average"), found.averages, rows),
        replace(_line(found, plain("Index"), scores, rows), role="reference"),
    )
    note, spans = shading(found.index.data, TimeAxis.of(found.index.data))
    chart = Lines(Axis(scale="years"), Axis(plain("Standard deviations")), lines, shaded=spans)
    caption = say("The index since {first}", first=terms.date(0))
    alt = join([say("Line chart."), text])
    return [text, figure_of("index-history", caption, alt, [chart], note)]


def _readings_table(found: Readings, terms: Terms) -> Table:
    index = found.index
    rows = np.arange(len(index))[-capped(len(index), TABLED) :]
    filled, margins = index.filled_cells[rows], found.margins[rows]
    cells: Cells = {
        "Date": [as_text(terms.date(row)) for row in rows],
        "Index": map(fixed, index.scores[rows]),
        "Change": map(fixed, found.changes[rows]),
        "Three-period average": map(fixed, found.averages[rows]),
        "Series missing": map(count, filled) if filled.any() else None,
        "May move by": map(fixed, margins) if found.awaited else None,
    }
    cut = "Shown are the last {n} of {total}. The exports hold them all."
    return by_column("readings", "The latest readings", cells, if_cut(len(rows), len(index), cut))


def _drivers_table(found: Readings, terms: Terms) -> Table:
    labels, moves = terms.parts, _moves(found)
    sizes = np.abs(moves[2] if found.previous[-1] >= 0 else moves[1])
    shown = largest(sizes.round(12), capped(len(labels), MOST_DRIVERS))
    values = [*moves.T[shown], moves.sum(axis=1) - moves[:, shown].sum(axis=1), moves.sum(axis=1)]
    names = [*(as_text(labels[j]) for j in shown), say("All others"), say("Index")]
    rows: list[Row] = [[name, *map(fixed, each)] for name, each in zip(names, values, strict=True)]
    if len(shown) == len(labels):
        del rows[-2]
    before = as_text(terms.date(-2)) if found.previous[-1] >= 0 else say("Before")
    heads = map(Column, (say("Source"), before, as_text(terms.date(-1)), say("Change")))
    caption = "Contributions to the latest reading"
    note = say("Contributions add up to the index, but for rounding.")
    return table_of("driver-table", caption, heads, rows, note, footer=1)


def _revision_table(revision: Revision, terms: Terms) -> Table:
    last = slice(-capped(len(revision.rows), TABLED), None)
    cells: Cells = {"Date": [as_text(terms.date(row)) for row in revision.rows[last]]}
    cells |= zip(_REVISIONS, (map(fixed, x[last]) for x in revision.columns.values()), strict=True)
    note = say(
        "The part due to the data is what the previous model makes of today's values, less its "
        "reading then. The rest is due to new means, scales and weights."
    )
    return by_column("revision-table", "Revisions since the previous model", cells, note)


def _tables(terms: Terms) -> list[Table | None]:
    found, revision = terms.study.readings, terms.study.revision
    revised = _revision_table(revision, terms) if revision else None
    return [_readings_table(found, terms), _drivers_table(found, terms), revised]


def _section(terms: Terms) -> Section:
    found, (readings, drivers, revised) = terms.study.readings, _tables(terms)
    latest = join([_latest(found, terms), _ragged_edge(found, terms)])
    return section_of(
        "series",
        "The index over time",
        *_history(found, terms),
        section_of("latest", "The latest readings", latest, readings),
        section_of("sources", "Contributions", _drivers(found, terms), drivers),
        section_of("revisions", "Revisions", _revised(terms), revised) if revised else None,
    )


def _method(found: Readings) -> Text | None:
    method = say(
        "A missing value is predicted from the other series in its period. The same series are "
        "blanked in the earlier periods and predicted out of sample, and the band follows from the "
        "errors. It does not allow for revisions to the values that are in."
    )
    return headed("The band.", method) if found.awaited else None


def _revision_sheet(revision: Revision, dates: list[str]) -> Sheet:
    values = of_one_kind("fixed", _REVISIONS, np.column_stack([*revision.columns.values()]))
    return sheet("Revisions", "Since the previous model", "Date", dates, values)
