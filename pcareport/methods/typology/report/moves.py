"""Dated rows: who is in which class at the end, and who or what changed class."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pcareport.arrays import evenly_spaced, largest
from pcareport.data.model import Timeline
from pcareport.document.nodes import Column, Section, Table
from pcareport.document.numbers import count
from pcareport.document.text import Strong, Text, as_text, join, say
from pcareport.document.wording import capped, from_to, if_cut, listing, say_if
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.blocks import Cells, Row, by_column, columns, section_of, table_of

MOST_ROWS = 24
MOST_ENTITIES = 200  # to list by name
MOST_SPELLS = 4  # of one entity


class Spell(NamedTuple):
    """Consecutive rows in one class."""

    of: int
    dates: tuple[str, str]
    last: int  # a step of the timeline
    length: int


def _spells(view: ClassView) -> dict[str, list[Spell]]:
    """Each entity's, in order. A single series is one entity, and undated rows have none."""
    data = view.typology.data
    if not (time := data.time):
        return {}
    codes = [np.zeros(len(b), int) if b.clusters is None else b.clusters for b in data.rows]
    classes, entities = view.typology.classes, np.concatenate(codes)
    starts = np.flatnonzero(np.diff(classes, prepend=-1) | np.diff(entities, prepend=-1)).tolist()
    found: dict[str, list[Spell]] = {
        name: [] for name in (data.cluster.levels if data.cluster else [""])
    }
    names = list(found)
    for start, end in pairwise([*starts, len(classes)]):
        first, last = time.steps[[start, end - 1]].tolist()
        dates = time.periods[first], time.periods[last]
        found[names[entities[start]]].append(Spell(int(classes[start]), dates, last, end - start))
    return {name: spells for name, spells in found.items() if spells}


def finding(view: ClassView) -> Text | None:
    if not (spells := [*_spells(view).values()]):
        return None
    if not view.typology.data.cluster:
        last = spells[0][-1]
        return say_if(
            not view.anonymous,
            "The latest {long:stretch|observation}, {span}, is in {name}.",
            long=last.length > 1,
            span=from_to(*last.dates),
            name=view.mention(last.of),
        )
    if not (movers := [each for each in spells if len(each) > 1]):
        return say("None of the {n} {units} ever changed class.", n=len(spells), units=view.units)
    (start, end), most = Counter((each[0].of, each[-1].of) for each in movers).most_common(1)[0]
    return say(
        "Of the {n} {units}, {moved} changed class{common:, and {all:all|{most}} of those went "
        "from class\u00a0{start} to class\u00a0{end}|}{see:movers}.",
        n=len(spells),
        units=view.units,
        moved=len(movers),
        common=start != end and most > max(len(movers) / 2, 2),
        most=most,
        all=most == len(movers),
        start=start + 1,
        end=end + 1,
    )


def section(view: ClassView) -> Section | None:
    data, spells = view.typology.data, _spells(view)
    if not data.time or (view.anonymous and not data.cluster):
        return None
    if not data.cluster:
        return section_of("moves", "The classes over time", _stretches(view, spells[""]))
    text = say("The {units} are classed anew in each period{see:sizes}.", units=view.units)
    named = () if view.anonymous else (_latest(view, data.time, spells), _movers(view, spells))
    return section_of("moves", "The classes over time", text, _sizes(view, data.time), *named)


def _stretches(view: ClassView, spells: list[Spell]) -> Table:
    longest = largest(np.array([each.length for each in spells]), capped(len(spells), MOST_ROWS))
    shown = (spells[i] for i in sorted(longest))
    rows: list[Row] = [
        [view.title(each.of), from_to(*each.dates), count(each.length)] for each in shown
    ]
    cut = if_cut(len(rows), len(spells), "Shown are the {n} longest of {total} stretches.")
    headers = columns("Class", "Dates", "Observations")
    return table_of("stretches", "Stretches of time in one class", headers, rows, cut)


def _sizes(view: ClassView, time: Timeline) -> Table:
    steps, classes = np.unique(time.steps), view.typology.classes
    shown = steps[evenly_spaced(len(steps), capped(len(steps), 12))].tolist()
    cells: Cells = {
        "Period": [as_text(time.periods[step]) for step in shown],
        **view.by_class(lambda c: [count((classes[time.steps == at] == c).sum()) for at in shown]),
    }
    cut = if_cut(len(shown), len(steps), "Shown are {n} of the {total} periods.")
    return by_column("sizes", say("The {units} in each class", units=view.units), cells, cut)


def latest_sizes(view: ClassView, time: Timeline, classes: list[int]) -> Cells:
    """A column for a table of classes."""
    now = view.typology.classes[time.steps == (end := max(time.periods))]
    return {
        Column(say("In {date}", date=time.periods[end])): [count((now == c).sum()) for c in classes]
    }


def _latest(view: ClassView, time: Timeline, spells: dict[str, list[Spell]]) -> Section | None:
    if len(spells) > MOST_ENTITIES:
        return None
    end, last = max(time.periods), {name: each[-1] for name, each in spells.items()}
    told = [
        say("{name}: {each}.", name=Strong(view.title(c)), each=listing(each, len(each)))
        for c in view
        if (each := [name for name, spell in last.items() if (spell.of, spell.last) == (c, end)])
    ]
    return section_of("latest", say("Members in {date}", date=time.periods[end]), *told)


def _movers(view: ClassView, spells: dict[str, list[Spell]]) -> Section | None:
    """Those that ended in another class than they began in come first."""
    movers = [(name, each) for name, each in spells.items() if each[1:]]
    movers.sort(key=lambda mover: mover[1][0].of == mover[1][-1].of)

    def path(each: list[Spell]) -> Text:
        steps = [say("{n} ({span})", n=s.of + 1, span=from_to(*s.dates)) for s in each]
        shown = [steps[0], say("…"), *steps[-2:]] if len(steps) > MOST_SPELLS else steps
        return join(shown, ", ")

    rows: list[Row] = [
        [as_text(name), path(each)] for name, each in movers[: capped(len(movers), MOST_ROWS)]
    ]
    cut = if_cut(len(rows), len(movers), "Shown are {n} of {total}. The exports hold every row.")
    headers = columns("Name", "Its classes in turn")
    caption = say("The {units} that changed class", units=view.units)
    table = table_of("movers", caption, headers, rows, cut)
    return section_of("changes-of-class", "Changes of class", table) if movers else None
