"""Sentences that compare the regression with OLS, and on what was dropped. Each may be None."""

import numpy as np

from pcareport.document.numbers import fixed, share, significant
from pcareport.document.text import Text, join, say
from pcareport.document.wording import if_any, listing, plural
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import words
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter

ALIKE = 0.05  # a relative difference too small to speak of


def no_ols(model: Regression) -> Text | None:
    return model.no_ols and say(
        "Ordinary least squares (OLS) does not exist here, because {reason:wide=there are more "
        "coefficients than observations|collinear=some predictors are exact combinations of others"
        "|confounded=a combination of the predictors is exactly one of the controls}.",
        reason=model.no_ols,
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
        terms=words.listed(model, changed),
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
    return say(sentence, part=share(ratio, 0) if ratio > 0.01 else words.percent(ratio))


def cost(model: Regression) -> Text | None:
    theirs, ours = words.r_squared(model, model.path.rank), words.r_squared(model, model.kept)
    fit = (
        "OLS too explains {theirs} of the variation."
        if str(theirs) == str(ours)
        else "OLS explains {theirs} of the variation, against {ours} here."
    )
    error = say(
        "Its error on held-out {units:rows=observations|clusters=clusters|periods=periods} is "
        "{theirs}, against {ours} here{see:validation}.",
        units=model.folds.unit,
        theirs=words.held_out_error(model, model.path.rank),
        ours=words.held_out_error(model, model.kept),
    )
    return None if model.no_ols else join([say(fit, theirs=theirs, ours=ours), error])


def dropped(model: Regression) -> Text:
    verdicts = model.verdicts
    size = plural(
        len(model.dropped),
        "The one dropped component carries {share} of the predictors' variation.",
        "The {n} dropped components carry {share} of the predictors' variation.",
        share=words.percent(model.path.decomposition.shares[model.kept :].sum()),
    )
    return join([size, dropped_verdict(model) if verdicts.dropped and not model.spurious else None])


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
    names = listing([words.dropped_name(model, index) for index in named], 3)
    verdict = say(
        "{whole:What is dropped|{names}} would add a significant {gain} to the explained "
        "share{see:dropped}."
        if certain
        else "{whole:What is dropped|{names}} would add {gain} to the explained share, which the "
        "textbook test finds significant and the robust one does not{see:dropped}.",
        whole=as_a_whole,
        names=names,
        gain=words.percent(-np.diff(model.path.unexplained)[tested].sum()),
    )
    one, many = "The component that matters is {names}.", "The components that matter are {names}."
    if not confirmed:
        one = many = "The textbook test points to {names}."
    several = as_a_whole and len(model.dropped) > 1
    return join([verdict, if_any(len(named), one, many, names=names) if several else None])


def leading(model: Regression) -> Text | None:
    """Which component does the most for the target."""
    slopes = model.component_coefficients[1 : model.kept + 1]
    index = int(np.argmax(np.abs(slopes)))
    which = say(
        "The component with the steepest slope is {key}, “{name}”."
        if model.kept > 1
        else "The component is “{name}”.",
        key=key_text(index),
        name=words.shortened(Presenter(model.pca).names[index], 100),
    )
    effect = say(
        "One standard deviation more of it goes with a {rises:rise|fall} of {size} in {target}.",
        rises=bool(slopes[index] > 0),
        size=significant(abs(slopes[index]), 3),
        target=words.target_name(model),
    )
    return join([which, effect]) if model.verdicts.explains and not model.spurious else None


def unused_names(model: Regression) -> Text | None:
    return if_any(
        len(model.dropped_names),
        "{names} has a name, but is not kept, so it is not in the equation.",
        "{names} have names, but are not kept, so they are not in the equation.",
        names=listing([words.dropped_name(model, index) for index in model.dropped_names], 2),
    )
