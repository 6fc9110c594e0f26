"""Sentences that compare the regression with OLS, or state its limits. Each may be None."""

import numpy as np

from pcareport.core.inference.dependence import COMMON_SHARE
from pcareport.document.numbers import fixed, share, significant
from pcareport.document.text import See, Text, join, say
from pcareport.document.wording import SMALL_SAMPLE, if_any, listing, plural, say_if
from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.diagnostics import INFLUENTIAL
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report.terms import (
    dropped_name,
    held_out_error,
    listed,
    percent,
    r_squared,
    shortened,
    target_name,
)
from pcareport.reporting import dependence
from pcareport.reporting.cautions import FEW_OBSERVATIONS
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter

_NO_OLS = {
    "wide": "there are more coefficients than observations",
    "collinear": "some predictors are exact combinations of others",
    "confounded": "a combination of the predictors is exactly one of the controls",
}

ALIKE = 0.05  # a relative difference too small to speak of


def no_ols(model: Regression) -> Text | None:
    reason = model.no_ols
    return reason and say(
        "Ordinary least squares (OLS) does not exist here, because {reason}.",
        reason=say(_NO_OLS[reason]),
    )


# Against OLS


def signs(model: Regression) -> Text | None:
    if model.is_ols or model.no_ols:
        return None
    if not (changed := model.verdicts.sign_changes):
        return say("Every slope has the same sign as under OLS{see:coefficients}.")
    return plural(
        len(changed),
        "The slope of {terms} has the opposite sign under OLS{see:coefficients}.",
        "The slopes of {terms} have the opposite sign under OLS{see:coefficients}.",
        terms=listed(model, changed),
    )


def precision(model: Regression) -> Text | None:
    predictors = slice(1, model.p + 1)
    if model.is_ols or model.ols is None or model.path.exact(model.path.rank):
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


def cost(model: Regression) -> Text | None:
    theirs, ours = r_squared(model, model.path.rank), r_squared(model, model.kept)
    fit = (
        "OLS too explains {theirs} of the variation."
        if str(theirs) == str(ours)
        else "OLS explains {theirs} of the variation, against {ours} here."
    )
    error = say(
        "Its error on held-out {units:rows=observations|clusters=clusters|periods=periods} is "
        "{theirs}, against {ours} here{see:validation}.",
        units=model.folds.unit,
        theirs=held_out_error(model, model.path.rank),
        ours=held_out_error(model, model.kept),
    )
    return None if model.no_ols else join([say(fit, theirs=theirs, ours=ours), error])


def dropped(model: Regression) -> Text:
    verdicts = model.verdicts
    size = plural(
        len(model.dropped),
        "The one dropped component carries {share} of the predictors' variation.",
        "The {n} dropped components carry {share} of the predictors' variation.",
        share=percent(model.path.decomposition.shares[model.kept :].sum()),
    )
    return join([size, dropped_verdict(model) if verdicts.dropped else None])


def dropped_verdict(model: Regression) -> Text:
    """Each gain that is quoted is that of the components whose test is quoted."""
    verdicts = model.verdicts
    assert verdicts.dropped
    joint, singles = verdicts.dropped, verdicts.mattering
    confirmed = [index for index in singles if verdicts.each_dropped[index].confirmed]
    if not (joint.rejected or singles):
        return say("What is dropped is not shown to add to the fit{see:dropped}.")
    certain, named = joint.confirmed or bool(confirmed), confirmed or singles
    as_a_whole = joint.confirmed or (joint.rejected and not confirmed)
    tested = list(model.dropped) if as_a_whole else named
    names = listing([dropped_name(model, index) for index in named], 3)
    verdict = say(
        "{whole:What is dropped|{names}} would add a significant {gain} to the explained "
        "share{see:dropped}."
        if certain
        else "{whole:What is dropped|{names}} would add {gain} to the explained share, which the "
        "textbook test finds significant and the robust one does not{see:dropped}.",
        whole=as_a_whole,
        names=names,
        gain=percent(-np.diff(model.path.unexplained)[tested].sum()),
    )
    one, many = "The component that matters is {names}.", "The components that matter are {names}."
    if not confirmed:
        one = many = "The textbook test points to {names}."
    pointer = (
        if_any(len(named), one, many, names=names)
        if as_a_whole and len(model.dropped) > 1
        else None
    )
    sizeable = ftests.share_of_fit(model.path, model.dropped) >= ftests.NEGLIGIBLE
    advice = say("Consider keeping more components.") if certain and sizeable else None
    return join([verdict, pointer, advice])


def leading(model: Regression) -> Text | None:
    """Which component does the most for the target."""
    slopes = model.component_coefficients[1 : model.kept + 1]
    index = int(np.argmax(np.abs(slopes)))
    which = say(
        "The component with the steepest slope is {key}, “{name}”."
        if model.kept > 1
        else "The component is “{name}”.",
        key=key_text(index),
        name=shortened(Presenter(model.pca).names[index], 100),
    )
    effect = say(
        "One standard deviation more of it goes with a {rises:rise|fall} of {size} in {target}.",
        rises=bool(slopes[index] > 0),
        size=significant(abs(slopes[index]), 3),
        target=target_name(model),
    )
    return join([which, effect]) if model.verdicts.explains else None


def unused_names(model: Regression) -> Text | None:
    return if_any(
        len(model.dropped_names),
        "{names} has a name, but is not kept, so it is not in the equation.",
        "{names} have names, but are not kept, so they are not in the equation.",
        names=listing([dropped_name(model, index) for index in model.dropped_names], 2),
    )


# Trust


def bias(model: Regression) -> Text:
    shared = say_if(
        model.no_ols,
        "The data cannot separate the predictors' effects, so the components share them out. The "
        "intervals are for those shares, not for the true slopes.",
    )
    biased = say_if(
        model.dropped,
        "Dropping components biases the slopes. The intervals are for the slopes that these "
        "components give, and need not cover those of the full regression.",
    )
    return join([shared or biased, say("Slopes show association, not cause.")])


def errors(model: Regression) -> Text:
    if model.no_errors:
        return say(
            "There are no standard errors, because there are too few independent observations."
            if model.no_errors == "few-units"
            else "There are no standard errors, because the equation has as many coefficients as "
            "there are observations."
        )
    common = (model.dependence.period_share or 0) >= COMMON_SHARE
    shocks = say_if(common, "They do not allow for shocks that all clusters share in a period.")
    small = SMALL_SAMPLE if model.path.moments.n < FEW_OBSERVATIONS else None
    return join([_units(model), shocks, small])


def _units(model: Regression) -> Text | None:
    if (cluster := model.data.cluster) and model.dependence.kind == "clustered":
        sentence = "The intervals count the {n} clusters in {column} as the independent units."
        return say(sentence, n=len(cluster.levels), column=shortened(cluster.column))
    return say_if(
        model.dependence.kind == "serial",
        "The observations follow one another in time, so the intervals rest on {n} stretches of "
        "the series.",
        n=model.grouping.count,
    )


def fragile(model: Regression) -> Text | None:
    terms = [] if model.no_errors else np.flatnonzero(model.estimates.fragile[1:]).tolist()
    return if_any(
        len(terms),
        "{terms} has no standard error, because one group of observations alone determines it.",
        "{terms} have no standard errors, because each rests on one group of observations.",
        terms=listed(model, terms, 50),
    )


def influential(model: Regression) -> Text | None:
    found = model.diagnostics
    sentence = "One observation, {row}, moves the slopes a great deal{see:influence}."
    for row in found.most_influential(1):
        if found.influence and found.influence.distances[row] > INFLUENTIAL:
            return say(sentence, row=shortened(found.sample.labels[row]))
    return None


def trending(model: Regression) -> Text | None:
    if not model.dependence.trending:
        return None
    opening = say("The predictors trend over time, and trends alone can give a close fit.")
    cointegration = model.diagnostics.cointegration
    if cointegration is None:
        return opening
    if cointegration.test is None:
        verdict = "Whether the residuals are stationary cannot be tested, so it may be spurious."
    elif cointegration.test.stationary and cointegration.changes_explained > 0:
        verdict = "The residuals look stationary, which speaks for a lasting relation{see}."
    elif cointegration.test.stationary:
        verdict = "The residuals look stationary{see}, but it may be spurious all the same."
    else:
        verdict = "The residuals are not shown to be stationary, so it may be spurious{see}."
    changes = say_if(
        not np.isnan(cointegration.changes_explained),
        "Of the changes from one period to the next, the equation explains {part}."
        if cointegration.changes_explained > 0
        else "The equation explains none of the changes from one period to the next.",
        part=percent(cointegration.changes_explained),
    )
    return join([opening, say(verdict, see=See("checks")), changes])


def seasonal(model: Regression) -> Text | None:
    if not (seasons := model.uncontrolled_seasons):
        return None
    advice = say(
        "The slopes may partly reflect the calendar. Add a column that names the season to the "
        "controls, or use seasonally adjusted figures."
    )
    return join([dependence.seasonal(seasons), advice])
