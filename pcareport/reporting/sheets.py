"""The tables of a PCA in full, for the data exports."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.naming import key
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.text import say
from pcareport.reporting.names import component_title
from pcareport.reporting.sections.dimensions import intervals
from pcareport.reporting.subject import Subject

Columns: TypeAlias = dict[str, tuple[Kind, Floats]]  # by header


def sheet(name: str, about: str, header: str, labels: Sequence[str], values: Columns) -> Sheet:
    """A column of labels, and columns of numbers with their kinds."""
    kinds, numbers = zip(*values.values(), strict=True)
    return Sheet(name, (header, *values), (None, *kinds), lambda: iter([[labels, *numbers]]), about)


def in_own_units(values: Mapping[str, Floats]) -> Columns:
    return {header: ("significant", column) for header, column in values.items()}


def label_header(data: Dataset) -> str:
    return data.label_header or str(say("Row"))


def by_row(
    name: str,
    about: str,
    data: Dataset,
    kinds: Mapping[str, Kind],
    measure: Callable[[Block], Floats],
) -> Sheet:
    """Each row's label, and the numbers that `measure` gives for it under these headers."""

    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        for block in data.rows:
            yield [block.labels.take(np.arange(len(block))), *measure(block).T]

    return Sheet(name, (label_header(data), *kinds), (None, *kinds.values()), batches, about)


def score_sheet(
    data: Dataset, components: Components, names: Sequence[str], scores: Callable[[Block], Floats]
) -> Sheet:
    titles = [component_title(index, name) for index, name in enumerate(names)]
    kinds: dict[str, Kind] = dict.fromkeys(map(str, titles), _kind(components))
    for index in range(len(names)):
        kinds[str(say("{key} in standard deviations", key=say(key(index))))] = "fixed"

    def both(block: Block) -> Floats:
        found = scores(block)
        return np.hstack([found, components.z_scores(found)])

    about = "Each row's scores, as computed and in the standard deviations that the report quotes"
    return by_row("Scores", about, data, kinds, both)


def _kind(components: Components) -> Kind:
    """Scores and loadings have a known size only if the variables are standardized."""
    return "fixed" if np.allclose(components.spread, 1) else "significant"


def sheets(subject: Subject) -> list[Sheet]:
    study, components = subject.study, subject.study.components
    titles = [str(subject.title(index)) for index in range(study.kept)]

    def by_component(name: str, about: str, kind: Kind, values: Floats) -> Sheet:
        numbers = {title: (kind, column) for title, column in zip(titles, values.T, strict=True)}
        return sheet(name, about, "Variable", subject.labels, numbers)

    def scores(block: Block) -> Floats:
        return components.scores(block.values)

    return [
        *([score_sheet(study.data, components, subject.names, scores)] if study.data else []),
        _eigenvalues(subject),
        by_component(
            "Loadings",
            "Eigenvectors times the roots of their eigenvalues, after any rotation",
            _kind(components),
            components.loadings,
        ),
        by_component(
            "Correlations", "Of the variables with the components", "fixed", components.correlations
        ),
        by_component(
            "Weights",
            "What each centered and scaled variable is multiplied by in a score",
            _kind(components),
            components.weights,
        ),
        by_component(
            "Contributions",
            "Each variable's share of a component's squared loadings",
            "share",
            components.contributions,
        ),
        _variables(subject),
    ]


def _eigenvalues(subject: Subject) -> Sheet:
    decomposition = subject.study.decomposition
    kind = _kind(subject.study.components)
    values: Columns = {
        "Eigenvalue": (kind, decomposition.values),
        "Share": ("share", decomposition.shares),
        "Cumulative": ("share", decomposition.cumulative),
    }
    for form, limits in intervals(subject).items():
        values[f"{form} lower"] = (kind, limits.lower)
        values[f"{form} upper"] = (kind, limits.upper)
    labels = [str(subject.axis_title(index)) for index in range(decomposition.rank)]
    return sheet(
        "Eigenvalues", "Every eigenvalue, with its share and intervals", "Component", labels, values
    )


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
    about = "Descriptive statistics, and how well the components carry each variable"
    return sheet("Variables", about, "Variable", subject.labels, in_own_units(values))
