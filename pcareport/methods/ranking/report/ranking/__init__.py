"""The report on named rows: who stands where, how surely, and who moved."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from pcareport.document.nodes import Node, Section
from pcareport.document.text import Text, join, say
from pcareport.document.wording import say_if, spelled
from pcareport.methods.ranking.report import basis, quantiles
from pcareport.methods.ranking.report.ranking import certainty, moves, standings
from pcareport.methods.ranking.report.terms import Face, Terms
from pcareport.reporting.blocks import paragraph, section_of


def face(terms: Terms) -> Face:
    study, panel = terms.study, terms.index.periods is not None
    return Face(
        title=say("A ranking by a composite index"),
        lead=join([_ends(terms), moves.lead(terms), basis.make_up(terms)]),
        exhibits=partial(_exhibits, terms),
        remarks=[("movers", "Who moved, and why", moves.remarks(terms))] * panel,
        trust=[*certainty.trust(terms), _marked(terms)],
        section=partial(_section, terms),
        methods=partial(certainty.methods, study),
        tables=lambda: [standings.table(terms), *moves.tables(terms)[:1], certainty.table(terms)],
        sheets=list,
        numbers=lambda: {
            "intervals": {
                "level": 1 - terms.index.pca.options.alpha,
                "refits": study.sampling.refits if study.sampling else 0,
                "reason": study.reason,
                "mean_moves": {choice.kind: choice.shift for choice in study.choices},
            }
        },
    )


def _ends(terms: Terms) -> Text:
    rows = terms.index.current
    ranks = terms.index.ranks[rows]
    first, last = rows[ranks == 1], rows[ranks == ranks[-1]]
    return terms.say(
        "In {date}, the latest period, nothing ranks below {first}."
        if ranks[-1] == 1
        else "{panel:In {date}, of|Of} {n} {units}, {first} {top:share first place, and {last} "
        "{bottom:share|ranks} last|ranks first{bottom:, and {last} share last place| and {last} "
        "last}}.",
        n=len(rows),
        first=terms.listed(first),
        last=terms.listed(last),
        top=len(first) > 1,
        bottom=len(last) > 1,
    )


def _marked(terms: Terms) -> Text | None:
    rows = terms.index.current[terms.index.filled_cells[terms.index.current] > 0]
    sentence = (
        "The {many:ranks|rank} of {rows} {many:rest|rests} partly on estimated values, and "
        "{many:are|is} marked with an asterisk."
    )
    return say_if(len(rows), sentence, rows=terms.listed(rows), many=len(rows) > 1)


def _exhibits(terms: Terms) -> Iterator[list[Node]]:
    yield [standings.ends_figure(terms)]
    yield [standings.table(terms, "ends", standings.ends(terms, 2))]
    yield []


def _section(terms: Terms) -> Section:
    index = terms.index
    sharing = np.bincount(index.ranks[index.current])
    tied = int(sharing[sharing > 1].sum())
    ties = "Equal scores share the best of their ranks, which applies to {n} observations."
    introduction = paragraph(
        say("Rank 1 has the highest score{see:ranks}."),
        say_if(
            index.periods is not None,
            "Each period has its own ranking. The weights and the scale are common to all periods, "
            "so scores can be compared over time.",
        ),
        say_if(tied, ties, n=spelled(tied)),
        say_if(index.data.weighting, "Each row takes one place, whatever its weight."),
        say_if(
            len(standings.printed(terms)) < len(index),
            "The CSV and Excel exports hold every row.",
        ),
    )
    return section_of(
        "ranking",
        "The ranking",
        introduction,
        standings.table(terms),
        moves.section(terms),
        certainty.section(terms),
        standings.pillars(terms),
        standings.explained(terms),
        quantiles.section(terms),
        *quantiles.by_groups(terms),
    )
