"""What the components mean: each one's name, the evidence for it, and its extreme rows."""

import numpy as np

from pcareport.analysis.components import leading_variables
from pcareport.analysis.naming import key
from pcareport.compose import cautions, maps
from pcareport.compose.names import direction, sides
from pcareport.compose.sections import concepts, supplementary
from pcareport.compose.subject import Subject
from pcareport.compose.wording import fitting, listing, paragraph, plural, with_value
from pcareport.document.charts import Axis, Bars, Chart, Guide, Lines, Series
from pcareport.document.nodes import Figure, Node, Section
from pcareport.document.numbers import fixed, share
from pcareport.document.text import See, Text, join, say

MOST_BARS = 10
BAR_CHARACTERS = 300  # of labels in one chart; long labels take more lines


def section(subject: Subject) -> Section:
    blocks: list[Node] = [
        paragraph(_introduction(subject), _rotation(subject), subject.featured_note),
        *concepts.blocks(subject),
        *(_component(subject, index) for index in subject.featured),
        *supplementary.blocks(subject),
    ]
    if subject.plane:
        reading = say(
            "Each arrow's coordinates are the variable's correlations with the two "
            "components{see}.",
            see=See("circle"),
        )
        lengths = say(
            "An arrow near the circle is well represented by them; such arrows point the same way "
            "when their variables rise together."
        )
        oblique = subject.study.rotation == "promax"
        circle = (
            paragraph(reading, None if oblique else lengths),
            maps.correlation_circle(subject),
        )
        blocks.append(Section("variable-map", say("The variables together"), circle))
    return Section("meaning", say("What the components mean"), tuple(blocks))


def loadings_are(subject: Subject) -> Text:
    if subject.study.rotation == "promax":
        return say("A loading is a component's weight in explaining a variable, the others fixed.")
    if subject.study.scale is True:
        return say("A loading is the correlation between a variable and a component.")
    return say(
        "A loading is the change in a variable, in the units analysed, that goes with a rise of "
        "one standard deviation in a component."
    )


def _introduction(subject: Subject) -> Text:
    leading = say(
        "A component's leading variables are the fewest that carry 75% of its squared loadings, "
        "and any that load nearly as much."
    )
    scores = say("Scores are quoted in standard deviations from the mean.")
    return join([loadings_are(subject), leading, scores if subject.study.data else None])


def _rotation(subject: Subject) -> Text | None:
    study = subject.study
    if study.rotation is None:
        return None
    if study.rotation == "varimax":
        return say(
            "The components are rotated by varimax and renumbered by variance. They stay "
            "uncorrelated, and together they carry what they did before."
        )
    between = np.triu(study.components.intercorrelations, 1)
    first, second = np.unravel_index(np.argmax(np.abs(between)), between.shape)
    return say(
        "The components are rotated by promax and renumbered by variance. They may be correlated: "
        "the strongest correlation is {r}, between {first} and {second}.",
        r=fixed(between[first, second]),
        first=say(key(int(first))),
        second=say(key(max(int(second), 1))),
    )


def _component(subject: Subject, index: int) -> Section:
    sentences = [
        evidence(subject, index),
        extremes(subject, index) if subject.study.data else None,
        *(cautions.driven(subject, each) for each in subject.drivers if each.component == index),
        cautions.tentative_name(subject, index),
    ]
    blocks = (paragraph(*sentences), _figure(subject, index))
    return Section(key(index).lower(), subject.title(index), blocks)


def evidence(subject: Subject, index: int) -> Text:
    components = subject.study.components
    loadings = components.loadings[:, index]
    up, down = sides(loadings)
    moves = direction(loadings, subject.labels, lambda j: subject.loading(j, index))
    carried = plural(
        len(up) + len(down),
        "That variable holds {part} of its squared loadings.",
        "These {n} variables hold {part} of its squared loadings.",
        part=share(components.contributions[up + down, index].sum(), 0),
    )
    size = say(
        "This component carries {share} of the variance{see}.",
        share=subject.share(components.shares[index]),
        see=See(f"loadings-{key(index).lower()}"),
    )
    return join([size, moves, carried])


def extremes(subject: Subject, index: int) -> Text:
    cloud = subject.cloud
    scores = cloud.z_scores(index)

    def quoted(sign: int) -> Text:
        found = cloud.highest(index, 3, sign)
        found = found[: fitting([cloud.labels[row] for row in found], 80)]
        return listing([with_value(cloud.labels[row], fixed(scores[row])) for row in found])

    high, low = quoted(1), quoted(-1)
    if high and low:
        return say("It is highest for {high}, and lowest for {low}.", high=high, low=low)
    return say(
        "It is highest for {high}." if high else "It is lowest for {low}.", high=high, low=low
    )


def _loadings_chart(subject: Subject, index: int) -> Chart:
    loadings = subject.study.components.loadings[:, index]
    bounded = subject.study.scale is True and subject.study.rotation != "promax"
    axis = Axis(limits=(-1.0, 1.0) if bounded else None)
    title = str(say("Loadings"))
    if subject.is_sequence:
        line = Series("", np.arange(float(len(loadings))), loadings, markers=len(loadings) <= 30)
        return Lines(Axis(categories=tuple(subject.labels)), axis, (line,), (Guide("y", 0),), title)
    largest = np.argsort(-np.abs(loadings), kind="stable")[:MOST_BARS]
    largest = largest[: fitting([subject.labels[j] for j in largest], BAR_CHARACTERS)]
    shown = largest[np.argsort(-loadings[largest], kind="stable")]
    leading = np.isin(shown, leading_variables(loadings))
    if len(shown) < len(loadings):
        title = str(say("The {n} largest of {p} loadings", n=len(shown), p=len(loadings)))
    return Bars(tuple(subject.labels[j] for j in shown), loadings[shown], axis, leading, title)


def _scores_chart(subject: Subject, index: int) -> Bars:
    cloud = subject.cloud
    each_side = 4 if np.mean([len(label) for label in cloud.labels]) < 30 else 3
    shown = [*cloud.highest(index, each_side), *cloud.highest(index, each_side, -1)[::-1]]
    return Bars(
        tuple(cloud.labels[row] for row in shown),
        cloud.z_scores(index)[shown],
        Axis(str(say("Standard deviations"))),
        title=str(say("Highest and lowest scores")),
    )


def _figure(subject: Subject, index: int) -> Figure:
    loadings = _loadings_chart(subject, index)
    panels = (loadings, _scores_chart(subject, index)) if subject.study.data else (loadings,)
    alt = join(
        [
            say("Chart of the loadings of {name}.", name=subject.mention(index)),
            evidence(subject, index),
        ]
    )
    mixed = isinstance(loadings, Bars) and not np.all(loadings.emphasis)
    note = say("The leading variables are in colour.") if mixed else None
    caption = say(
        "Loadings of {name}" if len(panels) == 1 else "Loadings and extreme scores of {name}",
        name=subject.mention(index),
    )
    return Figure(f"loadings-{key(index).lower()}", caption, str(alt), panels, note)
