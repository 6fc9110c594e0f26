"""The scores of dated rows, drawn over time."""

from collections.abc import Sequence
from functools import partial

from pcareport.arrays import Floats
from pcareport.core.inference.series import TimeAxis
from pcareport.document.charts import Axis, Lines, Series
from pcareport.document.nodes import Node
from pcareport.document.text import say
from pcareport.document.wording import plain, plural, say_if
from pcareport.reporting.blocks import figure_of, paragraph
from pcareport.reporting.presenter import Presenter

MOST_COMPONENTS = 4
MOST_LINES = 4  # more entities than this are summarized


def over_time(view: Presenter) -> list[Node]:
    fit, data = view.fit, view.fit.data
    if data is None or data.time is None or len(data.time.periods) < 2:
        return []
    paths, scores = TimeAxis.of(data), fit.components.z_scores(fit.scores)
    shown, dates = fit.described[:MOST_COMPONENTS], data.time.periods
    entities = data.cluster.levels if data.cluster else ()
    x, y = Axis(scale="years"), Axis(plain("Standardized score"))
    panels = [
        Lines(x, y, _lines(entities, paths, scores[:, i]), title=str(view.title(i))) for i in shown
    ]
    span = {"first": dates[min(dates)], "last": dates[max(dates)]}
    text = plural(
        len(shown),
        "The score on the first component is traced from {first} to {last}{see:over-time}.",
        "The scores on the first {n} components are traced from {first} to {last}{see:over-time}.",
        **span,
    )
    alt = say("Line charts of the components' scores from {first} to {last}.", **span)
    summary = "The line is each period's mean, and the band holds its middle half of scores."
    notes = [
        say("Zero is the mean of all observations, and the unit is one standard deviation."),
        say_if(len(entities) > MOST_LINES, summary),
        say_if(len(paths.years) > len(dates), "Lines break where dates are missing."),
    ]
    return [paragraph(text), figure_of("over-time", "Scores over time", alt, panels, *notes)]


def _lines(entities: Sequence[str], paths: TimeAxis, scores: Floats) -> tuple[Series, ...]:
    line = partial(Series, x=paths.years, markers=False)
    if not entities:
        return (line("", y=paths.mean(scores)),)
    if len(entities) > MOST_LINES:
        lower, upper = paths.quantile(scores, 0.25), paths.quantile(scores, 0.75)
        return (line("", y=paths.mean(scores), lower=lower, upper=upper),)
    return tuple(line(name, y=paths.mean(scores, i)) for i, name in enumerate(entities))
