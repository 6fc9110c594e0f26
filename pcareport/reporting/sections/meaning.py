"""What the components mean: each one's name, the evidence for it, and its extreme rows."""

import numpy as np

from pcareport.core.naming import key
from pcareport.document.charts import Axis, Bars, Chart, Guide, Lines, Series
from pcareport.document.nodes import Figure, Node, Section
from pcareport.document.numbers import fixed, share
from pcareport.document.text import See, Text, join, say
from pcareport.reporting import cautions, maps
from pcareport.reporting.names import sides
from pcareport.reporting.portrait import direction, extremes, loading_bars
from pcareport.reporting.sections import concepts, supplementary
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import paragraph, plural


def section(subject: Subject, with_circle: bool = True) -> Section:
    blocks: list[Node] = [
        paragraph(_introduction(subject), _rotation(subject), subject.featured_note),
        *concepts.blocks(subject),
        *(_component(subject, index) for index in subject.featured),
        *supplementary.blocks(subject),
    ]
    if subject.plane and with_circle:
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
        _extremes(subject, index) if subject.study.data else None,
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


def _extremes(subject: Subject, index: int) -> Text:
    cloud = subject.cloud
    ends = (cloud.highest(index, 3, sign) for sign in (1, -1))
    return extremes(cloud.labels, cloud.z_scores(index), *ends)


def _loadings_chart(subject: Subject, index: int) -> Chart:
    loadings = subject.study.components.loadings[:, index]
    bounded = subject.study.scale is True and subject.study.rotation != "promax"
    axis = Axis(limits=(-1.0, 1.0) if bounded else None)
    if not subject.is_sequence:
        return loading_bars(loadings, subject.labels, axis)
    line = Series("", np.arange(float(len(loadings))), loadings, markers=len(loadings) <= 30)
    x = Axis(categories=tuple(subject.labels))
    return Lines(x, axis, (line,), (Guide("y", 0),), str(say("Loadings")))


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
