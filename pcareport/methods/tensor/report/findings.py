"""The first page of a tensor PCA."""

import numpy as np

from pcareport.core.naming import key
from pcareport.document.nodes import Figure, Node, Paragraph, Table
from pcareport.document.numbers import share
from pcareport.document.text import See, Text, join, say
from pcareport.methods.tensor.fit.study import TensorStudy
from pcareport.methods.tensor.report.course import course, strength_lines
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting import first_page
from pcareport.reporting.cautions import overweight
from pcareport.reporting.first_page import losses
from pcareport.reporting.wording import (
    Row,
    columns,
    fitting,
    level,
    listing,
    more_components,
    plural,
    rows,
)

DRIVING_SHARE = 0.5
FEWEST_FOR_A_DRIVER = 5  # among fewer, half is no more than a fair part
CLOSE_SHARES = 0.9
ALIKE = 0.9  # the cosine between two components' vectors in one mode
TABLE_CHARACTERS = 600

_VARIATION = {
    "period": "the differences between entities",
    "overall": "the variation",
    "entity": "the changes within entities",
    "none": "the sum of squares",
}


def variation(subject: TensorSubject) -> Text:
    """What the shares are shares of."""
    return say(_VARIATION[subject.study.options.center])


def drafts(subject: TensorSubject) -> first_page.Drafts:
    opening: list[Node] = [
        Paragraph(lead(subject), "lead"),
        *warnings(subject),
        components_table(subject),
    ]
    closing = first_page.closing(on_trust(subject), left_out(subject))
    if len(subject.study.panel.periods) > 1:
        yield [*opening, _strengths(subject), *closing]
    yield [*opening, *closing]


def lead(subject: TensorSubject) -> Text:
    study = subject.study
    if study.falls_short:
        return say(
            "No few components sum up this panel: the first {n} carry {total} of {variation}, "
            "short of the {target} asked for. The first carries {share}.",
            n=study.kept,
            total=subject.total,
            variation=variation(subject),
            target=level(study.options.keep),
            share=subject.share(study.shares[0]),
        )
    return plural(
        study.kept,
        "One component, “{first}”, carries {total} of {variation} in this panel.",
        "The panel reduces to {n} components, which carry {total} of {variation}. The first, "
        "“{first}”, carries {share}.",
        first=subject.names[0],
        total=subject.total,
        variation=variation(subject),
        share=subject.share(study.shares[0]),
    )


def unconverged(study: TensorStudy) -> Text | None:
    keys = [say(key(index)) for index, term in enumerate(study.terms) if not term.converged]
    if not keys:
        return None
    return say(
        "The search for {keys} did not converge, as happens when several patterns fit almost "
        "equally well. The shares are right for what was found, but do not rely on its details.",
        keys=listing(keys),
    )


def warnings(subject: TensorSubject) -> list[Paragraph]:
    study, found = subject.study, [unconverged(subject.study)]
    if heavy := overweight(study.spread):
        found.append(
            say(
                "The indicators are not standardized, and {indicator} alone supplies {share} of "
                "{variation}, so the result is mostly about that one indicator.",
                indicator=subject.labels[heavy[0]],
                share=share(heavy[1]),
                variation=variation(subject),
            )
        )
    return [Paragraph(text, "caution") for text in found if text]


def components_table(subject: TensorSubject) -> Table:
    study = subject.study

    def few(index: int, sign: int) -> Text:
        labels = [study.panel.entities[i] for i in subject.highest(index, 3, sign)]
        return join(labels[: fitting(labels, 32)], "; ")

    cells: list[Row] = [
        [
            subject.title(index),
            subject.share(study.shares[index]),
            few(index, 1),
            few(index, -1),
            course(study, index).brief,
        ]
        for index in subject.described
    ]
    shown = fitting([" ".join(map(str, row)) for row in cells], TABLE_CHARACTERS)
    cells = cells[:shown]
    if more := study.kept - shown:
        others = more_components(more)
        cells.append([others, subject.share(study.shares[shown:].sum()), None, None, None])
    built = any(index not in study.given_names for index in range(shown))
    note = [
        say(
            "A component is a mix of indicators, a score for each entity, and a strength in each "
            "period. Where the strength is negative, highest and lowest change places."
        ),
        say("Names list the indicators that weigh most, with “versus” between opposite signs.")
        if built
        else None,
    ]
    headers = columns("Component", "Share", "Highest", "Lowest", "Over time")
    return Table("components", say("The components"), headers, rows(cells), join(note))


def _strengths(subject: TensorSubject) -> Figure:
    chart = strength_lines(subject.study, subject.described)
    told = [
        say("{key}: {course}", key=say(key(index)), course=course(subject.study, index).sentence)
        for index in subject.described
    ]
    alt = join([say("Line chart of the strengths."), *told])
    return Figure("over-time", say("Strength over time"), str(alt), (chart,))


def on_trust(subject: TensorSubject) -> list[Text]:
    untested = say(
        "This is a description of these data. No test says that the components are more than "
        "chance, and the shares have no margins of error{see}.",
        see=See("tests"),
    )
    drivers = [text for index in subject.described if (text := driven(subject, index))]
    return [text for text in (untested, *drivers[:2], _close(subject), _alike(subject)) if text]


def driven(subject: TensorSubject, index: int) -> Text | None:
    """One entity or one period that is most of a component."""
    study = subject.study
    sentences = (
        "One entity, {label}, supplies {part} of {key}, so it says less about the others.",
        "One period, {label}, supplies {part} of {key}, so it says less about the others.",
    )
    modes = (study.scores, study.panel.entities), (study.strengths, study.panel.periods)
    for sentence, (values, labels) in zip(sentences, modes, strict=True):
        parts = values[:, index] ** 2 / len(labels)
        if len(labels) >= FEWEST_FOR_A_DRIVER and parts.max() > DRIVING_SHARE:
            label, part = labels[parts.argmax()], share(parts.max(), 0)
            return say(sentence, label=label, part=part, key=say(key(index)))
    return None


def _close(subject: TensorSubject) -> Text | None:
    shares = subject.study.shares
    for index in subject.described[: len(shares) - 1]:
        smaller, larger = sorted(shares[index : index + 2])
        if smaller >= CLOSE_SHARES * larger:
            return say(
                "The shares of {a} and {b} are close, so a small change in the data could swap or "
                "mix them.",
                a=say(key(index)),
                b=say(key(index + 1)),
            )
    return None


def _alike(subject: TensorSubject) -> Text | None:
    count, (entities, indicators, _) = len(subject.described), subject.study.overlaps
    sentences = (
        "{a} and {b} concern much the same entities, so read {b} as a correction to {a}.",
        "{a} and {b} are much the same mix of indicators, so read {b} as a correction to {a}.",
    )
    for sentence, cosines in zip(sentences, (entities, indicators), strict=True):
        for a, b in np.argwhere(np.triu(np.abs(cosines[:count, :count]), 1) >= ALIKE):
            return say(sentence, a=say(key(a)), b=say(key(b)))
    return None


def unbalanced(study: TensorStudy) -> Text | None:
    panel = study.panel
    entities, periods = list(panel.lost_entities), list(panel.lost_periods)
    if not entities and not periods:
        return None
    lost = [
        plural(len(labels), one, many, labels=listing(labels, min(fitting(labels[:5], 60), 4)))
        for labels, one, many in (
            (entities, "one entity ({labels})", "{n} entities ({labels})"),
            (periods, "one period ({labels})", "{n} periods ({labels})"),
        )
        if labels
    ]
    return say(
        "The panel is unbalanced, and a tensor needs every entity in every period. Leaving out "
        "{lost} keeps {kept} of {total} rows.",
        lost=listing(lost),
        kept=len(panel.entities) * len(panel.periods),
        total=study.data.n_rows,
    )


def left_out(subject: TensorSubject) -> list[Text]:
    study, balance = subject.study, unbalanced(subject.study)
    options = study.data.options
    lost = options.exclude or options.columns or any(note.loss for note in study.data.notes)
    told = losses(study.data) if lost or not balance else []
    removed = {
        "period": "Each period's means were removed, so trends that all share do not show.",
        "entity": "Each entity's means were removed, so lasting differences do not show.",
    }.get(study.options.center)
    left = 1 - study.cumulative[-1]
    rest = say(
        "What is kept misses {share} of {variation}{see}."
        if left > 1e-9
        else "What is kept reproduces the panel exactly.",
        share=subject.share(left),
        variation=variation(subject),
        see=See("fit"),
    )
    return [text for text in (*told, balance, say(removed or ""), rest) if text]
