"""A typology in full: its sheets for Excel and CSV, and its numbers for JSON."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.wording import plain
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.methods.typology.fit.profiles import Classifier
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.reproduce import MOST_SCORES, provenance
from pcareport.reporting.sheets import Columns, by_row, of_one_kind, sheet
from pcareport.results.frames import row_labels


def class_sheet(
    data: Dataset, classifier: Classifier, names: Sequence[str], scores: Callable[[Block], Floats]
) -> Sheet:
    """Each row's class. A row without scores has none."""
    named = np.array([*names, ""], object)

    def columns(block: Block, _: Ints) -> list[Sequence[str] | Floats]:
        classes, distances = classifier.classify(scores(block))
        unknown = np.isnan(distances)
        texts = named[np.where(unknown, -1, classes)].tolist()
        return [np.where(unknown, np.nan, classes + 1), texts, distances]

    kinds: dict[str, Kind | None] = {
        plain("Class"): "count",
        plain("Class name"): None,
        plain("Distance from its center"): "fixed",
    }
    return by_row("Classes", "Each row's class", data, kinds.items(), columns)


def class_sheets(view: ClassView) -> list[Sheet]:
    typology = view.typology
    titles = [str(view.title(c)) for c in view]
    sizes: Columns = {
        "Members": ("count", typology.profiles.rows.astype(float)),
        "Share": ("share", typology.profiles.shares),
        "Stability": ("fixed", typology.stability),
    }
    means = of_one_kind("significant", [*titles, plain("All")], view.levels.T)
    means["Explained"] = "share", typology.profiles.explained
    scores = typology.pca.components.scores
    return [
        class_sheet(typology.data, typology.classifier, view.names, lambda b: scores(b.values)),
        sheet("Class sizes", "Each class's size and stability", "Class", titles, sizes),
        sheet("Profiles", "The classes' means, in own units", "Variable", view.labels, means),
    ]


def typology_numbers(view: ClassView) -> dict[str, Any]:
    """The rows are left to the CSV export when they are very many."""
    typology = view.typology
    numbers = {
        **provenance("typology", typology.data, typology.options),
        "n_classes": len(typology),
        "natural": typology.natural,
        "n_natural": typology.n_natural,
        "explained": typology.explained,
        "columns": [column.name for column in typology.columns],
        "classes": [
            {
                "class": c + 1,
                "name": view.names[c],
                "members": int(typology.profiles.rows[c]),
                "share": typology.profiles.shares[c],
                "stability": typology.stability[c],
                "center": view.shown(typology.classifier.centers)[c],
                "means": view.levels[c],
                "typical": {"labels": view.typical(c)},
            }
            for c in view
        ],
        "borders": [
            {"classes": [b.first + 1, b.second + 1], "distance": b.distance, "gap": b.is_gap}
            for b in typology.cut.separation.borders
        ],
        "pca": pca_numbers(view.pca),
    }
    if typology.data.n_rows <= MOST_SCORES // 10:
        numbers["membership"] = {"labels": row_labels(typology.data), "class": typology.classes + 1}
    return numbers
