"""The scores of dated rows, drawn over time."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.series import TimeAxis
from pcareport.data.model import Dataset
from pcareport.data.words import listed
from pcareport.document.charts import Axis, Lines, Series
from pcareport.document.nodes import Figure, Node, Section
from pcareport.document.text import Text, say
from pcareport.document.wording import plain, plural, say_if
from pcareport.reporting.blocks import figure_of, section_of
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.standouts import Standouts

MOST_COMPONENTS = 8
IN_ONE_FIGURE = 4
MOST_LINES = 4  # more entities than this are summarized


def is_dated(data: Dataset | None) -> bool:
    return bool(data and data.time and len(data.time.periods) > 1)


def section(view: Presenter) -> Section | None:
    blocks = over_time(view)
    return section_of("time", "The components over time", *blocks) if blocks else None


def over_time(view: Presenter) -> list[Node | Text]:
    """The components that the user or a rule chose; or else those that the report discusses."""
    fit = view.fit
    if not is_dated(fit.data):
        return []
    chosen = not isinstance(fit.options.keep, float)
    count = min(fit.kept, MOST_COMPONENTS) if chosen else len(view.featured)
    count = max(count, view.contrasts.stop)
    if view.brief or fit.require_rows("scores").cluster:
        count = min(count, IN_ONE_FIGURE)
    text = plural(
        count,
        "The score on the first component is traced from {first} to {last}, in standard "
        "deviations{see:over-time}.",
        "The scores on the first {n} components are traced from {first} to {last}, in standard "
        "deviations{see:over-time}.",
        **_span(view),
    )
    parts = np.array_split(np.arange(count), -(-count // IN_ONE_FIGURE))
    names = ("over-time", "Scores over time"), ("over-time-2", "Scores over time, continued")
    figures = (
        figure(view, x.tolist(), id, say(words))
        for x, (id, words) in zip(parts, names, strict=False)
    )
    return [text, *figures]


def _span(view: Presenter) -> dict[str, str]:
    time = view.fit.require_rows("scores").time
    assert time
    return {"first": time.periods[min(time.periods)], "last": time.periods[max(time.periods)]}


def figure(view: Presenter, shown: Sequence[int], id: str, caption: Text) -> Figure:
    data = view.fit.require_rows("scores")
    assert data.time
    paths, entities = TimeAxis.of(data), data.cluster.levels if data.cluster else ()
    x, y = Axis(scale="years"), Axis(plain("Score (0 = average)"))
    marked, spans = shading(data, paths)
    panels = [
        Lines(
            x,
            y,
            _lines(entities, paths, Standouts(view, i).scores),
            title=view.keyed(i) if len(shown) > 1 or id == "over-time" else "",
            shaded=spans,
            low=len(shown) == 1,
        )
        for i in shown
    ]
    alt = say("Line charts of the components' scores from {first} to {last}.", **_span(view))
    summary = "The line is each period's mean, and the band holds its middle half of scores."
    notes = [
        marked,
        say_if(len(entities) > MOST_LINES, summary),
        say_if(len(paths.years) > len(data.time.periods), "Lines break where dates are missing."),
    ]
    return figure_of(id, caption, alt, panels, *notes)


def shading(data: Dataset, paths: TimeAxis) -> tuple[Text | None, tuple[tuple[float, float], ...]]:
    """A note, and the spans of years in which the group, or else a supplementary column, is 1."""
    block, columns = data.rows.whole(), []
    if data.group and block.groups is not None:
        truth = dict.fromkeys(("1", "true", *listed("yes")), 1.0)
        truth |= dict.fromkeys(("0", "false", *listed("no")), 0.0)
        codes = [truth.get(level.casefold(), -1.0) for level in data.group.levels]
        columns.append((data.group.column, np.array([*codes, np.nan])[block.groups]))
    if block.supplementary is not None:
        named = zip(data.supplementary, block.supplementary.T, strict=True)
        columns += [(each.label, values) for each, values in named]
    for name, values in columns:
        by_date = paths.mean(np.nan_to_num(values))
        if set(by_date[np.isfinite(by_date)].tolist()) == {0.0, 1.0}:
            edges = np.flatnonzero(np.diff(np.pad(by_date == 1, 1))).reshape(-1, 2)
            half = np.nanmedian(np.diff(paths.years)) / 2 if len(by_date) > 1 else 0
            spans = tuple((paths.years[a] - half, paths.years[b - 1] + half) for a, b in edges)
            return say("Shading marks the periods of {column}.", column=name), spans
    return None, ()


def _lines(entities: Sequence[str], paths: TimeAxis, scores: Floats) -> tuple[Series, ...]:
    line = partial(Series, x=paths.years, markers=False)
    if not entities:
        return (line("", y=paths.mean(scores)),)
    if len(entities) > MOST_LINES:
        lower, upper = paths.quantile(scores, 0.25), paths.quantile(scores, 0.75)
        return (line("", y=paths.mean(scores), lower=lower, upper=upper),)
    return tuple(line(name, y=paths.mean(scores, i)) for i, name in enumerate(entities))
