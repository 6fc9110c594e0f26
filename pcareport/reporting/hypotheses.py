"""Tests in words: why one does not apply, and how one prints at a prompt."""

from pcareport.core.inference.multiplicity import LARGEST_BLOCK
from pcareport.core.inference.outcomes import Outcome, Reason, Statistic
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, join, say
from pcareport.document.wording import degrees, level, p_equals, plain, plural, say_if
from pcareport.reporting.presenter import Presenter

WILKS = "the correlation matrix is the identity"
DIAGONALITY = "the covariance matrix is diagonal"
_REASONS: dict[str, str] = {
    "wide": "there are not more observations than variables",
    "singular": "some variables are exact combinations of others (among {dependent})",
    "matrix": "a matrix alone does not show how the observations are distributed",
    "trending": "series that trend have no lasting variances or correlations to estimate",
    "large-block": "the robust test takes at most {largest} eigenvalues at once",
    "fragile-column": "some variables, such as {fragile}, vary in too few of the rows",
    "few-units": "there are too few independent observations",
    "few-clusters": "there are too few clusters to compare with one another",
    "short-series": "too few periods follow one another to allow for how each depends on the last",
    "few-spells": "the variables are not standardized, and so short a series cannot show how much "
    "their variances come and go",
    "no-residual": "time alone explains the variables, and leaves nothing to correlate",
}


def equal_eigenvalues(view: Presenter, block: range) -> str:
    return plain("the eigenvalues of {axes} are equal", axes=view.axes(block))


def reason(view: Presenter, outcome: Outcome) -> str | None:
    if outcome.reason is None:
        return None
    sentence = (
        "The robust form gives no verdict, because {reason}."
        if outcome.textbook
        else "The test does not apply, because {reason}."
    )
    return plain(sentence, reason=because(view, outcome.reason))


def lines(
    null: str,
    textbook: Statistic | None,
    robust: Statistic | None,
    rejected: bool | None,
    alpha: float,
) -> list[Text]:
    def line(sentence: str, form: Statistic) -> Text:
        name, value, df = say(form.distribution), fixed(form.statistic, 3), degrees(form.df)
        return say(sentence, name=name, value=value, df=df, p=p_equals(form.pvalue))

    verdict = "Rejected at the {level} level." if rejected else "Not rejected at the {level} level."
    found = [
        say("Null hypothesis: {null}.", null=null),
        textbook and line("Textbook: {name} = {value}, df = {df}, {p}", textbook),
        robust and line("Robust: {name} = {value}, df = {df}, {p}", robust),
        say_if(rejected is not None, verdict, level=level(alpha)),
    ]
    return [text for text in found if text]


def because(view: Presenter, reason: Reason | None) -> Text:
    """A clause that follows the word "because"."""
    assert reason
    if view.description.no_inference:
        return view.description.no_inference

    inference = view.fit.inference
    fragile = inference.replicates.fragile.tolist() if reason == "fragile-column" else []
    sets = inference.dependencies if reason == "singular" else []
    dependent = [view.labelled(each, 5) for each in sets[:2]]
    if len(sets) > 2:
        dependent.append(plural(len(sets) - 2, "one more set", "{n} more sets"))
    return say(
        _REASONS[reason],
        dependent=join(dependent, "; "),
        fragile=view.namer.short[fragile[0]] if fragile else "",
        largest=LARGEST_BLOCK,
    )
