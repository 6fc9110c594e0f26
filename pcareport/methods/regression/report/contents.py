"""What the regression report holds, and its appendix."""

from functools import partial

from pcareport.core.moments import is_counted
from pcareport.document.nodes import Section
from pcareport.document.text import Text, join, say
from pcareport.document.wording import headed, level, say_if
from pcareport.errors import InputError
from pcareport.methods.regression.fit.collinearity import SEVERE
from pcareport.methods.regression.fit.ftests import NEGLIGIBLE
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.fit.selection import CLEAR_WIN
from pcareport.methods.regression.report import (
    checks,
    choice,
    estimates,
    findings,
    predictors,
    remarks,
    trust,
)
from pcareport.methods.regression.report.export import pcr_numbers, sheets
from pcareport.methods.regression.report.words import target_name
from pcareport.options.report import ReportOptions
from pcareport.reporting.blocks import section_of
from pcareport.reporting.contract import Contents, outline, scope
from pcareport.reporting.first_page import losses
from pcareport.reporting.reproduce import Recipe, appendix_of

_GROUPS = {
    "independent": "The groups are single observations, or random sets where these are many.",
    "serial": "The groups are consecutive stretches of the observations.",
    "clustered": "The groups are whole clusters.",
}


def contents(model: Regression, options: ReportOptions | None) -> Contents:
    """A summary, which has no options, does without the residual checks: statsmodels is slow."""
    if options and options.plane:
        raise InputError("A regression report has no maps, so plane does not apply.")
    if options:
        model.pca.prepare_report()
    answer = model.answer
    influential = trust.influential(model) if options and answer is model else None
    trending = trust.trending(model) if model.adjusted or not model.spurious else None
    dropped = remarks.dropped(model) if model.dropped and answer is model else None
    levels = not (options and options.anonymous)  # a fixed effect may be one person's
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
        trust=[
            trending,
            join([findings.as_ols(answer), trust.bias(answer)]),
            trust.errors(answer),
            trust.fragile(answer),
            influential,
        ],
        left_out=[*losses(model.data), remarks.unused_names(model), dropped],
        sections=outline(
            model,
            data=predictors.data_section,
            diagnosis=predictors.overlap_section,
            dimensions=choice.section,
            meaning=lambda model: predictors.components_section(model.pca),
            regression=estimates.section,
            diagnostics=checks.section,
            appendix=_appendix,
        ),
        tables=lambda: [
            findings.slopes(model, answer.p) if model.adjusted else None,
            estimates.table(model),
            choice.validation_table(model),
            predictors.overlap_table(model, overlap) if overlap else None,
        ],
        sheets=partial(sheets, model, levels),
        numbers=partial(pcr_numbers, model, levels),
    )


def _appendix(model: Regression) -> Section:
    table = predictors.eigenvalue_table(model.pca)
    return appendix_of([section_of("details", "Eigenvalues", table)], _methods(model))


def _methods(model: Regression) -> list[Text | None]:
    fit = say(
        "The components are the eigenvectors of the covariance matrix of the centered and scaled "
        "predictors. The target is regressed on the kept ones and on any controls jointly, and "
        "the coefficients are carried back to the original units."
    )
    weighted = say_if(
        model.data.weighting,
        "Each row counts as often as its frequency says."
        if is_counted(model.data)
        else "Every step is weighted, and the tests count Kish's effective number of observations.",
    )
    choice = say(
        "It starts from the fewest components whose mean squared error is within one standard "
        "error of the smallest, and adds more until the dropped ones pass the "
        "{robust:robust|textbook} F-test or hold less than {part} of what all the components "
        "explain. The error of a number so chosen is slightly optimistic.",
        robust=model.needs_robust_test,
        part=level(NEGLIGIBLE),
    )
    earned = say_if(
        model.options.keep == "auto",
        "Those are dropped only if that lowers the squared error by {win} and by more than its "
        "standard error, or if an inflation factor reaches {severe} and the error does not rise. "
        "Only the first reason allows a cut between eigenvalues that are tied.",
        win=level(CLEAR_WIN),
        severe=SEVERE,
    )
    within = say_if(
        model.effects,
        "The fixed effects are first taken out of the target, the predictors and the controls, so "
        "the components, the overlap, R² and the held-out errors are those within them. Effects "
        "that reach across the jackknife's groups cost their degrees of freedom.",
    )
    count, stretches = model.errors.grouping.count, model.errors.stretches
    crossed = say_if(
        stretches,
        "A second jackknife leaves out each of {n} stretches of periods. What its variance holds "
        "beyond that of random groups of rows is added, and the degrees of freedom are then "
        "Satterthwaite's.",
        n=stretches.count if stretches else 0,
    )
    errors = say(
        "The jackknife leaves out each of {n} groups, and refits the scaling, the components and "
        "the regression, with the number of components fixed. Intervals use the t distribution "
        "on {df} degrees of freedom.",
        n=count,
        df=count - 1,
    )
    robust = say(
        "The robust F-test sums the products of components and residuals within each of those "
        "groups, and sets their total against their spread, with Satterthwaite's degrees of "
        "freedom. It rests on simulation, not on a citation."
    )
    groups = say(_GROUPS[model.dependence.kind])
    checks = say("They come from statsmodels, for the regression on the kept components.")
    return [
        headed("Regression.", fit, weighted, within),
        headed("The choice by cross-validation.", choice, earned)
        if model.options.target_chooses
        else None,
        None if model.no_errors else headed("Standard errors.", errors, groups, crossed, robust),
        None if model.diagnostics.reason else headed("Residual checks.", checks),
    ]
