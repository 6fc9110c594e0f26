"""The scores of dated rows, drawn over time."""

from pcareport.arrays import Floats
from pcareport.core.paths import Paths
from pcareport.data.model import Dataset
from pcareport.document.charts import Axis, Lines, Series
from pcareport.document.nodes import Figure, Node
from pcareport.document.text import See, Text, join, say
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import paragraph, plural

MOST_COMPONENTS = 4
MOST_LINES = 4  # more entities than this are summarized


def over_time(subject: Subject) -> list[Node]:
    study, data = subject.study, subject.study.data
    if data is None or data.time is None or len(data.time.periods) < 2:
        return []
    paths, scores = Paths.of(data), study.components.z_scores(study.scores)
    shown = study.described[:MOST_COMPONENTS]
    panels = tuple(
        Lines(
            Axis(scale="years"),
            Axis(str(say("Standardized score"))),
            _lines(data, paths, scores[:, index]),
            title=str(subject.title(index)),
        )
        for index in shown
    )
    dates = data.time.periods
    span = say("from {first} to {last}", first=dates[min(dates)], last=dates[max(dates)])
    text = plural(
        len(shown),
        "The score on the first component is traced {span}{see}.",
        "The scores on the first {n} components are traced {span}{see}.",
        span=span,
        see=See("over-time"),
    )
    alt = say("Line charts of the components' scores {span}.", span=span)
    figure = Figure("over-time", say("Scores over time"), str(alt), panels, _note(data, paths))
    return [paragraph(text), figure]


def _is_summarized(data: Dataset) -> bool:
    return data.cluster is not None and len(data.cluster.levels) > MOST_LINES


def _lines(data: Dataset, paths: Paths, scores: Floats) -> tuple[Series, ...]:
    if data.cluster is None:
        return (Series("", paths.years, paths.mean(scores), markers=False),)
    if _is_summarized(data):
        band = paths.quantile(scores, 0.25), paths.quantile(scores, 0.75)
        return (Series("", paths.years, paths.mean(scores), *band, markers=False),)
    return tuple(
        Series(name, paths.years, paths.mean(scores, cluster), markers=False)
        for cluster, name in enumerate(data.cluster.levels)
    )


def _note(data: Dataset, paths: Paths) -> Text:
    assert data.time is not None
    summary = say("The line is each period's mean, and the band holds its middle half of scores.")
    broken = len(paths.years) > len(data.time.periods)
    return join(
        [
            say("Zero is the mean of all observations, and the unit is one standard deviation."),
            summary if _is_summarized(data) else None,
            say("Lines break where dates are missing.") if broken else None,
        ]
    )
