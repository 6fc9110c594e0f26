"""What the tests and intervals show, in sentences for the first page, and how they were made."""

import numpy as np

from pcareport.core.inference.relations import Relation
from pcareport.document.text import Text, join, say
from pcareport.document.wording import (
    SMALL_SAMPLE,
    confidence,
    headed,
    if_any,
    plural,
    say_if,
    spelled,
)
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter

NEAR = 1.05  # times the least share that is possible
VAST = 0.4  # an interval so wide has an upper limit that says nothing
ROUNDING, WIDE = 0.0005, 0.25  # of a printed share, and of its interval
FEW_OBSERVATIONS = 30
MOST_RELATIONS = 3  # named in the section on the tests

_RELATIONS = {
    "total": "{total} is made up of {parts}, so the tests leave it out.",
    "other": "{total} follows from {parts}, so the tests leave it out.",
    "dummies": "{members} exclude one another, so the tests compare them only with the other "
    "variables.",
    "shares": "{members} are shares of one whole, so the tests take the logarithms of their "
    "ratios, which are uncorrelated if the parts vary independently.",
}
_ROBUST_FORMS = {
    "independent": "The robust forms take the observations as independent, but estimate their "
    "tails from fourth moments.",
    "clustered": "The robust tests sum each row's contribution within its cluster, and compare "
    "the total with what random signs on those sums would give.",
    "serial": "The robust Wilks test uses the residuals of each variable from {seasons:seasonal "
    "means|a constant}, a trend and two of its own lags, or their ranks if a few are very large. "
    "The multiplicity test takes its long-run variance "
    "from low-frequency cosine projections. No lag crosses a break in the dates.",
}
_NULL_DRAWS = {
    "independent": "Each cell takes a random sign.",
    "clustered": "Each variable takes a random sign in each cluster.",
    "serial": "Each variable is moved in time, or changes its sign by stretches, on its own.",
}


def relatedness(view: Presenter) -> Text:
    """Of variables that the test does not find unrelated."""
    inference, wilks = view.fit.inference, view.fit.inference.wilks
    if wilks.decisive is None:
        return say(
            "The usual test of whether the variables are related gives no verdict, because "
            "{reason}{see:tests}.",
            reason=because(view, wilks.reason),
        )
    if inference.inconclusive:
        return inconclusive(view)
    seasons = inference.dependence.seasons
    return say(
        "The variables are more closely related than chance{seasonal: and the seasons|} would "
        "explain{see:tests}.",
        seasonal=bool(seasons and seasons.notable),
    )


def inconclusive(view: Presenter) -> Text:
    return say(
        "The test of whether the variables are related is inconclusive: there are too few "
        "{clustered:clusters|observations} for it to detect much.",
        clustered=view.fit.inference.dependence.kind == "clustered",
    )


def relations(view: Presenter) -> Text | None:
    """Which correlations hold by construction, and what the tests do about them."""
    found = view.fit.inference.relations
    if not (found and view.fit.inference.wilks.textbook):
        return None

    def told(relation: Relation) -> Text:
        parts = view.labelled([j for j in relation.members if j != relation.left_out])
        total, members = view.label(relation.left_out), view.labelled(relation.members)
        return say(_RELATIONS[relation.kind], total=total, parts=parts, members=members)

    opening = say("Correlations that hold by definition are no evidence.")
    more = if_any(
        max(len(found) - MOST_RELATIONS, 0),
        "One more such relation is treated likewise.",
        "Another {n} such relations are treated likewise.",
    )
    return join([opening, *map(told, found[:MOST_RELATIONS]), more])


def dimensions(view: Presenter) -> Text | None:
    fit, above = view.fit, view.fit.n_dimensions
    if above is None or fit.inference.wilks.rejected is False:
        return None
    if above == 0:
        return say("No component stands out from chance{see:rules}.")
    if above < fit.kept:
        return plural(
            above,
            "Only one component stands out from chance{see:rules}.",
            "Only {n} components stand out from chance{see:rules}.",
        )
    return if_any(
        above - fit.kept,
        "One component that was not kept also stands out from chance{see:rules}.",
        "Another {n} components, though not kept, also stand out from chance{see:rules}.",
    )


def precision(view: Presenter, count: int) -> Text | None:
    """Of the first component's share, which for standardized variables is its eigenvalue rescaled.
    Otherwise, and after a rotation, of the share that the first `count` carry.

    A limit that is the most or the least that they could carry says nothing.
    """
    fit, inference = view.fit, view.fit.inference
    if inference.no_intervals == "matrix":
        return say(
            "Only a matrix was given, so the tests have to assume independent, normal "
            "observations. On skewed or dated figures they overstate the evidence."
        )
    if not inference.jackknife:
        return say(
            "Treat the {share} as rough: {plain:no margin of error can be given for it, because "
            "{reason}|these data do not allow a margin of error to be worked out for it}"
            "{see:eigenvalues}.",
            share=view.share(fit.components.shares[0]),
            plain=inference.no_intervals != "fragile-column",
            reason=because(view, inference.no_intervals),
        )
    if not (limits := inference.share_limits):
        return say(
            "With so many variables for so few observations, the components fit this sample better "
            "than they would fit new data."
        )
    lower, upper = limits.lower[count - 1], limits.upper[count - 1]
    if (
        count > 1
        and not fit.rotation
        and inference.jackknife.normalized
        and (own := inference.limits)
    ):
        trace = fit.decomposition.values.sum()
        count, lower, upper = 1, own.lower[0] / trace, own.upper[0] / trace
    if not np.isfinite(upper) or count == fit.rank:
        return SMALL_SAMPLE if fit.moments.n < FEW_OBSERVATIONS else None
    if lower <= NEAR * count / fit.rank:
        sentence = "The {total} is only a rough estimate, and the true share could be much lower."
    elif upper - lower > WIDE:
        sentence = (
            "The {total} is only a rough estimate: with {level} confidence, the true share "
            "{open:is at least {lower}|could be anywhere from {lower} to {upper}}."
        )
    else:
        sentence = (
            "With {level} confidence, the true share of {several:the {n} components together|the "
            "largest component} {open:is at least {lower}|lies between {lower} and {upper}}."
        )
    return say(
        sentence,
        total=view.share(fit.cumulative[count - 1]),
        several=count > 1,
        n=spelled(count),
        open=upper >= 1 - ROUNDING or upper - lower > VAST,
        level=confidence(fit.options.alpha),
        lower=view.share(lower),
        upper=view.share(upper),
    )


def methods(view: Presenter) -> list[Text | None]:
    """For the appendix."""
    inference = view.fit.inference
    textbook = say(
        "With W = −ln det R for the correlation matrix R of p variables, the Wilks statistic is "
        "(n − (2p + 5)/6) W and Bartlett's is (n − (2p + 11)/6) W. The multiplicity statistic "
        "compares the arithmetic and geometric means of the eigenvalues tested."
    )
    if inference.descriptive or not view.fit.data:
        anderson = say("Anderson's interval divides an eigenvalue by 1 ± z √(2/(n − 1)).")
        normal = say("The thresholds come from seeded draws of independent normal variables.")
        forms = None if inference.descriptive else headed("Textbook forms.", textbook, anderson)
        return [forms, headed("Parallel analysis.", normal)]
    drawn = say("The thresholds come from seeded draws that break the links between the variables.")
    floor = say("No threshold is below that of independent normal variables.")
    parallel = headed(
        "Parallel analysis.", drawn, say(_NULL_DRAWS[inference.dependence.kind]), floor
    )
    return [headed("Textbook forms.", textbook), _robust(view), parallel]


def _robust(view: Presenter) -> Text:
    inference, dependence = view.fit.inference, view.fit.inference.dependence
    own, *periods = inference.groupings
    jackknife = [
        say(
            "Robust intervals come from a jackknife that refits the analysis without each of "
            "{count} {rows:independent=groups of observations|clustered=groups of whole clusters"
            "|serial=consecutive stretches of time}.",
            count=spelled(own.count),
            rows=dependence.kind,
        ),
        *(
            say(
                "It does the same without each of {count} stretches of periods, and adds the two "
                "variances.",
                count=spelled(each.count),
            )
            for each in periods
        ),
        say(
            "Components fit the sample that chose them, so a share's lower limit starts from what "
            "they would carry in rows held out."
        ),
    ]
    return headed(
        "Robust forms.",
        say("The textbook forms assume independent, normal observations."),
        say_if(
            dependence.kind == "serial" or dependence.trending,
            "Series count as trending when a leading component is strongly autocorrelated, and the "
            "augmented Dickey–Fuller test does not reject a unit root in it at the 5% level.",
        ),
        say(_ROBUST_FORMS[dependence.kind], seasons=bool(dependence.seasons)),
        *([] if inference.no_intervals else jackknife),
        say("These forms rest on simulation, not on a citation."),
    )
