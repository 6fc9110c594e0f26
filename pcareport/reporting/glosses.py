"""What a high and a low score mean, in a sentence or in two phrases."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.data.roles.categories import is_level
from pcareport.document.text import Text, join, say
from pcareport.document.wording import capitalized, fitting, listing, plain, say_if
from pcareport.options.steps import step_of
from pcareport.reporting.namer import Namer

ROOM, PHRASE_ROOM = 70, 45  # characters of labels at one end
MOST_TRAITS = 10

# What one end is like: by the variables' `measure`, or by the component's shape.
_ENDS = {
    "levels": "{high:high|low} values of {x}",
    "growth": "{high:fast|slow or negative} growth in {x}",
    "changes": "{high:larger rises|falls or smaller rises} in {x}",
    "mixed": "{high:high or rising|low or falling} values of {x}",
    "size": "{high:large|small} totals throughout",
    "level": "{high:high|low} values from {first} to {last}",
    "slope": "{high:high|low} values near {last} relative to those near {first}",
    "curvature": "a {high:hump|dip} around {middle}, relative to {first} and {last}",
}
_ENDS_OF_CHANGES = _ENDS | {
    "level": "a general {high:rise|fall} from {first} to {last}",
    "slope": "a {high:larger|smaller} rise, or a {high:smaller|larger} fall, at {last} than at "
    "{first}",
    "curvature": "a {high:rise|fall} around {middle} relative to {first} and {last}",
}
_SOURCES = {
    "themes": "the themes that weigh most",
    "words": "words that the leading variables share",
    "variables": "the leading variables",
}


def measure(namer: Namer, variables: Sequence[int]) -> str:
    """Whether these variables enter as "levels", "growth", other "changes", or "mixed"."""
    steps = {namer.variables[j].preprocess for j in variables}
    lagged = [bool(step_of(step).lags) for step in steps]
    if all(lagged):
        return "growth" if steps == {"logdiff"} else "changes"
    return "mixed" if any(lagged) else "levels"


def having(kind: str, high: bool, variables: Text) -> Text:
    """As in "fast growth in wages and rents", for variables of this `measure`."""
    return say(_ENDS[kind], high=high, x=variables)


def end(namer: Namer, index: int, labels: Sequence[str], sign: int = 1, room: int = ROOM) -> Text:
    """What the rows with high scores have; or those with low scores, for `sign` −1."""
    if shaped := _shaped(namer, index, sign):
        return shaped
    if any(namer.variables[j].category for j in namer.leading(index)):
        return _traits(namer, sign * namer.loadings(index), labels, room)
    return _variables(namer, index, sign, room)


def meaning(namer: Namer, index: int, labels: Sequence[str]) -> Text:
    return say("A high score means {end}.", end=end(namer, index, labels))


def ends(namer: Namer, index: int, labels: Sequence[str]) -> tuple[Text, Text]:
    high, low = (capitalized(end(namer, index, labels, sign, PHRASE_ROOM)) for sign in (1, -1))
    return high, low


def sources(namer: Namer, indices: Iterable[int]) -> Text | None:
    names = [namer.name(index) for index in indices]
    used = [say(words) for source, words in _SOURCES.items() if source in {n.source for n in names}]
    return say_if(
        used,
        "Names come from {sources}{versus:, with “versus” between the two ends|}.",
        sources=listing(used, word="or"),
        versus=any(all(namer.sides(i)) for i in indices),
    )


def _shaped(namer: Namer, index: int, side: int) -> Text | None:
    if not (found := namer.shape(index)):
        return None
    (shape, sign), loadings = found, namer.loadings(index)
    order = np.arange(len(loadings)) if namer.order is None else namer.order
    places = order[0], order[1:-1][np.argmax(sign * loadings[order[1:-1]])], order[-1]
    first, middle, last = (namer.variables[j].label for j in places)
    words = _ENDS_OF_CHANGES if measure(namer, order.tolist()) in ("growth", "changes") else _ENDS
    return say(words[shape], high=sign * side > 0, first=first, middle=middle, last=last)


def _traits(namer: Namer, loadings: Floats, labels: Sequence[str], room: int) -> Text:
    """One level of a category, a Yes or No, or much or little."""
    found: dict[str, str] = {}
    for j in largest(np.abs(loadings).round(9), MOST_TRAITS):
        variable, has = namer.variables[j], bool(loadings[j] > 0)
        if has or not is_level(variable):
            words = "{has:|no }{x}" if variable.category else "{has:high|low} {x}"
            found.setdefault(variable.category or variable.name, plain(words, has=has, x=labels[j]))
    return _few(range(len(found)), list(found.values()), room, 4)


def _few(
    side: Sequence[int], labels: Sequence[str], room: int, most: int = 3, least: int = 1
) -> Text:
    shown = [labels[j] for j in side[:most]]
    return listing(shown[: max(fitting(shown, room), least)])


def _themes_at(namer: Namer, side: list[int], loadings: Floats) -> Iterator[str]:
    """The themes that stand at this end as a whole.

    A theme that is only the stem of its variables' names would add nothing to them.
    """
    themes, sign = namer.themes, np.sign(loadings[side[0]])
    for t in themes.leading(loadings)[:3]:
        own = [j for j in side if namer.variables[j].theme == themes.names[t]]
        if len(own) > 2 and themes.side(t, loadings) == sign and not namer.has_stems:
            yield themes.names[t]


def _variables(namer: Namer, index: int, sign: int, room: int) -> Text:
    loadings, labels, named = namer.loadings(index), namer.short, {*namer.named(index)}

    def phrase(side: list[int], high: bool) -> Text:
        themes = list(_themes_at(namer, side, loadings))
        few = _few(side, labels, room, 4, len(named.intersection(side)))
        every = say_if(len(side) == len(labels) > 4, "all {p} variables", p=len(labels))
        return having(measure(namer, side), high, every or listing(themes) or few)

    much, little = namer.sides(index)[::sign]
    return join([phrase(side, side is much) for side in (much, little) if side], ", and ")
