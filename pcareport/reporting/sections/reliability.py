"""A questionnaire's scales: Cronbach's alpha, the reversed items, and the items that do not fit."""

from collections.abc import Sequence

import numpy as np

from pcareport.core.reliability import Scale, is_questionnaire, scales, usual_by
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count, fixed
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import capped, if_any, if_cut, listing, say_if, with_value
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter

ADEQUATE, WEAK_ITEM = 0.7, 0.3  # by convention
MOST_SCALES, MOST_ITEMS = 12, 30


def scales_of(view: Presenter) -> list[Scale]:
    """None unless the table looks like a questionnaire."""
    return scales(view.fit, usual_by(view.fit)) if is_questionnaire(view.fit) else []


def section(view: Presenter) -> Section | None:
    if not (found := scales_of(view)):
        return None
    reading = say(
        "Each {themes:theme's items|component's closest items} can be added up to a scale. "
        "Cronbach's alpha says how well they agree, and {limit} is usually taken as "
        "adequate{see:alpha}.",
        themes=isinstance(found[0].name, str),
        limit=fixed(ADEQUATE, 1),
    )
    chosen = say_if(
        not isinstance(found[0].name, str),
        "These items were chosen from the same answers, so alpha will be somewhat lower on new "
        "ones.",
    )
    text = paragraph(reading, _adequacy(view, found), chosen)
    items = paragraph(_reversed(view, found), _weak(view, found))
    blocks = text, _alphas(view, found), items, _items(view, found)
    return section_of("reliability", "Do the items form reliable scales?", *blocks)


def _name(view: Presenter, scale: Scale) -> Text:
    return as_text(scale.name) if isinstance(scale.name, str) else view.title(scale.name)


def _adequacy(view: Presenter, found: Sequence[Scale]) -> Text:
    short = [each for each in found if not round(each.alpha, 2) >= ADEQUATE]
    if len(short) in (0, len(found)):
        words = "{one:The scale|Every scale} {short:falls short of|reaches} that."
        return say(words, one=len(found) == 1, short=bool(short))
    named = [with_value(_name(view, each), fixed(each.alpha)) for each in short]
    return say("It is lower for {scales}.", scales=listing(named))


def _reversed(view: Presenter, found: Sequence[Scale]) -> Text:
    turned = [int(j) for each in found for j in each.items[each.reversed]]
    return if_any(
        len(turned),
        "One item, {items}, runs against its scale, and is reversed before it is added.",
        "The items {items} run against their scales, and are reversed before they are added.",
        items=view.labelled(turned, 12),
    ) or say("No item runs against its scale.")


def _weak(view: Presenter, found: Sequence[Scale]) -> Text:
    weak = [int(j) for each in found for j in each.items[each.item_totals.round(2) < WEAK_ITEM]]
    return say(
        "The correlation with the rest of the scale is {weak:below {limit} for {items}|at least "
        "{limit} for every item}{see:items}.",
        weak=bool(weak),
        limit=fixed(WEAK_ITEM, 1),
        items=view.labelled(weak, 8),
    )


def _alphas(view: Presenter, found: Sequence[Scale]) -> Table:
    shown = found[: capped(len(found), MOST_SCALES)]
    rows: list[Row] = [
        [
            _name(view, each),
            count(len(each.items)),
            count(each.reversed.sum()),
            fixed(each.alpha),
            fixed(each.standardized_alpha),
        ]
        for each in shown
    ]
    heads = columns("Scale", "Items", "Reversed", "Alpha", "Standardized alpha")
    cut = if_cut(len(shown), len(found), "Shown are the first {n} of {total} scales.")
    return table_of("alpha", "The scales' reliability", heads, rows, cut)


def _items(view: Presenter, found: Sequence[Scale]) -> Table:
    every = [(each, i) for each in found for i in range(len(each.items))]
    fit = [each.item_totals[i] for each, i in every]
    shown = np.sort(np.argsort(fit, kind="stable")[: capped(len(every), MOST_ITEMS)])
    rows: list[Row] = []
    for each, i in (every[place] for place in shown):
        label = say(
            "{x}{turned: (reversed)|}", x=view.label(each.items[i]), turned=bool(each.reversed[i])
        )
        without = fixed(each.alphas_without[i]) if len(each.items) > 2 else None
        scale = as_text(each.name) if isinstance(each.name, str) else key_text(each.name)
        rows.append([label, scale, fixed(each.item_totals[i]), without])
    return table_of(
        "items",
        "The items",
        columns("Item", "Scale", "Item–total correlation", "Alpha without it"),
        rows,
        say("The total is that of the scale's other items."),
        if_cut(len(shown), len(every), "Shown are the {n} of {total} items that fit least."),
    )
