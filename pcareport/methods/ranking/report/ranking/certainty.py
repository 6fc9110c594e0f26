"""How firm the ranks are, against sampling and against the method's choices."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.core.stability import dominant_rows
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import Number, count, fixed, share
from pcareport.document.text import Text, Value, as_text, join, say
from pcareport.document.wording import headed, say_if, spelled
from pcareport.methods.ranking.fit.choices import Choice
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.report.ranking import standings
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Row, columns, section_of, table_of
from pcareport.reporting.hypotheses import because

_CHOICE = (
    "{kind:components={one:One component|{count} components}|equal=Equal weights|pillars=Equal "
    "pillars|ranks=Ranks in place of values|without=Without {variable}}"
)
_FOREMOST = (
    "{kind:components=The number of components matters most: with {spelled} in place of {own}"
    "|equal=The weights matter most: with equal ones"
    "|pillars=The weights matter most: if the pillars count equally"
    "|ranks=The variables' scales matter most: with ranks in place of their values"
    "|without=The choice of variables matters most: without {variable}}"
    ", a rank moves by {shift} places on average{see:choices}."
)


def _shift(choice: Choice) -> Number:
    return fixed(choice.shift, 1 if choice.shift >= 0.1 else 2)


def _worded(sentence: str, choice: Choice, terms: Terms) -> Text:
    n, variable = choice.variant, terms.variables[choice.variant * (choice.kind == "without")]
    values: dict[str, Value] = {"one": n == 1, "count": n, "spelled": spelled(n)}
    values["own"] = spelled(fit.kept if (fit := terms.index.pca).rotation else len(fit.chosen))
    return say(sentence, kind=choice.kind, variable=variable, shift=_shift(choice), **values)


def _typical(terms: Terms, best: Ints, worst: Ints) -> int:
    return int(np.quantile((worst - best)[terms.index.current], 0.5, method="inverted_cdf")) + 1


def trust(terms: Terms) -> list[Text | None]:
    view, chosen = terms.view, terms.index.chosen
    dominant = dominant_rows(view.fit, view.fit.described[chosen[0] : chosen[-1] + 1])
    dominated = [
        say(
            "One extreme observation, {row}, supplies {part} of the variation in {whole:the index|"
            "one of its components}, {survives:but the pattern of the weights holds|and the "
            "pattern of the weights changes} without it.",
            row=row.label,
            part=share(row.contribution, 0),
            whole=len(chosen) == 1,
            survives=row.survives,
        )
        for row in dominant[:1]
        if row.component in chosen
    ]
    return [join([_precision(terms), _unsampled(terms)]), _foremost(terms), *dominated]


def _precision(terms: Terms) -> Text | None:
    study, rows = terms.study, terms.index.current
    if not study.limits:
        return None
    rivals = rows[study.limits[0][rows] == 1]
    return say(
        "Allowing for {what:both=sampling and the method's choices|sampling=sampling|choices=the "
        "method's choices}, {n:at least half of the ranks stay as they are|the typical rank has a "
        "range of # places}{see:rank-intervals}. {alone:Only the range of {rows} includes first "
        "place|First place lies within the ranges of {rows}}.",
        what="sampling" if not study.choices else "both" if study.sampling else "choices",
        n=_typical(terms, *study.limits),
        alone=len(rivals) == 1,
        rows=terms.listed(rivals),
    )


def _unsampled(terms: Terms) -> Text | None:
    if not terms.study.reason:
        return None
    reason = because(terms.view, terms.study.reason)
    return say("The ranks have no margins of sampling error, because {reason}.", reason=reason)


def _farthest(choice: Choice, terms: Terms) -> int:
    rows = terms.index.current
    return int(rows[np.argmax(np.abs(choice.ranks - terms.index.ranks)[rows])])


def _foremost(terms: Terms) -> Text | None:
    if not terms.study.choices:
        return None
    choice = terms.study.choices[0]
    if not choice.shift:
        return say("None of the other methods that were tried changes any rank{see:choices}.")
    row = _farthest(choice, terms)
    ranks = {"rank": int(terms.index.ranks[row]), "other": int(choice.ranks[row])}
    moved = say(
        "None moves further than {row}, from {rank} to {other}.", row=terms.name(row), **ranks
    )
    return join([_worded(_FOREMOST, choice, terms), moved])


def table(terms: Terms) -> Table | None:
    index = terms.index

    def row(choice: Choice) -> Row:
        far, first = _farthest(choice, terms), index.current[choice.ranks[index.current] == 1]
        move: Row = [as_text(terms.name(far)), count(index.ranks[far]), count(choice.ranks[far])]
        move = move if choice.shift else [None] * 3
        return [_worded(_CHOICE, choice, terms), _shift(choice), *move, terms.listed(first)]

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
    rows = list(map(row, terms.study.choices))
    return table_of("choices", caption, headers, rows, note) if rows else None


def section(terms: Terms) -> Section:
    blocks = _sampling(terms), _choices(terms), table(terms), standings.figure(terms)
    return section_of("rank-intervals", "How firm are the ranks?", *blocks)


def _sampling(terms: Terms) -> Text | None:
    if not (found := terms.study.sampling):
        return _unsampled(terms)
    return terms.say(
        "The weights are estimates. The analysis was refitted {refits} times on resampled "
        "{rows:independent=observations|clustered=clusters of observations|serial=stretches of "
        "time}, and the same observations were ranked by each refit's weights for the same "
        "components. An interval holds the middle {level} of an observation's ranks. {n:At least "
        "half of the intervals hold a single rank|The typical interval covers # places}.{gaps: The "
        "intervals allow for the estimated values.|}",
        refits=found.refits,
        rows=terms.view.fit.inference.dependence.kind,
        n=_typical(terms, found.best, found.worst),
        gaps=bool(terms.index.filled_cells.any()),
    )


def _choices(terms: Terms) -> Text | None:
    if not (terms.study.choices and terms.study.limits):
        return None
    (best, worst), rows = terms.study.limits, terms.index.current
    row = int(rows[np.argmax((worst - best)[rows])])
    method = say(
        "The method is also a choice, so the ranking was made again in {n} other "
        "ways{see:choices}. The range of a rank holds all of these{sampled:, and its interval|}.",
        n=spelled(sum(choice.tried for choice in terms.study.choices)),
        sampled=bool(terms.study.sampling),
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


def methods(study: Study) -> list[Text | None]:
    resampling = study.sampling and say(
        "They are percentile intervals from a seeded bootstrap of {units} units, each an "
        "observation or a group of them. A refit's components are matched to these by the "
        "congruence of their loadings, and take their direction from the same variables. Its "
        "weights' distance from the estimate is stretched by the ratio of Student's t to the "
        "normal quantile. Each interval holds for one observation, not for all at once.",
        units=study.sampling.units,
    )
    choices = say(
        "One choice changes at a time. Equal weights average the standardized variables, each in "
        "its declared direction or else in that of the index. A further component is turned the "
        "way that its leading variables count, and weighted by its variance."
    )
    return [
        headed("Rank intervals.", resampling) if resampling else None,
        headed("Other choices.", choices) if study.choices else None,
    ]
