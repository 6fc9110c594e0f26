"""The appendix: the eigenvalues, the methods, and how to reproduce the report."""

from pcareport.document.nodes import Section
from pcareport.document.text import Text, say
from pcareport.methods.regression.fit.ftests import NEGLIGIBLE
from pcareport.methods.regression.report.account import Account
from pcareport.reporting import assemble
from pcareport.reporting.sections import dimensions
from pcareport.reporting.wording import headed, level

_GROUPS = {
    "independent": "The groups are single observations, or random sets where these are many.",
    "serial": "The groups are consecutive stretches of time.",
    "clustered": "The groups are whole clusters.",
}


def section(account: Account) -> Section:
    model = account.model
    details = Section(
        "details", say("Eigenvalues"), (dimensions.eigenvalue_table(account.subject),)
    )
    return assemble.appendix([details], _methods(account), model.data, model.options)


def _methods(account: Account) -> list[Text]:
    model = account.model
    weighting = model.data.weighting
    fit = say(
        "The components are the eigenvectors of the covariance matrix of the centered and scaled "
        "predictors. The target is regressed on the kept ones and on any controls jointly, and "
        "the coefficients are carried back to the original units."
    )
    weighted = (
        None
        if weighting is None
        else say(
            "Every step is weighted, and the tests count Kish's effective number of observations."
            if weighting.kind == "sampling"
            else "Each row counts as often as its frequency says."
        )
    )
    choice = say(
        "It starts from the fewest components whose mean squared error is within one standard "
        "error of the smallest, and adds more until the dropped ones pass the {form} F-test or "
        "hold less than {part} of what all the components explain. The error of a number so "
        "chosen is slightly optimistic.",
        form=say("robust" if model.needs_robust_test else "textbook"),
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
    texts = [headed("Regression.", fit, weighted)]
    if model.options.keep == "cv":
        texts.append(headed("The choice by cross-validation.", choice))
    if not model.no_errors:
        texts.append(
            headed("Standard errors.", errors, say(_GROUPS[model.dependence.kind]), robust)
        )
    if account.diagnostics.obstacle is None:
        source = say("They come from statsmodels, for the regression on the kept components.")
        texts.append(headed("Residual checks.", source))
    return texts
