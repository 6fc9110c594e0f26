"""How firm the ranks are, against sampling and against the method's choices."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.core.stability import DominantRow, dominant_rows
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, Value, as_text, join, say
from pcareport.document.wording import confidence, headed, plural, say_if, spelled
from pcareport.methods.ranking.fit.choices import Choice
from pcareport.methods.ranking.fit.ranges import RankRanges
from pcareport.methods.ranking.report.ranking import standings
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Row, columns, section_of, table_of
from pcareport.reporting.hypotheses import because

# Each choice as a row of a table, and as the one that matters most.
_WORDS = {
    "components": (
        "{one:One component|{count} components}",
        "The number of components matters most: with {spelled}, a rank moves by {shift} places on "
        "average{see:choices}.",
    ),
    "equal": (
        "Equal weights",
        "The weights matter most: with equal ones, a rank moves by {shift} places on "
        "average{see:choices}.",
    ),
    "pillars": (
        "Equal pillars",
        "The weights matter most: if the pillars count equally, a rank moves by {shift} places on "
        "average{see:choices}.",
    ),
    "ranks": (
        "Ranks in place of values",
        "The variables' scales matter most: with ranks in place of their values, a rank moves by "
        "{shift} places on average{see:choices}.",
    ),
    "without": (
        "Without {variable}",
        "The choice of variables matters most: without {variable}, a rank moves by {shift} places "
        "on average{see:choices}.",
    ),
}


def _worded(sentence: str, choice: Choice, terms: Terms) -> Text:
    variable = terms.variables[choice.variant] if choice.kind == "without" else ""
    number: dict[str, Value] = {
        "one": choice.variant == 1,
        "count": choice.variant,
        "spelled": spelled(choice.variant),
    }
    shift = fixed(choice.shift, 1 if choice.shift >= 0.1 else 2)
    return say(sentence, variable=variable, shift=shift, **number)


def _typical(terms: Terms, best: Ints, worst: Ints) -> int:
    return int(np.quantile((worst - best)[terms.index.current], 0.5, method="inverted_cdf")) + 1


def trust(ranges: RankRanges, terms: Terms) -> list[Text | None]:
    view, chosen = terms.view, terms.index.chosen
    dominant = dominant_rows(view.fit, view.fit.described[chosen[0] : chosen[-1] + 1])
    return [
        join([_precision(ranges, terms), _unsampled(ranges, terms)]),
        _foremost(ranges, terms),
        *(_dominated(row, terms) for row in dominant[:1] if row.component in chosen),
    ]


def _dominated(row: DominantRow, terms: Terms) -> Text:
    return say(
        "One observation, {row}, supplies {part} of the variation in {whole:the index|one of its "
        "dimensions}. Without it, the weights {survives:keep|change} their pattern.",
        row=row.label,
        part=share(row.contribution, 0),
        whole=len(terms.index.chosen) == 1,
        survives=row.survives,
    )


def _precision(ranges: RankRanges, terms: Terms) -> Text | None:
    if not ranges.limits:
        return None
    rows = terms.index.current
    typical = plural(
        _typical(terms, *ranges.limits),
        "Allowing for {what:both=sampling and the method's choices|sampling=sampling|choices=the "
        "method's choices}, at least half of the ranks stay as they are{see:rank-intervals}.",
        "Allowing for {what:both=sampling and the method's choices|sampling=sampling|choices=the "
        "method's choices}, the typical rank has a range of {n} places{see:rank-intervals}.",
        what="sampling" if not ranges.choices else "both" if ranges.sampling else "choices",
    )
    rivals = rows[ranges.limits[0][rows] == 1]
    top = plural(
        len(rivals),
        "Only the range of {rows} includes first place.",
        "First place lies within the ranges of {rows}.",
        rows=terms.listed(rivals),
    )
    return join([typical, top])


def _unsampled(ranges: RankRanges, terms: Terms) -> Text | None:
    if not ranges.reason:
        return None
    reason = because(terms.view, ranges.reason)
    return say("The ranks have no margins of sampling error, because {reason}.", reason=reason)


def _farthest(choice: Choice, terms: Terms) -> int:
    rows = terms.index.current
    return int(rows[np.argmax(np.abs(choice.ranks - terms.index.ranks)[rows])])


def _foremost(ranges: RankRanges, terms: Terms) -> Text | None:
    if not ranges.choices:
        return None
    choice = ranges.choices[0]
    if not choice.shift:
        return say("None of the other methods that were tried changes any rank{see:choices}.")
    row = _farthest(choice, terms)
    ranks = {"rank": int(terms.index.ranks[row]), "other": int(choice.ranks[row])}
    moved = say(
        "None moves further than {row}, from {rank} to {other}.", row=terms.name(row), **ranks
    )
    return join([_worded(_WORDS[choice.kind][1], choice, terms), moved])


def choices_table(ranges: RankRanges, terms: Terms) -> Table | None:
    index = terms.index

    def row(choice: Choice) -> Row:
        far, first = _farthest(choice, terms), index.current[choice.ranks[index.current] == 1]
        move: Row = [as_text(terms.name(far)), count(index.ranks[far]), count(choice.ranks[far])]
        name = _worded(_WORDS[choice.kind][0], choice, terms)
        shift = fixed(choice.shift, 1 if choice.shift >= 0.1 else 2)
        return [name, shift, *(move if choice.shift else [None] * 3), terms.listed(first)]

    headers = (
        *columns("Choice", "Mean move"),
        *columns("Who", "From", "To", spanner=say("Largest move")),
        *columns("First place"),
    )
    note = say(
        "Moves are in places. Where several numbers of components were tried, or several variables "
        "left out in turn, the row shows the one that moves the ranks most."
    )
    caption = "The ranking under other choices, from the one that matters most"
    return (
        table_of("choices", caption, headers, map(row, ranges.choices), note)
        if ranges.choices
        else None
    )


def section(ranges: RankRanges, terms: Terms) -> Section:
    blocks = _sampling(ranges, terms), _choices(ranges, terms), choices_table(ranges, terms)
    figure = ranges.limits and standings.figure(ranges, terms)
    return section_of("rank-intervals", "How firm are the ranks?", *blocks, figure or None)


def _sampling(ranges: RankRanges, terms: Terms) -> Text | None:
    if not (found := ranges.sampling):
        return _unsampled(ranges, terms)
    method = say(
        "The weights are estimates. The analysis was refitted {n} times on resampled "
        "{rows:independent=observations|clustered=clusters of observations|serial=stretches of "
        "time}, and the same observations were ranked by each refit's weights. An interval holds "
        "the middle {level} of an observation's ranks.",
        n=found.refits,
        rows=terms.view.fit.inference.dependence.kind,
        level=confidence(terms.index.pca.options.alpha),
    )
    typical = plural(
        _typical(terms, found.best, found.worst),
        "At least half of the intervals hold a single rank.",
        "The typical interval covers {n} places.",
    )
    gaps = say_if(terms.index.filled_cells.any(), "The intervals allow for the estimated values.")
    return join([method, typical, gaps])


def _choices(ranges: RankRanges, terms: Terms) -> Text | None:
    if not (ranges.choices and ranges.limits):
        return None
    (best, worst), rows = ranges.limits, terms.index.current
    row = int(rows[np.argmax((worst - best)[rows])])
    method = say(
        "The method is also a choice, so the ranking was made again in {n} other "
        "ways{see:choices}. The range of a rank holds all of these{sampled:, and its interval|}.",
        n=spelled(sum(choice.tried for choice in ranges.choices)),
        sampled=bool(ranges.sampling),
    )
    widest = say_if(
        worst[row] > best[row],
        "None is wider than that of {row}, from {best} to {worst}{see:rank-chart}.",
        row=terms.name(row),
        best=int(best[row]),
        worst=int(worst[row]),
    )
    scope = say("No range allows for errors in the data, or for variables that are not in them.")
    return join([method, widest, scope])


def methods(ranges: RankRanges) -> list[Text | None]:
    resampling = ranges.sampling and say(
        "They are percentile intervals from a seeded bootstrap of {units} units, each an "
        "observation or a group of them. A refit's components are matched to these by the "
        "congruence of their loadings, and take their direction from the same variables. Its "
        "weights' distance from the estimate is stretched by the ratio of Student's t to the "
        "normal quantile. Each interval holds for one observation, not for all at once.",
        units=ranges.sampling.units,
    )
    choices = say(
        "One choice changes at a time. Equal weights average the standardized variables, each in "
        "its declared direction or else in that of the index. A further component is turned the "
        "way that its leading variables count, and weighted by its variance."
    )
    return [
        headed("Rank intervals.", resampling) if resampling else None,
        headed("Other choices.", choices) if ranges.choices else None,
    ]
