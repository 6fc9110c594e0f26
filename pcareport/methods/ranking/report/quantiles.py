"""The quantile groups, and how the groups of a category fall into them."""

from collections.abc import Iterator, Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.model import Categories
from pcareport.document.charts import Axis, Stacks
from pcareport.document.nodes import Column, Figure, Section, Sheet, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, confidence, if_any, if_cut, plain, say_if, spelled
from pcareport.methods.ranking.fit.distribution import Distribution, Subgroup, SurveyEstimate
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Row, columns, figure_of, paragraph, section_of, table_of

MOST_QUANTILES, MOST_GROUPS = 10, 12
FEWEST_QUOTED = 25  # rows of a group that a sentence singles out


def shown(terms: Terms) -> list[int]:
    """The quantile groups that a table has room for, from the lowest."""
    every, each = list(range(1, terms.index.options.quantiles + 1)), MOST_QUANTILES // 2
    return every if len(every) <= MOST_QUANTILES else every[:each] + every[-each:]


def names(terms: Terms, quantiles: list[int]) -> list[str]:
    ends = {1: plain("Lowest"), terms.index.options.quantiles: plain("Highest")}
    return [ends.get(each, str(each)) for each in quantiles]


def headers(terms: Terms) -> list[Column]:
    return [Column(say(name), terms.group) for name in names(terms, shown(terms))]


def is_uneven(found: Distribution) -> bool:
    return bool(np.abs(found.shares * len(found.shares) - 1).max() > 0.25)


def section(found: Distribution, terms: Terms) -> Section:
    index, counted = terms.index, terms.counted
    method = say(
        "The scores are cut into {n} groups{see:quantile-table}. They are far from equal, because "
        "neither an observation nor a tie is ever split."
        if is_uneven(found)
        else "The scores are cut into {n} groups of nearly equal {counted:people=numbers of people|"
        "weight=total weight|rows=size}{see:quantile-table}.",
        n=spelled(index.options.quantiles),
        counted=counted,
    )
    sizes = np.bincount(found.quantiles - 1, minlength=index.options.quantiles)
    empty = if_any(int((sizes == 0).sum()), "One group is empty.", "In all, {n} groups are empty.")

    def row(group: int) -> Row:
        scores, part = found.scores[found.quantiles == group], share(found.shares[group - 1])
        return [as_text(group), count(len(scores)), part, fixed(scores.min()), fixed(scores.max())]

    heads = (
        Column(terms.group),
        Column(say("{households:Households|Observations}", households=terms.households)),
        Column(say("Share{of:people= of people|weight= of the weight|rows=}", of=counted)),
        *columns("Minimum", "Maximum", spanner=say("Score")),
    )
    rows = [row(group) for group in reversed(shown(terms)) if sizes[group - 1]]
    cut = if_cut(len(shown(terms)), len(sizes), "Only the outermost of the {total} are shown.")
    table = table_of(
        "quantile-table", "The groups, from the highest to the lowest", heads, rows, cut
    )
    return section_of("quantiles", "Quantile groups", paragraph(method, empty), table)


def _printed(groups: list[Subgroup], most: int) -> list[Subgroup]:
    return groups if most >= len(groups) else groups[: most // 2] + groups[-(most // 2) :]


def _cut(printed: list[Subgroup], groups: list[Subgroup]) -> Text | None:
    return if_cut(len(printed), len(groups), "Shown are the {n} outermost of {total} groups.")


def contrast(terms: Terms, by: Categories, groups: list[Subgroup]) -> Text | None:
    """The groups that are most and least often in the lowest quantile group."""
    large = [each for each in groups if each.inside.sum() >= FEWEST_QUOTED]
    ordered = sorted(large if len(large) > 1 else groups, key=lambda each: each.shares[0])
    if len(ordered) < 2:
        return None
    least, most = ordered[0].share(1), ordered[-1].share(1)
    shares = say(
        "By {column}, the share {people:of people |}in the lowest {quantile} is {most} for {low}, "
        "against {least} for {high}.",
        people=bool(terms.index.options.members),
        most=share(most.value, 0),
        low=ordered[-1].name,
        least=share(least.value, 0),
        high=ordered[0].name,
        column=by.column,
        quantile=terms.quantile,
    )
    return join([shares, say_if(least.upper >= most.lower, "Their margins of error overlap.")])


def figure(id: str, terms: Terms, by: Categories, groups: list[Subgroup]) -> Figure:
    """Of many quantile groups, those between the two ends are drawn as one."""
    printed, total = _printed(groups, MOST_GROUPS), terms.index.options.quantiles
    values, labels = np.array([each.shares for each in printed]), names(terms, shown(terms))
    if total > MOST_QUANTILES:
        values = np.column_stack([values[:, 0], values[:, 1:-1].sum(axis=1), values[:, -1]])
        labels = [labels[0], plain("Between"), labels[-1]]
    x, y = Axis(categories=tuple(each.name for each in printed)), Axis("", "percent", (0, 1))
    chart = Stacks(x, y, np.arange(len(printed), dtype=float), 0.7, values, tuple(labels), True)
    caption = say(
        "The share in each {quantile}, by {column}", quantile=terms.quantile, column=by.column
    )
    alt = join([say("Stacked bar chart."), contrast(terms, by, groups)])
    return figure_of(id, caption, alt, [chart], _cut(printed, groups))


def table(id: str, terms: Terms, by: Categories, groups: list[Subgroup]) -> Table:
    printed, rows = _printed(groups, capped(len(groups), MOST_GROUPS)), list[Row]()
    for group in printed:
        shares, mean = [group.share(each) for each in shown(terms)], group.mean
        cells = [*(share(each.value) for each in shares), fixed(mean.value)]
        rows.append([as_text(group.name), *cells, count(group.inside.sum())])
        if not np.isnan(mean.lower):
            limits = [*(_interval(each, 100, 1) for each in shares), _interval(mean, 1, 2)]
            rows.append([Text(), *limits, None])
    heads = Column(as_text(by.column)), *headers(terms), *columns("Mean score", "Rows")
    notes = [
        say_if(terms.index.options.members, "Shares and means count people."),
        say_if(
            len(rows) > len(printed),
            "Below each figure is its {level} interval.",
            level=confidence(terms.index.pca.options.alpha),
        ),
        _cut(printed, groups),
    ]
    caption = say("Scores by {column}, from the highest mean", column=by.column)
    return table_of(id, caption, heads, rows, *notes)


def _interval(found: SurveyEstimate, factor: float, decimals: int) -> Text:
    lower, upper = (fixed(factor * each, decimals) for each in (found.lower, found.upper))
    return say("[{lower},\u00a0{upper}]", lower=lower, upper=upper)


def tables(found: Distribution, terms: Terms) -> list[Table]:
    return [table(f"by-group-{i}", terms, *each) for i, each in enumerate(found.breakdowns, 1)]


def by_groups(found: Distribution, terms: Terms) -> list[Section]:
    return [
        section_of(
            f"{table.id}-section",
            say("By {column}", column=by.column),
            contrast(terms, by, groups),
            table,
        )
        for (by, groups), table in zip(found.breakdowns, tables(found, terms), strict=True)
    ]


def estimates(found: Distribution) -> dict[tuple[str, str], list[SurveyEstimate]]:
    """By column and level: the mean score, and then the share in each quantile group."""
    quantiles = range(1, len(found.shares) + 1)
    return {
        (by.column, group.name): [group.mean, *map(group.share, quantiles)]
        for by, groups in found.breakdowns
        for group in groups
    }


def group_sheet(found: Distribution) -> Sheet:
    """Its numbers are worked out only when it is written."""
    quantiles = range(1, len(found.shares) + 1)
    measures = [plain("Mean score"), *(plain("Share in group {n}", n=n) for n in quantiles)]

    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        for (column, level), each in estimates(found).items():
            yield [[column] * len(each), [level] * len(each), measures, *np.array(each).T]

    heads = "Column", "Level", "Measure", "Estimate", "Lower", "Upper"
    about = "Each group's mean score and its shares of the quantile groups, with intervals"
    return Sheet("Scores by group", heads, (None, None, None, *("fixed",) * 3), batches, about)
