"""How many classes, and whether gaps part them."""

import numpy as np

from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, say
from pcareport.document.wording import about_bold, capped, headed, if_cut, say_if, spelled
from pcareport.methods.typology.fit import stability
from pcareport.methods.typology.fit.typology import CONVENIENT
from pcareport.methods.typology.report import figures
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.blocks import Cells, bold_if, by_column, paragraph, section_of

MOST_BORDERS = 15


def section(view: ClassView) -> Section:
    tree = say(
        "Ward's method merges the observations step by step, always losing as little of their "
        "variation as it can{see:tree}."
    )
    gaps = say(
        "Any cloud can be cut up, and more classes always explain more. Classes are natural only "
        "if the observations thin out between them{see:borders}."
    )
    return section_of(
        "number",
        "How many classes there are",
        paragraph(tree, gaps, _choice(view)),
        figures.tree(view),
        cuts_table(view),
        _borders_table(view),
    )


def _choice(view: ClassView) -> Text:
    typology, most = view.typology, min(CONVENIENT[-1], max(view.typology.search.cuts))
    if typology.options.classes:
        sentence = "The analyst asked for {k} classes{see:cuts}."
    elif typology.n_natural > 1:
        sentence = "It takes {k} classes to follow all the gaps{see:cuts}."
    elif most <= CONVENIENT[0]:
        sentence = "No cut shows a gap, and so few observations allow only {k} classes{see:cuts}."
    else:
        sentence = (
            "No cut shows a gap{see:cuts}. Of the cuts into {least} to {most} classes, that into "
            "{k} removes the largest part of the variation that was left within the tree's "
            "branches."
        )
    return say(sentence, k=spelled(len(typology)), least=spelled(CONVENIENT[0]), most=spelled(most))


def cuts_table(view: ClassView) -> Table:
    typology = view.typology
    cells: Cells = {"Classes": [say("Variation explained"), say("Groups parted by gaps")]}
    for k, cut in sorted(typology.cuts.items()):
        measures = share(cut.explained, 0), count(len(cut.separation.islands) or 1)
        cells[str(k)] = [bold_if(k == len(typology), each) for each in measures]
    note = say("The variation is that of the kept components. One group is a single cloud.")
    bold = about_bold("This report's cut is in bold.")
    return by_column("cuts", "Other numbers of classes", cells, note, bold)


def _borders_table(view: ClassView) -> Table | None:
    typology = view.typology
    borders = sorted(typology.cut.separation.borders, key=lambda border: -border.distance)
    if not borders or np.isinf(borders[0].needed):
        return None
    shown = sorted(borders[: capped(len(borders), MOST_BORDERS)])
    cells: Cells = {
        "Class": (view.title(each.first) for each in shown),
        "Neighbour": (view.title(each.second) for each in shown),
        "Distance": (fixed(each.distance) for each in shown),
        "Needed": (fixed(each.needed) for each in shown),
        "Gap": (say("Yes" if each.is_gap else "No") for each in shown),
    }
    rule = say(
        "Distances are between the centers, in standard deviations within the two classes. The "
        "halves of one normal cloud are 2.7 apart, and those of an evenly spread one 3.5."
    )
    cut = if_cut(len(shown), len(borders), "Shown are the {n} clearest of {total} borders.")
    return by_column("borders", "The borders between the classes", cells, rule, cut)


def methods(view: ClassView) -> list[Text]:
    typology, data = view.typology, view.typology.data
    refined = not np.array_equal(typology.cut.classifier.axes, np.eye(typology.pca.kept))
    sizes = (
        len(typology.search.tree.rows),
        len((typology.search if refined else typology).sample),
    )
    classes = headed(
        "Classes.",
        say(
            "Ward's tree is grown on the kept components, each with its own variance. Its cut "
            "starts k-means, and each observation belongs to the nearest center. Classes are "
            "numbered along the first component."
        ),
        say_if(
            refined,
            "Since they are natural, k-means is run once more, with each variable scaled by its "
            "spread within them.",
        ),
        say_if(data.weighting, "In the tree, observations are repeated to match their weights."),
        say_if(sizes[0] < data.n_rows, "The tree rests on a random {n} of them.", n=sizes[0]),
        say_if(sizes[1] < data.n_rows, "The centers rest on a random {n}.", n=sizes[1]),
    )
    gaps = say(
        "Each variable is scaled by its spread within the classes. Each observation is placed on "
        "the line from its class's center, found without it, to the neighbour's. Answers on a "
        "short scale are spread over their step. A gap takes a greater distance in small classes, "
        "beside outliers, on short scales, and where other borders have none. These thresholds "
        "rest on simulation."
    )
    overlap = say(
        "It is a class's mean Jaccard overlap with the class most like it in {n} seeded bootstrap "
        "resamples of {units:clusters=whole entities|time=stretches of time|rows=observations}, "
        "on the same components. From {stable} a class counts as stable, and below {gone} as "
        "dissolved.",
        n=stability.RESAMPLES,
        units="clusters" if data.cluster else "time" if data.time else "rows",
        stable=fixed(stability.STABLE),
        gone=fixed(stability.DISSOLVED),
    )
    return [classes, headed("Gaps.", gaps), headed("Stability.", overlap)]
