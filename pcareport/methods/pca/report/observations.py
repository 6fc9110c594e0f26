"""The observations: their map, their groups, and the outliers."""

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.numbers import Number, fixed, significant
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.reporting import cautions, maps
from pcareport.reporting.over_time import over_time
from pcareport.reporting.sections import supplementary
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import columns, paragraph, plural, rows

MOST_OUTLIERS = 6


def section(subject: Subject) -> Section | None:
    if not subject.study.data:
        return None
    blocks: list[Node] = []
    if subject.plane:
        blocks += [paragraph(_reading(subject), cautions.curved(subject)), maps.score_map(subject)]
        blocks.append(maps.biplot(subject))
    blocks += [*over_time(subject), *supplementary.group_blocks(subject)]
    return Section("observations", say("The observations"), (*blocks, _outliers(subject)))


def _reading(subject: Subject) -> Text:
    joint = subject.study.extended(max(subject.plane) + 1).joint_share(list(subject.plane))
    first, second = subject.plane
    dropped = say("A dropped component serves as an axis, for display only.")
    text = say(
        "The map places each observation by its scores on {first} and {second}{see}. Together they "
        "carry {share} of the variance, and observations that are close on the map are alike in "
        "that part. The biplot adds the variables{biplot}.",
        first=subject.mention(first),
        second=subject.mention(second),
        share=subject.share(joint),
        see=See("score-map"),
        biplot=See("biplot"),
    )
    return join([text, dropped if max(subject.plane) >= subject.study.kept else None])


def _outliers(subject: Subject) -> Section:
    cloud, title = subject.cloud, say("Outliers")
    cutoffs, total = cloud.survey.cutoffs, int(cloud.tally.outlying[2])
    if not np.isfinite([cutoffs.score, cutoffs.residual]).any():
        text = say("There are as many components as the rows allow, so no row can stand out.")
        return Section("outliers", title, (paragraph(text),))
    method = say(
        "Score distance measures how extreme an observation is on the kept components, and "
        "residual distance how badly they describe it. In {level} of normal samples of this size, "
        "no observation at all would exceed a given cutoff.",
        level=subject.confidence,
    )
    if total == 0:
        return Section("outliers", title, (paragraph(method, say("Here none does.")),))
    shown = cloud.outliers(MOST_OUTLIERS)
    found = plural(
        total,
        "One observation exceeds a cutoff: {first}{see}. It stays in the analysis.",
        "In all, {n} observations exceed a cutoff, and the farthest is {first}{see}. They stay in "
        "the analysis.",
        first=cloud.labels[shown[0]],
        see=See("outlier-table"),
    )
    blocks: list[Node] = [paragraph(method, found), _outlier_table(subject, shown, total)]
    if np.isfinite([cutoffs.score, cutoffs.residual]).all():
        blocks.append(maps.outlier_map(subject, shown))
    return Section("outliers", title, tuple(blocks))


def _outlier_table(subject: Subject, shown: Ints, total: int) -> Table:
    cloud = subject.cloud
    cutoffs, points = cloud.survey.cutoffs, cloud.notables

    def residual(value: float) -> Number | None:
        if not np.isfinite(cutoffs.residual):
            return None
        return fixed(value) if subject.standardized else significant(value, 3)

    def kind(row: int) -> Text:
        if points.score_distances[row] <= cutoffs.score:
            return say("Badly described")
        both = points.residual_distances[row] > cutoffs.residual
        return say("Extreme and badly described" if both else "Extreme")

    cells = [
        [
            as_text(cloud.labels[row]),
            fixed(points.score_distances[row]),
            residual(points.residual_distances[row]),
            kind(row),
        ]
        for row in shown
    ]
    return Table(
        "outlier-table",
        say("Outlying observations"),
        columns("Observation", "Score distance", "Residual distance", "Kind"),
        rows([*cells, [say("Cutoff"), fixed(cutoffs.score), residual(cutoffs.residual), None]]),
        say("Shown are the {n} farthest of {total}.", n=len(shown), total=total)
        if len(shown) < total
        else None,
        footer_rows=1,
    )
