"""The map of the classes, their profiles, and the tree."""

import numpy as np
from scipy.cluster import hierarchy

from pcareport.arrays import Ints
from pcareport.document.charts import Axis, Bars, Dendrogram, Label, Scatter
from pcareport.document.nodes import Figure
from pcareport.document.text import say
from pcareport.document.wording import fitting, if_cut, plain, say_if, with_value
from pcareport.methods.typology.report.view import SLIGHT, ClassView
from pcareport.reporting.blocks import figure_of
from pcareport.reporting.maps import CROSS

MOST_POINTS, MOST_NAMED = 5_000, 800
MOST_LEAVES = 52
MOST_PANELS = 8


def _legend(view: ClassView) -> tuple[str, ...]:
    """Many classes go by their numbers."""
    return tuple(str(view.title(c) if len(view.typology) <= MOST_PANELS else c + 1) for c in view)


def class_map(view: ClassView) -> Figure:
    """On one component, each class has a line to itself."""
    typology, pca = view.typology, view.pca
    sample, components = typology.sample.thinned(MOST_POINTS), pca.fit.components
    classes = typology.cut.classifier.classify(sample.points)[0]
    plane = [i for i in pca.plane if i < pca.fit.kept] or [0]
    axes = [Axis(str(with_value(pca.title(i), pca.share(components.shares[i])))) for i in plane]
    points = components.z_scores(sample.scores)[:, plane]
    if flat := len(plane) == 1:
        points = np.column_stack([points, classes])
        axes.append(Axis(plain("Class"), categories=tuple(str(c + 1) for c in view)))
    typical = typology.sample.positions[np.concatenate([each[:1] for each in typology.members])]
    labelled = view.has_labels and len(typology) <= MOST_PANELS
    named = np.flatnonzero(np.isin(sample.positions, typical) & labelled)
    chart = Scatter(
        axes[0],
        axes[1],
        points=points,
        groups=classes,
        group_names=_legend(view),
        labels=tuple(Label(sample.labels[row], *points[row]) for row in named),
        guides=CROSS[: 1 if flat else 2],
        point_names=tuple(sample.labels) if len(sample) <= MOST_NAMED else (),
    )
    notes = [
        say("Scores are in standard deviations."),
        say_if(len(named), "Each name is that of a class's most typical member."),
        say_if(pca.fit.kept > 2, "Classes that overlap here differ on other components."),
        if_cut(len(sample), typology.data.n_rows, "A random {n} of the {total} are drawn."),
    ]
    alt = "Scatter plot of the observations on the components, marked by class."
    return figure_of("class-map", "Map of the classes", alt, (chart,), *notes)


def profile_bars(view: ClassView, most: int, id: str = "contrasts") -> Figure:
    shown = view.telling(most)
    shown = shown[: fitting([view.labels[j] for j in shown], 400)]
    labels, axis = tuple(view.labels[j] for j in shown), Axis(plain("Std. deviations"))
    classes = [c for c in view if not view.is_withheld(c)] or [0]
    drawn = sorted(sorted(classes, key=lambda c: -view.typology.profiles.shares[c])[:MOST_PANELS])
    values = view.deviations[:, shown]
    panels = [
        Bars(labels, values[c], axis, np.abs(values[c]) >= SLIGHT, str(view.title(c)))
        for c in drawn
    ]
    notes = [
        say("Each bar is the distance of a class's mean from the overall mean."),
        if_cut(len(shown), len(view.pca.labels), "Shown are {n} of the {total} variables."),
        if_cut(len(drawn), len(view.typology), "Shown are the {n} largest of {total} classes."),
    ]
    alt = "Bar charts of each class's distance from the overall means."
    return figure_of(id, "What sets each class apart", alt, panels, *notes)


def tree(view: ClassView) -> Figure:
    """A branch has the colour of the class that most of its rows end up in."""
    typology, found = view.typology, view.typology.search.tree
    n, count = len(found.rows), len(typology)
    merges = found.merges.copy()
    merges[:, 2] = found.losses[::-1]
    branches, classes = found.cut(count), typology.cut.classifier.classify(found.points)[0]
    colours = [np.bincount(classes[branches == each]).argmax() for each in range(count)]
    of_node: Ints = np.concatenate([np.take(colours, branches), np.full(n - 1, -1)])
    for node, child in enumerate(merges[: n - count, 0].astype(int), n):
        of_node[node] = of_node[child]
    drawn = hierarchy.dendrogram(
        merges,
        MOST_LEAVES,
        "lastp",
        no_plot=True,
        link_color_func=lambda node: str(of_node[node]),
    )
    links = np.dstack([(np.array(drawn["icoord"]) - 5) / 10, drawn["dcoord"]])
    labels = typology.search.sample.labels[found.rows]
    names = tuple(labels[drawn["leaves"]]) if n <= MOST_LEAVES and view.has_labels else ()
    chart = Dendrogram(
        links,
        np.array(drawn["color_list"], int),
        names,
        Axis(plain("Variation lost by the merge"), "percent"),
        float(found.losses[count - 2 : count].mean()),
        _legend(view),
    )
    moved = np.mean(of_node[:n] != classes)
    notes = [
        say("The dashed line cuts the tree into the classes."),
        say_if(n > MOST_LEAVES, "Only the last {n} merges are drawn.", n=MOST_LEAVES - 1),
        say_if(moved, "Consolidation then moved some observations to a nearer class."),
    ]
    alt = "Dendrogram of Ward's method, with its branches marked by class."
    return figure_of("tree", "The tree of merges", alt, (chart,), *notes)
