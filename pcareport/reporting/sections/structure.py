"""Is the structure the same in each group, and in each period?"""

import numpy as np

from pcareport.core.comparison.structure import FEWEST_ROWS, MOST_GROUPS, Structure
from pcareport.core.stability import SAME_PATTERN
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.numbers import count, fixed, pvalue
from pcareport.document.text import See, Text, Value, join, say
from pcareport.document.wording import capped, from_to, headed, if_cut, p_equals, say_if, with_value
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.names import group_label, key_text
from pcareport.reporting.presenter import Presenter

MOST_DIFFERING = 10
SIMILAR = 0.85  # a congruence
WIDE = 0.5  # the range of a loading


def section(view: Presenter) -> Section | None:
    found = view.compared.structures.values()
    if not found:
        return None
    reading = say(
        "One set of components for all rows assumes that the variables go together in the same way "
        "throughout. Congruence compares the loadings found in one part of the rows with the "
        "common ones. By convention, from {same} up they are the same pattern, and from {similar} "
        "up a similar one; few rows give a low congruence by chance alone.",
        same=fixed(SAME_PATTERN),
        similar=fixed(SIMILAR),
    )
    parts = [block for each in found for block in _blocks(view, each)]
    return section_of("structure", "Is the structure the same?", reading, *parts)


def on_trust(view: Presenter) -> list[Text]:
    """For the first page: a difference that is both shown and large enough to matter."""
    return [
        _in_brief(view, each)
        for each in view.compared.structures.values()
        if each.rejected and (each.congruences.min() < SIMILAR or _widest(each) >= WIDE)
    ]


def _in_brief(view: Presenter, found: Structure) -> Text:
    if not found.differing:
        worst, component = _least_congruent(found)
        sentence = (
            "This page averages over {by:groups=groups of {column}|periods=periods} that differ: "
            "the make-up of {key} departs most from that average in {name}{see:structure}."
        )
        name = _spoken(view, found, worst)
        return _say(view, found, sentence, key=key_text(component), name=name)
    variable, component = found.differing[0]
    low, high = _ends(view, found, variable, component)
    sentence = (
        "This page averages over {by:groups=groups of {column}|periods=periods} that differ: the "
        "correlation of {x} with {key} is lowest in {low} and highest in {high}{see:structure}."
    )
    values: dict[str, Value] = {"x": view.label(variable), "key": key_text(component)}
    return _say(view, found, sentence, low=low, high=high, **values)


def _least_congruent(found: Structure) -> tuple[int, int]:
    """The group or period, and the component."""
    return divmod(int(found.congruences.argmin()), found.congruences.shape[1])


def _widest(found: Structure) -> float:
    ranges = np.ptp(found.correlations, axis=0)
    return max((ranges[cell] for cell in found.differing), default=0)


def method(view: Presenter) -> Text | None:
    means, structures = view.compared.means, view.compared.structures.values()
    tested = means or any(each.overall for each in structures)
    test = say_if(
        tested,
        "Each test divides a sum of squares between the groups or periods by its expectation, from "
        "a jackknife that leaves out whole clusters, stretches of time or groups of rows. The "
        "ratio is referred to F with Satterthwaite's degrees of freedom.",
    )
    structure = say_if(
        structures,
        "Each one's own loadings are turned towards the common ones by an orthogonal Procrustes "
        "rotation before Tucker's congruence is taken. What is tested is each variable's "
        "correlation with each common component there, on Fisher's scale. Only observed "
        "cells count.",
    )
    return headed("Comparisons.", test, structure) if test or structure else None


def _say(view: Presenter, found: Structure, sentence: str, **values: Value) -> Text:
    """Of a comparison {by} groups of a {column}, or by periods."""
    group = view.fit.data and view.fit.data.group
    return say(sentence, by=found.between, column=group.column if group else "", **values)


def class_name(found: Structure, index: int) -> Text:
    return from_to(*found.names[index])


def _spoken(view: Presenter, found: Structure, index: int) -> Text:
    group = view.fit.data.group if view.fit.data and found.between == "groups" else None
    return group_label(group.column, found.names[index][0]) if group else class_name(found, index)


def _blocks(view: Presenter, found: Structure) -> list[Node | None]:
    worst, component = _least_congruent(found)
    lowest = say(
        "The lowest congruence is {value}, for {component} in {name}{see}.",
        value=fixed(found.congruences.min()),
        component=view.mention(component),
        name=_spoken(view, found, worst),
        see=See(f"congruence-{found.between}"),
    )
    text = paragraph(_verdict(view, found), lowest, _which(view, found))
    return [text, _congruences(view, found), _differing(view, found) if found.differing else None]


def _verdict(view: Presenter, found: Structure) -> Text:
    if not found.overall:
        untested = (
            "The {by:groups=groups of {column}|periods=periods} are compared without a test, which "
            "these rows do not support."
        )
        return _say(view, found, untested)
    sentence = (
        "The loadings {differ:differ|are not shown to differ} between the {by:groups=groups of "
        "{column}|periods=periods}, with {p}{kept:, but every component keeps its pattern|}."
    )
    differ, p = bool(found.rejected), p_equals(found.overall.pvalues[0])
    kept = differ and bool(found.congruences.min() >= SAME_PATTERN)
    return _say(view, found, sentence, differ=differ, p=p, kept=kept)


def _ends(view: Presenter, found: Structure, variable: int, component: int) -> list[Text]:
    values = found.correlations[:, variable, component]
    ends = int(values.argmin()), int(values.argmax())
    return [with_value(_spoken(view, found, end), fixed(values[end])) for end in ends]


def _which(view: Presenter, found: Structure) -> Text | None:
    if not found.differing:
        return say_if(found.rejected, "No single loading is shown to differ.")
    variable, component = found.differing[0]
    low, high = _ends(view, found, variable, component)
    return say(
        "The widest difference that is shown is in how {variable} follows {component}: from {low} "
        "to {high}{see}.",
        variable=view.label(variable),
        component=view.mention(component),
        low=low,
        high=high,
        see=See(f"differing-{found.between}"),
    )


def _congruences(view: Presenter, found: Structure) -> Table:
    data, grouped = view.fit.data, found.between == "groups"
    rows: list[Row] = [
        [class_name(found, i), count(n), *map(fixed, found.congruences[i])]
        for i, n in enumerate(found.rows)
    ]
    cut = say_if(
        grouped and data and data.group and len(found.names) < len(data.group.levels),
        "Compared are the groups with {rows} rows or more, up to the {most} largest.",
        rows=FEWEST_ROWS,
        most=MOST_GROUPS,
    )
    heads = columns("Group" if grouped else "Period", "Rows")
    return table_of(
        f"congruence-{found.between}",
        say("Congruence with the common components, by {groups:group|period}", groups=grouped),
        heads + view.headers_of(range(found.congruences.shape[1])),
        rows,
        cut,
        say_if(not grouped, "Each period's means are taken out."),
    )


def _differing(view: Presenter, found: Structure) -> Table:
    assert found.single
    every, adjusted = found.differing, found.single.adjusted.reshape(found.correlations.shape[1:])
    shown = every[: capped(len(every), MOST_DIFFERING)]
    rows: list[Row] = [
        [view.label(j), view.title(k), *_ends(view, found, j, k), pvalue(adjusted[j, k])]
        for j, k in shown
    ]
    note = say(
        "In brackets is the variable's correlation with the component there. The p-values allow "
        "for testing every loading, by Holm's method."
    )
    caption = "Loadings that differ between the {by:groups=groups of {column}|periods=periods}"
    return table_of(
        f"differing-{found.between}",
        _say(view, found, caption),
        columns("Variable", "Component", "Lowest", "Highest", "p-value"),
        rows,
        join([note, if_cut(len(shown), len(every), "Shown are the {n} widest of {total}.")]),
    )
