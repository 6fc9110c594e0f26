"""What the report says when the rows are not plain independent draws."""

from pcareport.core.inference.dependence import COMMON_SHARE, Dependence
from pcareport.core.inference.seasons import Seasons
from pcareport.core.inference.suite import FEW_CLUSTERS
from pcareport.core.moments import is_counted
from pcareport.data.model import Dataset
from pcareport.document.nodes import Node, Paragraph
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Code, See, Strong, Text, Value, join, say
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import listing, paragraph, plural, spelled

COMPARED_SHARES = 3
NOTABLE_SHARE = 0.02  # of a panel's variance, between periods
# Undated rows get a remark from the first autocorrelation on, and a caution from the second.
ORDERED, STRONGLY_ORDERED = 0.3, 0.6

_CAVEATS = {
    "heavy-tails": "The variables are not standardized, and a few extreme observations carry much "
    "of their variance, so the intervals may understate the uncertainty. Logarithms often help.",
    "little-data": "The variables are not standardized, and these data hold little independent "
    "information on their variances, so the intervals may understate the uncertainty.",
}


def _facts(subject: Subject, data: Dataset) -> dict[str, Value]:
    """The values that the sentences quote, where the data have them."""
    inference, n = subject.study.inference, subject.study.moments.n
    dependence = inference.dependence
    facts: dict[str, Value] = {"rows": data.n_rows, "units": count(n), "see": See("tests")}
    facts["fitted"] = say("a trend, its seasonal means" if dependence.seasons else "a trend")
    facts["robust"] = say("robust tests" if inference.interval_obstacle else "tests and intervals")
    if data.cluster:
        facts |= {"clusters": spelled(len(data.cluster.levels)), "cluster": data.cluster.column}
    if data.time:
        facts["periods"] = spelled(len(data.time.periods))
    if data.weighting:
        facts["weight"] = data.weighting.column
    if dependence.period_share is not None:
        facts["common"] = share(dependence.period_share, 0)
    median = inference.order_autocorrelation if data.time is None else dependence.autocorrelation
    if median is not None:
        facts["median"] = fixed(median)
    return facts


def _worded(subject: Subject, *sentences: str | None) -> Text:
    assert subject.study.data is not None
    facts = _facts(subject, subject.study.data)
    return join([say(sentence, **facts) for sentence in sentences if sentence])


def _is_ordered(subject: Subject, floor: float) -> bool:
    data, median = subject.study.data, subject.study.inference.order_autocorrelation
    return data is not None and median is not None and median > max(floor, 2.5 / data.n_rows**0.5)


# The first page


def cautions(subject: Subject) -> list[Node]:
    """For the first page, right under the lead."""
    dependence = subject.study.inference.dependence
    if dependence.trending:
        text = _trend(subject, dependence)
    elif dependence.seasons and dependence.seasons.notable:
        advice = say(
            "The components partly describe the calendar. To see what else moves together, "
            "analyse seasonally adjusted figures."
        )
        text = join([seasonal(dependence.seasons), advice])
    elif (dependence.period_share or 0) >= COMMON_SHARE:
        text = _worded(
            subject,
            "Movements over time that all entities share make up {common} of the variation. "
            "The components partly describe these {periods} periods, and other periods could give "
            "other components.",
        )
    elif _is_ordered(subject, STRONGLY_ORDERED):
        text = say(
            "Each row closely resembles the one before it. If the file is merely sorted, that does "
            "no harm. If the rows are periods of time, trends may have produced these components, "
            "and the tests and intervals do not hold: name the dates in {option}.",
            option=Code("time"),
        )
    else:
        return []
    return [Paragraph(text, "caution")]


def seasonal(seasons: Seasons) -> Text:
    return say(
        "The series are seasonal: the {season} of the year accounts for {part} of their variation.",
        season=say("month" if seasons.cycle == 12 else "quarter"),
        part=share(seasons.share, 0),
    )


def _trend(subject: Subject, dependence: Dependence) -> Text:
    opening = "These series trend." if dependence.wandering == 0 else "Some of these series trend."
    danger = say(
        "Series that drift over time look related even when they are not, so the components may "
        "reflect only the passing of time."
    )
    advice = say("To see what moves together, analyse the changes or the growth rates instead.")
    seasons = dependence.seasons
    also = seasonal(seasons) if seasons and seasons.notable else None
    return join([Strong(say(opening)), danger, _in_differences(subject), advice, also])


def _in_differences(subject: Subject) -> Text | None:
    changes, levels = subject.study.inference.shares_in_differences, subject.study.decomposition
    if changes is None:
        return None
    compared = min(COMPARED_SHARES, len(changes), levels.rank)
    return plural(
        compared,
        "In levels the largest component carries {levels} of the variation; in changes from one "
        "period to the next, {changes}.",
        "In levels the {n} largest {kind} carry {levels} of the variation; in changes from one "
        "period to the next, {changes}.",
        kind=say("components, before rotation," if subject.study.rotation else "components"),
        levels=listing([subject.share(each) for each in levels.shares[:compared]]),
        changes=listing([subject.share(each) for each in changes[:compared]]),
    )


def trust(subject: Subject) -> Text | None:
    """One bullet of the first page, under "How far to trust it"."""
    data, dependence = subject.study.data, subject.study.inference.dependence
    if data is None:
        return None
    sentences = [rule(data, dependence) for rule in (_on_rows, _on_periods, _on_weights)]
    return join([_worded(subject, *sentences), caveat(subject)])


def caveat(subject: Subject) -> Text | None:
    """Why the intervals that are given may cover less often than they claim."""
    code = subject.study.inference.interval_caveat
    return say(_CAVEATS[code]) if code else None


def _on_rows(data: Dataset, dependence: Dependence) -> str | None:
    if dependence.kind == "independent":
        return None
    if dependence.kind == "clustered":
        if data.time is None:
            return (
                "The evidence is that of {clusters} independent clusters, by {cluster}, and not of "
                "{rows} independent rows{see}."
            )
        return (
            "The evidence is that of {clusters} independent entities, by {cluster}, and not of "
            "{rows} independent rows{see}."
        )
    if data.cluster:
        return (
            "There are too few entities to generalize from, so the evidence comes from the "
            "{periods} periods, and holds for these entities only{see}."
        )
    if dependence.trending:
        return None
    if dependence.volatile:
        return "Calm and turbulent spells alternate, and the {robust} allow for it{see}."
    if dependence.seasons:
        return "The periods follow a seasonal pattern, and the {robust} allow for it{see}."
    return "Each period depends on the last, and the {robust} allow for it{see}."


def _on_periods(data: Dataset, dependence: Dependence) -> str | None:
    if dependence.kind != "clustered" or data.time is None:
        return None
    if not dependence.trending and NOTABLE_SHARE <= (dependence.period_share or 0) < COMMON_SHARE:
        return (
            "It holds for these periods only: movements that all entities share are {common} of "
            "the variation, so other periods could give other verdicts, and figures outside the "
            "intervals."
        )
    return "It holds for the periods observed."


def _on_weights(data: Dataset, dependence: Dependence) -> str | None:
    if data.weighting is None:
        return None
    if is_counted(data):
        return "By the frequencies in {weight}, the {rows} rows stand for {units} observations."
    if dependence.kind != "independent":
        return "The rows are weighted by {weight}."
    return "Weighted by {weight}, the {rows} rows are worth about {units} of equal weight."


# The section on the tests


def explanation(subject: Subject) -> list[Node]:
    """For the section on the tests."""
    data, dependence = subject.study.data, subject.study.inference.dependence
    if data is None:
        return []
    explain = {"independent": _independent, "serial": _serial, "clustered": _clustered}
    text = _worded(subject, *explain[dependence.kind](subject, data))
    return [paragraph(text)] if text else []


def _independent(subject: Subject, data: Dataset) -> list[str | None]:
    dated = (
        "The rows are dated, but show no dependence on the previous period: their median "
        "autocorrelation is {median}. They are treated as independent."
    )
    ordered = (
        "Neighbouring rows resemble one another: their median autocorrelation is {median}. They "
        "have no dates, so this is put down to the order of the file, and they are treated as "
        "independent."
    )
    weighted = (
        "Unequal weights make a sample less informative, so both forms count {units} observations, "
        "Kish's effective number, and not {rows}."
    )
    return [
        dated if data.time else ordered if _is_ordered(subject, ORDERED) else None,
        weighted if data.weighting and not is_counted(data) else None,
    ]


def _serial(subject: Subject, data: Dataset) -> list[str | None]:
    inference = subject.study.inference
    dependence = inference.dependence
    if data.cluster:
        finding = (
            "With so few entities, the periods are the source of evidence. Within entities, the "
            "variables' median autocorrelation is {median}."
        )
    elif dependence.seasons:
        finding = "The variables' median autocorrelation is {median}."
    elif dependence.volatile:
        finding = (
            "The variables' median autocorrelation is only {median}, but large movements follow "
            "one another, so the periods are not independent."
        )
    else:
        finding = (
            "At least some variables depend on their previous value; the median autocorrelation "
            "is {median}."
        )
    seasons = "At least two of them follow a pattern that repeats each year."
    tested = (
        "The textbook forms ignore this, and on such series they find relations that are not "
        "there. The robust form tests what is left of each variable after {fitted} and its own two "
        "previous values, so it asks whether their unexpected movements coincide."
    )
    trending = (
        "A leading component is not shown to return to its mean, so the series are treated as "
        "trending. Even where they move together, their shares in levels depend on the span "
        "of time observed."
    )
    return [
        finding,
        seasons if dependence.seasons else None,
        tested if inference.wilks.robust else None,
        trending if dependence.trending else None,
    ]


def _clustered(subject: Subject, data: Dataset) -> list[str | None]:
    assert data.cluster is not None
    inference = subject.study.inference
    units = (
        "Rows with the same {cluster} tend to resemble one another. The textbook forms count all "
        "{rows} as independent, and so can overstate the evidence."
    )
    if inference.wilks.robust is None:
        return [units]
    common = (
        "It first takes out each period's mean, since movements that all entities share, {common} "
        "of the variation here, can make unrelated variables look related."
    )
    weak = "With so few clusters it detects only strong relations."
    return [
        units,
        "The robust form asks whether the {clusters} clusters agree on the correlations.",
        None if inference.dependence.period_share is None else common,
        weak if len(data.cluster.levels) < FEW_CLUSTERS else None,
    ]
