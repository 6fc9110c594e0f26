"""What each class is like, and who is in it."""

import numpy as np

from pcareport.document.nodes import Column, Section, Table
from pcareport.document.numbers import share
from pcareport.document.text import Strong, Text, as_text, say
from pcareport.document.wording import (
    about_bold,
    capped,
    if_cut,
    listing,
    plural,
    room_for,
    say_if,
)
from pcareport.methods.typology.report import figures
from pcareport.methods.typology.report.view import CLEAR, ClassView, leading
from pcareport.reporting.blocks import Row, bold_if, columns, paragraph, section_of, table_of
from pcareport.reporting.presenter import MOST_VARIABLES
from pcareport.reporting.sections.data import unit_cells

MOST_LISTED = 200  # rows in all, if every class is to list its members
MOST_BARS, MOST_LEVELS = 12, 15


def section(view: ClassView) -> Section:
    return section_of(
        "kinds",
        "What the classes are like",
        *(paragraph(_heading(view, c), *_told(view, c)) for c in view),
        profiles_table(view),
        figures.profile_bars(view, MOST_BARS, "deviations"),
        _groups_table(view),
    )


def _heading(view: ClassView, c: int) -> Text:
    return as_text(Strong(say("{title}.", title=view.title(c))))


def _told(view: ClassView, c: int) -> list[Text | None]:
    typology, rows = view.typology, int(view.typology.tally.rows[c])
    if view.is_withheld(c):
        return [say("It is too small to describe without showing single observations.")]
    chosen = leading(view.deviations[c, : len(view.pca.labels)], 4)

    def compared(sign: int) -> Text:
        return listing(
            [
                say(
                    "{name} ({own} against {all})",
                    name=view.label(j),
                    own=view.level(c, j),
                    all=view.level(-1, j),
                )
                for j in chosen
                if sign * view.deviations[c, j] > 0
            ]
        )

    up, down = compared(1), compared(-1)
    apart = (
        "It is above the average in {up}{down:, and below it in {down}|}."
        if up
        else "It is below the average in {down}."
        if down
        else "It is near the average in every variable."
    )
    told = [say_if(rows > 1, "It has {n} members.", n=rows), say(apart, up=up, down=down)]
    if not view.has_labels:
        return [*told]
    if typology.data.n_rows <= MOST_LISTED and not typology.data.time:
        sample, own = typology.sample, np.flatnonzero(typology.sampled_classes == c)
        distances = typology.classifier.classify(sample.scores[own])[1]
        members = sample.labels[own[np.argsort(distances.round(9), kind="stable")]]
        many = "Its members, the most typical first, are {each}."
        return [
            *told,
            plural(rows, "Its one member is {each}.", many, each=listing([*members], rows)),
        ]
    many = "Its most typical members are {each}."
    return [*told, plural(rows, "Its one member is {each}.", many, each=listing(view.typical(c)))]


def profiles_table(view: ClassView) -> Table:
    typology, p = view.typology, len(view.pca.labels)
    main = view.telling(capped(p, room_for(view.pca.labels, MOST_VARIABLES)))
    extra = range(p, p + capped(len(typology.data.supplementary), 8))
    shown = [*main, *extra]
    units = unit_cells([typology.columns[j] for j in shown])

    def row(place: int, j: int) -> Row:
        means = (bold_if(abs(view.deviations[c, j]) >= CLEAR, view.level(c, j)) for c in view)
        rest = view.level(-1, j), share(typology.profiles.explained[j], 0)
        return [view.label(j), *(units[place : place + 1] if units else ()), *means, *rest]

    headers = columns("Variable", "Unit")[: 1 + bool(units)] + view.headers
    logged = any(typology.columns[j].preprocess == "log" for j in shown)
    return table_of(
        "profiles",
        "The means of the classes",
        headers + columns("All", "Explained"),
        (row(*each) for each in enumerate(shown)),
        say("“Explained” is the share of a variable's variation that lies between the classes."),
        about_bold("Means that stand well apart from the overall one are in bold."),
        say_if(logged, "A variable that enters as a logarithm has its geometric mean."),
        say_if(extra, "The variables below the rule had no part in forming the classes."),
        if_cut(len(main), p, "Shown are {n} of {total} variables. The exports hold them all."),
        footer=len(extra),
    )


def _groups_table(view: ClassView) -> Table | None:
    if not (group := view.typology.data.group):
        return None
    weights = view.typology.tally.groups.T
    shown = np.sort(np.argsort(-weights.sum(axis=1))[: capped(len(weights), MOST_LEVELS)])
    rows: list[Row] = [
        [as_text(group.levels[g]), *(share(each, 0) for each in weights[g] / weights[g].sum())]
        for g in shown
        if weights[g].any()
    ]
    rows.append([say("All"), *(share(each, 0) for each in view.typology.shares)])
    return table_of(
        "classes-by-group",
        "How each group divides among the classes",
        (Column(as_text(group.column)), *view.headers),
        rows,
        if_cut(len(shown), len(weights), "Shown are the {n} largest of {total} groups."),
        footer=1,
    )
