"""Who stands where: the table, the charts, the pillars, and what makes the extreme scores."""

from dataclasses import replace

import numpy as np

from pcareport.arrays import Floats, Ints, both_ends
from pcareport.data import words
from pcareport.document import charts
from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Column, Figure, Section, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, if_cut, plain, say_if
from pcareport.methods.ranking.fit.formula import on_hundred
from pcareport.methods.ranking.fit.ranks import ranks_of
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Cells, by_column, figure_of, section_of, under
from pcareport.reporting.names import largest_with_room

IN_FULL = 60  # a ranking up to this long is printed whole, if its labels are short
SHORT_LABEL = 28
ON_FIRST_PAGE = 8  # at each end
MOST_PILLARS = 6


def ends(terms: Terms, each: int, slack: int = 0) -> Ints:
    """The first and the last rows of the ranking; all of them if they are few."""
    rows = terms.index.current
    return rows[both_ends(len(rows), capped(len(rows), 2 * each, slack))]


def printed(terms: Terms) -> Ints:
    if sum(len(name) > SHORT_LABEL for name in terms.names(ends(terms, IN_FULL // 2))) > 3:
        return ends(terms, 5, slack=3)
    return ends(terms, 10, slack=IN_FULL - 20)


def _marked(terms: Terms, rows: Ints) -> list[str]:
    pairs = zip(terms.names(rows), terms.index.filled_cells[rows], strict=True)
    return [name + "*" * bool(filled) for name, filled in pairs]


def _notes(terms: Terms, shown: Ints) -> list[Text | None]:
    total, cut = len(terms.index.current), "Shown are the first {n} and the last {n} of {total}."
    return [
        say_if(len(shown) < total, cut, n=len(shown) // 2, total=total),
        say_if(terms.index.filled_cells[shown].any(), "* Rests partly on estimated values."),
    ]


def _table(
    terms: Terms, id: str, caption: str, shown: Ints, cells: Cells, *notes: Text | None
) -> Table:
    unsaid = not terms.named_by or words.says(terms.named_by, "row_number")
    stub = Column(say("Observation") if unsaid else as_text(terms.named_by or ""))
    cells = {stub: map(as_text, _marked(terms, shown)), **cells}
    table = by_column(id, terms.say(caption), cells, *_notes(terms, shown), *notes)
    gap = [(say("…"), *[None] * (len(table.columns) - 1))] * (len(shown) < len(terms.index.current))
    half = len(shown) // 2
    return replace(table, rows=(*table.rows[:half], *gap, *table.rows[half:]))


def table(terms: Terms, id: str = "ranks", rows: Ints | None = None) -> Table:
    index, study, shown = terms.index, terms.study, printed(terms) if rows is None else rows

    def limits(spanner: Text, best: Ints, worst: Ints) -> Cells:
        return under(spanner, {"Best": map(count, best[shown]), "Worst": map(count, worst[shown])})

    cells: Cells = {
        "Score": map(fixed, index.scores[shown]),
        "0–100": (fixed(each, 1) for each in on_hundred(index.scores[shown], *study.span)),
        "Rank": map(count, index.ranks[shown]),
    }
    if study.choices and study.limits:
        cells |= limits(say("Range"), *study.limits)
    if found := study.sampling:
        cells |= limits(terms.say("{level} interval"), found.best, found.worst)
    cells[Column(terms.say("{Quantile}"))] = map(count, index.quantiles[shown])
    for moves in study.moves[:1]:
        earlier = dict(zip(moves.now.tolist(), index.ranks[moves.before], strict=True))
        header = Column(say("Rank in {date}", date=terms.date(moves.before[0])))
        cells[header] = [count(earlier.get(row, np.nan)) for row in shown.tolist()]
    legend = terms.say(
        "Scores are in standard deviations from the mean{panel: of all periods, and 0 and 100 are "
        "the extremes of any period|}. {both:The interval allows for sampling, and the range also "
        "for the method's choices. |}{Quantile} {top} is the highest.",
        both=bool(study.choices and study.sampling),
        top=index.options.quantiles,
    )
    return _table(terms, id, "The ranking{panel: in {date}|}", shown, cells, legend)


def _chart(terms: Terms, id: str, caption: Text, alt: str, shown: Ints, most: int) -> Figure:
    """Beyond `most` rows, the two ends are too far apart for one axis."""
    index, (best, worst) = terms.index, terms.study.limits or (terms.index.ranks,) * 2
    whole = len(shown) == len(index.current)
    axis = Axis(plain("Rank"), "integer", (0, len(shown) + 1) if whole else None)

    def chart(rows: Ints) -> charts.Ranges:
        ranked = zip(index.ranks[rows].tolist(), _marked(terms, rows), strict=True)
        labels = tuple(plain("{rank}. {row}", rank=rank, row=row) for rank, row in ranked)
        ranks, lower, upper = (each[rows].astype(float) for each in (index.ranks, best, worst))
        return charts.Ranges(labels, ranks, lower, upper, axis)

    panels = map(chart, np.array_split(shown, 1 if whole and len(shown) <= most else 2))
    return figure_of(id, caption, alt, panels, *_notes(terms, shown))


def ends_figure(terms: Terms) -> Figure:
    shown = ends(terms, ON_FIRST_PAGE, slack=4)
    if max(map(len, terms.names(shown))) > SHORT_LABEL:  # each takes two lines
        shown = ends(terms, ON_FIRST_PAGE // 2)
    caption = terms.say(
        "The ranking{panel: in {date}|}{ranges:, with the range of each rank|}",
        ranges=bool(terms.study.limits),
    )
    return _chart(terms, "ends", caption, "Chart of the first and the last ranks.", shown, 12)


def figure(terms: Terms) -> Figure | None:
    """Only if it adds to the one on the first page."""
    shown = (rows := printed(terms))[both_ends(len(rows), IN_FULL)]
    if len(shown) <= 2 * ON_FIRST_PAGE + 4 or not terms.study.limits:
        return None
    caption, alt = terms.say("The range of each rank{panel: in {date}|}"), "Chart of the ranks."
    return _chart(terms, "rank-chart", caption, alt, shown, IN_FULL // 2)


def pillars(terms: Terms) -> Section | None:
    index, shown = terms.index, ends(terms, 5, slack=10)
    if not index.pillars:
        return None
    names = list(index.pillars)[: capped(len(index.pillars), MOST_PILLARS)]
    cells: Cells = {"Index": map(count, index.ranks[shown])}
    leaders = []
    for name, scores in zip(names, index.subindices.T, strict=False):
        ranks = ranks_of(scores, index.periods)
        cells[Column(as_text(name), say("Pillar"))] = map(count, ranks[shown])
        first = terms.listed(index.current[ranks[index.current] == 1])
        leaders.append(say("First place in {pillar} goes to {rows}.", pillar=name, rows=first))
    cut = if_cut(len(names), len(index.pillars), "The exports hold all {total} pillars.")
    opening = say(
        "Each pillar is ranked by a sub-index of its own variables{see:pillar-ranks}. The "
        "sub-indices do not add up to the index; the pillars' contributions do{see:contributions}."
    )
    text = join([opening, *leaders])
    table = _table(terms, "pillar-ranks", "Ranks by pillar{panel: in {date}|}", shown, cells, cut)
    return section_of("by-pillar", "By pillar", text, table)


def explained(terms: Terms) -> Section:
    index, labels, rows = terms.index, terms.parts, terms.index.current
    rows = np.r_[rows[:2], rows[-2:]] if len(rows) >= 4 else rows[[0, -1]]
    values = index.by_part(index.contributions(rows))
    shown = largest_with_room(np.abs(values).max(axis=0).round(12), labels)

    def largest_part(place: int, sign: int) -> Text | None:
        j = int(np.argmax(sign * values[place]))
        return say_if(
            sign * values[place, j] > 0,
            "The largest {gain:gain|loss} for {row} is {part}, from {side:high=a high value of "
            "|low=a low value of |several=}{variable}.",
            side=terms.side(index.parts[j], values[place, j]),
            gain=sign > 0,
            row=terms.name(rows[place]),
            part=fixed(abs(values[place, j])),
            variable=labels[j],
        )

    def panel(row: int, own: Floats) -> Bars:
        title = plain("{rank}. {row}", rank=int(index.ranks[row]), row=terms.name(row))
        return Bars(tuple(labels[j] for j in shown), own[shown], Axis(), title=title)

    opening = say("A score is the sum of the variables' contributions{see:contributions}.")
    text = join([opening, largest_part(0, 1), largest_part(-1, -1)])
    alt = join([say("Bar charts of the contributions to the extreme scores."), text])
    cut = if_cut(len(shown), len(labels), "Shown are the {n} of {total} that add or take most.")
    caption = "Contributions to the highest and the lowest scores"
    chart = figure_of("contributions", caption, alt, map(panel, rows, values), cut)
    return section_of("extremes", "What makes the extremes", text, chart)
