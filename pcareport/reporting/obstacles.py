"""Why a test or an interval does not apply."""

from pcareport.core.inference.multiplicity import LARGEST_BLOCK
from pcareport.core.inference.outcomes import Obstacle
from pcareport.document.text import Text, join, say
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import plural

_REASONS: dict[str, str] = {
    "wide": "there are not more observations than variables",
    "singular": "some variables are exact combinations of others (among {dependent})",
    "matrix": "a matrix alone does not show how the observations are distributed",
    "trending": "series that trend have no lasting variances or correlations to estimate",
    "large-block": "the robust test takes at most {largest} eigenvalues at once",
    "fragile-column": "the variation in {fragile} comes from too few rows, or too short a "
    "time, to refit without them",
    "few-units": "there are too few independent observations",
    "few-clusters": "there are too few clusters to compare with one another",
    "short-series": "too few periods follow one another to allow for how each depends on the last",
    "no-residual": "time alone explains the variables, and leaves nothing to correlate",
    "filled": "filled cells are estimates, not observations",
    "pair-weights": "the usual theory does not cover such a weighting",
}


def because(subject: Subject, obstacle: Obstacle) -> Text:
    """A clause that follows the word "because"."""
    inference = subject.study.inference
    fragile = inference.replicates.fragile.tolist() if obstacle == "fragile-column" else []
    sets = inference.dependencies if obstacle == "singular" else []
    dependent = [subject.labelled(each, 5) for each in sets[:2]]
    if len(sets) > 2:
        dependent.append(plural(len(sets) - 2, "one more set", "{n} more sets"))
    return say(
        _REASONS[obstacle],
        dependent=join(dependent, "; "),
        fragile=subject.labelled(fragile),
        largest=LARGEST_BLOCK,
    )
