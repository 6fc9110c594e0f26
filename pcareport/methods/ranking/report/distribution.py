"""The report on rows without names, such as a survey's households: how the scores are spread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from pcareport.arrays import Ints, largest
from pcareport.document.charts import Axis, Stacks
from pcareport.document.nodes import Column, Figure, Node, Section, Sheet, Table
from pcareport.document.numbers import Number, share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import (
    capped,
    confidence,
    headed,
    if_any,
    if_cut,
    in_units,
    plain,
    room_for,
    say_if,
    spelled,
)
from pcareport.methods.ranking.fit.distribution import Distribution
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.report import basis, export, quantiles
from pcareport.methods.ranking.report.face import IndexReport
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Row, columns, figure_of, section_of, table_of
from pcareport.reporting.sheets import of_one_kind, sheet

MOST_BARS, MOST_PROFILES, ON_FIRST_PAGE = 60, 45, 6
CLUMP = 0.05  # of all rows, on one score


def face(study: Study, terms: Terms) -> IndexReport:
    found, index = study.distribution, study.index
    contrasts = [quantiles.contrast(terms, *each) for each in found.breakdowns]
    return IndexReport(
        title=say("{homes:An index of households|A composite index}", homes=terms.households),
        lead=join([_opening(found, terms), _ends(found, terms), *contrasts[:2]]),
        exhibits=partial(_exhibits, found, terms),
        trust=[_clumping(found), _margins(found, terms)],
        sections={"distribution": partial(_section, found, terms)},
        methods=lambda: [_method(found)],
        tables=lambda: [_profiles(found, terms), *quantiles.tables(found, terms)],
        sheets=partial(_sheets, found, terms),
        numbers=lambda: {
            **_numbers(found),
            **export.row_numbers(index, np.arange(len(index)), export.standings(index)),
        },
    )


def _opening(found: Distribution, terms: Terms) -> Text:
    index = terms.index
    panel = index.periods is not None
    return say(
        "An index of {p} variables sorts {n} {homes:households|observations}{panel: in {date}|} "
        "into {groups} groups{equal:people= with equal numbers of people|weight= of equal "
        "weight|rows= of equal size|no=}.",
        p=spelled(len(terms.variables)),
        n=len(found.rows),
        homes=terms.households,
        panel=panel,
        date=terms.date(found.rows[0]) if panel else "",
        groups=spelled(int(np.count_nonzero(found.shares))),
        equal="no" if quantiles.is_uneven(found) else terms.counted,
    )


def _mean(found: Distribution, column: int, value: float, decimals: int = 0) -> Number:
    if found.index.binary[column]:
        return share(value, decimals)
    return in_units(value, found.spreads[column], 2)


def _telling(found: Distribution, terms: Terms, most: int) -> Ints:
    """The columns that differ most between the two ends: of a category, only one level."""
    index, (low, high) = terms.index, np.flatnonzero(found.shares)[[0, -1]]
    gaps = np.nan_to_num(found.profiles[:, high] - found.profiles[:, low]) / found.spreads
    best = np.array([own[np.argmax(gaps[own])] for own in index.columns])
    return best[largest(np.abs(gaps[best]).round(12), most)]


def _ends(found: Distribution, terms: Terms) -> Text | None:
    low, high = np.flatnonzero(found.shares)[[0, -1]]
    sentences = [
        say(
            "The share with {variable} goes from {low} in the lowest {quantile} to {high} in the "
            "highest."
            if terms.index.binary[j]
            else "The mean of {variable} goes from {low} in the lowest {quantile} to {high} in the "
            "highest.",
            variable=terms.view.label(j),
            quantile=terms.quantile,
            low=_mean(found, j, found.profiles[j, low]),
            high=_mean(found, j, found.profiles[j, high]),
        )
        for j in _telling(found, terms, 1 if found.breakdowns else 2)
    ]
    return join(sentences) if low < high else None


def _exhibits(found: Distribution, terms: Terms) -> Iterator[list[Node]]:
    chart = (
        quantiles.figure("by-group", terms, *found.breakdowns[0])
        if found.breakdowns
        else _histogram(found, terms)
    )
    for most in range(ON_FIRST_PAGE, 2, -1):
        caption = "What sets the groups apart most"
        yield [chart, _profile_table("ends", caption, found, terms, _telling(found, terms, most))]
    yield [chart]


def _clumping(found: Distribution) -> Text:
    place = int(np.argmax(found.clumps))
    clumped = found.clumps[place] >= CLUMP and len(found.clumps) < len(found.rows)
    return say(
        "The scores clump: {part} have {which:0=the highest score|1=the same score|2=the lowest "
        "score}, and the index cannot tell them apart{see:histogram}.{uneven: The groups are "
        "therefore far from equal.|}"
        if clumped
        else "The index takes {n} different values{tied:, and no more than {part} have the same "
        "one|}{see:histogram}.",
        part=share(found.clumps[place]),
        which=str((place > 0) + (place == len(found.clumps) - 1)),
        uneven=quantiles.is_uneven(found),
        n=len(found.clumps),
        tied=len(found.clumps) < len(found.rows),
    )


def _margins(found: Distribution, terms: Terms) -> Text | None:
    if not (found.breakdowns and found.design):
        return None
    groups = found.breakdowns[0][1]
    lowest = max(groups, key=lambda each: each.shares[0])
    estimate, data = lowest.share(1), terms.index.data
    if np.isnan(estimate.lower):
        return None
    example = say(
        "For {group}, the share in the lowest {quantile} has a {level} interval from {lower} to "
        "{upper}{see:by-group-1}.",
        group=lowest.name,
        quantile=terms.quantile,
        level=confidence(terms.index.pca.options.alpha),
        lower=share(estimate.lower, 0),
        upper=share(estimate.upper, 0),
    )
    design = say_if(
        data.weighting or (data.cluster and not data.time),
        "The intervals allow for the design of the sample.",
    )
    return join([example, design])


def _filled(terms: Terms) -> Text | None:
    return if_any(
        int(np.count_nonzero(terms.index.filled_cells[terms.index.current])),
        "One score rests partly on estimated values, and the exports mark it.",
        "In all, {n} scores rest partly on estimated values, and the exports mark them.",
    )


def _histogram(found: Distribution, terms: Terms) -> Figure:
    """Narrow bars, so that a clump stands out."""
    total, bars = len(found.shares), int(np.clip(len(found.rows) // 8, 8, MOST_BARS))
    edges = np.histogram_bin_edges(found.scores, bars)
    layers, labels = found.quantiles - 1, quantiles.names(terms, quantiles.shown(terms))
    if total > quantiles.MOST_QUANTILES:
        layers, labels = 0 * layers, [""]
    bins = edges, np.arange(len(labels) + 1)
    masses = np.histogram2d(found.scores, layers, bins, weights=found.masses)[0]
    axes = Axis(plain("Score")), Axis(plain("Share"), "percent")
    centres, width = (edges[1:] + edges[:-1]) / 2, 0.9 * float(edges[1] - edges[0])
    chart = Stacks(*axes, centres, width, masses / masses.sum(), tuple(labels), True)
    caption = say("The distribution of the scores, by {quantile}", quantile=terms.quantile)
    alt = join([say("Histogram of the scores."), _clumping(found)])
    return figure_of("histogram", caption, alt, [chart])


def _profile_table(
    id: str, caption: str, found: Distribution, terms: Terms, shown: Ints, *notes: Text | None
) -> Table:
    places = [*(each - 1 for each in quantiles.shown(terms)), -1]
    rows: list[Row] = [
        [terms.view.label(j), *(_mean(found, j, x) for x in found.profiles[j, places])]
        for j in shown
    ]
    heads: list[Column] = [*columns("Variable"), *quantiles.headers(terms), *columns("All")]
    return table_of(id, caption, heads, rows, *notes)


def _profiles(found: Distribution, terms: Terms) -> Table:
    index, labels = terms.index, terms.view.labels
    shown = index.listed[: capped(len(labels), room_for(labels, MOST_PROFILES))]
    notes = [
        say_if(
            index.binary.any(), "A percentage is the share with that answer, of those who gave one."
        ),
        say_if(not index.binary.all(), "Quantities are means."),
        say_if(index.options.members, "This table counts rows, and not the people in them."),
        if_cut(len(shown), len(labels), "Shown are the {n} heaviest of {total}."),
    ]
    return _profile_table("profiles", "What each group is like", found, terms, shown, *notes)


def _section(found: Distribution, terms: Terms) -> Section:
    """The histogram is on the first page, unless the groups of a category are."""
    return section_of(
        "distribution",
        "The distribution",
        join([basis.make_up(terms), _clumping(found), _filled(terms)]),
        _histogram(found, terms) if found.breakdowns else None,
        section_of(
            "profile", "What each group is like", _ends(found, terms), _profiles(found, terms)
        ),
        *quantiles.by_groups(found, terms),
        quantiles.section(found, terms),
    )


def _method(found: Distribution) -> Text | None:
    method = say(
        "Their variances are by linearization, with the weights, clusters and strata that were "
        "given, and allow for estimated boundaries between the groups and for ties there. Shares "
        "have Korn and Graubard's intervals. The index's weights are taken as they are."
    )
    return headed("Intervals by group.", method) if found.breakdowns and found.design else None


def _sheets(found: Distribution, terms: Terms) -> list[Sheet]:
    order, about = np.arange(len(terms.index)), "Every row, in the order of the data"
    heads = [*(plain("Group {n}", n=n + 1) for n in range(len(found.shares))), plain("All")]
    means = of_one_kind("significant", heads, found.profiles)
    profiles = "The mean of each variable in each quantile group"
    return [
        *export.row_sheets(terms, "Index", about, order, export.standings(terms.index)),
        sheet("Group profiles", profiles, "Variable", terms.view.labels, means),
        *([quantiles.group_sheet(found)] if found.breakdowns else []),
    ]


def _numbers(found: Distribution) -> dict[str, Any]:
    groups = [
        {
            "column": column,
            "level": level,
            "mean": mean._asdict(),
            "shares": [each._asdict() for each in shares],
        }
        for (column, level), (mean, *shares) in quantiles.estimates(found).items()
    ]
    return {"quantiles": {"shares": found.shares, "profiles": found.profiles}, "groups": groups}
