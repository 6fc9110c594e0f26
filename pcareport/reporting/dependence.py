"""What the report says when the rows are not plain independent draws."""

from collections.abc import Sequence

from pcareport.core.inference.dependence import FEW_CLUSTERS, Dependence, Seasons
from pcareport.core.moments import is_counted
from pcareport.data.model import Dataset
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Strong, Text, Value, join, say
from pcareport.document.wording import listing, say_if, spelled
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.subject import several

MOST_SEASONAL = 4  # series that are named

_SERIAL = (
    "{spells:volatile=Calm and turbulent spells alternate|seasonal=The periods follow a seasonal "
    "pattern|lag=Each period depends on the last|order=Each row resembles the one before it}, and "
    "the {intervals:tests and intervals|robust tests} allow for it{see:tests}."
)


def _worded(view: Presenter, *sentences: str | None) -> Text:
    """These sentences, filled with whatever they quote of the data."""
    data, inference = view.fit.require_rows("dependence"), view.fit.inference
    dependence = inference.dependence
    facts: dict[str, Value] = {"rows": data.n_rows, "units": count(view.fit.moments.n)}
    facts |= {"seasons": bool(dependence.seasons), "intervals": not inference.no_intervals}
    seasons = dependence.seasons and dependence.seasons.notable
    spells = "volatile" if dependence.volatile else "seasonal" if seasons else "lag"
    facts |= {"dated": bool(data.time), "spells": spells if data.time else "order"}
    if data.cluster:
        facts |= {"clusters": spelled(len(data.cluster.levels)), "cluster": data.cluster.column}
    if data.time:
        facts["periods"] = spelled(len(data.time.periods))
    if data.weighting:
        facts["weight"] = data.weighting.column
    if dependence.period_share is not None:
        facts["common"] = share(dependence.period_share, 0)
    if dependence.autocorrelation is not None:
        facts["median"] = fixed(dependence.autocorrelation)
    return join(say(sentence, **facts) for sentence in sentences if sentence)


# The first page


def caution(view: Presenter) -> Text | None:
    """For the first page, right under the lead."""
    dependence = view.fit.inference.dependence
    seasons = dependence.seasons
    calendar = seasonal(seasons, view.labels) if seasons and seasons.notable else None
    if not dependence.trending:
        return calendar and join([calendar, say("The components partly describe the calendar.")])
    opening = say("{first:These|Some of these} series trend.", first=dependence.first_trending == 0)
    danger = say(
        "Series that drift over time look related even when they are not, so the components may "
        "reflect only the passing of time."
    )
    return join([Strong(opening), danger, calendar])


def seasonal(seasons: Seasons, labels: Sequence[str] = ()) -> Text:
    named = [labels[j] for j in seasons.variables] if labels else []
    return say(
        "{some:{series}|The series} are seasonal: the {monthly:month|quarter} of the year accounts "
        "for {part} of all the variation.",
        some=0 < len(named) < len(labels),
        series=listing(named, MOST_SEASONAL),
        monthly=seasons.cycle == 12,
        part=share(seasons.share, 0),
    )


def advice(view: Presenter) -> list[Text]:
    """For the analyst, and not for the report."""
    data, dependence = view.fit.data, view.fit.inference.dependence
    undated = say_if(
        data and dependence.trending and not data.time,
        "The rows have no dates, but follow one another as trending series do, so each is taken "
        "as a period. If they are several entities' series, name the columns in cluster and time.",
    )
    adjust = say_if(
        dependence.seasons and dependence.seasons.notable,
        "The series are seasonal. To see what else moves together, analyse seasonally adjusted "
        "figures.",
    )
    return [each for each in (undated, adjust) if each]


def trust(view: Presenter) -> Text | None:
    """One bullet of the first page, under "How far to trust it"."""
    if not (data := view.fit.data):
        return None
    cluster, weights = data.cluster, _on_weights(data, view.fit.inference.dependence)
    if not cluster:
        return _worded(view, weights)
    narrow = say_if(
        len(cluster.levels) < FEW_CLUSTERS,
        "The data cover only {n} {known:{units}|values of {column}}, so the result may not hold "
        "for others.",
        n=spelled(len(cluster.levels)),
        known=bool(units := several(cluster.column)),
        units=units or "",
        column=cluster.column,
    )
    return join([narrow, _worded(view, weights)])


def allowance(view: Presenter) -> Text | None:
    """What the tests and intervals allow for."""
    return _worded(view, _on_rows(view, view.fit.data)) if view.fit.data else None


def _on_rows(view: Presenter, data: Dataset) -> str | None:
    dependence = view.fit.inference.dependence
    if dependence.kind == "clustered" and _is_two_way(view):
        return (
            "The evidence is that of {clusters} entities, by {cluster}, over {periods} periods, "
            "and not of {rows} independent rows{see:tests}."
        )
    if dependence.kind == "clustered":
        return (
            "The evidence is that of {clusters} independent {dated:entities|clusters}, by "
            "{cluster}, and not of {rows} independent rows{dated:; it holds for the periods "
            "observed|}{see:tests}."
        )
    if dependence.kind == "serial" and data.cluster:
        return (
            "There are too few entities to generalize from, so the evidence comes from the "
            "{periods} periods, and holds for these entities only{see:tests}."
        )
    return None if dependence.kind == "independent" or dependence.trending else _SERIAL


def _is_two_way(view: Presenter) -> bool:
    return len(view.fit.inference.groupings) > 1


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
    weighted = (
        "Unequal weights make a sample less informative, so both forms count {units} observations, "
        "Kish's effective number, and not {rows}."
    )
    return [
        dated if data.time else None,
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
    elif not data.time:
        finding = (
            "The rows have no dates, but each resembles the one before it more than sorting would "
            "explain: the median autocorrelation is {median}. They are taken as a series, in the "
            "order of the file."
        )
    elif dependence.seasons and dependence.seasons.notable:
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
    in_time = (
        "With only {clusters} entities, the robust form takes its evidence from the periods. It "
        "tests what is left of each entity's variables after a trend and their own two previous "
        "values, so it asks whether their unexpected movements coincide."
    )
    two_way = (
        "The intervals and the multiplicity tests allow both for differences between entities and "
        "for shocks that all of them share in a period."
        if _is_two_way(view) and inference.jackknife
        else None
    )
    if inference.dependence.tested_in_time:
        return [units, in_time, two_way]
    return [
        units,
        "The robust form asks whether the {clusters} clusters agree on the correlations.",
        None if inference.dependence.period_share is None else common,
        weak if len(data.cluster.levels) < FEW_CLUSTERS else None,
        two_way,
    ]
