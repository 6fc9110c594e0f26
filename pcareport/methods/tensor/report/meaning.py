"""What each component is, in all three modes, and the map of the entities."""

import numpy as np

from pcareport.core.naming import key
from pcareport.core.observations import largest
from pcareport.document.charts import Axis, Bars, Label, Scatter
from pcareport.document.nodes import Figure, Node, Section
from pcareport.document.text import See, Text, join, say
from pcareport.methods.tensor.report import findings
from pcareport.methods.tensor.report.course import course, strength_lines
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting.portrait import direction, extremes, loading_bars
from pcareport.reporting.wording import IN_EXPORTS, paragraph, spelled

MOST_BARS = 12
MOST_LABELS = 25


def section(subject: TensorSubject) -> Section:
    study = subject.study
    introduction = say(
        "A component adds the product of three numbers to each cell: the entity's score, the "
        "indicator's loading and the period's strength. Scores and strengths are scaled so that "
        "their typical size is 1."
    )
    cap = say(
        "Only the first {n} of the {kept} components are described. {exports}",
        n=spelled(len(subject.described)),
        exports=IN_EXPORTS,
        kept=spelled(study.kept),
    )
    blocks: list[Node] = [
        paragraph(introduction, cap if study.kept > len(subject.described) else None)
    ]
    blocks += [_component(subject, index) for index in subject.described]
    return Section("meaning", say("What the components mean"), tuple(blocks))


def _component(subject: TensorSubject, index: int) -> Section:
    study, name = subject.study, key(index).lower()
    size = say(
        "This component carries {share} of {variation}{see}.",
        share=subject.share(study.shares[index]),
        variation=findings.variation(subject),
        see=See(f"modes-{name}"),
    )
    modes = [_indicators(subject, index), _entities(subject, index), course(study, index).sentence]
    loadings = loading_bars(study.loadings[:, index], subject.labels, Axis(str(say("Loading"))))
    panels = [loadings, _score_bars(subject, index)]
    dated = len(study.panel.periods) > 1
    lines = [strength_lines(study, [index], str(say("Strength over time")))] if dated else []
    alt = join([say("Charts of the loadings, the scores and the strengths."), *modes])
    mixed = not np.all(panels[0].emphasis)
    figure = Figure(
        f"modes-{name}",
        subject.title(index),
        str(alt),
        (*panels, *lines),
        say("The leading indicators are in colour.") if mixed else None,
    )
    text = paragraph(size, *modes, findings.driven(subject, index))
    return Section(name, subject.title(index), (text, figure))


def _indicators(subject: TensorSubject, index: int) -> Text:
    loadings = subject.study.loadings[:, index]
    return direction(loadings, subject.labels, lambda j: subject.loading(j, index))


def _entities(subject: TensorSubject, index: int) -> Text:
    high, low = (subject.highest(index, 3, sign) for sign in (1, -1))
    if not len(high):
        return say("Every entity has the same score.")
    entities = subject.study.panel.entities
    labels = [str(say("entity {x}", x=each)) if each.isdigit() else each for each in entities]
    return extremes(labels, subject.study.scores[:, index], high, low)


def _score_bars(subject: TensorSubject, index: int) -> Bars:
    labels, scores = subject.study.panel.entities, subject.study.scores[:, index]
    order = np.argsort(-scores.round(9), kind="stable")
    long = max(len(labels[i]) for i in (*order[:4], *order[-4:])) >= 30
    each, title = 3 if long else 4, say("Scores")
    if len(order) > (2 * each if long else MOST_BARS):
        order, title = np.r_[order[:each], order[-each:]], say("Highest and lowest scores")
    shown = tuple(labels[i] for i in order)
    return Bars(shown, scores[order], Axis(str(say("Score"))), title=str(title))


def entity_map(subject: TensorSubject) -> Section | None:
    if not subject.plane:
        return None
    study, (first, second) = subject.study, subject.plane
    points = study.scores[:, [first, second]]
    outermost = largest((points**2).sum(axis=1).round(9), MOST_LABELS)
    labels = tuple(Label(study.panel.entities[i], *points[i]) for i in outermost)
    x, y = (Axis(f"{subject.title(i)} ({subject.share(study.shares[i])})") for i in subject.plane)
    reading = say(
        "The map places each entity by its scores on {first} and {second}{see}. Each entity has "
        "one point for all periods. The one farthest from the origin is {label}.",
        first=say(key(first)),
        second=say(key(second)),
        see=See("entity-map"),
        label=labels[0].text,
    )
    alt = join([say("Scatter plot of the entities."), reading])
    note = say("Labels go to the outermost entities first.") if len(points) > 12 else None
    chart = Scatter(x, y, points, labels=labels)
    figure = Figure("entity-map", say("Map of the entities"), str(alt), (chart,), note)
    return Section("entities", say("The entities"), (paragraph(reading), figure))
