"""How well the components fit the panel, and why that is not tested."""

import numpy as np

from pcareport.core.naming import key
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.numbers import share
from pcareport.document.text import See, Text, say
from pcareport.methods.tensor.report import findings
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting.wording import (
    Row,
    columns,
    level,
    more_components,
    paragraph,
    plural,
    rows,
    spelled,
)

MOST_SHARES = 10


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
        rule = say(
            "The search stopped after {n} components, short of {target}.",
            n=spelled(study.kept),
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
