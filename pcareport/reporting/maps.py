"""Variables and observations, drawn in the plane of two components."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats, Ints, highest_in_turn, largest
from pcareport.core.components import Components
from pcareport.core.observations import FEW_ROWS, SAMPLE_SIZE, Points
from pcareport.data.roles.categories import is_level
from pcareport.document.charts import Arrow, Axis, Guide, Label, Scatter
from pcareport.document.nodes import Figure
from pcareport.document.text import Text, say
from pcareport.document.wording import fitting, if_cut, listing, plain, say_if, with_value
from pcareport.reporting.blocks import figure_of
from pcareport.reporting.categories import Levels
from pcareport.reporting.names import variable_label
from pcareport.reporting.presenter import Presenter

MOST_ARROWS = 16
ARROW_CHARACTERS = 330
MOST_LEVELS = 24
MOST_LABELS = 14
MOST_GROUPS = 8
MOST_NAMED = 800  # of more points, only the map of the observations carries the names
CROSS = (Guide("x", 0), Guide("y", 0))


def _components(view: Presenter) -> Components:
    return view.fit.extended(max(view.plane) + 1)


def _axes(view: Presenter) -> tuple[Axis, Axis]:
    shares = _components(view).shares
    x, y = (Axis(str(with_value(view.title(i), view.share(shares[i])))) for i in view.plane)
    return x, y


def _plane(view: Presenter) -> Text:
    return listing([view.mention(index) for index in view.plane])


def _outermost(view: Presenter, tips: Floats, most: int, among: Sequence[int]) -> list[int]:
    """The arrows that reach farthest in each of eight directions, in turn."""
    angles = np.pi / 4 * np.array([0, 2, 4, 6, 1, 3, 5, 7])
    reach = (tips[among] @ [np.cos(angles), np.sin(angles)]).round(9)
    order = [among[j] for j in highest_in_turn(reach, most)]
    labels = [view.labels[j] for j in order]
    return order[: fitting(labels, ARROW_CHARACTERS * most // MOST_ARROWS)]


def _arrows_note(shown: int, total: int) -> Text | None:
    sentence = "Shown are {n} of the {total} arrows: the outermost in each direction."
    return if_cut(shown, total, sentence)


def level_map(view: Presenter) -> Figure | None:
    own = Levels.of(view, view.plane)
    if not len(shown := own.foremost(MOST_LEVELS)):
        return None
    labels = [Label(view.labels[j], *own.means[j]) for j in shown]
    if view.fit.data and view.fit.data.supplementary:
        extra = Levels.supplementary(view, view.plane)
        others = (j for j in extra.foremost(MOST_ARROWS // 2) if np.isfinite(extra.means[j]).all())
        labels += [Label(f"({extra.columns[j].label})", *extra.means[j]) for j in others]
    chart = Scatter(*_axes(view), labels=tuple(labels), equal_scales=True, guides=CROSS)
    notes = [
        say("Each level lies at the mean scores of its observations, in standard deviations."),
        say_if(len(labels) > len(shown), "Those in brackets are supplementary."),
        if_cut(len(shown), len(own.levels), "Shown are the {n} leading levels of {total}."),
    ]
    alt = say("Scatter plot of the levels' mean scores on {plane}.", plane=_plane(view))
    return figure_of("level-map", "Map of the levels", alt, (chart,), *notes)


def correlation_circle(view: Presenter) -> Figure | None:
    """Of the variables that have a direction: all but the categories of several levels."""
    data = view.fit.data
    tips = _components(view).correlations[:, view.plane]
    signed = [j for j, each in enumerate(view.fit.variables) if not is_level(each)]
    if not signed:
        return None
    shown = _outermost(view, tips, MOST_ARROWS, signed)
    arrows = [Arrow(view.labels[j], *tips[j]) for j in shown]
    extra = []
    if data and data.supplementary:
        found = np.array([view.observations.supplementary_correlations(i) for i in view.plane]).T
        extra = [
            Arrow(variable_label(variable), found[j, 0], found[j, 1], dashed=True)
            for j, variable in enumerate(data.supplementary[: MOST_ARROWS // 2])
            if np.isfinite(found[j]).all() and not is_level(variable)
        ]
    oblique = view.fit.rotation == "promax"
    chart = Scatter(
        *_axes(view), arrows=(*arrows, *extra), unit_circle=True, equal_scales=True, guides=CROSS
    )
    note = [
        _arrows_note(len(shown), len(signed)),
        say("Dashed arrows are supplementary variables.") if extra else None,
        say("The components are correlated, so an arrow may pass the circle.") if oblique else None,
    ]
    alt = say("Arrows show each variable's correlations with {plane}.", plane=_plane(view))
    return figure_of("circle", "Correlation circle", alt, (chart,), *note)


def _sample_note(view: Presenter) -> Text | None:
    drawn, total = len(view.observations.sums.sample), view.observations.job.n_rows
    return if_cut(drawn, total, "A random {n} of the {total} observations are drawn.")


def _names(view: Presenter, most: int = MOST_NAMED) -> tuple[str, ...]:
    labels = view.observations.sums.sample_labels
    return labels if len(labels) <= most else ()


def _z_scores(view: Presenter, sample: bool) -> Floats:
    observations = view.observations
    points = observations.sums.sample if sample else observations.notables
    scores = np.column_stack([observations.scores(index, points) for index in view.plane])
    return scores / np.sqrt(_components(view).variances[list(view.plane)])


def score_map(view: Presenter) -> Figure:
    observations, data = view.observations, view.fit.data
    assert data
    spots = _z_scores(view, sample=False)
    # The ends of each axis come first, then the rest by their distance from the center.
    ends = [row for i in view.plane for sign in (1, -1) for row in observations.highest(i, 2, sign)]
    order = list(dict.fromkeys([*ends, *largest(np.hypot(*spots.T), len(spots))]))
    most = FEW_ROWS if data.n_rows <= FEW_ROWS else MOST_LABELS
    order = order[: fitting([observations.labels[row] for row in order[:most]], 150 + 10 * most)]
    order = order if data.named_rows else []
    grouped = data.group is not None and len(data.group.levels) <= MOST_GROUPS
    chart = Scatter(
        *_axes(view),
        points=_z_scores(view, sample=True),
        groups=observations.sums.sample.groups if grouped else None,
        group_names=data.group.levels if data.group and grouped else (),
        labels=tuple(Label(observations.labels[row], *spots[row]) for row in order),
        guides=CROSS,
        point_names=_names(view, SAMPLE_SIZE),
    )
    note = [
        say("Scores are in standard deviations."),
        say_if(order, "Labels go to the outermost observations first."),
        _sample_note(view),
    ]
    alt = say("Scatter plot of the observations' scores on {plane}.", plane=_plane(view))
    return figure_of("score-map", "Map of the observations", alt, (chart,), *note)


def biplot(view: Presenter) -> Figure:
    points = _z_scores(view, sample=True)
    tips = _components(view).loadings[:, view.plane]
    tips = tips / np.hypot(*tips.T).max() * np.quantile(np.hypot(*points.T), 0.97)
    shown = _outermost(view, tips, MOST_ARROWS // 2, range(len(tips)))
    chart = Scatter(
        *_axes(view),
        points=points,
        arrows=tuple(Arrow(view.labels[j], *tips[j]) for j in shown),
        equal_scales=True,
        guides=CROSS,
        point_names=_names(view),
    )
    note = [
        say(
            "Arrows are loadings, all stretched by one factor. An observation that lies far along "
            "an arrow tends to be high in that variable."
        ),
        _arrows_note(len(shown), len(tips)),
        _sample_note(view),
    ]
    alt = say("Observations as points and variables as arrows, on {plane}.", plane=_plane(view))
    return figure_of("biplot", "Biplot", alt, (chart,), *note)


def outlier_map(view: Presenter, rows: Ints) -> Figure:
    def distances(points: Points) -> Floats:
        return np.column_stack([points.score_distances, points.residual_distances])

    found, cutoffs = view.observations, view.observations.job.cutoffs
    chart = Scatter(
        Axis(plain("Score distance")),
        Axis(plain("Residual distance")),
        points=distances(found.sums.sample),
        labels=tuple(Label(found.labels[i], *distances(found.notables)[i]) for i in rows),
        guides=(Guide("x", cutoffs.score), Guide("y", cutoffs.residual)),
        point_names=_names(view),
    )
    alt = say("Scatter plot of score distance against residual distance, with the outliers named.")
    notes = say("The lines are the cutoffs."), _sample_note(view)
    return figure_of("outlier-map", "Outlier map", alt, (chart,), *notes)
