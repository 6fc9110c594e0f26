"""The ranking: its table, its intervals, its groups, and the ranks under equal weights."""

import numpy as np

from pcareport.arrays import Ints, largest
from pcareport.document.charts import Axis, Ranges
from pcareport.document.nodes import Column, Node, Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import as_text, join, say
from pcareport.document.wording import confidence, if_any, if_cut, plain, say_if, spelled
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.report import findings
from pcareport.methods.ranking.report.rows import ends_note, group_name, ranks_table, row_label
from pcareport.reporting.blocks import (
    Cells,
    Row,
    by_column,
    columns,
    figure_of,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.presenter import Presenter

IN_FULL = 60  # a ranking up to this long is printed whole, if its labels are short
SHORT_LABEL = 28
MOST_MOVERS = 5
MOST_GROUPS = 10


def printed(ranking: Ranking) -> Ints:
    if max(map(len, ranking.labels(ranking.ends(IN_FULL // 2)))) > SHORT_LABEL:
        return ranking.ends(5)
    return ranking.ends(IN_FULL // 2 if len(ranking) <= IN_FULL else 10)


def table(ranking: Ranking) -> Table:
    return ranks_table(ranking, "ranks", "The ranking", printed(ranking))


def section(ranking: Ranking, view: Presenter) -> Section:
    sharing = np.bincount(ranking.ranks)
    tied = int(sharing[sharing > 1].sum())
    ties = "Equal scores share the best of their ranks, which applies to {n} observations."
    introduction = paragraph(
        say("Rank 1 has the highest score{see:ranks}."),
        say_if(tied, ties, n=spelled(tied)),
        say_if(ranking.data.weighting, "Each row takes one place, whatever its weight."),
        say_if(
            len(printed(ranking)) < len(ranking),
            "The CSV and Excel exports hold the whole ranking.",
        ),
    )
    parts = [
        section_of("rank-intervals", "How firm are the ranks?", *_intervals(ranking, view)),
        section_of("equal-weights", "Under equal weights", *_equal_weights(ranking)),
        section_of("quantiles", "Quantile groups", *_groups(ranking)),
    ]
    return section_of("ranking", "The ranking", introduction, table(ranking), *parts)


def _intervals(ranking: Ranking, view: Presenter) -> list[Node]:
    if not (intervals := ranking.intervals):
        return [paragraph(findings.precision(ranking, view))]
    coverage = confidence(view.fit.options.alpha)
    method = say(
        "The analysis was refitted {n} times on resampled {rows:independent=observations|clustered="
        "clusters of observations|serial=stretches of time}, and the same observations were ranked "
        "by each refit's weights. An interval holds the middle {level} of an observation's "
        "ranks{see:rank-chart}, and is widened when there is little to resample.",
        n=intervals.refits,
        rows=view.fit.inference.dependence.kind,
        level=coverage,
    )
    spans = (intervals.worst - intervals.best)[ranking.order]
    row = int(ranking.order[np.argmax(spans)])
    widest = say(
        "None is wider than that of {row}, from {best} to {worst}."
        if spans.any()
        else "Every interval is a single rank.",
        row=row_label(ranking, row),
        best=int(intervals.best[row]),
        worst=int(intervals.worst[row]),
    )
    shown = printed(ranking)
    whole = len(shown) == len(ranking)
    axis = Axis(plain("Rank"), "integer", (0, len(ranking) + 1) if whole else None)

    def chart(rows: Ints) -> Ranges:
        found = ranking.ranks, intervals.best, intervals.worst, ranking.equal_ranks
        ranks, best, worst, equal = (each[rows].astype(float) for each in found)
        legend = plain("Index"), plain("Equal weights")
        return Ranges(tuple(ranking.labels(rows)), ranks, best, worst, axis, equal, legend)

    # The two ends of a long ranking are too far apart for one axis.
    charts = map(chart, np.array_split(shown, 1 if whole and len(shown) <= 30 else 2))
    alt = join([say("Chart of the ranks with their intervals."), findings.precision(ranking, view)])
    caption = say("Ranks with their {level} intervals", level=coverage)
    figure = figure_of("rank-chart", caption, alt, charts, ends_note(ranking, shown))
    return [paragraph(method, widest), figure]


def _equal_weights(ranking: Ranking) -> list[Node]:
    sizes = np.abs(ranking.moves)
    method = say(
        "The usual alternative is a plain average of the standardized variables. Each counts in "
        "its declared direction, or else in the one that the index gives it."
    )
    if not sizes.any():
        return [
            paragraph(method, say("It would give every observation the same rank as the index."))
        ]
    changed = int(np.count_nonzero(sizes))
    agreement = say(
        "It would change {n} of the {total} ranks{see:movers}.",
        n=spelled(changed),
        total=len(ranking),
    )
    movers = ranking.order[largest(sizes[ranking.order].astype(float), min(MOST_MOVERS, changed))]
    cells: Cells = {
        "Observation": map(as_text, ranking.labels(movers)),
        "Rank": map(count, ranking.ranks[movers]),
        "Equal weights": map(count, ranking.equal_ranks[movers]),
        "Places gained": map(count, ranking.moves[movers]),
    }
    text = paragraph(method, agreement, findings.equal_leaders(ranking))
    return [text, by_column("movers", "The largest moves under equal weights", cells)]


def _groups(ranking: Ranking) -> list[Node]:
    asked, groups, weights = ranking.options.quantiles, ranking.quantiles, ranking.block.weights
    sizes, masses = np.bincount(groups), np.bincount(groups, weights)
    shown = filled = np.flatnonzero(sizes)[::-1]
    if len(filled) > MOST_GROUPS:
        shown = np.r_[filled[: MOST_GROUPS // 2], filled[-MOST_GROUPS // 2 :]]
    method = say(
        "The ranking is cut into {n} groups{see:quantile-table}. They are far from equal, because "
        "neither an observation nor a tie is ever split."
        if masses.max() > 1.5 * masses.sum() / asked or len(filled) < asked
        else "The ranking is cut into {n} groups of nearly equal {weighted:total weight|size}"
        "{see:quantile-table}.",
        n=spelled(asked),
        weighted=weights is not None,
    )
    empty = if_any(asked - len(filled), "One group is empty.", "In all, {n} groups are empty.")

    def row(group: int) -> Row:
        scores, part = ranking.scores[groups == group], share(masses[group] / masses.sum())
        return [as_text(group), count(sizes[group]), part, fixed(scores.min()), fixed(scores.max())]

    headers = columns("Observations", "Share" if weights is None else "Share of the weight")
    headers = (
        Column(group_name(ranking)),
        *headers,
        *columns("Lowest", "Highest", spanner=say("Score")),
    )
    cut = if_cut(len(shown), len(filled), "Shown are the {n} outermost groups.")
    caption = "The groups, from the highest to the lowest"
    return [
        paragraph(method, empty),
        table_of("quantile-table", caption, headers, map(row, shown), cut),
    ]
