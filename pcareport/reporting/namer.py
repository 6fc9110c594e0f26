"""A component's name, from the first source that fits. None of them invents a meaning."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.categories import Folding
from pcareport.core.components import leading_variables
from pcareport.core.naming import key
from pcareport.core.shapes import LIKENESS, Shape, order_of, shape_of
from pcareport.core.themes import LEANING, Themes
from pcareport.data.model import Variable
from pcareport.data.roles.categories import is_level
from pcareport.document.text import join
from pcareport.document.wording import listing, plain
from pcareport.options.steps import step_of
from pcareport.reporting.labels import abridged, clipped, shared_words

LONGEST = 45  # characters
COMMON = 0.8  # of the variables, all leading with one sign
FEWEST_COMMON, FEWEST_IF_ALL = 10, 4
SLIGHT = 0.1  # an end with less of the leading variables' squared loadings stays out of a name
TIED = 0.97  # of two loadings

Source = Literal["given", "size", "common", "themes", "words", "variables"] | Shape

_SHAPES = {
    "level": "{up:Level|Low level}",
    "slope": "{up:Slope|Reversed slope}",
    "curvature": "{up:Curvature|Reversed curvature}",
}


class Name(NamedTuple):
    text: str
    source: Source
    variables: tuple[Variable, ...] = ()  # those that it spells out


@dataclass(frozen=True)
class Namer:
    """Names components in turn, so that no two have one name and none depends on a later one."""

    variables: Sequence[Variable]
    loadings: Callable[[int], Floats]  # of a component, kept or not
    given: Mapping[int, str]
    is_size: Callable[[], bool]  # whether the first component is that of totals
    moving: bool  # the rows are one series of dates
    twins: Callable[[], Mapping[str, str]] = dict  # the variables that restate others, by name
    _found: list[Name] = field(default_factory=list, init=False)

    @cached_property
    def order(self) -> Ints | None:
        return order_of(self.variables)

    @cached_property
    def themes(self) -> Themes:
        return Themes.of(self.variables)

    @cached_property
    def has_stems(self) -> bool:
        """Whether the themes are just the stems of their variables' names."""
        stems = (name.partition("–")[0].rstrip("0123456789") for name in self.themes.names)
        firsts = (self._labels[own[0]] for own in self.themes.members)
        return all(map(str.startswith, firsts, stems))

    @cached_property
    def _labels(self) -> list[str]:
        return [each.label for each in self.variables]

    @cached_property
    def short(self) -> list[str]:
        """Abridged, wherever that still tells a variable from the others."""
        short = list(map(abridged, self._labels))
        uses = Counter(short)
        return [s if uses[s] == 1 else label for s, label in zip(short, self._labels, strict=True)]

    @cached_property
    def folded(self) -> "Namer":
        """With each category as one variable. Having no sign, it sides with the most."""
        if not any(map(is_level, self.variables)):
            return self
        folding = Folding.of(self.variables)

        def loadings(index: int) -> Floats:
            found = folding.lengths(self.loadings(index))
            found[folding.split] *= np.sign((found[~folding.split] ** 3).sum()) or 1
            return found

        return Namer(folding.variables, loadings, {}, bool, False, self.twins)

    def name(self, index: int) -> Name:
        while (turn := len(self._found)) <= index:
            taken = {*self.given.values(), *(each.text for each in self._found)}
            free = (
                each
                for each in self._candidates(turn)
                if len(each.text) <= LONGEST and each.text not in taken
            )
            self._found.append(
                Name(self.given[turn], "given") if turn in self.given else next(free)
            )
        return self._found[index]

    def named(self, index: int) -> list[int]:
        """The variables that the component's name spells out; of a category, the leading level."""
        sizes, spelt = np.abs(self.loadings(index)), self.name(index).variables
        owners = (
            [j for j, v in enumerate(self.variables) if each.name in (v.name, v.category)]
            for each in spelt
        )
        return [max(own, key=sizes.__getitem__) for own in owners if own]

    def foremost(self, index: int) -> list[int]:
        """Those in the name, or else the strongest at each end."""
        return self.named(index) or [side[0] for side in self.sides(index) if side]

    def leading(self, index: int) -> list[int]:
        """The one list that names, sentences and cells quote from, the strongest first.

        A variable's logarithm or square does not count beside it.
        """
        found, twins = leading_variables(self.loadings(index)), self.twins()
        if not twins:
            return found
        names = {self.variables[j].name for j in found}
        return [j for j in found if twins.get(self.variables[j].name) not in names]

    def sides(self, index: int) -> tuple[list[int], list[int]]:
        """That list's variables at the high end, and at the low."""
        found = np.array(self.leading(index))
        high = self.loadings(index)[found] > 0
        return found[high].tolist(), found[~high].tolist()

    def shape(self, index: int) -> tuple[Shape | Literal["size"], float] | None:
        """With the sign that it has here. A component has its shape whatever it is called."""
        loadings = self.loadings(index)
        if self.order is not None:
            return shape_of(loadings, self.order) if index < len(LIKENESS) else None
        return ("size", float(np.sign(loadings.sum()))) if not index and self.is_size() else None

    def _candidates(self, index: int) -> Iterator[Name]:
        loadings = self.loadings(index)
        if self.folded is not self and self._mixes_variables(index):
            yield from (each for each in self.folded._candidates(index) if each.source != "common")
        if shape := self.shape(index):
            words = _SHAPES.get(shape[0], "{up:Overall size|Small overall size}")
            yield Name(plain(words, up=shape[1] > 0), shape[0])
        up, down = self.sides(index)
        high, low = (loadings[side] @ loadings[side] for side in (up, down))
        up, down = up * int(high > SLIGHT * (high + low)), down * int(low > SLIGHT * (high + low))
        p, n = len(loadings), len(up) + len(down)
        common = not (up and down) and n >= (FEWEST_IF_ALL if n == p else FEWEST_COMMON)
        common &= n >= COMMON * p
        leading = self._leading_themes(loadings)
        if not common or len(leading) < len(self.themes) or len(leading) == 1:
            yield from (Name(text, "themes") for text in self._by_themes(leading, loadings))
        yield from (Name(text, "words") for text in self._by_words(up, down, loadings))
        if common:
            words = (
                "{up:Common|Low common} movement of {every:all {n}|the} series"
                if self.moving or all(step_of(each.preprocess).lags for each in self.variables)
                else "{up:Common|Low common} level of {every:all {n}|the} variables"
            )
            yield Name(plain(words, up=bool(up), every=n == p, n=n), "common")
        yield from self._by_variables(up, down, loadings)
        j = (up + down)[0]
        first = [clipped(self._labels[j], LONGEST - 16)]
        phrase = _phrase(first, []) if up else _phrase([], first)
        yield Name(f"{phrase} ({key(index)})", "variables", (self.variables[j],))

    def _leading_themes(self, loadings: Floats) -> list[int]:
        """Mere stems stand for their variables only if they have the strongest, and half lead.
        One that reads as a word must also stand at one end: only a scale has reversed items."""
        themes, leading = self.themes, leading_variables(loadings)
        if not ((found := themes.leading(loadings)) and self.has_stems):
            return found
        own = np.concatenate([themes.members[t] for t in found])
        sided = all("–" in themes.names[t] or themes.side(t, loadings, 0.95) for t in found)
        return found if sided and leading[0] in own and np.isin(own, leading).mean() >= 0.5 else []

    def _mixes_variables(self, index: int) -> bool:
        """Otherwise the component sets levels against each other, and they are its name."""
        variables = self.folded.variables
        leading = [variables[j] for j in leading_variables(self.folded.loadings(index))]
        return len(leading) > 1 and (not index or any(v.level or not v.category for v in leading))

    def _by_themes(self, leading: list[int], loadings: Floats) -> Iterator[str]:
        """As many of the leading themes as fit. Then one, told apart by its leading variable."""
        themes = self.themes
        if not leading or len(leading) > 4:
            return
        side = {t: themes.side(t, loadings) for t in leading}
        leaning = {t: themes.side(t, loadings, LEANING) for t in leading}
        side = leaning if any(side[t] * leaning[leading[0]] < 0 for t in leading) else side
        opposed = [t for t in leading if side[t] * side[leading[0]] < 0][:1]
        ranked = list(dict.fromkeys([leading[0], *opposed, *leading]))
        for count in range(min(len(ranked), 3), 0, -1):
            up = [themes.names[t] for t in ranked[:count] if side[t] > 0]
            down = [themes.names[t] for t in ranked[:count] if side[t] < 0]
            if len(up) + len(down) == count:
                yield _phrase(up, down)
            else:  # a theme that pulls both ways stands at neither end
                yield _phrase([themes.names[t] for t in ranked[:count]], [])
        members = themes.members[leading[0]]
        for j in () if self.has_stems else members[leading_variables(loadings[members])][:2]:
            words = "{theme}: {up:|low }{variable}"
            theme, rising = themes.names[leading[0]], bool(loadings[j] > 0)
            yield plain(words, theme=theme, up=rising, variable=self.short[j])

    def _by_words(self, up: list[int], down: list[int], loadings: Floats) -> Iterator[str]:
        """A side with no shared words is named by its variable, if it has only one."""
        if len(up) + len(down) < 3:
            return
        ends = [
            [self.short[side[0]] if len(side) == 1 else shared_words(self._labels, side, loadings)]
            if side
            else []
            for side in (up, down)
        ]
        high, low = ([each for each in end if each] for end in ends)
        if [high, low] == ends and not any(a in b or b in a for a in high for b in low):
            yield _phrase(high, low)

    def _by_variables(self, up: list[int], down: list[int], loadings: Floats) -> Iterator[Name]:
        """The strongest three, two or one, as they fit. None is passed over for a weaker one."""
        ranked = sorted([*up[:3], *down[:3]], key=lambda j: -abs(loadings[j]).round(9))[:3]

        def worded(count: int, labels: Sequence[str] | Mapping[int, str]) -> Name:
            chosen = ranked[:count]
            text = _phrase(*([labels[j] for j in chosen if s * loadings[j] > 0] for s in (1, -1)))
            return Name(text, "variables", tuple(self.variables[j] for j in chosen))

        yield worded(3, self._labels)
        yield from (worded(count, self.short) for count in (3, 2))
        if len(ranked) == 3 and loadings[ranked[2]] / loadings[ranked[1]] >= TIED:
            del ranked[1]  # the third is as good as the second, and may be shorter
            yield worded(2, self.short)
        for room in range(LONGEST, 10, -1) if len({j in up for j in ranked[:2]}) == 2 else ():
            cut = {j: clipped(self.short[j], room) for j in ranked[:2]}
            if len({*cut.values()}) == 2 and all(" " in x or x[-1:] != "…" for x in cut.values()):
                yield worded(2, cut)
        yield worded(1, self.short)
        yield worded(1, {ranked[0]: clipped(self.short[ranked[0]], LONGEST - 4)})


def _phrase(up: Sequence[str], down: Sequence[str]) -> str:
    """Names with an "and" or a comma of their own are set apart by semicolons."""
    high, low = (
        join(side, "; ") if any(" and " in x or "," in x for x in side) else listing(side)
        for side in (up, down)
    )
    words = "{high} versus {low}" if up and down else "{high}" if up else "Low {low}"
    return plain(words, high=high, low=low)
