"""The tables of a PCA in full, for the data exports."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.compose.sections.dimensions import intervals
from pcareport.compose.subject import Subject
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind


def sheet(
    name: str, header: str, labels: Sequence[str], values: Mapping[str, tuple[Kind, Floats]]
) -> Sheet:
    """A column of labels, and columns of numbers with their kinds."""
    kinds, numbers = zip(*values.values(), strict=True)
    return Sheet(name, (header, *values), (None, *kinds), lambda: iter([[labels, *numbers]]))


def by_row(
    name: str, data: Dataset, headers: Sequence[str], measure: Callable[[Block], Floats]
) -> Sheet:
    """Each row's label, and the numbers that `measure` gives for it."""

    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        for block in data.rows:
            yield [block.labels.take(np.arange(len(block))), *measure(block).T]

    label = data.id_column or (data.time.column if data.time and not data.cluster else "Row")
    kind: Kind = "significant"
    return Sheet(name, (label, *headers), (None, *[kind] * len(headers)), batches)


def sheets(subject: Subject) -> list[Sheet]:
    study, components = subject.study, subject.study.components
    titles = [str(subject.title(index)) for index in range(study.kept)]

    def by_component(name: str, kind: Kind, values: Floats) -> Sheet:
        numbers = {title: (kind, column) for title, column in zip(titles, values.T, strict=True)}
        return sheet(name, "Variable", subject.labels, numbers)

    def scores(block: Block) -> Floats:
        return components.scores(block.values)

    return [
        *([by_row("Scores", study.data, titles, scores)] if study.data else []),
        _eigenvalues(subject),
        by_component("Loadings", "significant", components.loadings),
        by_component("Correlations", "significant", components.correlations),
        by_component("Weights", "significant", components.weights),
        by_component("Contributions", "share", components.contributions),
        _variables(subject),
    ]


def _eigenvalues(subject: Subject) -> Sheet:
    decomposition = subject.study.decomposition
    values: dict[str, tuple[Kind, Floats]] = {
        "Eigenvalue": ("significant", decomposition.values),
        "Share": ("share", decomposition.shares),
        "Cumulative": ("share", decomposition.cumulative),
    }
    for form, limits in intervals(subject).items():
        values[f"{form} lower"] = ("significant", limits.lower)
        values[f"{form} upper"] = ("significant", limits.upper)
    labels = [str(subject.axis_title(index)) for index in range(decomposition.rank)]
    return sheet("Eigenvalues", "Component", labels, values)


def _variables(subject: Subject) -> Sheet:
    study = subject.study
    values = {"Std. dev.": study.moments.sd, "Scale": study.components.scale}
    if study.data:
        shape = study.descriptives
        values = {"Mean": study.moments.mean, **values}
        values |= {"Minimum": shape.minimum, "Maximum": shape.maximum, "Skewness": shape.skewness}
    values["Communality"] = study.components.communalities
    if study.inference.adequacy:
        values["KMO"] = study.inference.adequacy.by_variable
    return sheet(
        "Variables",
        "Variable",
        subject.labels,
        {header: ("significant", column) for header, column in values.items()},
    )
