"""What the regression report holds."""

from functools import partial

from pcareport.document.text import say
from pcareport.errors import InputError
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import (
    appendix,
    checks,
    choice,
    diagnosis,
    estimates,
    findings,
    predictors,
    remarks,
)
from pcareport.methods.regression.report.export import pcr_numbers, sheets
from pcareport.methods.regression.report.terms import target_name
from pcareport.options.report import ReportOptions
from pcareport.reporting.contract import Contents, outline, scope
from pcareport.reporting.first_page import losses
from pcareport.reporting.reproduce import Recipe


def contents(model: Regression, options: ReportOptions | None) -> Contents:
    """A summary, which has no options, does without the residual checks: statsmodels is slow."""
    if options and options.plane:
        raise InputError("A regression report has no maps, so plane does not apply.")
    if options:
        model.pca.prepare_report()
    influential = remarks.influential(model) if options else None
    dropped = remarks.dropped(model) if model.dropped else None
    overlap = model.verdicts.collinearity
    return Contents(
        source=model.data,
        recipe=Recipe(model.options, "pcr", "pcr"),
        title=say("Principal-component regression of {target}", target=target_name(model)),
        subtitle=scope(model.data),
        lead=findings.lead(model),
        cautions=findings.warnings(model),
        exhibits=partial(findings.exhibits, model),
        remarks=[("gains", "Against ordinary least squares", findings.against_ols(model))],
        trust=[remarks.bias(model), remarks.errors(model), remarks.fragile(model), influential],
        left_out=[*losses(model.data), remarks.unused_names(model), dropped],
        sections=outline(
            model,
            data=predictors.data_section,
            diagnosis=diagnosis.section,
            dimensions=choice.section,
            meaning=predictors.meaning_section,
            regression=estimates.section,
            diagnostics=checks.section,
            appendix=appendix.section,
        ),
        tables=lambda: [
            estimates.table(model),
            choice.validation_table(model),
            diagnosis.table(model, overlap) if overlap else None,
        ],
        sheets=partial(sheets, model),
        numbers=partial(pcr_numbers, model),
    )
