"""The one place that names a typology's classes and chooses what to print of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pcareport.arrays import Floats, largest, largest_in_turn
from pcareport.core.passes import Recomputed
from pcareport.document.nodes import Column
from pcareport.document.numbers import Number, share
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import in_units, listing, plain
from pcareport.methods.typology.fit.typology import Typology
from pcareport.reporting.blocks import Cells, Entry
from pcareport.reporting.names import variable_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.subject import rows_are, several

NAME_LENGTH = 45
SLIGHT, CLEAR, STRONG = 0.3, 0.6, 1.5  # standard deviations from the overall mean
NEARLY_ALL = 0.8
FEWEST_SHOWN = 3  # the means of fewer rows would give their values away

# Of the variables that deviate as the `top` one does, and of those that deviate the other way.
_NAME = (
    "{often:{top:More|Less} often {main}{other:, {top:less|more} {other}|}|{grade:slight=Rather "
    "{top:high|low}|clear={top:High|Low}|strong=Very {top:high|low}} {main:{main}|in {every:every "
    "variable|most variables}}{other:, {top:low|high} {other}|}}"
)


@dataclass(frozen=True)
class ClassView(Recomputed):
    typology: Typology
    pca: Presenter
    anonymous: bool = False

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.typology)))

    @cached_property
    def names(self) -> list[str]:
        """The user's, or else built from what sets each class apart. No two are alike."""
        given = self.typology.options.class_names or {}
        names = [given.get(str(c + 1)) or self._built_name(c) for c in self]
        return [
            name if names.count(name) == 1 or str(c + 1) in given else f"{name} ({c + 1})"
            for c, name in enumerate(names)
        ]

    def _built_name(self, c: int) -> str:
        """From the components that the user has named, if they tell most; else from variables."""
        fit, p = self.pca.fit, len(self.pca.labels)
        if self.is_withheld(c):
            return plain("Outliers")
        center = fit.components.z_scores(self.typology.classifier.centers[c])
        named = sorted(fit.given_names)
        parts = center**2 * fit.components.variances
        if named and parts[named].sum() > parts.sum() / 2:
            return _name(center[named], [fit.given_names[i] for i in named], [False] * len(named))
        levels = [variable.level is not None for variable in fit.variables]
        return _name(self.deviations[c, :p], self.pca.labels, levels)

    def title(self, c: int) -> Text:
        return say("{n}. {name}", n=c + 1, name=self.names[c])

    def mention(self, c: int) -> Text:
        return say("class\u00a0{n} (“{name}”)", n=c + 1, name=self.names[c])

    def numbered(self, classes: Sequence[int]) -> Text:
        """As in "classes 1 and 3"."""
        numbers = listing([c + 1 for c in classes], 20)
        return say("{many:classes|class}\u00a0{each}", many=len(classes) > 1, each=numbers)

    def by_class(self, values: Callable[[int], Iterable[Entry]]) -> Cells:
        """A column for each class."""
        return {Column(self.title(c)): values(c) for c in self}

    # Rows

    @property
    def units(self) -> Text:
        """What a sentence calls the rows, or a panel's entities."""
        data = self.typology.data
        if data.cluster and data.time:
            return several(data.cluster.column) or say("entities")
        return rows_are(data, False)

    @property
    def has_labels(self) -> bool:
        """Whether naming a row tells the reader anything."""
        return self.typology.data.named_rows and not self.anonymous

    def typical(self, c: int) -> list[str]:
        return self.typology.sample.labels[self.typology.typical(c)].tolist()

    def is_withheld(self, c: int) -> bool:
        """Under `anonymous`, of a class that is just a row or two, or an entity or two."""
        return self.anonymous and len(self.typology.typical(c)) < FEWEST_SHOWN

    def shown(self, values: Floats) -> Floats:
        """Figures by class, without those that are withheld."""
        values = values.copy()
        values[[c for c in self if self.is_withheld(c)]] = np.nan
        return values

    # Variables, and then the supplementary ones

    @cached_property
    def deviations(self) -> Floats:
        return self.shown(self.typology.profiles.deviations)

    @cached_property
    def levels(self) -> Floats:
        return self.shown(self.typology.profiles.levels)

    @cached_property
    def labels(self) -> list[str]:
        """Logarithms are turned back, so their labels need no tag."""
        extra = map(variable_label, self.typology.data.supplementary)
        pairs = zip(self.typology.columns, [*self.pca.labels, *extra], strict=True)
        return [column.label if column.preprocess == "log" else label for column, label in pairs]

    def label(self, j: int) -> Text:
        return as_text(self.labels[j])

    def level(self, c: int, j: int) -> Number:
        """A class's mean, or for c = −1 the overall one."""
        if self.typology.columns[j].level is not None:
            return share(self.levels[c, j], 0)
        spread = self.typology.profiles.spread[j]
        spread *= self.levels[-1, j] if self.typology.columns[j].preprocess == "log" else 1
        return in_units(self.levels[c, j], spread if spread > 0 else 1)

    def telling(self, most: int) -> list[int]:
        """The variables that set each class apart most, in turn; the most telling first."""
        p, explained = len(self.pca.labels), self.typology.profiles.explained
        chosen = largest_in_turn(np.nan_to_num(self.deviations[:, :p].T), most)
        return sorted(chosen, key=lambda j: -explained[j].round(9))


def leading(deviations: Floats, most: int) -> list[int]:
    """The largest deviations that are worth a word."""
    sizes = np.abs(np.nan_to_num(deviations)).round(9)
    return [j for j in largest(sizes, most).tolist() if sizes[j] >= max(SLIGHT, sizes.max() / 2)]


def _name(deviations: Floats, labels: list[str], levels: list[bool]) -> str:
    """From quantities or from the `levels` of categories, whichever deviates most."""
    if not (chosen := leading(deviations, 3)):
        return plain("Near the average")
    top = deviations[chosen[0]]
    grade = "strong" if abs(top) >= STRONG else "clear" if abs(top) >= CLEAR else "slight"
    often = levels[chosen[0]]
    chosen = [j for j in chosen if levels[j] == often]
    worded = partial(plain, _NAME, often=often, grade=grade, top=bool(top > 0))
    alike = deviations * np.sign(top) >= max(SLIGHT, abs(top) / 2)
    if not any(levels) and len(labels) > 4 and alike.mean() >= NEARLY_ALL:
        return worded(main=Text(), other=Text(), every=bool(alike.all()))

    def side(count: int, sign: int) -> Text:
        return listing([labels[j] for j in chosen[:count] if sign * top * deviations[j] > 0])

    names = [worded(main=side(n, 1), other=side(n, -1)) for n in range(len(chosen), 0, -1)]
    shortest = names[-1][: NAME_LENGTH - 1].rstrip() + "…"
    return next((name for name in names if len(name) <= NAME_LENGTH), shortest)
