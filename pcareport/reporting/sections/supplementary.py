"""Variables and groups that are set against the components without having shaped them."""

import numpy as np

from pcareport.arrays import largest
from pcareport.document.nodes import Section
from pcareport.document.numbers import count, fixed, pvalue, share
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import capped, if_cut, listing, say_if, with_value
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.categories import Levels
from pcareport.reporting.names import group_label, variable_label
from pcareport.reporting.presenter import Presenter

MOST_ROWS = 12


def variables(view: Presenter) -> Section | None:
    if not view.fit.data or not view.fit.data.supplementary:
        return None
    extra = Levels.supplementary(view, view.fit.described)
    labels, found = list(map(variable_label, extra.folding.variables)), extra.ratios
    sizes = np.nan_to_num(np.abs(found))
    shown = np.sort(largest(sizes.max(axis=1), capped(len(labels), MOST_ROWS)))
    row, column = np.unravel_index(np.argmax(sizes), sizes.shape)
    role = say(
        "Supplementary variables played no part in making the components{see:supplementary}."
    )
    strongest = say_if(
        sizes.any(),
        "Their strongest correlation is {r}, between {variable} and {component}.",
        r=fixed(found[row, column]),
        variable=labels[row],
        component=view.mention(int(column)),
    )
    table = table_of(
        "supplementary",
        "Correlations of the supplementary variables with the components",
        columns("Variable") + view.headers,
        ([as_text(labels[j]), *map(fixed, found[j])] for j in shown),
        say("Each uses the observations in which it is present."),
        say_if(extra.folding.split.any(), "A category has its correlation ratio, with no sign."),
        if_cut(len(shown), len(labels), "Shown are the {n} most correlated of {total}."),
    )
    levels = extra.table(view, "supplementary-levels", "The levels of the supplementary categories")
    text = paragraph(role, strongest)
    tables = [None if extra.folding.split.all() else table, levels]
    return section_of("supplementary-variables", "Supplementary variables", text, *tables)


def groups(view: Presenter) -> Section | None:
    fit, observations, sizes = view.fit, view.observations, view.observations.sums.group_rows
    if not (fit.data and (group := fit.data.group) and sizes.any()):
        return None
    present = int(np.count_nonzero(sizes))
    shown = np.sort(largest(sizes.astype(float), capped(present, MOST_ROWS)))
    means = np.array([observations.group_means(i) for i in fit.described]).T
    means /= np.sqrt(fit.components.variances[fit.described])
    between = [observations.between_groups(i) for i in fit.described]
    most = int(np.argmax(between))
    high, low = shown[np.argmax(means[shown, most])], shown[np.argmin(means[shown, most])]
    text = say(
        "Only one group of {column} has observations."
        if len(shown) == 1
        else "The groups of {column} differ most on {component}, where the differences between "
        "them make up {part} of its variation{see:group-means}. Among the groups in the table, the "
        "mean score is highest for {high} and lowest for {low}.",
        column=group.column,
        component=view.mention(most),
        part=share(between[most]),
        high=with_value(group_label(group.column, group.levels[high]), fixed(means[high, most])),
        low=with_value(group_label(group.column, group.levels[low]), fixed(means[low, most])),
    )
    cells: list[Row] = [
        [as_text(group.levels[g]), count(sizes[g]), *map(fixed, means[g])] for g in shown
    ]
    cells.append([say("Variance between groups"), None, *map(share, between)])
    tested, taking_part = view.compared.means or (None, 0)
    if tested:
        cells.append([say("p-value"), None, *map(pvalue, tested.adjusted)])
    test = say_if(
        tested,
        "The p-values are for equal means in {all:all|the {n} larger} groups, and allow for "
        "testing every component shown.",
        all=taking_part == present,
        n=taking_part,
    )
    units = say("Means are in standard deviations of the scores.")
    cut = if_cut(len(shown), present, "Shown are the {n} largest of {total} groups.")
    notes = units, test, cut
    headers = columns("Group", "Rows") + view.headers
    table = table_of(
        "group-means", "Mean scores by group", headers, cells, *notes, footer=1 + bool(tested)
    )
    return section_of("groups", "Groups", paragraph(text, group_verdict(view)), table)


def group_verdict(view: Presenter) -> Text | None:
    if not view.compared.means:
        return None
    differ = np.flatnonzero(view.compared.means[0].adjusted < view.fit.options.alpha).tolist()
    return say(
        "The differences are {shown:more than chance on {components}|not shown to be more than "
        "chance on any component}.",
        shown=bool(differ),
        components=listing(list(map(view.mention, differ))),
    )
