"""The quantile groups, and how the groups of a category fall into them."""

from collections.abc import Iterator, Sequence

import numpy as np

from pcareport.arrays import Floats, both_ends
from pcareport.document.charts import Axis, Stacks
from pcareport.document.nodes import Column, Figure, Section, Sheet, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, if_cut, plain, say_if, spelled
from pcareport.methods.ranking.fit.distribution import Breakdown, Distribution, SurveyEstimate
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import (
    Cells,
    Row,
    by_column,
    columns,
    figure_of,
    section_of,
    table_of,
    under,
)

MOST_QUANTILES, MOST_GROUPS = 10, 12
FEWEST_QUOTED = 25  # rows of a group that a sentence singles out
_CUT = "Shown are the {n} outermost of {total} groups."


def shown(terms: Terms) -> dict[int, str]:
    """The quantile groups that a table has room for, from the lowest, with their names."""
    ends = {1: plain("Lowest"), (total := terms.index.options.quantiles): plain("Highest")}
    return {n: ends.get(n, str(n)) for n in (both_ends(total, MOST_QUANTILES) + 1).tolist()}


def headers(terms: Terms) -> tuple[Column, ...]:
    return columns(*shown(terms).values(), spanner=terms.say("{Quantile}"))


def section(terms: Terms) -> Section:
    found, total = terms.study.distribution, terms.index.options.quantiles
    method = terms.say(
        "The scores are cut into {n} groups{see:quantile-table}. They are far from equal, because "
        "neither an observation nor a tie is ever split."
        if found.is_uneven
        else "The scores are cut into {n} groups of nearly equal {counted:people=numbers of people|"
        "weight=total weight|rows=size}{see:quantile-table}.",
        n=spelled(total),
    )
    filled = np.unique(found.quantiles)
    empty = say_if(n := total - len(filled), "{n:One group is|In all, # groups are} empty.", n=n)
    groups = [each for each in reversed(shown(terms)) if each in filled]
    scores = [found.scores[found.quantiles == group] for group in groups]
    ends = {
        "Minimum": (fixed(x.min()) for x in scores),
        "Maximum": (fixed(x.max()) for x in scores),
    }
    weighed = terms.say("Share{counted:people= of people|weight= of the weight|rows=}")
    cells: Cells = {
        Column(terms.say("{Quantile}")): map(as_text, groups),
        Column(terms.say("{homes:Households|Observations}")): (count(len(x)) for x in scores),
        Column(weighed): (share(found.shares[group - 1]) for group in groups),
        **under("Score", ends),
    }
    cut = if_cut(len(shown(terms)), total, "Only the outermost of the {total} are shown.")
    table = by_column("quantile-table", "The groups, from the highest to the lowest", cells, cut)
    return section_of("quantiles", "Quantile groups", join([method, empty]), table)


def contrast(terms: Terms, by: Breakdown) -> Text | None:
    """The groups that are most and least often in the lowest quantile group."""
    large = [each for each in by.groups if each.inside.sum() >= FEWEST_QUOTED]
    ordered = sorted(large if len(large) > 1 else by.groups, key=lambda each: each.shares[0])
    if len(ordered) < 2:
        return None
    least, most = ordered[0].share(1), ordered[-1].share(1)
    shares = terms.say(
        "By {column}, the share {counted:people=of people |weight=|rows=}in the lowest {quantile} "
        "is {most} for {low}, against {least} for {high}.",
        most=share(most.value, 0),
        low=ordered[-1].name,
        least=share(least.value, 0),
        high=ordered[0].name,
        column=by.column,
    )
    return join([shares, say_if(least.upper >= most.lower, "Their margins of error overlap.")])


def figure(terms: Terms, by: Breakdown) -> Figure:
    """Of many quantile groups, those between the two ends are drawn as one."""
    printed = [by.groups[i] for i in both_ends(len(by.groups), MOST_GROUPS)]
    values, labels = np.array([each.shares for each in printed]), [*shown(terms).values()]
    if values.shape[1] > MOST_QUANTILES:
        values = np.column_stack([values[:, 0], values[:, 1:-1].sum(axis=1), values[:, -1]])
        labels = [labels[0], plain("Between"), labels[-1]]
    x, y = Axis(categories=tuple(each.name for each in printed)), Axis("", "percent", (0, 1))
    chart = Stacks(x, y, np.arange(len(printed), dtype=float), 0.7, values, tuple(labels), True)
    caption = terms.say("The share in each {quantile}, by {column}", column=by.column)
    alt = join([say("Stacked bar chart."), contrast(terms, by)])
    return figure_of("by-group", caption, alt, [chart], if_cut(len(printed), len(by.groups), _CUT))


def _table(id: str, terms: Terms, by: Breakdown) -> Table:
    printed, rows = both_ends(len(by.groups), capped(len(by.groups), MOST_GROUPS)), list[Row]()
    for group in (by.groups[i] for i in printed):
        shares, mean = [group.share(each) for each in shown(terms)], group.mean
        cells = [*(share(each.value) for each in shares), fixed(mean.value)]
        rows.append([as_text(group.name), *cells, count(group.inside.sum())])
        if not np.isnan(mean.lower):
            limits = [*(_interval(each, 100, 1) for each in shares), _interval(mean, 1, 2)]
            rows.append([Text(), *limits, None])
    heads = Column(as_text(by.column)), *headers(terms), *columns("Mean score", "Rows")
    notes = [
        say_if(terms.index.options.members, "Shares and means count people."),
        terms.say("Below each figure is its {level} interval.") if rows[len(printed) :] else None,
        if_cut(len(printed), len(by.groups), _CUT),
    ]
    caption = say("Scores by {column}, from the highest mean", column=by.column)
    return table_of(id, caption, heads, rows, *notes)


def _interval(found: SurveyEstimate, factor: float, decimals: int) -> Text:
    lower, upper = (fixed(factor * each, decimals) for each in (found.lower, found.upper))
    return say("[{lower},\u00a0{upper}]", lower=lower, upper=upper)


def tables(terms: Terms) -> list[Table]:
    breakdowns = enumerate(terms.study.distribution.breakdowns, 1)
    return [_table(f"by-group-{i}", terms, by) for i, by in breakdowns]


def by_groups(terms: Terms) -> Iterator[Section]:
    for by, table in zip(terms.study.distribution.breakdowns, tables(terms), strict=True):
        title = say("By {column}", column=by.column)
        yield section_of(f"{table.id}-section", title, contrast(terms, by), table)


def group_sheet(found: Distribution) -> Sheet:
    """Its numbers are worked out only when it is written."""
    quantiles = range(1, len(found.shares) + 1)
    measures = [plain("Mean score"), *(plain("Share in group {n}", n=n) for n in quantiles)]

    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        for (column, level), each in found.estimates.items():
            yield [[column] * len(each), [level] * len(each), measures, *np.array(each).T]

    heads = "Column", "Level", "Measure", "Estimate", "Lower", "Upper"
    about = "Each group's mean score and its shares of the quantile groups, with intervals"
    return Sheet("Scores by group", heads, (None, None, None, *("fixed",) * 3), batches, about)
