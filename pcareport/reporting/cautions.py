"""What limits the findings. Each rule gives a sentence, or nothing."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.doubts import Doubt
from pcareport.core.influence import Driver
from pcareport.core.naming import key
from pcareport.document.nodes import Node, Paragraph
from pcareport.document.numbers import share
from pcareport.document.text import See, Text, join, say
from pcareport.reporting import dependence, variants
from pcareport.reporting.obstacles import because
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import SMALL_SAMPLE, fitting, listing, p_equals, plural

OVERWEIGHT = 0.6  # of the total variance, and three times that of any other variable
FEW_OBSERVATIONS = 30
MOST_DRIVERS = 2
FAR_OUT = 2.0  # times an outlier cutoff
# What the robust test takes out, by whether the series trend and whether they are seasonal.
_APART = {(True, False): "Trends", (False, True): "Seasons", (True, True): "Trends and seasons"}


def no_structure(subject: Subject) -> bool:
    inference = subject.study.inference
    rejected = inference.wilks.rejected
    return (
        subject.above_chance == 0 if rejected is None else not (rejected or inference.inconclusive)
    )


def foremost(subject: Subject) -> list[Node]:
    """What a reader must know before the findings."""
    return [*dependence.cautions(subject), *variants.cautions(subject), *on_units(subject)]


def overweight(spread: Floats) -> tuple[int, float] | None:
    """The variable that outweighs all the others, and its share of the total variance."""
    shares = spread**2 / (spread @ spread)
    runner_up, largest = np.argsort(shares)[-2:]
    heavy = shares[largest] >= max(OVERWEIGHT, 3 * shares[runner_up])
    return (largest, shares[largest]) if heavy else None


def on_units(subject: Subject) -> list[Paragraph]:
    if not (found := overweight(subject.study.decomposition.spread)):
        return []
    largest, weight = found
    text = say(
        "The variables are not standardized, and {variable} alone supplies {share} of their total "
        "variation, so the result is mostly about that one variable. If their units are not "
        "comparable, standardize them.",
        variable=subject.label(largest),
        share=subject.share(weight),
    )
    return [Paragraph(text, "caution")]


def on_trust(subject: Subject) -> list[Text]:
    found = [
        *_on_inference(subject),
        _unmatched(subject),
        *(driven(subject, driver) for driver in subject.drivers[:MOST_DRIVERS]),
        _stray(subject),
        curved(subject),
    ]
    return [text for text in found if text]


def _on_inference(subject: Subject) -> list[Text | None]:
    if subject.study.descriptive:
        assert subject.study.inference.interval_obstacle
        sentence = (
            "This is a description of these data, with no tests or margins of error, because "
            "{reason}. The components' names are therefore tentative."
        )
        return [say(sentence, reason=because(subject, subject.study.inference.interval_obstacle))]
    related = join([_relatedness(subject), _above_chance(subject)])
    return [related, _precision(subject), dependence.trust(subject), _tentative(subject)]


def _relatedness(subject: Subject) -> Text:
    wilks = subject.study.inference.wilks
    if wilks.decisive is None:
        assert wilks.obstacle
        return say(
            "The usual test of whether the variables are related gives no verdict, because "
            "{reason}{see}.",
            reason=because(subject, wilks.obstacle),
            see=See("tests"),
        )
    inference = subject.study.inference
    if inference.inconclusive:
        return inconclusive(subject)
    apart = _APART.get((inference.dependence.trending, bool(inference.dependence.seasons)))
    if apart and wilks.rejected:
        sentence = "{apart} apart, the variables' movements are related, with {p}{see}."
    elif apart:
        sentence = "{apart} apart, the variables are not shown to be related, with {p}{see}."
    elif wilks.rejected:
        sentence = (
            "The variables are more closely related than chance would explain, with {p}{see}."
        )
    else:
        sentence = "Chance alone could explain the correlations among the variables, with {p}{see}."
    contested = not wilks.rejected and wilks.textbook and wilks.textbook.pvalue < wilks.alpha
    dissent = say("The textbook test disagrees, but it holds only for independent, normal data.")
    verdict = say(
        sentence, apart=say(apart or ""), p=p_equals(wilks.decisive.pvalue), see=See("tests")
    )
    return join([verdict, dissent if contested else None])


def inconclusive(subject: Subject) -> Text:
    if subject.study.inference.dependence.kind == "clustered":
        cause = "there are too few clusters for it to detect much."
    elif subject.study.moments.n < FEW_OBSERVATIONS:
        cause = "there are too few observations for it to detect much."
    else:
        cause = (
            "a few very large observations leave it without power. Logarithms, or ratios to "
            "size, often help."
        )
    sentence = "The test of whether the variables are related is inconclusive: {cause}"
    return say(sentence, cause=say(cause))


def _above_chance(subject: Subject) -> Text | None:
    study, above = subject.study, subject.above_chance
    if above is None or study.inference.inconclusive:
        return None
    if above == 0:
        sentence = "The first component is no larger than unrelated variables can give{see}."
        return say(sentence, see=See("rules"))
    if study.inference.wilks.rejected is False and study.inference.dependence.kind != "independent":
        return None  # parallel analysis takes the rows as independent, and so finds too much
    if above < study.kept:
        return plural(
            above,
            "Only one dimension stands out: the next is no larger than unrelated variables can "
            "give{see}.",
            "Only {n} dimensions stand out: the next is no larger than unrelated variables can "
            "give{see}.",
            see=See("rules"),
        )
    if above > study.kept and study.inference.dependence.kind == "independent":
        return plural(
            above - study.kept,
            "One dropped component is also larger than unrelated variables would give{see}.",
            "Another {n} components, though dropped, are also larger than unrelated variables "
            "would give{see}.",
            see=See("rules"),
        )
    return None


def _precision(subject: Subject) -> Text | None:
    study, inference = subject.study, subject.study.inference
    if inference.interval_obstacle == "matrix":
        return say(
            "Only a matrix was given, so the tests have to assume independent, normal "
            "observations. On skewed or dated figures they overstate the evidence."
        )
    if inference.interval_obstacle:
        reason = because(subject, inference.interval_obstacle)
        return say("The shares have no margins of error, because {reason}.", reason=reason)
    assert inference.jackknife
    if inference.inconclusive and study.moments.n >= FEW_OBSERVATIONS:
        return None
    limits, last = inference.jackknife.cumulative_shares(), study.kept - 1
    sentences = []
    if inference.singularity == "wide":
        sentences.append(
            say(
                "With so many variables for so few observations, the components fit this sample "
                "better than they would fit new data."
            )
        )
    elif np.isfinite(limits.lower[last]):
        sentences.append(
            say(
                "The share that is kept, {total}, has a {level} confidence interval from {lower} "
                "to {upper}.",
                total=subject.kept_share,
                level=subject.confidence,
                lower=subject.share(limits.lower[last]),
                upper=subject.share(limits.upper[last]),
            )
        )
    if study.moments.n < FEW_OBSERVATIONS:
        sentences.append(SMALL_SAMPLE)
    return join(sentences)


def tentative_name(subject: Subject, index: int) -> Text | None:
    if not (doubt := subject.doubts.get(index)):
        return None
    return say("The name is tentative, because {reason}.", reason=why_tentative(subject, doubt))


def why_tentative(subject: Subject, doubt: Doubt) -> Text:
    """A clause that follows the word "because"."""
    if doubt.reason == "no-structure":
        return say("the variables are not shown to be related")
    if doubt.reason == "untested":
        return say("the tests cannot show here that the components are stable")
    if subject.study.rotation:
        return say(
            "a dimension that was dropped is not shown to be smaller than those kept, so another "
            "sample could give other components"
        )
    return say(
        "{axes} are not shown to differ in size, so another sample could mix them",
        axes=subject.axes(range(doubt.pairs[0].start, doubt.pairs[-1].stop)),
    )


def _tentative(subject: Subject) -> Text | None:
    doubts = subject.doubts
    if not doubts:
        return None
    first = next(iter(doubts.values()))
    pairs = {pair for doubt in doubts.values() for pair in doubt.pairs}
    reason = why_tentative(subject, first)
    if len(pairs) > 1:
        reason = say(
            "they are not shown to differ in size from a neighbour, so another sample could mix "
            "them"
        )
    return plural(
        len(doubts),
        "The name of {keys} is tentative, because {reason}.",
        "The names of {keys} are tentative, because {reason}.",
        keys=listing([say(key(index)) for index in doubts]),
        reason=reason,
    )


def _unmatched(subject: Subject) -> Text | None:
    names = [f"“{match.name}”" for match in subject.study.matches if match.mismatch]
    if not names:
        return None
    return plural(
        len(names),
        "The concept {names} has no component of its own, so its name is not used{see}.",
        "The concepts {names} have no components of their own, so their names are not used{see}.",
        names=listing(names, fitting(names, 120)),
        see=See("concepts"),
    )


def driven(subject: Subject, driver: Driver) -> Text:
    sentence = (
        "One observation, {row}, supplies {part} of the variation in {component}. Without it the "
        "component keeps its pattern, and its share is {share}."
        if driver.survives
        else "One observation, {row}, supplies {part} of the variation in {component}. Without it "
        "the component changes its pattern, so it says more about that observation than about the "
        "rest."
    )
    return say(
        sentence,
        row=driver.label,
        part=share(driver.contribution, 0),
        component=say(key(driver.component)),
        share=subject.share(driver.share_without),
    )


def _stray(subject: Subject) -> Text | None:
    """The farthest outlier, if it is far beyond a cutoff and not yet mentioned."""
    if not subject.study.data:
        return None
    cloud = subject.cloud
    row = int(np.argmax(cloud.outlyingness))
    told = {driver.label for driver in subject.drivers[:MOST_DRIVERS]}
    if cloud.outlyingness[row] < FAR_OUT or cloud.labels[row] in told:
        return None
    return say(
        "One observation, {row}, lies far outside the rest, most of all in {variable}. Its figures "
        "are worth checking{see}.",
        row=cloud.labels[row],
        variable=subject.label(cloud.tally.notables.farthest[row]),
        see=See("outlier-table"),
    )


def curved(subject: Subject) -> Text | None:
    if not (subject.study.data and subject.cloud.curved):
        return None
    return say(
        "On the first two components the observations lie along a curve or in separate bands. "
        "Straight axes describe such a cloud badly: the components are uncorrelated, but not "
        "independent."
    )
