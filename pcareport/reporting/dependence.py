"""What the report says when the rows are not plain independent draws."""

from pcareport.core.inference.dependence import COMMON_SHARE, Dependence, Seasons
from pcareport.core.inference.suite import FEW_CLUSTERS
from pcareport.core.moments import is_counted
from pcareport.data.model import Dataset
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Code, Strong, Text, Value, join, say
from pcareport.document.wording import listing, plural, say_if, spelled
from pcareport.reporting.presenter import Presenter

COMPARED_SHARES = 3
NOTABLE_SHARE = 0.02  # of a panel's variance, between periods
# Undated rows get a remark from the first autocorrelation on, and a caution from the second.
ORDERED, STRONGLY_ORDERED = 0.3, 0.6

_SERIAL = {
    "volatile": "Calm and turbulent spells alternate, and the "
    "{intervals:tests and intervals|robust tests} allow for it{see:tests}.",
    "seasonal": "The periods follow a seasonal pattern, and the "
    "{intervals:tests and intervals|robust tests} allow for it{see:tests}.",
    "lag": "Each period depends on the last, and the {intervals:tests and intervals|robust tests} "
    "allow for it{see:tests}.",
}
_CAVEATS = {
    "heavy-tails": "The variables are not standardized, and a few extreme observations carry much "
    "of their variance, so the intervals may understate the uncertainty. Logarithms often help.",
    "little-data": "The variables are not standardized, and these data hold little independent "
    "information on their variances, so the intervals may understate the uncertainty.",
}


def _worded(view: Presenter, *sentences: str | None) -> Text:
    """These sentences, filled with whatever they quote of the data."""
    data, inference = view.fit.require_rows("dependence"), view.fit.inference
    dependence = inference.dependence
    facts: dict[str, Value] = {"rows": data.n_rows, "units": count(view.fit.moments.n)}
    facts |= {"seasons": bool(dependence.seasons), "intervals": not inference.no_intervals}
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
    return join(
        [say(sentence, dated=bool(data.time), **facts) for sentence in sentences if sentence]
    )


def _is_ordered(view: Presenter, floor: float) -> bool:
    data, median = view.fit.data, view.fit.inference.order_autocorrelation
    return data is not None and median is not None and median > max(floor, 2.5 / data.n_rows**0.5)


# The first page


def caution(view: Presenter) -> Text | None:
    """For the first page, right under the lead."""
    dependence = view.fit.inference.dependence
    if dependence.trending:
        return _trend(view, dependence)
    if dependence.seasons and dependence.seasons.notable:
        advice = say(
            "The components partly describe the calendar. To see what else moves together, "
            "analyse seasonally adjusted figures."
        )
        return join([seasonal(dependence.seasons), advice])
    if (dependence.period_share or 0) >= COMMON_SHARE:
        return _worded(
            view,
            "Movements over time that all entities share make up {common} of the variation. "
            "The components partly describe these {periods} periods, and other periods could give "
            "other components.",
        )
    return say_if(
        _is_ordered(view, STRONGLY_ORDERED),
        "Each row closely resembles the one before it. If the file is merely sorted, that does no "
        "harm. If the rows are periods of time, trends may have produced these components, and the "
        "tests and intervals do not hold: name the dates in {option}.",
        option=Code("time"),
    )


def seasonal(seasons: Seasons) -> Text:
    return say(
        "The series are seasonal: the {monthly:month|quarter} of the year accounts for {part} of "
        "their variation.",
        monthly=seasons.cycle == 12,
        part=share(seasons.share, 0),
    )


def _trend(view: Presenter, dependence: Dependence) -> Text:
    opening = (
        "These series trend." if dependence.first_trending == 0 else "Some of these series trend."
    )
    danger = say(
        "Series that drift over time look related even when they are not, so the components may "
        "reflect only the passing of time."
    )
    advice = say("To see what moves together, analyse the changes or the growth rates instead.")
    seasons = dependence.seasons
    also = seasonal(seasons) if seasons and seasons.notable else None
    return join([Strong(say(opening)), danger, _in_differences(view), advice, also])


def _in_differences(view: Presenter) -> Text | None:
    changes, levels = view.fit.inference.shares_in_differences, view.fit.decomposition
    if changes is None:
        return None
    compared = min(COMPARED_SHARES, len(changes), levels.rank)
    return plural(
        compared,
        "In levels the largest component carries {levels} of the variation; in changes from one "
        "period to the next, {changes}.",
        "In levels the {n} largest components{rotated:, before rotation,|} carry {levels} of the "
        "variation; in changes from one period to the next, {changes}.",
        rotated=bool(view.fit.rotation),
        levels=listing([view.share(each) for each in levels.shares[:compared]]),
        changes=listing([view.share(each) for each in changes[:compared]]),
    )


def trust(view: Presenter) -> Text | None:
    """One bullet of the first page, under "How far to trust it"."""
    data, dependence = view.fit.data, view.fit.inference.dependence
    if data is None:
        return None
    sentences = [rule(data, dependence) for rule in (_on_rows, _on_periods, _on_weights)]
    return join([_worded(view, *sentences), caveat(view)])


def caveat(view: Presenter) -> Text | None:
    """Why the intervals that are given may cover less often than they claim."""
    code = view.fit.inference.interval_caveat
    return say(_CAVEATS[code]) if code else None


def _on_rows(data: Dataset, dependence: Dependence) -> str | None:
    if dependence.kind == "clustered":
        return (
            "The evidence is that of {clusters} independent {dated:entities|clusters}, by "
            "{cluster}, and not of {rows} independent rows{see:tests}."
        )
    if dependence.kind == "serial" and data.cluster:
        return (
            "There are too few entities to generalize from, so the evidence comes from the "
            "{periods} periods, and holds for these entities only{see:tests}."
        )
    if dependence.kind == "independent" or dependence.trending:
        return None
    return _SERIAL[
        "volatile" if dependence.volatile else "seasonal" if dependence.seasons else "lag"
    ]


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


def explanation(view: Presenter) -> Text | None:
    data, kind = view.fit.data, view.fit.inference.dependence.kind
    explain = {"independent": _independent, "serial": _serial, "clustered": _clustered}[kind]
    return _worded(view, *explain(view, data)) if data else None


def _independent(view: Presenter, data: Dataset) -> list[str | None]:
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
        dated if data.time else ordered if _is_ordered(view, ORDERED) else None,
        weighted if data.weighting and not is_counted(data) else None,
    ]


def _serial(view: Presenter, data: Dataset) -> list[str | None]:
    inference = view.fit.inference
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
        "there. The robust form tests what is left of each variable after a trend{seasons:, its "
        "seasonal means|} and its own two previous values, so it asks whether their unexpected "
        "movements coincide."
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


def _clustered(view: Presenter, data: Dataset) -> list[str | None]:
    assert data.cluster is not None
    inference = view.fit.inference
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
