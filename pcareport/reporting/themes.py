"""The components by theme."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats, largest_in_turn
from pcareport.core.categories import FoldedComponents
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Figure, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import as_text, say
from pcareport.document.wording import about_bold, capped, if_cut, plain
from pcareport.reporting.blocks import Row, bold_if, columns, figure_of, table_of
from pcareport.reporting.cautions import on_chance
from pcareport.reporting.presenter import Presenter

MOST_DRAWN, MOST_PRINTED = 8, 20
_CUT = "Shown are the {n} of {total} themes that follow these components most closely."


def _correlations(view: Presenter, indices: Sequence[int]) -> Floats:
    components = view.fit.extended(max(indices) + 1)
    return FoldedComponents.of(components, view.fit.folding).correlations[:, indices]


def table(view: Presenter) -> Table | None:
    themes, indices = view.namer.folded.themes, [*view.tabled, *view.contrasts]
    if len(themes) < 2:
        return None
    means = themes.mean_squares(_correlations(view, indices))
    shown = largest_in_turn(means, capped(len(themes), MOST_PRINTED))
    leading = [themes.leading(view.namer.folded.loadings(i))[:3] for i in indices]

    def row(t: int) -> Row:
        cells = (bold_if(t in own, fixed(x)) for x, own in zip(means[t], leading, strict=True))
        return [as_text(themes.names[t]), count(len(themes.members[t])), *cells]

    return table_of(
        "themes",
        "Each theme's mean R² on each component",
        columns("Theme", "Variables") + view.headers_of(indices),
        map(row, shown),
        say("A variable's R² is the share of its variation that the component carries."),
        about_bold("Each component's leading themes are in bold."),
        None if view.brief else on_chance(view, indices),
        if_cut(len(shown), len(themes), _CUT),
    )


def make_up(view: Presenter, indices: Sequence[int]) -> Figure | None:
    """None unless themes cover most of the variables."""
    themes = view.namer.folded.themes
    if len(themes) < 3 or 2 * sum(map(len, themes.members)) < len(view.namer.folded.variables):
        return None
    means = themes.mean_squares(_correlations(view, list(indices)))
    shown = largest_in_turn(means, min(len(themes), MOST_DRAWN + 2 * (len(themes) <= 10)))
    shown.sort(key=lambda t: (means[t].argmax(), -means[t].max()))
    rows, heads = tuple(themes.names[t] for t in shown), tuple(map(view.keyed, indices))
    chart = Heatmap(rows, heads, np.asarray(means[shown]), plain("Share carried"))
    alt = say("Heat map of each theme's mean R² on each component.")
    note = say("Each figure is the share of a theme's variation that the component carries.")
    cut = if_cut(len(shown), len(themes), _CUT)
    return figure_of(
        "make-up", "How closely each theme follows each component", alt, (chart,), note, cut
    )
