"""The appendix's account of the robust tests and intervals."""

from pcareport.document.text import Text, join, say
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import spelled

_METHODS = {
    "independent": "The robust forms take the observations as independent, but estimate their "
    "tails from fourth moments.",
    "clustered": "The robust tests sum each row's contribution within its cluster, and compare "
    "the total with what random signs on those sums would give.",
    "serial": "The robust Wilks test uses the residuals of each variable from {constant}, a trend "
    "and two of its own lags. The multiplicity test takes its long-run variance from low-frequency "
    "cosine projections. No lag crosses a break in the dates.",
}
_LEFT_OUT = {
    "independent": "groups of observations",
    "clustered": "groups of whole clusters",
    "serial": "consecutive stretches of time",
}


def methods(subject: Subject) -> Text:
    inference = subject.study.inference
    kind = inference.dependence.kind
    intervals = say(
        "Robust intervals come from a jackknife that refits the analysis without each of {count} "
        "{groups}.",
        count=spelled(inference.grouping.count),
        groups=say(_LEFT_OUT[kind]),
    )
    trend = say(
        "Series count as trending when a leading component is strongly autocorrelated, and the "
        "augmented Dickey–Fuller test does not reject a unit root in it at the 5% level."
    )
    constant = "seasonal means" if inference.dependence.seasons else "a constant"
    return join(
        [
            say("The textbook forms assume independent, normal observations."),
            trend if kind == "serial" or inference.dependence.trending else None,
            say(_METHODS[kind], constant=say(constant)),
            None if inference.interval_obstacle else intervals,
        ]
    )
