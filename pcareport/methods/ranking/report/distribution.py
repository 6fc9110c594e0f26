"""The report on rows without names, such as a survey's households: how the scores are spread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from pcareport.arrays import Ints, largest
from pcareport.document.charts import Axis, Stacks
from pcareport.document.nodes import Figure, Node, Section, Sheet, Table
from pcareport.document.numbers import Number, share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import capped, headed, if_cut, in_units, plain, room_for, say_if
from pcareport.methods.ranking.fit.distribution import Distribution
from pcareport.methods.ranking.report import basis, quantiles
from pcareport.methods.ranking.report.terms import Face, Terms
from pcareport.reporting.blocks import Row, columns, figure_of, section_of, table_of
from pcareport.reporting.sheets import of_one_kind, sheet

MOST_BARS, MOST_PROFILES, ON_FIRST_PAGE = 60, 45, 6
CLUMP = 0.05  # of all rows, on one score


def face(terms: Terms) -> Face:
    found = terms.study.distribution
    opening = terms.say(
        "An index of {p} variables sorts {n} {homes:households|observations}{panel: in {date}|} "
        "into {groups:one group|# groups}{uneven:|{counted:people= with equal numbers of people|"
        "weight= of equal weight|rows= of equal size}}.",
        n=len(found.rows),
        groups=int(np.count_nonzero(found.shares)),
        uneven=found.is_uneven,
    )
    contrasts = [quantiles.contrast(terms, by) for by in found.breakdowns[:2]]
    return Face(
        title=terms.say("{homes:An index of households|A composite index}"),
        lead=join([opening, _ends(terms), *contrasts]),
        exhibits=partial(_exhibits, terms),
        remarks=[],
        trust=[_clumping(found), _margins(terms)],
        section=partial(_section, terms),
        methods=lambda: [_method(found)],
        tables=lambda: [_profiles(terms), *quantiles.tables(terms)],
        sheets=partial(_sheets, terms),
        numbers=partial(_numbers, found),
    )


def _means(terms: Terms, column: int, places: list[int]) -> list[Number]:
    found, binary = terms.study.distribution, terms.index.binary[column]
    means = found.profiles[column, places]
    return [share(x, 0) if binary else in_units(x, found.spreads[column], 2) for x in means]


def _telling(found: Distribution, most: int) -> Ints:
    """The columns that differ most between the two ends: of a category, only one level."""
    low, high = np.flatnonzero(found.shares)[[0, -1]]
    gaps = np.nan_to_num(found.profiles[:, high] - found.profiles[:, low]) / found.spreads
    best = np.array([own[np.argmax(gaps[own])] for own in found.index.columns])
    return best[largest(np.abs(gaps[best]).round(12), most)]


def _ends(terms: Terms) -> Text | None:
    found = terms.study.distribution
    ends = np.flatnonzero(found.shares)[[0, -1]].tolist()
    sentences = [
        terms.say(
            "The {binary:share with|mean of} {variable} goes from {low} in the lowest {quantile} "
            "to {high} in the highest.",
            binary=bool(terms.index.binary[j]),
            variable=terms.view.label(j),
            **dict(zip(("low", "high"), _means(terms, j, ends), strict=True)),
        )
        for j in _telling(found, 1 if found.breakdowns else 2)
        if np.isfinite(found.profiles[j, ends]).all()
    ]
    return join(sentences) if ends[0] < ends[1] else None


def _exhibits(terms: Terms) -> Iterator[list[Node]]:
    found, caption = terms.study.distribution, "What sets the groups apart most"
    chart = quantiles.figure(terms, found.breakdowns[0]) if found.breakdowns else _histogram(terms)
    for most in range(ON_FIRST_PAGE, 2, -1):
        yield [chart, _profile_table("ends", caption, terms, _telling(found, most))]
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
        uneven=found.is_uneven,
        n=len(found.clumps),
        tied=len(found.clumps) < len(found.rows),
    )


def _margins(terms: Terms) -> Text | None:
    if not (found := terms.study.distribution).breakdowns:
        return None
    lowest = max(found.breakdowns[0].groups, key=lambda each: each.shares[0])
    estimate, data = lowest.share(1), terms.index.data
    if np.isnan(estimate.lower):
        return None
    example = terms.say(
        "For {group}, the share in the lowest {quantile} has a {level} interval from {lower} to "
        "{upper}{see:by-group-1}.",
        group=lowest.name,
        lower=share(estimate.lower, 0),
        upper=share(estimate.upper, 0),
    )
    design = say_if(
        data.weighting or (data.cluster and not data.time),
        "The intervals allow for the design of the sample.",
    )
    return join([example, design])


def _histogram(terms: Terms) -> Figure:
    """Narrow bars, so that a clump stands out."""
    found = terms.study.distribution
    span = np.floor(4 * found.scores.min()) / 4, np.ceil(4 * found.scores.max()) / 4  # no row's own
    edges = np.histogram_bin_edges([], int(np.clip(len(found.rows) // 8, 8, MOST_BARS)), span)
    layers, labels = found.quantiles - 1, [*quantiles.shown(terms).values()]
    if len(found.shares) > quantiles.MOST_QUANTILES:
        layers, labels = 0 * layers, [""]
    bins = edges, np.arange(len(labels) + 1)
    masses = np.histogram2d(found.scores, layers, bins, weights=found.masses)[0]
    axes = Axis(plain("Score")), Axis(plain("Share"), "percent")
    centres, width = (edges[1:] + edges[:-1]) / 2, 0.9 * float(edges[1] - edges[0])
    chart = Stacks(*axes, centres, width, masses / masses.sum(), tuple(labels), True)
    caption = terms.say("The distribution of the scores, by {quantile}")
    alt = join([say("Histogram of the scores."), _clumping(found)])
    return figure_of("histogram", caption, alt, [chart])


def _profile_table(id: str, caption: str, terms: Terms, shown: Ints, *notes: Text | None) -> Table:
    places = [*(each - 1 for each in quantiles.shown(terms)), -1]
    rows: list[Row] = [[terms.view.label(j), *_means(terms, j, places)] for j in shown]
    heads = columns("Variable") + quantiles.headers(terms) + columns("All")
    return table_of(id, caption, heads, rows, *notes)


def _profiles(terms: Terms) -> Table:
    index, labels = terms.index, terms.view.labels
    shown = index.listed[: capped(len(labels), room_for(labels, MOST_PROFILES))]
    withheld = terms.study.anonymous and np.isnan(terms.study.distribution.profiles[shown]).any()
    notes = [
        say_if(
            index.binary.any(), "A percentage is the share with that answer, of those who gave one."
        ),
        say_if(not index.binary.all(), "Quantities are means."),
        say_if(withheld, "A mean of under three observations is not shown."),
        say_if(index.options.members, "This table counts rows, and not the people in them."),
        if_cut(len(shown), len(labels), "Shown are the {n} heaviest of {total}."),
    ]
    return _profile_table("profiles", "What each group is like", terms, shown, *notes)


def _section(terms: Terms) -> Section:
    """The histogram is on the first page, unless the groups of a category are."""
    found = terms.study.distribution
    filled = say_if(
        n := int(np.count_nonzero(terms.index.filled_cells[found.rows])),
        "{n:One score rests|In all, # scores rest} partly on estimated values.",
        n=n,
    )
    return section_of(
        "distribution",
        "The distribution",
        join([basis.make_up(terms), _clumping(found), filled]),
        _histogram(terms) if found.breakdowns else None,
        section_of("profile", "What each group is like", _ends(terms), _profiles(terms)),
        *quantiles.by_groups(terms),
        quantiles.section(terms),
    )


def _method(found: Distribution) -> Text | None:
    method = say(
        "Their variances are by linearization, with the weights, clusters and strata that were "
        "given, and allow for estimated boundaries between the groups and for ties there. Shares "
        "have Korn and Graubard's intervals. The index's weights are taken as they are."
    )
    return headed("Intervals by group.", method) if found.breakdowns and found.design else None


def _sheets(terms: Terms) -> list[Sheet]:
    found = terms.study.distribution
    heads = [*(plain("Group {n}", n=n + 1) for n in range(len(found.shares))), plain("All")]
    means = of_one_kind("significant", heads, found.profiles)
    profiles = "The mean of each variable in each quantile group"
    return [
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
        for (column, level), (mean, *shares) in found.estimates.items()
    ]
    return {"quantiles": {"shares": found.shares, "profiles": found.profiles}, "groups": groups}
