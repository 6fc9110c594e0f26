"""The panel and its preparation, how well the components fit it, and why nothing is tested."""

import numpy as np

from pcareport.analysis.naming import key
from pcareport.compose import notes
from pcareport.compose.names import STEPS, common_step
from pcareport.compose.tensor import findings
from pcareport.compose.tensor.subject import TensorSubject
from pcareport.compose.wording import (
    Row,
    columns,
    in_units,
    level,
    more_components,
    paragraph,
    plural,
    rows,
)
from pcareport.document.nodes import Bullets, Node, Section, Table
from pcareport.document.numbers import share, significant
from pcareport.document.text import See, Text, as_text, join, say

MOST_SHARES = 10

_CENTERINGS = {
    "period": "Each indicator is centered on its mean across the entities in each period.",
    "overall": "Each indicator is centered on its mean over all entities and periods.",
    "entity": "Each indicator is centered on each entity's own mean over the periods.",
    "none": "The indicators are not centered, so the components also describe their levels.",
}


def extent(subject: TensorSubject) -> Text:
    entities, indicators, periods = subject.members
    return say(
        "{e} entities × {p} indicators × {t} periods, {first} to {last}"
        if len(periods) > 1
        else "{e} entities × {p} indicators × 1 period",
        e=len(entities),
        p=len(indicators),
        t=len(periods),
        first=periods[0],
        last=periods[-1],
    )


def preparation(subject: TensorSubject) -> Text:
    options = subject.study.options
    step = STEPS.get(common_step(subject.study.data.variables) or "")
    if isinstance(options.scale, bool):
        scaling = (
            "Each is divided by its root mean square over the whole panel, so that all count "
            "equally whatever their units."
            if options.scale
            else "They keep their units, so those with larger values count more."
        )
    else:
        scaling = "Each is divided by a scale that the analyst chose."
    entering = say("Every indicator enters as its {step}.", step=say(step)) if step else None
    return join([entering, say(_CENTERINGS[options.center]), say(scaling)])


def data(subject: TensorSubject) -> Section:
    study, shown = subject.study, subject.printed(1)
    source = say("The panel has {extent}{see}.", extent=extent(subject), see=See("descriptives"))
    # The note on a panel is about the units of the tests, of which there are none here.
    told = [notes.describe(note) for note in study.data.notes if note.code != "panel"]
    told += filter(None, [findings.unbalanced(study)])
    units = any(study.data.variables[j].unit for j in shown)
    cells: list[Row] = []
    for j in shown:
        values, unit = study.panel.values[:, j], study.data.variables[j].unit
        measures = values.mean(), values.std(ddof=1), values.min(), values.max()
        cells.append(
            [
                as_text(subject.labels[j]),
                *([as_text(unit) if unit else None] if units else []),
                *(in_units(each, measures[1] or 1) for each in measures),
                significant(study.scale[j]),
            ]
        )
    headers = columns("Indicator", *["Unit"] * units, "Mean", "Std. dev.", "Minimum", "Maximum")
    table = Table(
        "descriptives",
        say("Descriptive statistics, over all entities and periods"),
        headers + columns("Scale"),
        rows(cells),
        shown_note(subject, 1),
    )
    bullets = [Bullets(tuple(told))] if told else []
    blocks: tuple[Node, ...] = (paragraph(source, preparation(subject)), *bullets, table)
    return Section("data", say("The data"), blocks)


def shown_note(subject: TensorSubject, mode: int) -> Text | None:
    sentences = (
        "Shown are the {n} of {total} entities with the most extreme scores.",
        "Shown are the {n} of {total} indicators that load most.",
        "Shown are {n} of {total} periods, evenly spaced.",
    )
    shown, total = len(subject.printed(mode)), len(subject.members[mode])
    if shown == total:
        return None
    exports = say("The Excel and JSON exports hold them all.")
    return join([say(sentences[mode], n=shown, total=total), exports])


def section(subject: TensorSubject) -> Section:
    study, keep = subject.study, subject.study.options.keep
    method = say(
        "The first component is the best single product of entity, indicator and period patterns "
        "that was found. Each later one is fitted to what the earlier ones leave, and its share is "
        "what it adds to them{see}.",
        see=See("shares"),
    )
    if keep >= 1:
        rule = plural(
            study.kept,
            "The analyst asked for one component.",
            "The analyst asked for {n} components.",
        )
    elif study.falls_short:
        rule = plural(
            study.kept,
            "",
            "The search stopped after {n} components, short of {target}.",
            target=level(keep),
        )
    else:
        rule = plural(
            study.kept,
            "One component is enough to reach {target}.",
            "Reaching {target} takes {n} components.",
            target=level(keep),
        )
    blocks: list[Node] = [paragraph(method, rule), shares_table(subject)]
    if study.cumulative[-1] < 1 - 1e-9:
        blocks.append(paragraph(*(_worst(subject, mode) for mode in range(3))))
    return Section("fit", say("How well the components fit"), tuple(blocks))


def shares_table(subject: TensorSubject) -> Table:
    study = subject.study
    cells: list[Row] = [
        [
            subject.title(index) if index in subject.described else say(key(index)),
            subject.share(study.shares[index]),
            subject.share(study.cumulative[index]),
        ]
        for index in range(min(study.kept, MOST_SHARES))
    ]
    if more := study.kept - len(cells):
        others = more_components(more)
        cells.append([others, subject.share(study.shares[MOST_SHARES:].sum()), subject.total])
    return Table(
        "shares",
        say("Shares of {variation}", variation=findings.variation(subject)),
        columns("Component", "Share", "Cumulative"),
        rows([*cells, [say("Residual"), subject.share(1 - study.cumulative[-1]), None]]),
        footer_rows=1,
    )


def _worst(subject: TensorSubject, mode: int) -> Text | None:
    labels, left = subject.members[mode], subject.study.misfits[mode][1]
    sentences = (
        "The entity with the largest part of the residual is {label}, with {part}.",
        "Among the indicators it is {label}, with {part}.",
        "Among the periods it is {label}, with {part}.",
    )
    if len(labels) == 1:
        return None
    parts = (left / left.sum()).round(9)
    part = share(parts.max(), 1 if parts.max() >= 0.001 else 3)
    return say(sentences[mode], label=labels[np.argmax(parts)], part=part)


def tests() -> Section:
    text = say(
        "The Wilks, diagonality and multiplicity tests, and the intervals for eigenvalues, concern "
        "one covariance matrix of independent rows. A tensor's components are not the eigenvectors "
        "of such a matrix, so none of these applies, and none is reported. To test whether the "
        "indicators are related, run an ordinary analysis of the same table, which treats each "
        "entity as a cluster."
    )
    return Section("tests", say("Why there are no tests"), (paragraph(text),))
