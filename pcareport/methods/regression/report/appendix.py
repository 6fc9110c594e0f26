"""The appendix: the eigenvalues, the methods, and how to reproduce the report."""

from pcareport.document.nodes import Section
from pcareport.document.text import Text, say
from pcareport.document.wording import headed, level
from pcareport.methods.regression.fit.ftests import NEGLIGIBLE
from pcareport.methods.regression.fit.model import Regression
from pcareport.reporting.blocks import section_of
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import appendix_of
from pcareport.reporting.sections import dimensions

_GROUPS = {
    "independent": "The groups are single observations, or random sets where these are many.",
    "serial": "The groups are consecutive stretches of time.",
    "clustered": "The groups are whole clusters.",
}


def section(model: Regression) -> Section:
    details = section_of(
        "details", "Eigenvalues", dimensions.eigenvalue_table(Presenter(model.pca))
    )
    return appendix_of([details], _methods(model))


def _methods(model: Regression) -> list[Text | None]:
    weighting = model.data.weighting
    fit = say(
        "The components are the eigenvectors of the covariance matrix of the centered and scaled "
        "predictors. The target is regressed on the kept ones and on any controls jointly, and "
        "the coefficients are carried back to the original units."
    )
    weighted = (
        say(
            "Every step is weighted, and the tests count Kish's effective number of observations."
            if weighting.kind == "sampling"
            else "Each row counts as often as its frequency says."
        )
        if weighting
        else None
    )
    choice = say(
        "It starts from the fewest components whose mean squared error is within one standard "
        "error of the smallest, and adds more until the dropped ones pass the "
        "{robust:robust|textbook} F-test or hold less than {part} of what all the components "
        "explain. The error of a number so chosen is slightly optimistic.",
        robust=model.needs_robust_test,
        part=level(NEGLIGIBLE),
    )
    errors = say(
        "The jackknife leaves out each of {n} groups, and refits the scaling, the components and "
        "the regression, with the number of components fixed. Intervals use the t distribution "
        "on {df} degrees of freedom.",
        n=model.grouping.count,
        df=model.grouping.count - 1,
    )
    robust = say(
        "The robust F-test sums the products of components and residuals within each of those "
        "groups, and sets their total against their spread, with Satterthwaite's degrees of "
        "freedom. It rests on simulation, not on a citation."
    )
    groups = say(_GROUPS[model.dependence.kind])
    checks = say("They come from statsmodels, for the regression on the kept components.")
    return [
        headed("Regression.", fit, weighted),
        headed("The choice by cross-validation.", choice) if model.options.keep == "cv" else None,
        None if model.no_errors else headed("Standard errors.", errors, groups, robust),
        None if model.diagnostics.reason else headed("Residual checks.", checks),
    ]
