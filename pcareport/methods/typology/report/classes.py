"""What each class is like, and who is in it."""

import numpy as np

from pcareport.document.nodes import Column, Section, Table
from pcareport.document.numbers import share
from pcareport.document.text import Strong, Text, as_text, join, say
from pcareport.document.wording import (
    about_bold,
    capped,
    if_cut,
    listing,
    room_for,
    say_if,
    with_value,
)
from pcareport.methods.typology.report import figures
from pcareport.methods.typology.report.view import CLEAR, ClassView, leading
from pcareport.reporting.blocks import Cells, bold_if, by_column, paragraph, section_of
from pcareport.reporting.presenter import MOST_VARIABLES
from pcareport.reporting.sections.data import unit_cells

MOST_LISTED = 200  # rows in all, if every class is to list its members
MOST_BARS, MOST_LEVELS = 12, 15


def section(view: ClassView) -> Section:
    return section_of(
        "kinds",
        "What the classes are like",
        *(
            paragraph(as_text(Strong(say("{title}.", title=view.title(c)))), _told(view, c))
            for c in view
        ),
        profiles_table(view),
        figures.profile_bars(view, MOST_BARS, "deviations"),
        _groups_table(view),
    )


def _told(view: ClassView, c: int) -> Text:
    typology, rows = view.typology, int(view.typology.profiles.rows[c])
    if view.is_withheld(c):
        return say("It is too small to describe without showing single observations.")
    sides: dict[bool, list[Text]] = {True: [], False: []}
    for j in leading(view.deviations[c, : len(view.pca.labels)], 4):
        means = say("{own} against {all}", own=view.level(c, j), all=view.level(-1, j))
        sides[view.deviations[c, j] > 0].append(with_value(view.label(j), means))
    apart = say(
        "It is {up:above the average in {up}{down:, and below it in {down}|}|{down:below the "
        "average in {down}|near the average in every variable}}.",
        up=listing(sides[True]),
        down=listing(sides[False]),
    )
    whole = typology.data.n_rows <= MOST_LISTED and not typology.data.time
    names = [*typology.sample.labels[typology.members[c]]] if whole else view.typical(c)
    members = say_if(
        view.has_labels,
        "Its {many:{whole:members, the most typical first,|most typical members} are|{one:one|most "
        "typical} member is} {names}.",
        many=len(names) > 1,
        one=rows == 1,
        whole=whole,
        names=listing(names, len(names)),
    )
    size = say_if(
        rows > 1, "It has {n} {dated:observations|members}.", n=rows, dated=bool(typology.data.time)
    )
    return join([size, apart, members])


def profiles_table(view: ClassView) -> Table:
    typology, p = view.typology, len(view.pca.labels)
    main = view.telling(capped(p, room_for(view.pca.labels, MOST_VARIABLES)))
    extra = range(p, p + capped(len(typology.data.supplementary), 8))
    shown, clear = [*main, *extra], np.abs(view.deviations) >= CLEAR
    cells: Cells = {
        "Variable": map(view.label, shown),
        "Unit": unit_cells([typology.columns[j] for j in shown]) or None,
        **view.by_class(lambda c: [bold_if(clear[c, j], view.level(c, j)) for j in shown]),
        "All": (view.level(-1, j) for j in shown),
        "Explained": (share(each, 0) for each in typology.profiles.explained[shown]),
    }
    logged = any(typology.columns[j].preprocess == "log" for j in shown)
    notes = [
        say("“Explained” is the share of a variable's variation that lies between the classes."),
        about_bold("Means that stand well apart from the overall one are in bold."),
        say_if(logged, "A variable that enters as a logarithm has its geometric mean."),
        say_if(extra, "The variables below the rule had no part in forming the classes."),
        if_cut(len(main), p, "Shown are {n} of {total} variables. The exports hold them all."),
    ]
    return by_column("profiles", "The means of the classes", cells, *notes, footer=len(extra))


def _groups_table(view: ClassView) -> Table | None:
    if not (group := view.typology.data.group):
        return None
    weights = view.typology.profiles.groups.T
    shown = np.sort(np.argsort(-weights.sum(axis=1))[: capped(len(weights), MOST_LEVELS)])
    cut = if_cut(len(shown), len(weights), "Shown are the {n} largest of {total} groups.")
    shown = shown[weights[shown].any(axis=1)]
    shares = [*(weights[g] / weights[g].sum() for g in shown), view.typology.profiles.shares]
    cells: Cells = {
        Column(as_text(group.column)): [*(as_text(group.levels[g]) for g in shown), say("All")],
        **view.by_class(lambda c: [share(each[c], 0) for each in shares]),
    }
    caption = "How each group divides among the classes"
    return by_column("classes-by-group", caption, cells, cut, footer=1)
