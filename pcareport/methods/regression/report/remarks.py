"""What the remedy changes, and what limits it. Each rule gives a sentence, or nothing."""

import numpy as np

from pcareport.core.inference.dependence import COMMON_SHARE
from pcareport.core.naming import key
from pcareport.document.numbers import fixed, share, significant
from pcareport.document.text import See, Text, join, say
from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.diagnostics import INFLUENTIAL
from pcareport.methods.regression.report.account import Account, percent, shortened
from pcareport.reporting import dependence
from pcareport.reporting.cautions import FEW_OBSERVATIONS
from pcareport.reporting.wording import SMALL_SAMPLE, listing, plural

ALIKE = 0.05  # a relative difference too small to speak of

_NO_OLS = {
    "wide": "there are more coefficients than observations",
    "collinear": "some predictors are exact combinations of others",
    "confounded": "a combination of the predictors is exactly one of the controls",
}
_NO_ERRORS = {
    "few-units": "there are too few independent observations",
    "saturated": "the equation has as many coefficients as there are observations",
}


def no_ols(account: Account) -> Text | None:
    reason = account.model.no_ols
    return reason and say(
        "Ordinary least squares (OLS) does not exist here, because {reason}.",
        reason=say(_NO_OLS[reason]),
    )


# Against OLS


def signs(account: Account) -> Text | None:
    if account.is_ols or account.model.no_ols:
        return None
    if not (changed := account.verdicts.sign_changes):
        return say("Every slope has the same sign as under OLS{see}.", see=See("coefficients"))
    return plural(
        len(changed),
        "The slope of {terms} has the opposite sign under OLS{see}.",
        "The slopes of {terms} have the opposite sign under OLS{see}.",
        terms=account.listed(changed),
        see=See("coefficients"),
    )


def precision(account: Account) -> Text | None:
    model, predictors = account.model, slice(1, account.p + 1)
    if account.is_ols or model.ols is None or model.path.exact(model.path.rank):
        return None
    ratios = model.estimates.errors[predictors] / model.ols.errors[predictors]
    if np.isnan(ratios).all():
        return None
    ratio = float(np.nanmedian(ratios))
    if abs(ratio - 1) < ALIKE:
        return say("The typical slope's standard error is about the same as under OLS.")
    if ratio > 1:
        sentence = "The typical slope's standard error is {times} times that under OLS."
        return say(sentence, times=fixed(ratio, 2 if ratio < 2 else 1))
    sentence = "The typical slope's standard error is {part} of that under OLS."
    return say(sentence, part=share(ratio, 0) if ratio > 0.01 else percent(ratio))


def cost(account: Account) -> Text | None:
    model = account.model
    if account.is_ols or model.no_ols:
        return None
    theirs, ours = account.r_squared(model.path.rank), account.r_squared(model.kept)
    fit = (
        "OLS too explains {theirs} of the variation."
        if str(theirs) == str(ours)
        else "OLS explains {theirs} of the variation, against {ours} here."
    )
    return say(
        "{fit} Its error on held-out {units} is {error}, against {own} here{see}.",
        fit=say(fit, theirs=theirs, ours=ours),
        units=account.held_out,
        error=account.error(model.path.rank),
        own=account.error(model.kept),
        see=See("validation"),
    )


def dropped(account: Account) -> Text:
    model, verdicts = account.model, account.verdicts
    size = plural(
        len(model.dropped),
        "The one dropped component carries {share} of the predictors' variation.",
        "The {n} dropped components carry {share} of the predictors' variation.",
        share=percent(model.path.decomposition.shares[model.kept :].sum()),
    )
    if verdicts.dropped is None:
        return size
    return join([size, dropped_verdict(account)])


def dropped_verdict(account: Account) -> Text:
    """Each gain that is quoted is that of the components whose test is quoted."""
    model, verdicts = account.model, account.verdicts
    assert verdicts.dropped
    joint, singles = verdicts.dropped, verdicts.mattering
    confirmed = [index for index in singles if verdicts.each_dropped[index].confirmed]
    if not (joint.rejected or singles):
        return say("What is dropped is not shown to add to the fit{see}.", see=See("dropped"))
    certain, named = joint.confirmed or bool(confirmed), confirmed or singles
    as_a_whole = joint.confirmed or (joint.rejected and not confirmed)
    tested = list(model.dropped) if as_a_whole else named
    names = listing([account.component(index) for index in named], 3)
    verdict = say(
        "{what} would add a significant {gain} to the explained share{see}."
        if certain
        else "{what} would add {gain} to the explained share, which the textbook test finds "
        "significant and the robust one does not{see}.",
        what=say("What is dropped") if as_a_whole else names,
        gain=percent(-np.diff(model.path.unexplained)[tested].sum()),
        see=See("dropped"),
    )
    pointer = None
    if as_a_whole and named and len(model.dropped) > 1:
        pointer = say("The textbook test points to {names}.", names=names)
        if confirmed:
            one, many = (
                "The component that matters is {names}.",
                "The components that matter are {names}.",
            )
            pointer = plural(len(named), one, many, names=names)
    sizeable = ftests.share_of_fit(model.path, model.dropped) >= ftests.NEGLIGIBLE
    advice = say("Consider keeping more components.") if certain and sizeable else None
    return join([verdict, pointer, advice])


def leading(account: Account) -> Text | None:
    """Which component does the most for the target."""
    model = account.model
    if not account.verdicts.explains:
        return None
    slopes = model.component_coefficients[1 : model.kept + 1]
    index = int(np.argmax(np.abs(slopes)))
    return say(
        "The component with the steepest slope is {key}, “{name}”. One standard deviation more of "
        "it goes with {change} in {target}."
        if model.kept > 1
        else "The component is “{name}”. One standard deviation more of it goes with {change} in "
        "{target}.",
        key=say(key(index)),
        name=shortened(account.subject.names[index], 100),
        change=say(
            "a rise of {x}" if slopes[index] > 0 else "a fall of {x}",
            x=significant(abs(slopes[index]), 3),
        ),
        target=account.target,
    )


def unused_names(account: Account) -> Text | None:
    named = [account.component(index) for index in account.model.dropped_names]
    return (
        plural(
            len(named),
            "{names} has a name, but is not kept, so it is not in the equation.",
            "{names} have names, but are not kept, so they are not in the equation.",
            names=listing(named, 2),
        )
        if named
        else None
    )


# Trust


def bias(account: Account) -> Text:
    model = account.model
    cause = say("Slopes show association, not cause.")
    if account.is_ols:
        return cause
    if model.no_ols:
        sentence = (
            "The data cannot separate the predictors' effects, so the components share them out. "
            "The intervals are for those shares, not for the true slopes."
        )
    else:
        sentence = (
            "Dropping components biases the slopes. The intervals are for the slopes that these "
            "components give, and need not cover those of the full regression."
        )
    return join([say(sentence), cause])


def errors(account: Account) -> Text | None:
    model = account.model
    if model.no_errors:
        reason = say(_NO_ERRORS[model.no_errors])
        return say("There are no standard errors, because {reason}.", reason=reason)
    return join([_units(account), _periods(account), _small(account)])


def _units(account: Account) -> Text | None:
    model, cluster = account.model, account.model.data.cluster
    if cluster and model.dependence.kind == "clustered":
        return say(
            "The intervals count the {n} clusters in {column} as the independent units.",
            n=len(cluster.levels),
            column=shortened(cluster.column),
        )
    if model.dependence.kind == "serial":
        return say(
            "The observations follow one another in time, so the intervals rest on {n} stretches "
            "of the series.",
            n=model.grouping.count,
        )
    return None


def _periods(account: Account) -> Text | None:
    data, common = account.model.data, account.model.dependence.period_share
    if not (data.time and common and common >= COMMON_SHARE):
        return None
    return say("They do not allow for shocks that all clusters share in a period.")


def _small(account: Account) -> Text | None:
    small = account.model.path.moments.n < FEW_OBSERVATIONS
    return SMALL_SAMPLE if small else None


def fragile(account: Account) -> Text | None:
    model = account.model
    terms = np.flatnonzero(model.estimates.fragile[1:]).tolist()
    if model.no_errors or not terms:
        return None
    return plural(
        len(terms),
        "{terms} has no standard error, because one group of observations alone determines it.",
        "{terms} have no standard errors, because each rests on one group of observations.",
        terms=account.listed(terms, 50),
    )


def influential(account: Account) -> Text | None:
    diagnostics = account.diagnostics
    for row in diagnostics.most_influential(1):
        assert diagnostics.influence
        if diagnostics.influence.distances[row] > INFLUENTIAL:
            return say(
                "One observation, {row}, moves the slopes a great deal{see}.",
                row=shortened(diagnostics.sample.labels[row]),
                see=See("influence"),
            )
    return None


def trending(account: Account) -> Text | None:
    if not account.model.dependence.trending:
        return None
    opening = say("The predictors trend over time, and trends alone can give a close fit.")
    drift = account.diagnostics.drift
    if drift is None:
        return opening
    if drift.test is None:
        verdict = "Whether the residuals are stationary cannot be tested, so it may be spurious."
    elif drift.test.stationary and drift.changes_explained > 0:
        verdict = "The residuals look stationary, which speaks for a lasting relation{see}."
    elif drift.test.stationary:
        verdict = "The residuals look stationary{see}, but it may be spurious all the same."
    else:
        verdict = "The residuals are not shown to be stationary, so it may be spurious{see}."
    changes = None
    if drift.changes_explained > 0:
        changes = say(
            "Of the changes from one period to the next, the equation explains {part}.",
            part=percent(drift.changes_explained),
        )
    elif drift.changes_explained <= 0:
        changes = say("The equation explains none of the changes from one period to the next.")
    return join([opening, say(verdict, see=See("checks")), changes])


def seasonal(account: Account) -> Text | None:
    if not (seasons := account.model.uncontrolled_seasons):
        return None
    advice = say(
        "The slopes may partly reflect the calendar. Add a column that names the season to the "
        "controls, or use seasonally adjusted figures."
    )
    return join([dependence.seasonal(seasons), advice])
