"""What the report on a tensor PCA holds."""

from functools import partial

from pcareport.document.nodes import Section
from pcareport.document.text import join, say
from pcareport.document.wording import headed
from pcareport.methods.tensor.fit import terms
from pcareport.methods.tensor.fit.model import TensorFit
from pcareport.methods.tensor.report import data, findings, meaning, modes, shares
from pcareport.methods.tensor.report.modes import TensorView, tensor_numbers
from pcareport.options.report import ReportOptions
from pcareport.reporting.blocks import section_of
from pcareport.reporting.contract import Contents, from_file, outline
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe, appendix_of
from pcareport.reporting.subject import subject


def contents(fit: TensorFit, options: ReportOptions | None) -> Contents:
    """A summary, which has no options, says in its lead how the panel was prepared."""
    view = Presenter(fit, options.plane if options else None)
    return Contents(
        source=fit.data,
        recipe=Recipe(fit.options, "tensor", "tensor_pca"),
        title=say("Tensor principal component analysis"),
        subtitle=from_file(data.extent(fit), fit.data),
        subject=subject(fit.data),
        lead=join([findings.lead(view), None if options else data.preparation(fit)]),
        cautions=findings.warnings(view),
        exhibits=partial(findings.exhibits, view),
        trust=findings.on_trust(view),
        left_out=findings.left_out(view),
        sections=outline(
            view,
            data=data.section,
            fit=shares.section,
            meaning=meaning.section,
            entities=meaning.entity_map,
            tests=shares.no_tests,
            appendix=_appendix,
        ),
        tables=lambda: [shares.shares_table(view), *modes.tables(view)],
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
