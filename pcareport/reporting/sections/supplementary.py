"""Variables and groups that are set against the components without having shaped them."""

import numpy as np

from pcareport.core.observations import largest
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import See, as_text, join, say
from pcareport.reporting.names import variable_label
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import Row, columns, paragraph, rows

MOST_ROWS = 12


def blocks(subject: Subject) -> list[Node]:
    data, described = subject.study.data, subject.study.described
    if not data or not data.supplementary:
        return []
    labels = [variable_label(variable) for variable in data.supplementary]
    found = np.array([subject.cloud.supplementary_correlations(i) for i in described]).T
    sizes = np.nan_to_num(np.abs(found))
    shown = np.sort(largest(sizes.max(axis=1), MOST_ROWS))
    row, column = np.unravel_index(np.argmax(sizes), sizes.shape)
    role = say(
        "Supplementary variables played no part in making the components{see}.",
        see=See("supplementary"),
    )
    strongest = say(
        "Their strongest correlation is {r}, between {variable} and {component}.",
        r=fixed(found[row, column]),
        variable=labels[row],
        component=subject.mention(int(column)),
    )
    note = [
        say("Each uses the observations in which it is present."),
        say("Shown are the {n} most correlated of {all}.", n=len(shown), all=len(labels))
        if len(shown) < len(labels)
        else None,
    ]
    table = Table(
        "supplementary",
        say("Correlations of the supplementary variables with the components"),
        columns("Variable") + subject.headers,
        rows([as_text(labels[j]), *map(fixed, found[j])] for j in shown),
        join(note),
    )
    text = paragraph(role, strongest if sizes.any() else None)
    return [Section("supplementary-variables", say("Supplementary variables"), (text, table))]


def group_blocks(subject: Subject) -> list[Node]:
    study, cloud = subject.study, subject.cloud
    assert study.data
    if not study.data.group or not cloud.tally.group_rows.any():
        return []
    levels, sizes = study.data.group.levels, cloud.tally.group_rows
    present = int(np.count_nonzero(sizes))
    shown = np.sort(largest(sizes.astype(float), min(MOST_ROWS, present)))
    means = np.array([cloud.group_means(i) for i in study.described]).T
    means /= np.sqrt(study.components.variances[study.described])
    between = [cloud.between_groups(i) for i in study.described]
    most = int(np.argmax(between))
    high, low = shown[np.argmax(means[shown, most])], shown[np.argmin(means[shown, most])]
    text = say(
        "The groups of {column} differ most on {component}, where the differences between them "
        "make up {part} of its variance{see}. Among the groups in the table, the mean score is "
        "highest for {high} ({top}) and lowest for {low} ({bottom}).",
        column=study.data.group.column,
        component=subject.mention(most),
        part=share(between[most]),
        see=See("group-means"),
        high=levels[high],
        top=fixed(means[high, most]),
        low=levels[low],
        bottom=fixed(means[low, most]),
    )
    if len(shown) == 1:
        text = say("Only one group of {column} has observations.", column=study.data.group.column)
    cells: list[Row] = [[as_text(levels[g]), count(sizes[g]), *map(fixed, means[g])] for g in shown]
    note = [
        say("Means are in standard deviations of the scores."),
        say(
            "Shown are the {n} largest of {all} groups.",
            n=len(shown),
            all=present,
        )
        if len(shown) < present
        else None,
    ]
    table = Table(
        "group-means",
        say("Mean scores by group"),
        columns("Group", "Rows") + subject.headers,
        rows([*cells, [say("Variance between groups"), None, *map(share, between)]]),
        join(note),
        footer_rows=1,
    )
    return [Section("groups", say("Groups"), (paragraph(text), table))]
