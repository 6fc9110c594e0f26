"""The report on named rows: who stands where, how surely, and who moved."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from pcareport.document.nodes import Node, Section
from pcareport.document.text import Text, join, say
from pcareport.document.wording import if_any, say_if, spelled
from pcareport.methods.ranking.fit.study import Study
from pcareport.methods.ranking.report import basis, export, quantiles
from pcareport.methods.ranking.report.face import IndexReport
from pcareport.methods.ranking.report.ranking import certainty, moves, standings
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import paragraph, section_of


def face(study: Study, terms: Terms) -> IndexReport:
    index, ranges = study.index, study.ranges
    panel, about = index.periods is not None, "Every row, from first to last"
    return IndexReport(
        title=say("A ranking by a composite index"),
        lead=join([_ends(terms), moves.lead(study, terms), basis.make_up(terms)]),
        exhibits=partial(_exhibits, study, terms),
        remarks=[("movers", "Who moved, and why", moves.remarks(study, terms))] * panel,
        trust=[*certainty.trust(ranges, terms), _marked(terms)],
        sections={"ranking": partial(_section, study, terms)},
        methods=partial(certainty.methods, ranges),
        tables=lambda: [
            standings.table(study, terms),
            *moves.tables(study, terms)[:1],
            certainty.choices_table(ranges, terms),
        ],
        sheets=lambda: export.row_sheets(terms, "Ranking", about, index.order, ranges.columns),
        numbers=partial(_numbers, study),
    )


def _ends(terms: Terms) -> Text:
    rows = terms.index.current
    ranks = terms.index.ranks[rows]
    first, last = rows[ranks == 1], rows[ranks == ranks[-1]]
    sentence = {
        (False, False): "{panel:In {date}, of {n} ranked,|Of {n} observations,} {first} ranks "
        "first and {last} last.",
        (True, False): "{panel:In {date}, of {n} ranked,|Of {n} observations,} {first} share "
        "first place, and {last} ranks last.",
        (False, True): "{panel:In {date}, of {n} ranked,|Of {n} observations,} {first} ranks "
        "first, and {last} share last place.",
        (True, True): "{panel:In {date}, of {n} ranked,|Of {n} observations,} {first} share "
        "first place, and {last} share last.",
    }[len(first) > 1, len(last) > 1]
    panel = terms.index.periods is not None
    if ranks[-1] == 1:
        sentence = "In {date}, the latest period, nothing ranks below {first}."
    ends = {"first": terms.listed(first), "last": terms.listed(last)}
    return say(
        sentence, n=len(rows), panel=panel, date=terms.date(rows[0]) if panel else "", **ends
    )


def _marked(terms: Terms) -> Text | None:
    index = terms.index
    rows = index.current[index.filled_cells[index.current] > 0]
    return if_any(
        len(rows),
        "The rank of {rows} rests partly on estimated values, and is marked with an asterisk.",
        "The ranks of {rows} rest partly on estimated values, and are marked with an asterisk.",
        rows=terms.listed(rows),
    )


def _exhibits(study: Study, terms: Terms) -> Iterator[list[Node]]:
    yield [standings.ends_figure(study.ranges, terms)]
    yield [standings.table(study, terms, "ends", standings.ends(terms, 2))]
    yield []


def _section(study: Study, terms: Terms) -> Section:
    index = study.index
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
            "The CSV and Excel exports hold the whole ranking.",
        ),
    )
    return section_of(
        "ranking",
        "The ranking",
        introduction,
        standings.table(study, terms),
        moves.section(study, terms),
        certainty.section(study.ranges, terms),
        standings.pillars(terms),
        standings.explained(terms),
        quantiles.section(study.distribution, terms),
        *quantiles.by_groups(study.distribution, terms),
    )


def _numbers(study: Study) -> dict[str, Any]:
    index, ranges = study.index, study.ranges
    return {
        "intervals": {
            "level": 1 - index.pca.options.alpha,
            "refits": ranges.sampling.refits if ranges.sampling else 0,
            "reason": ranges.reason,
            "mean_moves": {choice.kind: choice.shift for choice in ranges.choices},
        },
        **export.row_numbers(index, index.order, ranges.columns),
    }
