"""What each component is, in all three modes, and the map of the entities."""

import numpy as np

from pcareport.arrays import both_ends, largest
from pcareport.core.naming import key
from pcareport.document.charts import Axis, Bars, Chart, Label, Scatter
from pcareport.document.nodes import Section
from pcareport.document.text import See, Text, join, say
from pcareport.document.wording import plain, say_if, spelled
from pcareport.methods.tensor.report import findings
from pcareport.methods.tensor.report.modes import TensorView, strength_lines, time_profile
from pcareport.reporting.blocks import figure_of, paragraph, section_of
from pcareport.reporting.names import direction, extremes, key_text, loading_bars

MOST_BARS = 12
MOST_LABELS = 25


def section(view: TensorView) -> Section:
    fit = view.fit
    introduction = say(
        "A component adds the product of three numbers to each cell: the entity's score, the "
        "indicator's loading and the period's strength. Scores and strengths are scaled so that "
        "their typical size is 1."
    )
    cap = say_if(
        fit.kept > len(fit.described),
        "Only the first {n} of the {kept} components are described. The Excel and JSON exports "
        "hold them all.",
        n=spelled(len(fit.described)),
        kept=spelled(fit.kept),
    )
    parts = [_component(view, index) for index in fit.described]
    return section_of("meaning", "What the components mean", paragraph(introduction, cap), *parts)


def _component(view: TensorView, index: int) -> Section:
    fit, name = view.fit, key(index).lower()
    size = say(
        "This component carries {share} of the {center:period=differences between "
        "entities|overall=variation|entity=changes within entities|none=sum of squares}{see}.",
        share=view.share(fit.shares[index]),
        center=view.fit.options.center,
        see=See(f"modes-{name}"),
    )
    loadings = fit.loadings[:, index]
    indicators = direction(loadings, view.labels, lambda j: view.loading(j, index))
    modes = [indicators, _entities(view, index), time_profile(fit, index)]
    bars = loading_bars(loadings, view.labels, Axis(plain("Loading")))
    panels: list[Chart] = [bars, _score_bars(view, index)]
    if len(fit.panel.periods) > 1:
        panels.append(strength_lines(fit, [index], plain("Strength over time")))
    alt = join([say("Charts of the loadings, the scores and the strengths."), *modes])
    note = say_if(not np.all(bars.emphasis), "The leading indicators are in colour.")
    figure = figure_of(f"modes-{name}", view.title(index), alt, panels, note)
    text = paragraph(
        view.meaning(index) if view.namer.shape(index) else None,
        size,
        *modes,
        findings.dominated(view, index),
    )
    return section_of(name, view.title(index), text, figure)


def _entities(view: TensorView, index: int) -> Text:
    high, low = (view.fit.highest(index, 3, sign) for sign in (1, -1))
    if not len(high):
        return say("Every entity has the same score.")
    entities = view.fit.panel.entities
    labels = [plain("entity {x}", x=each) if each.isdigit() else each for each in entities]
    top, bottom = ([(labels[i], view.fit.scores[i, index]) for i in end] for end in (high, low))
    return extremes(top, bottom)


def _score_bars(view: TensorView, index: int) -> Bars:
    labels, scores = view.fit.panel.entities, view.fit.scores[:, index]
    order = np.argsort(-scores.round(9), kind="stable")
    long = max(len(labels[i]) for i in order[both_ends(len(order), 8)]) >= 30
    each, title = 3 if long else 4, say("Scores")
    if len(order) > (2 * each if long else MOST_BARS):
        order, title = order[both_ends(len(order), 2 * each)], say("Highest and lowest scores")
    shown = tuple(labels[i] for i in order)
    return Bars(shown, scores[order], Axis(plain("Score")), title=str(title))


def entity_map(view: TensorView) -> Section | None:
    if not view.plane:
        return None
    fit, (first, second) = view.fit, view.plane
    points = fit.scores[:, [first, second]]
    outermost = largest((points**2).sum(axis=1).round(9), MOST_LABELS)
    labels = tuple(Label(fit.panel.entities[i], *points[i]) for i in outermost)
    x, y = (Axis(f"{view.title(i)} ({view.share(fit.shares[i])})") for i in view.plane)
    reading = say(
        "The map places each entity by its scores on {first} and {second}{see:entity-map}. Each "
        "entity has one point for all periods. The one farthest from the origin is {label}.",
        first=key_text(first),
        second=key_text(second),
        label=labels[0].text,
    )
    alt = join([say("Scatter plot of the entities."), reading])
    note = say("Labels go to the outermost entities first.") if len(points) > 12 else None
    chart = Scatter(x, y, points, labels=labels, point_names=fit.panel.entities)
    figure = figure_of("entity-map", "Map of the entities", alt, (chart,), note)
    return section_of("entities", "The entities", paragraph(reading), figure)
