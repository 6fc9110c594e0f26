"""Dated rows: who is in which class at the end, and who or what changed class."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pcareport.arrays import evenly_spaced
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count
from pcareport.document.text import Strong, Text, as_text, join, say
from pcareport.document.wording import capped, from_to, if_cut, listing, say_if
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of

MOST_ROWS = 24
MOST_ENTITIES = 200  # to list by name
MOST_SPELLS = 4  # of one entity


class Spell(NamedTuple):
    """Consecutive rows in one class."""

    of: int
    first: int  # steps of the timeline
    last: int
    length: int


def _spells(view: ClassView) -> list[list[Spell]]:
    """Each entity's, in order. A single series is one entity."""
    typology, data = view.typology, view.typology.data
    assert data.time
    classes, steps, entities = typology.classes, data.time.steps, typology.entities
    starts = np.flatnonzero(np.diff(classes, prepend=-1) | np.diff(entities, prepend=-1))
    ends = np.append(starts[1:], len(classes))
    parts = entities[starts], classes[starts], steps[starts], steps[ends - 1], ends - starts
    found = groupby(zip(*(part.tolist() for part in parts), strict=True), lambda each: each[0])
    by_entity = {entity: [Spell(*each[1:]) for each in spells] for entity, spells in found}
    return [by_entity[entity] for entity in sorted(by_entity)]


def _span(view: ClassView, spell: Spell) -> Text:
    time = view.typology.data.time
    assert time
    return from_to(time.periods[spell.first], time.periods[spell.last])


def finding(view: ClassView) -> Text | None:
    data = view.typology.data
    if not data.time:
        return None
    spells = _spells(view)
    if not data.cluster:
        last = spells[0][-1]
        return say_if(
            not view.anonymous,
            "The latest {long:stretch|observation}, {span}, is in {name}.",
            long=last.length > 1,
            span=_span(view, last),
            name=view.mention(last.of),
        )
    if not (movers := [each for each in spells if len(each) > 1]):
        return say("None of the {n} entities ever changed class.", n=len(spells))
    moves = Counter((each[0].of, each[-1].of) for each in movers)
    (start, end), most = moves.most_common(1)[0]
    return say(
        "Of the {n} entities, {moved} changed class{common:, and {most} of those went from "
        "class\u00a0{start} to class\u00a0{end}|}{see:movers}.",
        n=len(spells),
        moved=len(movers),
        common=start != end and most > max(len(movers) / 2, 2),
        most=most,
        start=start + 1,
        end=end + 1,
    )


def section(view: ClassView) -> Section | None:
    data = view.typology.data
    if not data.time or (view.anonymous and not data.cluster):
        return None
    spells = _spells(view)
    if not data.cluster:
        return section_of("moves", "The classes over time", _stretches(view, spells[0]))
    each_year = say("An entity is classed anew in each period, against the same centers.")
    return section_of(
        "moves",
        "The classes over time",
        paragraph(each_year, finding(view)),
        _sizes(view),
        *(() if view.anonymous else (_latest(view, spells), _movers(view, spells))),
    )


def _stretches(view: ClassView, spells: list[Spell]) -> Table:
    longest = sorted(spells, key=lambda spell: -spell.length)[: capped(len(spells), MOST_ROWS)]
    rows: list[Row] = [
        [view.title(spell.of), _span(view, spell), count(spell.length)]
        for spell in sorted(longest, key=lambda spell: spell.first)
    ]
    cut = if_cut(len(rows), len(spells), "Shown are the {n} longest of {total} stretches.")
    headers = columns("Class", "Dates", "Observations")
    return table_of("stretches", "Stretches of time in one class", headers, rows, cut)


def _sizes(view: ClassView) -> Table:
    time = view.typology.data.time
    assert time
    steps, period = np.unique(time.steps, return_inverse=True)
    sizes = np.zeros((len(steps), len(view.typology)))
    np.add.at(sizes, (period, view.typology.classes), 1)
    shown = evenly_spaced(len(steps), capped(len(steps), 12))
    rows: list[Row] = [[as_text(time.periods[int(steps[i])]), *map(count, sizes[i])] for i in shown]
    cut = if_cut(len(shown), len(steps), "Shown are {n} of the {total} periods.")
    headers = columns("Period") + view.headers
    return table_of("sizes", "The number of entities in each class", headers, rows, cut)


def _latest(view: ClassView, spells: list[list[Spell]]) -> Section | None:
    data = view.typology.data
    assert data.cluster and data.time
    end, names = max(data.time.periods), data.cluster.levels
    if len(names) > MOST_ENTITIES:
        return None
    last = {name: each[-1] for name, each in zip(names, spells, strict=True)}
    members = [[name for name, s in last.items() if (s.of, s.last) == (c, end)] for c in view]
    told = [
        say("{name}: {each}.", name=Strong(view.title(c)), each=listing(each, len(each)))
        for c, each in enumerate(members)
        if each
    ]
    return section_of("latest", say("Members in {date}", date=data.time.periods[end]), *told)


def _movers(view: ClassView, spells: list[list[Spell]]) -> Section | None:
    """Those that ended in another class than they began in come first."""
    cluster = view.typology.data.cluster
    assert cluster
    movers = [(name, each) for name, each in zip(cluster.levels, spells, strict=True) if each[1:]]
    movers.sort(key=lambda mover: mover[1][0].of == mover[1][-1].of)

    def path(each: list[Spell]) -> Text:
        steps = [say("{n} ({span})", n=s.of + 1, span=_span(view, s)) for s in each]
        shown = [steps[0], say("…"), *steps[-2:]] if len(steps) > MOST_SPELLS else steps
        return join(shown, ", ")

    rows: list[Row] = [
        [as_text(name), path(each)] for name, each in movers[: capped(len(movers), MOST_ROWS)]
    ]
    cut = if_cut(len(rows), len(movers), "Shown are {n} of {total}. The exports hold every row.")
    headers = columns("Entity", "Its classes in turn")
    table = table_of("movers", "Entities that changed class", headers, rows, cut)
    return section_of("changes-of-class", "Changes of class", table) if movers else None
