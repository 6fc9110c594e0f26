"""Who rose and who fell in a panel, and why."""

import numpy as np

from pcareport.document.nodes import Column, Section, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import say_if
from pcareport.methods.ranking.fit.moves import Moves
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Cells, by_column, section_of, under

MOST_MOVERS = 5  # in each direction


def lead(terms: Terms) -> Text | None:
    if not terms.study.moves:
        return None
    moves = terms.study.moves[0]
    up, down = (
        moves.now[moves.places == each] for each in (moves.places.max(), moves.places.min())
    )
    return say(
        "Since {date}, {up} rose most, and {down} fell most."
        if moves.places.min() < 0 < moves.places.max()
        else "No two have changed places since {date}.",
        date=terms.date(moves.before[0]),
        up=terms.listed(up),
        down=terms.listed(down),
    )


def _cause(moves: Moves, terms: Terms, mover: int) -> tuple[int, float] | None:
    """The variable that pushed it furthest its way, beyond the average entity, and how far."""
    gains, sign = terms.index.by_variable(moves.gains[mover]), np.sign(moves.places[mover])
    j = int(np.argmax(sign * gains))
    return (j, gains[j]) if sign * gains[j] > 0 else None


def _story(moves: Moves, terms: Terms, mover: int) -> Text:
    j, gain = _cause(moves, terms, mover) or (0, 0)
    return say(
        "{up:Since {date}, {row} has gained|{row} has lost} {n:one place|# places}, to rank {rank}"
        "{side:none=|several=, mainly through {cause}|high=, mainly as {cause} rose relative to "
        "the others|low=, mainly as {cause} fell relative to the others}{up:{see:moves}|}.",
        date=terms.date(moves.before[0]),
        row=terms.name(moves.now[mover]),
        up=bool(moves.places[mover] > 0),
        n=abs(int(moves.places[mover])),
        rank=int(terms.index.ranks[moves.now[mover]]),
        side=terms.side(terms.index.columns[j], gain) if gain else "none",
        cause=terms.variables[j],
    )


def remarks(terms: Terms) -> list[Text | None]:
    return [
        join(_story(moves, terms, i) for sign in (1, -1) for i in moves.farthest(sign, 1)) or None
        for moves in terms.study.moves
    ]


def tables(terms: Terms) -> list[Table]:
    named = zip(("movers-table", "movers-overall"), terms.study.moves, strict=False)
    return [_table(id, moves, terms) for id, moves in named if moves.places.any()]


def _table(id: str, moves: Moves, terms: Terms) -> Table:
    shown = [*moves.farthest(1, MOST_MOVERS), *moves.farthest(-1, MOST_MOVERS)[::-1]]
    dates = {"first": terms.date(moves.before[0]), "last": terms.date(moves.now[0])}
    causes, ranks = [_cause(moves, terms, mover) for mover in shown], terms.index.ranks
    gains = map(count, moves.places[shown]), map(fixed, moves.gains[shown].sum(axis=1))
    cells: Cells = {
        Column(as_text(terms.named_by or "")): map(as_text, terms.names(moves.now[shown])),
        Column(as_text(dates["first"]), say("Rank")): map(count, ranks[moves.before[shown]]),
        Column(as_text(dates["last"]), say("Rank")): map(count, ranks[moves.now[shown]]),
        **under("Gain", {"Places": gains[0], "Score": gains[1]}),
        Column(say("Variable"), say("Main cause")): (
            c and as_text(terms.variables[c[0]]) for c in causes
        ),
        Column(say("Its part"), say("Main cause")): (c and fixed(c[1]) for c in causes),
    }
    notes = [
        say("A gain in score is the change beyond the average change, in standard deviations."),
        say_if(
            not moves.same_field,
            "Places are counted among the {n} that are ranked in both periods.",
            n=len(moves.now),
        ),
    ]
    caption = say("The largest rises and falls from {first} to {last}", **dates)
    return by_column(id, caption, cells, *notes)


def section(terms: Terms) -> Section | None:
    if not (found := tables(terms)):
        return None
    scores = terms.index.scores
    drifts = [
        say(
            "Since {date}, the average score has {up:risen|fallen} by {size}.",
            date=terms.date(moves.before[0]),
            up=bool((drift := np.mean(scores[moves.now] - scores[moves.before])) >= 0),
            size=fixed(float(abs(drift))),
        )
        for moves in terms.study.moves
    ]
    relative = say("A change that all share moves no rank, so the causes are measured against it.")
    return section_of("moves", "Who moved", join([*drifts, relative]), *found)
