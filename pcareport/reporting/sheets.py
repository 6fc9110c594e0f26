"""The tables of a PCA in full, for the data exports."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.components import Components
from pcareport.data import words
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.wording import plain
from pcareport.reporting.categories import Levels
from pcareport.reporting.folded import folded
from pcareport.reporting.names import component_title, key_text
from pcareport.reporting.presenter import Presenter

BATCH_ROWS = 20_000
Columns: TypeAlias = dict[str, tuple[Kind, Floats]]  # by header
_LIMITS = {
    "robust": ("Robust lower", "Robust upper"),
    "textbook": ("Textbook lower", "Textbook upper"),
}


def sheet(name: str, about: str, header: str, labels: Sequence[str], values: Columns) -> Sheet:
    """A column of labels, and columns of numbers with their kinds."""
    kinds, numbers = zip(*values.values(), strict=True)
    return Sheet(name, (header, *values), (None, *kinds), lambda: iter([[labels, *numbers]]), about)


def in_own_units(values: Mapping[str, Floats]) -> Columns:
    return {header: ("significant", column) for header, column in values.items()}


def of_one_kind(kind: Kind, headers: Sequence[str], values: Floats) -> Columns:
    return {header: (kind, column) for header, column in zip(headers, values.T, strict=True)}


def label_header(data: Dataset) -> str:
    return data.label_header or plain("Row")


def by_row(
    name: str,
    about: str,
    data: Dataset,
    columns: Iterable[tuple[str, Kind | None]],
    measure: Callable[[Block, Ints], Iterable[Sequence[str] | Floats]],
    order: Ints | None = None,
) -> Sheet:
    """Each row's keys, and then columns of these headers and kinds.

    `measure` gives them for some rows of a block. Without an `order` those are all of its rows,
    and the blocks are streamed.
    """

    def batches() -> Iterator[list[Sequence[str] | Floats]]:
        parts = ((block, np.arange(len(block))) for block in data.rows)
        if order is not None:
            whole = data.rows.whole()
            parts = ((whole, rows) for rows in np.array_split(order, len(order) // BATCH_ROWS + 1))
        for block, rows in parts:
            yield [*row_keys(data, block, rows).values(), *measure(block, rows)]

    keys = dict.fromkeys([label_header(data), *data.key_columns])
    headers, kinds = zip(*keys.items(), *columns, strict=True)
    verbatim = tuple(header for header, is_text in data.key_columns.items() if is_text)
    return Sheet(name, headers, kinds, batches, about, verbatim)


def row_keys(data: Dataset, block: Block, rows: Ints) -> dict[str, list[str]]:
    """By header: these rows' labels, and the keys by which they merge back onto the source."""
    found = {header: block.labels.key(header, rows) for header in data.key_columns}
    labels = block.labels.take(rows)
    if typed := found.get(data.id_column or ""):  # unless more was added to tell it from others
        pairs = zip(typed, labels, strict=True)
        labels = [
            key if key == label or words.tidy(key) == label else label for key, label in pairs
        ]
    others = {header: cells for header, cells in found.items() if header != label_header(data)}
    return {label_header(data): labels, **others}


def score_sheet(
    data: Dataset,
    components: Components,
    names: Sequence[str],
    scores: Callable[[Block], Floats],
    filled: Callable[[Block], Floats] | None,
) -> Sheet:
    titles = [component_title(index, name) for index, name in enumerate(names)]
    kinds: dict[str, Kind] = dict.fromkeys(map(str, titles), _kind(components))
    for index in range(len(names)):
        kinds[plain("{key} in standard deviations", key=key_text(index))] = "fixed"
    if filled:
        kinds[plain("Filled cells")] = "count"

    def measure(block: Block, _: Ints) -> list[Floats]:
        found = scores(block)
        return [*found.T, *components.z_scores(found).T, *([filled(block)] if filled else [])]

    about = "Each row's scores, as computed and in the standard deviations that the report quotes"
    return by_row("Scores", about, data, kinds.items(), measure)


def _kind(components: Components) -> Kind:
    """Fixed decimals suit scores and loadings only if the variables are standardized."""
    return "fixed" if np.allclose(components.spread, 1) else "significant"


def sheets(view: Presenter) -> list[Sheet]:
    fit, components = view.fit, view.fit.components
    titles, kind = [str(view.title(index)) for index in range(fit.kept)], _kind(components)

    def by_component(name: str, about: str, kind: Kind, values: Floats) -> Sheet:
        labels = view.labels if len(values) == len(view.labels) else folded(view).labels
        return sheet(name, about, "Variable", labels, of_one_kind(kind, titles, values))

    imputation, whole = fit.estimate.imputation, folded(view).fit.components
    filled = imputation.filled_cells if imputation else None
    scores = fit.data and score_sheet(
        fit.data, components, view.names, lambda block: components.scores(block.values), filled
    )
    loadings = "Eigenvectors times the roots of their eigenvalues, after any rotation"
    correlations = "Of the variables with the components"
    weights = "What each centered and scaled variable is multiplied by in a score"
    contributions = "Each variable's share of a component's squared loadings"
    return [
        *([scores] if scores else []),
        _eigenvalues(view),
        by_component("Loadings", loadings, kind, whole.loadings),
        by_component("Correlations", correlations, "fixed", whole.correlations),
        by_component("Weights", weights, kind, components.weights),
        by_component("Contributions", contributions, "share", whole.contributions),
        *_levels(view, titles),
        _variables(view),
    ]


def _levels(view: Presenter, titles: Sequence[str]) -> list[Sheet]:
    found = Levels.of(view, range(view.fit.kept))
    if not len(rows := found.levels):
        return []
    values: Columns = {plain("Share"): ("share", found.shares[rows])}
    values |= of_one_kind("fixed", titles, found.means[rows])
    about = "Each level's share of the rows, and their mean scores in standard deviations"
    return [sheet("Levels", about, "Level", [view.labels[j] for j in rows], values)]


def _eigenvalues(view: Presenter) -> Sheet:
    decomposition = view.fit.decomposition
    kind = _kind(view.fit.components)
    values: Columns = {
        "Eigenvalue": (kind, decomposition.values),
        "Share": ("share", decomposition.shares),
        "Cumulative": ("share", decomposition.cumulative),
    }
    for form, limits in view.fit.inference.eigenvalue_limits.items():
        lower, upper = _LIMITS[form]
        values |= {lower: (kind, limits.lower), upper: (kind, limits.upper)}
    labels = [str(view.axis_title(index)) for index in range(decomposition.rank)]
    return sheet(
        "Eigenvalues", "Every eigenvalue, with its share and intervals", "Component", labels, values
    )


def _variables(view: Presenter) -> Sheet:
    fit = view.fit
    values = {"Std. dev.": fit.moments.sd, "Scale": fit.components.scale}
    if fit.data:
        shape = fit.descriptives
        values = {"Mean": fit.moments.mean, **values}
        values |= {"Minimum": shape.minimum, "Maximum": shape.maximum, "Skewness": shape.skewness}
    values["Communality"] = fit.components.communalities
    if fit.inference.adequacy:
        values["KMO"] = fit.inference.adequacy.by_variable
    about = "Descriptive statistics, and how well the components carry each variable"
    return sheet("Variables", about, "Variable", view.labels, in_own_units(values))
