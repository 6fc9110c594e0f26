"""Why a test or an interval does not apply."""

from pcareport.analysis.inference.multiplicity import LARGEST_BLOCK
from pcareport.analysis.inference.outcomes import Obstacle
from pcareport.compose.subject import Subject
from pcareport.compose.wording import listing
from pcareport.document.text import Text, say

_REASONS: dict[str, str] = {
    "wide": "there are not more observations than variables",
    "singular": "an exact linear relation ties {dependent}, so the determinant is zero",
    "matrix": "a matrix alone does not show how the observations are distributed",
    "trending": "series that trend have no lasting variances or correlations to estimate",
    "large-block": "the robust test takes at most {largest} eigenvalues at once",
    "fragile-column": "so few rows make {fragile} vary that refitting without them is impossible",
    "few-units": "there are too few independent observations",
    "few-clusters": "there are too few clusters to compare with one another",
    "short-series": "too few periods follow one another to allow for how each depends on the last",
    "no-residual": "time alone explains the variables, and leaves nothing to correlate",
    "filled": "filled cells are estimates, not observations",
    "pair-weights": "weighting pairs of observations changes what the eigenvalues measure",
}


def because(subject: Subject, obstacle: Obstacle) -> Text:
    """A clause that follows the word "because"."""
    inference = subject.study.inference
    fragile = inference.replicates.fragile.tolist() if obstacle == "fragile-column" else []
    sets = inference.dependencies if obstacle == "singular" else []
    dependent = [subject.labelled(each, 8) for each in sets[:3]]
    return say(
        _REASONS[obstacle],
        dependent=listing([say("{set} together", set=each) for each in dependent]),
        fragile=subject.labelled(fragile),
        largest=LARGEST_BLOCK,
    )
