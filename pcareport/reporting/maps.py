"""Variables and observations, drawn in the plane of two components."""

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.components import Components
from pcareport.core.observations import FEW_ROWS, largest
from pcareport.document.charts import Arrow, Axis, Guide, Label, Scatter
from pcareport.document.nodes import Figure
from pcareport.document.text import Text, join, say
from pcareport.reporting.names import variable_label
from pcareport.reporting.subject import Subject, highest_in_turn
from pcareport.reporting.wording import fitting

MOST_ARROWS = 16
ARROW_CHARACTERS = 330
MOST_LABELS = 14
MOST_GROUPS = 8
CROSS = (Guide("x", 0), Guide("y", 0))


def _components(subject: Subject) -> Components:
    return subject.study.extended(max(subject.plane) + 1)


def _axes(subject: Subject) -> tuple[Axis, Axis]:
    shares = _components(subject).shares
    first, second = (
        Axis(
            str(
                say("{name} ({share})", name=subject.short_title(i), share=subject.share(shares[i]))
            )
        )
        for i in subject.plane
    )
    return first, second


def _plane(subject: Subject) -> Text:
    first, second = map(subject.mention, subject.plane)
    return say("{first} and {second}", first=first, second=second)


def _outermost(subject: Subject, tips: Floats, most: int) -> list[int]:
    """The arrows that reach farthest in each of eight directions, in turn."""
    angles = np.pi / 4 * np.array([0, 2, 4, 6, 1, 3, 5, 7])
    reach = (tips @ [np.cos(angles), np.sin(angles)]).round(9)
    order = highest_in_turn(reach, most)
    labels = [subject.labels[j] for j in order]
    return order[: fitting(labels, ARROW_CHARACTERS * most // MOST_ARROWS)]


def _arrows_note(subject: Subject, shown: int) -> Text | None:
    if shown == len(subject.labels):
        return None
    return say(
        "Shown are {n} of the {p} arrows: the outermost in each direction.",
        n=shown,
        p=len(subject.labels),
    )


def correlation_circle(subject: Subject) -> Figure:
    data = subject.study.data
    tips = _components(subject).correlations[:, subject.plane]
    shown = _outermost(subject, tips, MOST_ARROWS)
    arrows = [Arrow(subject.labels[j], *tips[j]) for j in shown]
    extra = []
    if data and data.supplementary:
        found = np.array([subject.cloud.supplementary_correlations(i) for i in subject.plane]).T
        extra = [
            Arrow(variable_label(variable), found[j, 0], found[j, 1], dashed=True)
            for j, variable in enumerate(data.supplementary[: MOST_ARROWS // 2])
            if np.isfinite(found[j]).all()
        ]
    oblique = subject.study.rotation == "promax"
    chart = Scatter(
        *_axes(subject), arrows=(*arrows, *extra), unit_circle=True, equal_scales=True, guides=CROSS
    )
    note = [
        _arrows_note(subject, len(shown)),
        say("Dashed arrows are supplementary variables.") if extra else None,
        say("The components are correlated, so an arrow may pass the circle.") if oblique else None,
    ]
    alt = say("Arrows show each variable's correlations with {plane}.", plane=_plane(subject))
    return Figure("circle", say("Correlation circle"), str(alt), (chart,), join(note))


def _sample_note(subject: Subject) -> Text | None:
    drawn, n = len(subject.cloud.tally.sample), subject.cloud.survey.n_rows
    if drawn == n:
        return None
    return say("A random {drawn} of the {n} observations are drawn.", drawn=drawn, n=n)


def _z_scores(subject: Subject, sample: bool) -> Floats:
    cloud = subject.cloud
    points = cloud.tally.sample if sample else cloud.notables
    scores = np.column_stack([cloud.scores(index, points) for index in subject.plane])
    return scores / np.sqrt(_components(subject).variances[list(subject.plane)])


def score_map(subject: Subject) -> Figure:
    cloud, data = subject.cloud, subject.study.data
    assert data
    spots = _z_scores(subject, sample=False)
    # The ends of each axis come first, then the rest by their distance from the center.
    ends = [row for i in subject.plane for sign in (1, -1) for row in cloud.highest(i, 2, sign)]
    order = list(dict.fromkeys([*ends, *largest(np.hypot(*spots.T), len(spots))]))
    most = FEW_ROWS if data.n_rows <= FEW_ROWS else MOST_LABELS
    order = order[: min(most, fitting([cloud.labels[row] for row in order], 150 + 10 * most))]
    grouped = data.group is not None and len(data.group.levels) <= MOST_GROUPS
    chart = Scatter(
        *_axes(subject),
        points=_z_scores(subject, sample=True),
        groups=cloud.tally.sample.groups if grouped else None,
        group_names=data.group.levels if data.group and grouped else (),
        labels=tuple(Label(cloud.labels[row], *spots[row]) for row in order),
        guides=CROSS,
    )
    note = [
        say("Scores are in standard deviations. Labels go to the outermost observations first."),
        _sample_note(subject),
    ]
    alt = say("Scatter plot of the observations' scores on {plane}.", plane=_plane(subject))
    return Figure("score-map", say("Map of the observations"), str(alt), (chart,), join(note))


def biplot(subject: Subject) -> Figure:
    points = _z_scores(subject, sample=True)
    tips = _components(subject).loadings[:, subject.plane]
    tips = tips / np.hypot(*tips.T).max() * np.quantile(np.hypot(*points.T), 0.97)
    shown = _outermost(subject, tips, MOST_ARROWS // 2)
    chart = Scatter(
        *_axes(subject),
        points=points,
        arrows=tuple(Arrow(subject.labels[j], *tips[j]) for j in shown),
        equal_scales=True,
        guides=CROSS,
    )
    note = [
        say(
            "Arrows are loadings, all stretched by one factor. An observation that lies far along "
            "an arrow tends to be high in that variable."
        ),
        _arrows_note(subject, len(shown)),
        _sample_note(subject),
    ]
    alt = say("Observations as points and variables as arrows, on {plane}.", plane=_plane(subject))
    return Figure("biplot", say("Biplot"), str(alt), (chart,), join(note))


def outlier_map(subject: Subject, rows: Ints) -> Figure:
    cloud = subject.cloud
    sample, notables, cutoffs = cloud.tally.sample, cloud.notables, cloud.survey.cutoffs
    chart = Scatter(
        Axis(str(say("Score distance"))),
        Axis(str(say("Residual distance"))),
        points=np.column_stack([sample.score_distances, sample.residual_distances]),
        labels=tuple(
            Label(cloud.labels[i], notables.score_distances[i], notables.residual_distances[i])
            for i in rows
        ),
        guides=(Guide("x", cutoffs.score), Guide("y", cutoffs.residual)),
    )
    alt = say("Scatter plot of score distance against residual distance, with the outliers named.")
    note = join([say("The lines are the cutoffs."), _sample_note(subject)])
    return Figure("outlier-map", say("Outlier map"), str(alt), (chart,), note)
