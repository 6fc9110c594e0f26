"""Sentences on how far a regression can be trusted. Each may be None."""

import numpy as np

from pcareport.document.text import Text, join, say
from pcareport.document.wording import SMALL_SAMPLE, if_any, say_if
from pcareport.methods.regression.fit.diagnostics import INFLUENTIAL
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report import words
from pcareport.reporting import dependence
from pcareport.reporting.evidence import FEW_OBSERVATIONS


def identity(model: Regression) -> Text | None:
    if model.identity is None:
        return None
    return say(
        "The equation is an identity, and not a finding: the other columns reproduce {target} "
        "exactly, but for rounding, as a {product:product or ratio|weighted sum} of {terms}.",
        target=words.target_name(model),
        product=model.identity.product,
        terms=words.listed(model, model.identity.terms, 160),
    )


def disguised(model: Regression) -> Text | None:
    return if_any(
        len(model.disguises),
        "{terms} is {target} in disguise: one is computed from the other, so the fit proves "
        "nothing.",
        "{terms} are {target} in disguise: they are computed from it, so the fit proves nothing.",
        terms=words.listed(model, model.disguises),
        target=words.target_name(model),
    )


def bias(model: Regression) -> Text:
    shared = np.flatnonzero(model.path.inseparable).tolist()
    if model.no_ols == "wide":
        sentence = (
            "The data cannot separate the predictors' effects, so the components share them out, "
            "and the slopes have no intervals."
        )
    elif shared:
        sentence = (
            "The data cannot separate the effects of {terms}, so the components share them out, "
            "and these slopes have no intervals."
        )
    elif model.dropped and not (model.no_errors or model.spurious):
        sentence = (
            "Dropping components biases the slopes, so the intervals are those of OLS, stretched "
            "where needed to include each slope."
        )
    else:
        sentence = ""
    terms = words.listed(model, [] if model.no_ols == "wide" else shared)
    return join([say(sentence, terms=terms), say("Slopes show association, not cause.")])


def errors(model: Regression) -> Text | None:
    if model.no_errors:
        return say(
            "There are no standard errors, because there are too few independent observations."
            if model.no_errors == "few-units"
            else "There are no standard errors, because the equation has as many coefficients as "
            "there are observations."
        )
    small = SMALL_SAMPLE if model.path.moments.n < FEW_OBSERVATIONS else None
    silent = model.no_ols == "wide" or model.spurious or model.identity
    return join([None if silent else _units(model), small])


def _units(model: Regression) -> Text | None:
    if (cluster := model.data.cluster) and model.dependence.kind == "clustered":
        return say(
            "The intervals count the {n} clusters in {column} as the independent units{periods:, "
            "and allow for shocks that they share in a period|}.",
            n=len(cluster.levels),
            column=words.shortened(cluster.column),
            periods=bool(model.errors.stretches),
        )
    return say_if(
        model.dependence.kind == "serial",
        "The observations follow one another in {dated:time|the file}, so the intervals rest on "
        "{n} stretches of them.",
        dated=bool(model.data.time),
        n=model.errors.grouping.count,
    )


def fragile(model: Regression) -> Text | None:
    if model.no_errors or model.no_ols == "wide":
        return None
    lost = model.estimates.fragile | model.errors.by_count[model.path.rank].fragile
    terms = np.flatnonzero(lost[1:] & ~model.path.inseparable).tolist()
    return if_any(
        len(terms),
        "{terms} has no interval, because one group of observations alone determines it.",
        "{terms} have no intervals, because each rests on one group of observations.",
        terms=words.listed(model, terms, 50),
    )


def no_intervals(model: Regression) -> Text:
    """Why some coefficient has none."""
    if model.no_errors:
        return join([errors(model)])
    levels = "Only the slopes that are left without trends and seasons have an interval."
    return join([say_if(model.spurious, levels), fragile(model.answer)]) or bias(model)


def influential(model: Regression) -> Text | None:
    found = model.diagnostics
    sentence = "One observation, {row}, moves the slopes a great deal{see:influence}."
    for row in found.most_influential(1):
        if found.influence and found.influence.distances[row] > INFLUENTIAL:
            return say(sentence, row=words.shortened(found.sample.labels[row]))
    return None


def trending(model: Regression) -> Text | None:
    if not (trends := model.trends):
        return None
    if trends.lasting:
        return say(
            "The series trend over time, but the residuals look stationary, which speaks for a "
            "lasting relation{see:checks}. Of the changes from one period to the next, the "
            "equation explains {part}.",
            part=words.percent(trends.changes_explained),
        )
    return say(
        "In levels the fit is {share}, but the series trend over time and are not shown to keep "
        "together, so it may be spurious{see:checks}.",
        share=words.r_squared(model, model.kept),
    )


def seasonal(model: Regression) -> Text | None:
    if not (seasons := model.uncontrolled_seasons):
        return None
    remedy = say(
        "So each season's mean is taken out first."
        if model.adjusted
        else "The slopes may partly reflect the calendar."
    )
    return join([dependence.seasonal(seasons, words.term_labels(model)[: model.p]), remedy])
