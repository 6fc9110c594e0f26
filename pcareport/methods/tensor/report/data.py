"""The panel, and how it was prepared."""

from collections.abc import Callable

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.nodes import Section
from pcareport.document.numbers import significant
from pcareport.document.text import Text, join, say
from pcareport.document.wording import in_units, plural, say_if
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.report import findings
from pcareport.methods.tensor.report.modes import INDICATORS, TensorView, printed
from pcareport.reporting import notes
from pcareport.reporting.blocks import Cells, Row, bullets, by_column, paragraph, section_of
from pcareport.reporting.sections.data import unit_cells
from pcareport.reporting.steps import WORDS, common_step

_SCALINGS = {
    True: "Each is divided by its root mean square over the whole panel, so that all count equally "
    "whatever their units.",
    False: "They keep their units, so those with larger values count more.",
    None: "Each is divided by a scale that the analyst chose.",
}
_CENTERINGS = {
    "period": "Each indicator is centered on its mean across the entities in each period.",
    "overall": "Each indicator is centered on its mean over all entities and periods.",
    "entity": "Each indicator is centered on each entity's own mean over the periods.",
    "none": "The indicators are not centered, so the components also describe their levels.",
}


def extent(fit: TensorFit) -> Text:
    e, p, t = fit.panel.values.shape
    one = "{e} entities × {p} indicators × 1 period"
    many = "{e} entities × {p} indicators × {t} periods, {first} to {last}"
    return plural(
        t, one, many, e=e, p=p, t=t, first=fit.panel.periods[0], last=fit.panel.periods[-1]
    )


def preparation(fit: TensorFit) -> Text:
    step = WORDS[common_step(fit.variables)].tag
    entering = "Every indicator enters as its {step}."
    scaling = _SCALINGS[fit.options.scale if isinstance(fit.options.scale, bool) else None]
    return join(
        [say_if(step, entering, step=step), say(_CENTERINGS[fit.options.center]), say(scaling)]
    )


def section(view: TensorView) -> Section:
    fit, (shown, cut) = view.fit, printed(view, INDICATORS)
    source = say("The panel has {extent}{see:descriptives}.", extent=extent(fit))
    # The note on a panel is about the units of the tests, of which there are none here.
    told = [notes.describe(note) for note in fit.data.notes if note.code != "panel"]
    values = [fit.panel.values[:, j] for j in shown]

    def column(measure: Callable[[Floats], float]) -> Row:
        return [in_units(measure(each), each.std(ddof=1) or 1) for each in values]

    cells: Cells = {
        "Indicator": map(view.label, shown),
        "Unit": unit_cells([fit.variables[j] for j in shown]),
        "Mean": column(np.mean),
        "Std. dev.": column(lambda each: each.std(ddof=1)),
        "Minimum": column(np.min),
        "Maximum": column(np.max),
        "Scale": map(significant, fit.scale[shown]),
    }
    table = by_column(
        "descriptives", "Descriptive statistics, over all entities and periods", cells, cut
    )
    decisions = bullets([*told, findings.unbalanced(fit)])
    return section_of("data", "The data", paragraph(source, preparation(fit)), decisions, table)
