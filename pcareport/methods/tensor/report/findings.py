"""The first page of a tensor PCA."""

from collections.abc import Iterator

import numpy as np

from pcareport.document.nodes import Node
from pcareport.document.numbers import share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import brief_listing, level, listing, plural, say_if
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.report.modes import (
    ENTITIES,
    PERIODS,
    TensorView,
    members,
    mode_values,
    strength_lines,
    time_profile,
)
from pcareport.reporting.blocks import Row, columns, figure_of, table_of
from pcareport.reporting.cautions import overweight
from pcareport.reporting.first_page import first_few, losses, other_components
from pcareport.reporting.names import component_title, key_text

DOMINANT_SHARE = 0.5
FEWEST_TO_DOMINATE = 5  # among fewer, half is no more than a fair part
CLOSE_SHARES = 0.9
ALIKE = 0.9  # the cosine between two components' vectors in one mode


def lead(view: TensorView) -> Text:
    fit = view.fit
    return plural(
        fit.kept,
        "One component, “{first}”, carries {total} of the {center:period=differences between "
        "entities|overall=variation|entity=changes within entities|none=sum of squares} in this "
        "panel.",
        "No few components sum up this panel: the first {count} carry {total} of the "
        "{center:period=differences between entities|overall=variation|entity=changes within "
        "entities|none=sum of squares}, short of the {target} asked for. The first carries {share}."
        if fit.falls_short
        else "The panel reduces to {n} components, which carry {total} of the "
        "{center:period=differences between entities|overall=variation|entity=changes within "
        "entities|none=sum of squares}. The first, “{first}”, carries {share}.",
        count=fit.kept,
        first=view.names[0],
        total=view.kept_share,
        center=fit.options.center,
        target=level(fit.options.keep),
        share=view.share(fit.shares[0]),
    )


def unconverged(fit: TensorFit) -> Text | None:
    keys = [key_text(index) for index, term in enumerate(fit.terms) if not term.converged]
    return say_if(
        keys,
        "The search for {keys} did not converge, as happens when several patterns fit almost "
        "equally well. The shares are right for what was found, but do not rely on its details.",
        keys=listing(keys),
    )


def warnings(view: TensorView) -> list[Text | None]:
    heavy = overweight(view.fit.spread)
    units = heavy and say(
        "The indicators are not standardized, and {indicator} alone supplies {share} of the "
        "{center:period=differences between entities|overall=variation|entity=changes within "
        "entities|none=sum of squares}, so the result is mostly about that one indicator.",
        indicator=view.labels[heavy[0]],
        share=share(heavy[1]),
        center=view.fit.options.center,
    )
    return [unconverged(view.fit), units]


def exhibits(view: TensorView) -> Iterator[list[Node]]:
    fit = view.fit

    def row(index: int) -> Row:
        ends = ([fit.panel.entities[i] for i in fit.highest(index, 3, sign)] for sign in (1, -1))
        named = [first_few(labels, 32) for labels in ends]
        course = time_profile(fit, index, brief=True)
        return [view.title(index), view.share(fit.shares[index]), *named, course]

    meaning = say(
        "A component is a mix of indicators, a score for each entity, and a strength in each "
        "period. Where the strength is negative, highest and lowest change places."
    )

    def table(shown: int) -> Node:
        shown += shown + 1 == len(fit.shares)
        cells = [*map(row, range(shown)), *other_components(view, fit.shares, shown, *[None] * 3)]
        headers = columns("Component", "Share", "Highest", "Lowest", "Over time")
        notes = meaning, view.names_note(range(shown))
        return table_of("components", "The components", headers, cells, *notes)

    most = len(fit.described)
    if len(fit.panel.periods) > 1:
        told = (component_title(i, str(time_profile(fit, i))) for i in fit.described)
        alt = join([say("Line chart of the strengths."), *told])
        chart = figure_of(
            "over-time", "Strength over time", alt, [strength_lines(fit, fit.described)]
        )
        yield from ([table(shown), chart] for shown in range(most, min(most, 3) - 1, -1))
    yield from ([table(shown)] for shown in range(most, 0, -1))


def on_trust(view: TensorView) -> list[Text | None]:
    untested = say(
        "This is a description of these data. No test says that the components are more than "
        "chance, and the shares have no margins of error{see:tests}."
    )
    dominant = [text for index in view.fit.described if (text := dominated(view, index))]
    return [untested, *dominant[:2], _close(view), _alike(view)]


def dominated(view: TensorView, index: int) -> Text | None:
    """The sentence on an entity or a period that supplies most of a component."""
    sentence = (
        "One {entity:entity|period}, {label}, supplies {part} of {key}, so it says less "
        "about the others."
    )
    for mode in (ENTITIES, PERIODS):
        labels = members(view, mode)
        parts = mode_values(view, mode)[:, index] ** 2 / len(labels)
        if len(labels) >= FEWEST_TO_DOMINATE and parts.max() > DOMINANT_SHARE:
            label, part = labels[int(parts.argmax())], share(parts.max(), 0)
            return say(
                sentence, entity=mode == ENTITIES, label=label, part=part, key=key_text(index)
            )
    return None


def _close(view: TensorView) -> Text | None:
    shares = view.fit.shares
    for index in view.fit.described[: len(shares) - 1]:
        smaller, larger = sorted(shares[index : index + 2])
        if smaller >= CLOSE_SHARES * larger:
            return say(
                "The shares of {a} and {b} are close, so a small change in the data could swap or "
                "mix them.",
                a=key_text(index),
                b=key_text(index + 1),
            )
    return None


def _alike(view: TensorView) -> Text | None:
    count, (entities, indicators, _) = len(view.fit.described), view.fit.overlaps
    sentences = (
        "{a} and {b} concern much the same entities, so read {b} as a correction to {a}.",
        "{a} and {b} are much the same mix of indicators, so read {b} as a correction to {a}.",
    )
    for sentence, cosines in zip(sentences, (entities, indicators), strict=True):
        for a, b in np.argwhere(np.triu(np.abs(cosines[:count, :count]), 1) >= ALIKE):
            return say(sentence, a=key_text(a), b=key_text(b))
    return None


def unbalanced(fit: TensorFit) -> Text | None:
    panel = fit.panel
    entities, periods = list(panel.lost_entities), list(panel.lost_periods)
    if not entities and not periods:
        return None
    return say(
        "The panel is unbalanced, and a tensor needs every entity in every period. Leaving out "
        "{e:{e:one entity|# entities} ({entities}){t: and |}|}{t:{t:one period|# periods} "
        "({periods})|} keeps {kept} of {total} rows.",
        e=len(entities),
        entities=brief_listing(entities, 60, 4),
        t=len(periods),
        periods=brief_listing(periods, 60, 4),
        kept=len(panel.entities) * len(panel.periods),
        total=fit.data.n_rows,
    )


def left_out(view: TensorView) -> list[Text | None]:
    fit, balance = view.fit, unbalanced(view.fit)
    options = fit.data.options
    lost = options.exclude or options.columns or any(note.loss for note in fit.data.notes)
    told = losses(fit.data) if lost or not balance else []
    removed = {
        "period": "Each period's means were removed, so trends that all share do not show.",
        "entity": "Each entity's means were removed, so lasting differences do not show.",
    }.get(fit.options.center)
    left = 1 - fit.cumulative[-1]
    rest = say(
        "What is kept misses {share} of the {center:period=differences between "
        "entities|overall=variation|entity=changes within entities|none=sum of squares}{see:fit}."
        if left > 1e-9
        else "What is kept reproduces the panel exactly.",
        share=view.share(left),
        center=view.fit.options.center,
    )
    return [*told, balance, say(removed or ""), rest]
