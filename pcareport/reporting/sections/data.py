"""The data: where they came from, what was decided about them, and what they look like."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.model import Variable
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import if_cut, in_units, plain, say_if, whole_tables
from pcareport.reporting import notes
from pcareport.reporting.blocks import (
    Cells,
    Row,
    bullets,
    by_column,
    figure_of,
    paragraph,
    section_of,
)
from pcareport.reporting.folded import associations, folded, n_variables
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.steps import entering

SKEWED = 2.0


def section(view: Presenter) -> Section:
    data, told = view.fit.data, view.description
    size = "The analysis covers {n} observations of {p} variables{see:descriptives}."
    source = told.source or say(size, n=data.n_rows if data else 0, p=n_variables(view))
    return section_of(
        "data",
        "The data",
        paragraph(source, entering(view.fit.variables), told.scaling),
        bullets(map(notes.describe, data.notes)) if data else None,
        descriptives(view) if told.descriptives else None,
        paragraph(_skewness(view) if told.descriptives else None, _closest_pair(folded(view))),
        heat_map(view) if n_variables(view) > 2 else None,
    )


def descriptives(view: Presenter) -> Table | None:
    fit, whole = view.fit, folded(view)
    shown = [int(fit.folding.firsts[j]) for j in whole.printed if not fit.folding.split[j]]
    if not shown:
        return None
    sd = fit.moments.sd
    scale = fit.decomposition.scale
    shape = fit.descriptives if fit.data else None

    def column(values: Floats, spreads: Floats = sd) -> Row:
        return [in_units(values[j], spreads[j]) for j in shown]

    cells: Cells = {
        "Variable": map(view.label, shown),
        "Unit": unit_cells([fit.variables[j] for j in shown]),
        "Mean": column(fit.moments.mean) if shape else None,
        "Std. dev.": column(sd),
        "Minimum": column(shape.minimum) if shape else None,
        "Maximum": column(shape.maximum) if shape else None,
        "Scale": column(scale, scale) if view.description.shows_scales else None,
        "Skewness": map(fixed, shape.skewness[shown]) if shape else None,
    }
    weighted = say_if(
        fit.data and fit.data.weighting, "Means, deviations and skewness are weighted."
    )
    split = say_if(fit.folding.split.any(), "The categories have a table of their own{see:levels}.")
    remarks = weighted, view.description.descriptives_note, whole.printed_note, split
    return by_column("descriptives", "Descriptive statistics", cells, *remarks)


def unit_cells(variables: Sequence[Variable]) -> Row | None:
    units: Row = [as_text(each.unit) if each.unit else None for each in variables]
    return units if any(units) else None


def _skewness(view: Presenter) -> Text | None:
    if not view.fit.data:
        return None
    numbers = [each.category is None for each in view.fit.variables]
    sizes = np.abs(view.fit.descriptives.skewness) * numbers
    skewed = np.argsort(-sizes)[: (sizes > SKEWED).sum()].tolist()
    return say_if(
        skewed,
        "Skewness is beyond ±{limit} in {variables}, where a few extreme values carry much weight.",
        limit=fixed(SKEWED, 0),
        variables=view.labelled(skewed, 4),
    )


def _drawn(view: Presenter) -> list[int]:
    """A figure has no more room when the tables are printed in full."""
    with whole_tables(False):
        return view.printed


def _closest_pair(view: Presenter) -> Text:
    shown = _drawn(view)
    correlations, mixed = associations(view, shown)
    first, second = np.triu_indices(len(correlations), 1)
    best = np.argmax(np.abs(correlations[first, second]).round(12))
    a, b = (view.label(shown[side[best]]) for side in (first, second))
    sentence = (
        "The {mixed:association|correlation} between {a} and {b} is {r}."
        if len(view.labels) == 2
        else "{cut:Among the variables shown, the|The} strongest "
        "{mixed:association|correlation} is {r}, between {a} and {b}{see:correlations}."
    )
    r = fixed(correlations[first[best], second[best]])
    return say(sentence, a=a, b=b, r=r, mixed=bool(mixed), cut=len(shown) < len(view.labels))


def heat_map(view: Presenter) -> Figure:
    shown = _drawn(view := folded(view))
    correlations, mixed = associations(view, shown)
    correlations[np.triu_indices(len(correlations))] = np.nan
    labels = tuple(view.labels[j] for j in shown)
    chart = Heatmap(labels[1:], labels[:-1], correlations[1:, :-1], plain("Correlation"))
    alt = join([say("Heat map of the correlations between the variables."), _closest_pair(view)])
    cut = "Shown are the {n} of {total} variables that load most on the first components."
    note = if_cut(len(shown), len(view.labels), cut)
    return figure_of(
        "correlations", "Correlations between the variables", alt, (chart,), mixed, note
    )
