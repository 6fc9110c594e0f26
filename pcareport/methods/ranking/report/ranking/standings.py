"""Who stands where: the table, the charts, the pillars, and what makes the extreme scores."""

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.document import charts
from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Column, Figure, Section, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, confidence, if_cut, plain, say_if
from pcareport.methods.ranking.fit.parts import Parts
from pcareport.methods.ranking.fit.ranges import RankRanges
from pcareport.methods.ranking.fit.ranks import ranks_of
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Entry, columns, figure_of, section_of, table_of
from pcareport.reporting.names import largest_with_room

IN_FULL = 60  # a ranking up to this long is printed whole, if its labels are short
SHORT_LABEL = 28
ON_FIRST_PAGE = 8  # at each end
MOST_PILLARS = 6


def ends(terms: Terms, each: int, slack: int = 0) -> Ints:
    """The first and the last rows of the ranking; all of them if they are few."""
    rows = terms.index.current
    whole = capped(len(rows), 2 * each, slack) == len(rows)
    return rows if whole else np.r_[rows[:each], rows[-each:]]


def printed(terms: Terms) -> Ints:
    if max(map(len, terms.names(ends(terms, IN_FULL // 2)))) > SHORT_LABEL:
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


def _dated(terms: Terms, caption: str) -> Text:
    panel = terms.index.periods is not None
    return say(caption, date=terms.date(terms.index.current[0]) if panel else "", panel=panel)


def _table(
    terms: Terms,
    id: str,
    caption: str,
    shown: Ints,
    cells: dict[Column, list[Entry]],
    *notes: Text | None,
) -> Table:
    data = terms.index.data
    named_by = (
        data.id_column if terms.index.periods is None else data.cluster and data.cluster.column
    )
    stub = Column(as_text(named_by) if named_by else say("Observation"))
    rows = list(zip(map(as_text, _marked(terms, shown)), *cells.values(), strict=True))
    if len(shown) < len(terms.index.current):
        rows.insert(len(shown) // 2, (say("…"), *[None] * len(cells)))
    return table_of(id, _dated(terms, caption), [stub, *cells], rows, *_notes(terms, shown), *notes)


def table(study: Study, terms: Terms, id: str = "ranks", rows: Ints | None = None) -> Table:
    index, ranges, shown = study.index, study.ranges, printed(terms) if rows is None else rows
    cells: dict[Column, list[Entry]] = {
        Column(say("Score")): list(map(fixed, index.scores[shown])),
        Column(say("0–100")): [fixed(each, 1) for each in index.on_hundred[shown]],
    }
    counts = {Column(say("Rank")): index.ranks}
    if ranges.choices and ranges.limits:
        counts |= zip(columns("Best", "Worst", spanner=say("Range")), ranges.limits, strict=True)
    if found := ranges.sampling:
        sampling = say("{level} interval", level=confidence(index.pca.options.alpha))
        limits = found.best, found.worst
        counts |= zip(columns("Best", "Worst", spanner=sampling), limits, strict=True)
    counts[Column(terms.group)] = index.quantiles
    cells |= {header: list(map(count, each[shown])) for header, each in counts.items()}
    for moves in study.moves[:1]:
        earlier = dict(zip(moves.now.tolist(), index.ranks[moves.before], strict=True))
        header = Column(say("Rank in {date}", date=terms.date(moves.before[0])))
        cells[header] = [count(earlier.get(row, np.nan)) for row in shown.tolist()]
    legend = [
        say("Scores are in standard deviations from the mean."),
        say_if(
            ranges.choices and ranges.sampling,
            "The interval allows for sampling, and the range also for the method's choices.",
        ),
        say("{group} {top} is the highest.", group=terms.group, top=index.options.quantiles),
    ]
    return _table(terms, id, "The ranking{panel: in {date}|}", shown, cells, *legend)


def _panels(ranges: RankRanges, terms: Terms, shown: Ints, most: int) -> list[charts.Ranges]:
    """The two ends of a long ranking are too far apart for one axis."""
    index = terms.index
    whole, (best, worst) = len(shown) == len(index.current), ranges.limits or (index.ranks,) * 2
    axis = Axis(plain("Rank"), "integer", (0, len(shown) + 1) if whole else None)

    def chart(rows: Ints) -> charts.Ranges:
        ranked = zip(index.ranks[rows].tolist(), _marked(terms, rows), strict=True)
        labels = tuple(plain("{rank}. {row}", rank=rank, row=row) for rank, row in ranked)
        ranks, lower, upper = (each[rows].astype(float) for each in (index.ranks, best, worst))
        return charts.Ranges(labels, ranks, lower, upper, axis)

    return list(map(chart, np.array_split(shown, 1 if whole and len(shown) <= most else 2)))


def ends_figure(ranges: RankRanges, terms: Terms) -> Figure:
    shown = ends(terms, ON_FIRST_PAGE, slack=4)
    if max(map(len, terms.names(shown))) > SHORT_LABEL:  # each takes two lines
        shown = ends(terms, ON_FIRST_PAGE // 2)
    caption = (
        "The ranking{panel: in {date}|}, with the range of each rank"
        if ranges.limits
        else "The ranking{panel: in {date}|}"
    )
    alt = "Chart of the first and the last ranks."
    panels = _panels(ranges, terms, shown, 12)
    return figure_of("ends", _dated(terms, caption), alt, panels, *_notes(terms, shown))


def figure(ranges: RankRanges, terms: Terms) -> Figure | None:
    """Only if it adds to the one on the first page."""
    shown = printed(terms)
    shown = shown if len(shown) <= IN_FULL else np.r_[shown[: IN_FULL // 2], shown[-IN_FULL // 2 :]]
    if len(shown) <= 2 * ON_FIRST_PAGE + 4:
        return None
    caption, alt = _dated(terms, "The range of each rank{panel: in {date}|}"), "Chart of the ranks."
    panels = _panels(ranges, terms, shown, IN_FULL // 2)
    return figure_of("rank-chart", caption, alt, panels, *_notes(terms, shown))


def pillars(terms: Terms) -> Section | None:
    index, shown = terms.index, ends(terms, 5, slack=10)
    if not index.pillars:
        return None
    names = list(index.pillars)[: capped(len(index.pillars), MOST_PILLARS)]
    cells: dict[Column, list[Entry]] = {Column(say("Index")): list(map(count, index.ranks[shown]))}
    leaders = []
    for name, scores in zip(names, index.subindices.T, strict=False):
        ranks = ranks_of(scores, index.periods)
        cells[Column(as_text(name), say("Pillar"))] = list(map(count, ranks[shown]))
        first = terms.listed(index.current[ranks[index.current] == 1])
        leaders.append(say("First place in {pillar} goes to {rows}.", pillar=name, rows=first))
    cut = if_cut(len(names), len(index.pillars), "The exports hold all {total} pillars.")
    text = join([say("Each pillar has a ranking of its own{see:pillar-ranks}."), *leaders])
    table = _table(terms, "pillar-ranks", "Ranks by pillar{panel: in {date}|}", shown, cells, cut)
    return section_of("by-pillar", "By pillar", text, table)


def explained(terms: Terms) -> Section:
    index, parts = terms.index, Parts.by_theme(terms.index)
    labels, rows = terms.parts(parts), index.current
    rows = np.r_[rows[:2], rows[-2:]] if len(rows) >= 4 else rows[[0, -1]]
    values = parts.of(rows)
    shown = largest_with_room(np.abs(values).max(axis=0).round(12), labels)

    def largest_part(place: int, sign: int) -> Text | None:
        j = int(np.argmax(sign * values[place]))
        return say_if(
            sign * values[place, j] > 0,
            "The largest {gain:gain|loss} for {row} is {part}, from {variable}.",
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
