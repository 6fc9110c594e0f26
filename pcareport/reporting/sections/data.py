"""The data: where they came from, what was decided about them, and what they look like."""

import numpy as np

from pcareport.core.matrix import Matrix
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Bullets, Figure, Node, Section, Table
from pcareport.document.numbers import Number, fixed
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.reporting import notes
from pcareport.reporting.names import common_step
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import columns, in_units, paragraph, rows

SKEWED = 2.0

_STEPS = {
    "log": "Every variable enters as its natural logarithm.",
    "diff": "Every variable enters as its change from one period to the next.",
    "logdiff": "Every variable enters as the change in its logarithm, which is close to its "
    "growth rate.",
}


def section(subject: Subject) -> Section:
    data = subject.study.data
    blocks: list[Node] = [paragraph(_source(subject), preprocessing(subject), _scaling(subject))]
    if data and data.notes:
        blocks.append(Bullets(tuple(map(notes.describe, data.notes))))
    if data or not _is_correlation_matrix(subject):
        blocks.append(descriptives(subject))
    blocks.append(paragraph(_skewness(subject), _closest_pair(subject)))
    if len(subject.labels) > 2:
        blocks.append(heat_map(subject))
    return Section("data", say("The data"), tuple(blocks))


def _is_correlation_matrix(subject: Subject) -> bool:
    return isinstance(subject.study.source, Matrix) and subject.study.source.is_correlation


def _source(subject: Subject) -> Text:
    source, p = subject.study.source, len(subject.labels)
    if isinstance(source, Matrix):
        sentence = (
            "The input is a correlation matrix of {p} variables, from {n} observations."
            if source.is_correlation
            else "The input is a covariance matrix of {p} variables, from {n} observations."
        )
        return say(sentence, p=p, n=source.n)
    return say(
        "The analysis covers {n} observations of {p} variables{see}.",
        n=source.n_rows,
        p=p,
        see=See("descriptives"),
    )


def preprocessing(subject: Subject) -> Text | None:
    step = common_step(subject.study.variables)
    return say(_STEPS[step]) if step else None


def _scaling(subject: Subject) -> Text:
    scale = subject.study.options.scale
    if subject.study.pair_weights and isinstance(scale, bool):
        return say(
            "The variables are standardized before the pairs of observations are weighted."
            if scale
            else "The variables keep their units, so those that vary more count more."
        )
    if scale is True or (scale is False and _is_correlation_matrix(subject)):
        return say(
            "The variables are standardized, so that each counts equally whatever its unit: this "
            "is the normalized analysis, of the correlation matrix."
        )
    if scale is False:
        return say(
            "The variables are centered but keep their units, so those that vary more count more: "
            "this is the centered analysis, of the covariance matrix."
        )
    return say(
        "Each variable is centered and divided by a scale that the analyst chose, so those that "
        "vary more against their scale count more."
    )


def descriptives(subject: Subject) -> Table:
    study = subject.study
    mean, sd = study.moments.mean, study.moments.sd
    cells: dict[str, list[Text | Number | None]] = {
        "Variable": [subject.label(j) for j in subject.printed]
    }
    units = [study.variables[j].unit for j in subject.printed]
    if any(units):
        cells["Unit"] = [as_text(unit) if unit else None for unit in units]
    measures = {"Std. dev.": sd}
    if study.data:
        shape = study.descriptives
        measures = {"Mean": mean, **measures, "Minimum": shape.minimum, "Maximum": shape.maximum}
    if not isinstance(study.options.scale, bool):
        measures["Scale"] = study.decomposition.scale
    for header, values in measures.items():
        spreads = values if header == "Scale" else sd
        cells[header] = [in_units(values[j], spreads[j]) for j in subject.printed]
    if study.data:
        cells["Skewness"] = [fixed(value) for value in shape.skewness[subject.printed]]
    notes_below = [
        say("Means, deviations and skewness are weighted.")
        if study.data and study.data.weighting
        else None,
        say("Filled cells are included.") if study.imputation else None,
    ]
    return Table(
        "descriptives",
        say("Descriptive statistics"),
        columns(*cells),
        rows(zip(*cells.values(), strict=True)),
        join([*notes_below, subject.printed_note]),
    )


def _skewness(subject: Subject) -> Text | None:
    if not subject.study.data:
        return None
    sizes = np.abs(subject.study.descriptives.skewness)
    skewed = np.argsort(-sizes)[: (sizes > SKEWED).sum()].tolist()
    if not skewed:
        return None
    return say(
        "Skewness is beyond ±{limit} in {variables}, where a few extreme values carry much weight.",
        limit=fixed(SKEWED, 0),
        variables=subject.labelled(skewed, 4),
    )


def _closest_pair(subject: Subject) -> Text:
    printed = subject.printed
    correlations = subject.study.moments.correlation(np.array(printed))
    first, second = np.triu_indices(len(printed), 1)
    best = np.argmax(np.abs(correlations[first, second]).round(12))
    if len(subject.labels) == 2:
        sentence = "The correlation between {a} and {b} is {r}."
    elif subject.printed_note:
        sentence = (
            "Among the variables shown, the strongest correlation is {r}, between {a} and {b}{see}."
        )
    else:
        sentence = "The strongest correlation is {r}, between {a} and {b}{see}."
    return say(
        sentence,
        a=subject.label(printed[first[best]]),
        b=subject.label(printed[second[best]]),
        r=fixed(correlations[first[best], second[best]]),
        see=See("correlations"),
    )


def heat_map(subject: Subject) -> Figure:
    correlations = subject.study.moments.correlation(np.array(subject.printed))
    correlations[np.triu_indices(len(correlations))] = np.nan
    labels = tuple(subject.labels[j] for j in subject.printed)
    chart = Heatmap(labels[1:], labels[:-1], correlations[1:, :-1], str(say("Correlation")))
    alt = join([say("Heat map of the correlations between the variables."), _closest_pair(subject)])
    return Figure(
        "correlations",
        say("Correlations between the variables"),
        str(alt),
        (chart,),
        subject.printed_note,
    )
