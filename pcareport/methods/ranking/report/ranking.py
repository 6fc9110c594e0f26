"""The ranking: its table, its intervals, its groups, and the ranks under equal weights."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.core.observations import largest
from pcareport.document.charts import Axis, Ranges
from pcareport.document.nodes import Column, Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.methods.ranking.report import findings
from pcareport.methods.ranking.report.league import League
from pcareport.reporting.wording import Row, columns, paragraph, plural, rows, spelled

IN_FULL = 60  # a ranking up to this long is printed whole, if its labels are short
SHORT_LABEL = 28
MOST_MOVERS = 5
MOST_GROUPS = 10


def printed(league: League) -> Ints:
    if league.label_length > SHORT_LABEL:
        return league.ends(5)
    return league.ends(IN_FULL // 2 if len(league) <= IN_FULL else 10)


def section(league: League) -> Section:
    shown = printed(league)
    introduction = [
        say("Rank 1 has the highest score{see}.", see=See("ranks")),
        _ties(league),
        say("Each row takes one place, whatever its weight.")
        if league.ranking.data.weighting
        else None,
        say("The CSV and Excel exports hold the whole ranking.")
        if len(shown) < len(league)
        else None,
    ]
    blocks: list[Node] = [
        paragraph(*introduction),
        league.table("ranks", say("The ranking"), shown, findings.legend(league)),
        Section("rank-intervals", say("How firm are the ranks?"), _intervals(league)),
        Section("equal-weights", say("Under equal weights"), _equal_weights(league)),
        Section("quantiles", say("Quantile groups"), _groups(league)),
    ]
    return Section("ranking", say("The ranking"), tuple(blocks))


def _ties(league: League) -> Text | None:
    sharing = np.bincount(league.ranking.ranks)
    if sharing.max() == 1:
        return None
    return say(
        "Equal scores share the best of their ranks, which applies to {n} observations.",
        n=spelled(int(sharing[sharing > 1].sum())),
    )


def _intervals(league: League) -> tuple[Node, ...]:
    ranking, intervals = league.ranking, league.ranking.intervals
    if not intervals:
        return (paragraph(findings.precision(league)),)
    units = {
        "independent": "resampled observations",
        "clustered": "resampled clusters of observations",
        "serial": "resampled stretches of time",
    }
    method = say(
        "The analysis was refitted {n} times on {units}, and the same observations were ranked by "
        "each refit's weights. An interval holds the middle {level} of an observation's "
        "ranks{see}, and is widened when there is little to resample.",
        n=intervals.refits,
        units=say(units[ranking.study.inference.dependence.kind]),
        level=league.subject.confidence,
        see=See("rank-chart"),
    )
    spans = (intervals.worst - intervals.best)[ranking.order]
    row = int(ranking.order[np.argmax(spans)])
    widest = say(
        "None is wider than that of {row}, from {best} to {worst}.",
        row=league.label(row),
        best=int(intervals.best[row]),
        worst=int(intervals.worst[row]),
    )
    shown = printed(league)
    # The two ends of a long ranking are too far apart for one axis.
    halves = [shown] if len(shown) == len(league) <= 30 else np.array_split(shown, 2)
    whole = len(shown) == len(league)
    charts = tuple(
        Ranges(
            tuple(league.labels(half)),
            ranking.ranks[half].astype(float),
            intervals.best[half].astype(float),
            intervals.worst[half].astype(float),
            Axis(str(say("Rank")), "integer", (0, len(league) + 1) if whole else None),
            ranking.equal_ranks[half].astype(float),
            (str(say("Index")), str(say("Equal weights"))),
        )
        for half in halves
    )
    alt = join([say("Chart of the ranks with their intervals."), findings.precision(league)])
    caption = say("Ranks with their {level} intervals", level=league.subject.confidence)
    return (
        paragraph(method, widest if spans.any() else say("Every interval is a single rank.")),
        Figure("rank-chart", caption, str(alt), charts, league.ends_note(shown)),
    )


def _equal_weights(league: League) -> tuple[Node, ...]:
    ranking, sizes = league.ranking, np.abs(league.moves)
    method = say(
        "The usual alternative is a plain average of the standardized variables. Each counts in "
        "its declared direction, or else in the one that the index gives it."
    )
    if not sizes.any():
        return (
            paragraph(method, say("It would give every observation the same rank as the index.")),
        )
    agreement = plural(
        int(np.count_nonzero(sizes)),
        "It would change one of the {total} ranks{see}.",
        "It would change {n} of the {total} ranks{see}.",
        total=len(league),
        see=See("movers"),
    )
    movers = ranking.order[largest(sizes[ranking.order].astype(float), MOST_MOVERS)]
    cells: list[Row] = [
        [
            as_text(label),
            *(count(each[row]) for each in (ranking.ranks, ranking.equal_ranks, league.moves)),
        ]
        for row, label in zip(movers, league.labels(movers), strict=True)
        if sizes[row]
    ]
    headers = columns("Observation", "Rank", "Equal weights", "Places gained")
    table = Table("movers", say("The largest moves under equal weights"), headers, rows(cells))
    return paragraph(method, agreement, findings.equal_leaders(league)), table


def _groups(league: League) -> tuple[Node, ...]:
    ranking, weights = league.ranking, league.ranking.block.weights
    asked, groups = ranking.options.quantiles, ranking.quantiles
    sizes, masses = np.bincount(groups), np.bincount(groups, weights)
    filled = np.flatnonzero(sizes)[::-1]
    method = say(
        "The ranking is cut into {n} groups of nearly equal size{see}."
        if weights is None
        else "The ranking is cut into {n} groups of nearly equal total weight{see}.",
        n=spelled(asked),
        see=See("quantile-table"),
    )
    lumpy = masses.max() > 1.5 * masses.sum() / asked or len(filled) < asked
    if lumpy:
        method = say(
            "The ranking is cut into {n} groups{see}. They are far from equal, because neither an "
            "observation nor a tie is ever split.",
            n=spelled(asked),
            see=See("quantile-table"),
        )
    empty = plural(asked - len(filled), "One group is empty.", "In all, {n} groups are empty.")
    shown = filled
    if len(filled) > MOST_GROUPS:
        shown = np.concatenate([filled[: MOST_GROUPS // 2], filled[-MOST_GROUPS // 2 :]])
    cells: list[Row] = [
        [
            as_text(int(group)),
            count(sizes[group]),
            share(masses[group] / masses.sum()),
            fixed(ranking.scores[groups == group].min()),
            fixed(ranking.scores[groups == group].max()),
        ]
        for group in shown
    ]
    headers = columns("Observations", "Share" if weights is None else "Share of the weight")
    table = Table(
        "quantile-table",
        say("The groups, from the highest to the lowest"),
        (Column(league.group_name), *headers, *columns("Lowest", "Highest", spanner=say("Score"))),
        rows(cells),
        say("Shown are the {n} outermost groups.", n=len(shown))
        if len(shown) < len(filled)
        else None,
    )
    return paragraph(method, empty if len(filled) < asked else None), table
