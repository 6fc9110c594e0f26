"""What the report on a tensor PCA holds, and its sections on the data and the fit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pcareport.arrays import Floats
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import share, significant
from pcareport.document.text import Text, join, say
from pcareport.document.wording import headed, in_units, level, plural, say_if
from pcareport.methods.tensor.fit import terms
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.report import findings, meaning, modes
from pcareport.methods.tensor.report.modes import (
    INDICATORS,
    TensorView,
    members,
    printed,
    tensor_numbers,
)
from pcareport.options.report import ReportOptions
from pcareport.reporting import notes
from pcareport.reporting.blocks import (
    Cells,
    Row,
    bullets,
    by_column,
    columns,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.contract import Contents, from_file, outline
from pcareport.reporting.first_page import other_components
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe, appendix_of
from pcareport.reporting.sections.data import unit_cells
from pcareport.reporting.steps import WORDS, common_step
from pcareport.reporting.subject import subject

_SIZE = "{e} entities × {p} indicators × {several:{t} periods, {first} to {last}|1 period}"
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
MOST_SHARES = 10


def contents(fit: TensorFit, options: ReportOptions | None) -> Contents:
    """A summary, which has no options, says in its lead how the panel was prepared."""
    view = Presenter(fit, options.plane if options else None)
    return Contents(
        source=fit.data,
        recipe=Recipe(fit.options, "tensor", "tensor_pca"),
        title=say("Tensor principal component analysis"),
        subtitle=from_file(_extent(fit, _SIZE), fit.data),
        subject=subject(fit.data),
        lead=join([findings.lead(view), None if options else _preparation(fit)]),
        cautions=findings.warnings(view),
        exhibits=partial(findings.exhibits, view),
        trust=findings.on_trust(view),
        left_out=findings.left_out(view),
        sections=outline(
            view,
            data=_data,
            fit=_fit,
            meaning=meaning.section,
            entities=meaning.entity_map,
            tests=_no_tests,
            appendix=_appendix,
        ),
        tables=lambda: [_shares_table(view), *modes.tables(view)],
        sheets=partial(modes.sheets, view),
        numbers=partial(tensor_numbers, view),
    )


def _appendix(view: TensorView) -> Section:
    search = say(
        "Each is a rank-one term, fitted by least squares to one mode after another and then "
        "subtracted. The search sets out from up to {starts} starts, which come from the singular "
        "vectors of the modes, and takes the best to convergence, in at most {steps} steps. It "
        "may miss a better term.",
        starts=2 * terms.STARTS,
        steps=terms.MOST_STEPS,
    )
    sizes = say(
        "A share is the fall in the residual sum of squares, over the sum of squares of the "
        "prepared panel. The terms need not be orthogonal, so the shares hold in this order only."
    )
    signs = say(
        "The cubes of a component's loadings sum to a positive number. Its strengths are mostly "
        "positive or, where no sign prevails, rise over time. The scores take the sign that "
        "remains."
    )
    methods = headed("Components.", search), headed("Shares.", sizes), headed("Signs.", signs)
    details = section_of("details", "The three modes", *modes.tables(view))
    return appendix_of([details], methods)


def _extent(fit: TensorFit, sentence: str) -> Text:
    (e, p, t), periods = fit.panel.values.shape, fit.panel.periods
    return say(sentence, e=e, p=p, t=t, several=t > 1, first=periods[0], last=periods[-1])


def _preparation(fit: TensorFit) -> Text:
    step = WORDS[common_step(fit.variables)].tag
    entering = "Every indicator enters as its {step}."
    scaling = _SCALINGS[fit.options.scale if isinstance(fit.options.scale, bool) else None]
    return join(
        [say_if(step, entering, step=step), say(_CENTERINGS[fit.options.center]), say(scaling)]
    )


def _data(view: TensorView) -> Section:
    fit, (shown, cut) = view.fit, printed(view, INDICATORS)
    source = _extent(
        fit,
        "The panel has {e} entities × {p} indicators × {several:{t} periods, {first} to {last}|1 "
        "period}{see:descriptives}.",
    )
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
    return section_of("data", "The data", paragraph(source, _preparation(fit)), decisions, table)


def _fit(view: TensorView) -> Section:
    fit, keep = view.fit, view.fit.options.keep
    method = say(
        "The first component is the best single product of entity, indicator and period patterns "
        "that was found. Each later one is fitted to what the earlier ones leave, and its share is "
        "what it adds to them{see:shares}."
    )
    if keep >= 1:
        one, many = "The analyst asked for one component.", "The analyst asked for {n} components."
    elif fit.falls_short:
        one = many = "The search stopped after {n} components, short of {target}."
    else:
        one = "One component is enough to reach {target}."
        many = "Reaching {target} takes {n} components."
    text = paragraph(method, plural(fit.kept, one, many, target=level(keep)))
    worst = join(_worst(view, mode) for mode in range(3)) if fit.cumulative[-1] < 1 - 1e-9 else None
    return section_of("fit", "How well the components fit", text, _shares_table(view), worst)


def _shares_table(view: TensorView) -> Table:
    def row(i: int) -> Row:
        title = view.title(i) if i in view.fit.described else key_text(i)
        return [title, view.share(view.fit.shares[i]), view.share(view.fit.cumulative[i])]

    kept = view.fit.kept
    cells = list(map(row, range(kept if kept <= MOST_SHARES + 1 else MOST_SHARES)))
    cells += other_components(view, view.fit.shares, len(cells), view.kept_share)
    cells.append([say("Residual"), view.share(1 - view.fit.cumulative[-1]), None])
    caption = say(
        "Shares of the {center:period=differences between "
        "entities|overall=variation|entity=changes within entities|none=sum of squares}",
        center=view.fit.options.center,
    )
    headers = columns("Component", "Share", "Cumulative")
    return table_of("shares", caption, headers, cells, footer=1)


def _worst(view: TensorView, mode: int) -> Text | None:
    labels, left = members(view, mode), view.fit.misfits[mode][1]
    sentences = (
        "The entity with the largest part of the residual is {label}, with {part}.",
        "Among the indicators it is {label}, with {part}.",
        "Among the periods it is {label}, with {part}.",
    )
    if len(labels) == 1:
        return None
    parts = (left / left.sum()).round(9)
    part = share(parts.max(), 1 if parts.max() >= 0.001 else 3)
    return say(sentences[mode], label=labels[int(parts.argmax())], part=part)


def _no_tests(view: TensorView) -> Section:
    text = say(
        "The Wilks, diagonality and multiplicity tests, and the intervals for eigenvalues, concern "
        "one covariance matrix of independent rows. A tensor's components are not the eigenvectors "
        "of such a matrix, so none of these applies, and none is reported. To test whether the "
        "indicators are related, run an ordinary analysis of the same table, which treats each "
        "entity as a cluster."
    )
    return section_of("tests", "Why there are no tests", paragraph(text))
