"""What a high and a low score mean, in a sentence or in two phrases."""

from collections.abc import Iterable, Sequence

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.core.components import leading_variables
from pcareport.data.roles.categories import is_level
from pcareport.document.text import Text, join, say
from pcareport.document.wording import fitting, listing, plain, say_if
from pcareport.options.steps import step_of
from pcareport.reporting.namer import Namer
from pcareport.reporting.names import sides

ROOM, PHRASE_ROOM = 70, 45  # characters of labels at one end
MOST_TRAITS = 10

_SHAPES = {
    "level": (
        "A high score means {up:high|low} values all along the scale, from {first} to {last}.",
        "High from {first} to {last}",
        "Low from {first} to {last}",
    ),
    "slope": (
        "A high score means that values near {last} are {up:high|low} relative to those near "
        "{first}; a low score means the reverse.",
        "{last} high against {first}",
        "{first} high against {last}",
    ),
    "curvature": (
        "A high score means a {up:hump|dip} around {middle}, against both ends of the scale; a low "
        "score means a {up:dip|hump}.",
        "A hump around {middle}",
        "A dip around {middle}",
    ),
    "size": (
        "A high score means {up:large|small} totals throughout, as in {examples}.",
        "Large totals",
        "Small totals",
    ),
}
# With two ends and with one, by the leading variables' `measure`.
_MEANINGS = {
    "levels": (
        "A high score means high values of {high}; a low score, high values of {low}.",
        "A high score means {high:high|low} values of {end}.",
    ),
    "growth": (
        "A high score means fast growth in {high}; a low score, fast growth in {low}.",
        "A high score means {high:fast|slow} growth in {end}.",
    ),
    "changes": (
        "A high score means larger rises in {high}; a low score, larger rises in {low}.",
        "A high score means {high:larger|smaller} rises in {end}.",
    ),
    "mixed": (
        "A high score means high or rising {high}; a low score, high or rising {low}.",
        "A high score means {high:high or rising|low or falling} {end}.",
    ),
}
_SHAPES_OF_CHANGES = {
    "level": "A high score means a {up:rise|fall} all along the scale, from {first} to {last}.",
    "slope": "A high score means that values near {last} {up:rise|fall} relative to those near "
    "{first}; a low score means the reverse.",
    "curvature": "A high score means that values around {middle} {up:rise|fall} relative to both "
    "ends of the scale; a low score means the reverse.",
}
_ENDS_OF_CHANGES = {
    "level": ("A rise from {first} to {last}", "A fall from {first} to {last}"),
    "slope": ("{last} rises against {first}", "{first} rises against {last}"),
    "curvature": ("{middle} rises against both ends", "{middle} falls against both ends"),
}
# What the two ends are, by the variables' `measure`.
_ENDS = {
    "levels": "{own:High|Low} in {x}",
    "mixed": "{own:High|Low} in {x}",
    "changes": "{own:Larger rises|Falls, or smaller rises,} in {x}",
    "growth": "{own:Fast|Slow} growth in {x}",
}
_SOURCES = {
    "themes": "the themes that weigh most",
    "words": "words that the leading variables share",
    "variables": "the leading variables at each end",
}


def measure(namer: Namer, variables: Sequence[int]) -> str:
    """Whether these variables enter as "levels", "growth", other "changes", or "mixed"."""
    steps = {namer.variables[j].preprocess for j in variables}
    lagged = [bool(step_of(step).lags) for step in steps]
    if all(lagged):
        return "growth" if steps == {"logdiff"} else "changes"
    return "mixed" if any(lagged) else "levels"


def meaning(namer: Namer, index: int, labels: Sequence[str]) -> Text:
    if shaped := _shaped(namer, index, labels):
        return shaped[0]
    loadings = namer.loadings(index)
    if _has_categories(namer, loadings):
        high, low = _traits(namer, loadings, labels, ROOM)
        return say("A high score goes with {high}; a low score, with {low}.", high=high, low=low)
    kind = measure(namer, namer.leading(index))
    bare = labels if kind == "levels" else [each.label for each in namer.variables]
    high, low = (_end(namer, side, loadings, bare) for side in namer.sides(index))
    both, one = _MEANINGS[kind]
    return say(both if high and low else one, high=high, low=low, end=high or low)


def ends(namer: Namer, index: int, labels: Sequence[str]) -> tuple[Text, Text]:
    if shaped := _shaped(namer, index, labels):
        return shaped[1], shaped[2]
    loadings = namer.loadings(index)
    if _has_categories(namer, loadings):
        return _traits(namer, loadings, labels, PHRASE_ROOM)
    kind, named = measure(namer, namer.leading(index)), namer.named(index)
    if kind in ("growth", "changes"):
        labels = [each.label for each in namer.variables]
    up, down = (
        _all_of(side, labels)
        or join(list(_themes_at(namer, side, loadings))[:2], "; ")
        or _few(side, labels, PHRASE_ROOM, least=len({*side} & {*named}))
        for side in namer.sides(index)
    )
    high, low = (
        say(_ENDS[kind], own=own, x=own or other) for own, other in ((up, down), (down, up))
    )
    return high, low


def sources(namer: Namer, indices: Iterable[int]) -> Text | None:
    names = [namer.name(index) for index in indices]
    used = [say(words) for source, words in _SOURCES.items() if source in {n.source for n in names}]
    return say_if(
        used,
        "Names come from {sources}{versus:, with “versus” between the two ends|}.",
        sources=listing(used, word="or"),
        versus=any(all(sides(namer.loadings(i))) for i in indices),
    )


def _shaped(namer: Namer, index: int, labels: Sequence[str]) -> list[Text] | None:
    """The sentence, and the phrases for the high end and the low."""
    if not (found := namer.shape(index)):
        return None
    (shape, sign), loadings = found, namer.loadings(index)
    order = np.arange(len(labels)) if namer.order is None else namer.order
    whole, *parts = _SHAPES[shape]
    if all(step_of(each.preprocess).lags for each in namer.variables):
        whole = _SHAPES_OF_CHANGES.get(shape, whole)
        parts = [*_ENDS_OF_CHANGES.get(shape, parts)]
    sentence, *phrases = (
        say(
            words,
            up=sign > 0,
            first=labels[order[0]],
            last=labels[order[-1]],
            middle=labels[order[1:-1][np.argmax(sign * loadings[order[1:-1]])]]
            if shape == "curvature"
            else "",
            examples=_few(leading_variables(loadings), labels, ROOM),
        )
        for words in (whole, *parts)
    )
    return [sentence, *phrases[:: int(sign)]]


def _has_categories(namer: Namer, loadings: Floats) -> bool:
    return any(namer.variables[j].category for j in leading_variables(loadings))


def _traits(namer: Namer, loadings: Floats, labels: Sequence[str], room: int) -> tuple[Text, Text]:
    """What the rows at each end have: one level of a category, a Yes or No, or much or little."""

    def end(sign: int) -> Text:
        found: dict[str, str] = {}
        for j in largest(np.abs(loadings).round(9), MOST_TRAITS):
            variable, has = namer.variables[j], bool(sign * loadings[j] > 0)
            if has or not is_level(variable):
                words = "{has:|no }{x}" if variable.category else "{has:high|low} {x}"
                found.setdefault(
                    variable.category or variable.name, plain(words, has=has, x=labels[j])
                )
        traits = list(found.values())
        return _few(range(len(traits)), traits, room, 4)

    return end(1), end(-1)


def _few(
    side: Sequence[int], labels: Sequence[str], room: int, most: int = 3, least: int = 1
) -> Text:
    shown = [labels[j] for j in side[:most]]
    return listing(shown[: max(fitting(shown, room), least)])


def _all_of(side: list[int], labels: Sequence[str]) -> Text | None:
    return say_if(len(side) == len(labels) > 4, "all {p} variables", p=len(labels))


def _themes_at(namer: Namer, side: list[int], loadings: Floats) -> dict[str, list[int]]:
    """The themes that stand at this end as a whole, with their variables there.

    A theme that is only the stem of its variables' names would add nothing to them.
    """
    themes, sign = namer.themes, np.sign(loadings[side[:1]].sum())
    found: dict[str, list[int]] = {}
    for t in themes.leading(loadings)[:3]:
        own = [j for j in side if namer.variables[j].theme == themes.names[t]]
        if len(own) > 2 and themes.side(t, loadings) == sign and not namer.only_repeats(t, own[0]):
            found[themes.names[t]] = own
    return found


def _end(namer: Namer, side: list[int], loadings: Floats, labels: Sequence[str]) -> Text:
    if themes := _themes_at(namer, side, loadings):
        examples = ((name, _few(own, labels, ROOM // 3, 2)) for name, own in themes.items())
        return listing([say("{theme} (such as {x})", theme=name, x=x) for name, x in examples])
    whole = len(side) <= 5 and fitting([labels[j] for j in side], ROOM) == len(side)
    few = _few(side, labels, ROOM, 5 if whole else 3)
    return _all_of(side, labels) or (few if whole else say("{few}, among others", few=few))
