"""A study as the sections speak of it: one name, and one rounding, for each thing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.cloud import Cloud
from pcareport.core.doubts import Doubt, doubt_about
from pcareport.core.influence import Driver, drivers
from pcareport.core.naming import key, plane_of
from pcareport.core.retention import ROUNDING
from pcareport.core.study import Study
from pcareport.document.nodes import Column
from pcareport.document.numbers import Number, fixed, share, significant
from pcareport.document.text import Text, as_text, join, say
from pcareport.options.model import DEFAULT_SHARE
from pcareport.reporting import names
from pcareport.reporting.wording import (
    IN_EXPORTS,
    decimals_to_show,
    in_units,
    level,
    listing,
    room_for,
    spelled,
)

MOST_VARIABLES = 24  # in a printed table or figure
HEADER_CHARACTERS = 170  # of built names in one row of headers
LONG_NAME = 70
TABLE_CHARACTERS = 700  # of labels in one table; long labels take more lines


def highest_in_turn(values: Floats, most: int) -> list[int]:
    """Each column's highest row, then each one's next, and so on, with no row twice."""
    ranked = np.argsort(-values, axis=0, kind="stable")[:most]
    return list(dict.fromkeys(ranked.ravel().tolist()))[:most]


def largest_in_turn(values: Floats, most: int) -> list[int]:
    """The rows that are largest in size in each column in turn, in their own order."""
    return sorted(highest_in_turn(np.abs(values).round(12), most))


@dataclass(frozen=True)
class Subject:
    study: Study
    asked_plane: tuple[str, ...] | None = None

    @cached_property
    def plane(self) -> tuple[int, ...]:
        return plane_of(self.asked_plane, self.study.decomposition.rank, self.names)

    @cached_property
    def cloud(self) -> Cloud:
        return self.study.cloud(self.plane)

    @cached_property
    def drivers(self) -> list[Driver]:
        return drivers(self.study, self.featured)

    @cached_property
    def doubts(self) -> dict[int, Doubt]:
        found = {index: doubt_about(self.study, index) for index in self.featured}
        return {index: doubt for index, doubt in found.items() if doubt}

    # Variables

    @cached_property
    def labels(self) -> list[str]:
        return names.variable_labels(self.study.variables)

    @property
    def is_sequence(self) -> bool:
        """Whether the variables are points on a scale, such as maturities or years."""
        return len(self.labels) >= 5 and all(label[:1].isdigit() for label in self.labels)

    def label(self, variable: int) -> Text:
        return as_text(self.labels[variable])

    def labelled(self, variables: list[int], most: int = 6) -> Text:
        return listing([self.labels[j] for j in variables], most)

    @cached_property
    def printed(self) -> list[int]:
        """The variables that tables and figures show: all, or each component's largest in turn."""
        return self.foremost(room_for(self.labels, TABLE_CHARACTERS, MOST_VARIABLES))

    def foremost(self, most: int) -> list[int]:
        return largest_in_turn(self.study.components.loadings[:, self.featured], most)

    @property
    def printed_note(self) -> Text | None:
        if len(self.printed) == len(self.labels):
            return None
        return say(
            "Shown are the {shown} of {p} variables that load most on the first components. "
            "{exports}",
            exports=IN_EXPORTS,
            shown=len(self.printed),
            p=len(self.labels),
        )

    # Components

    @cached_property
    def names(self) -> list[str]:
        return names.component_names(self.study)

    def title(self, index: int, marked: bool = False) -> Text:
        """ "PC1: Size", for headings and tables. `marked` adds a dagger to a tentative name."""
        if index >= self.study.kept:
            return say(key(index))
        title = names.component_title(index, self.names[index])
        return join([title, say("†")], "\u00a0") if marked and index in self.doubts else title

    def _is_handy(self, index: int, room: int) -> bool:
        """A user's name is always printed; a built one, only where it has room."""
        study = self.study
        built = [
            self.names[i]
            for i in {*study.described, index} - study.given_names.keys()
            if i < study.kept
        ]
        return index in study.given_names or (index < study.kept and max(map(len, built)) <= room)

    def short_title(self, index: int) -> Text:
        """For axes and the rows of tables."""
        return self.title(index) if self._is_handy(index, LONG_NAME) else say(key(index))

    @property
    def headers(self) -> tuple[Column, ...]:
        """A column for each described component."""
        described = self.study.described
        room = min(HEADER_CHARACTERS // len(described), LONG_NAME)
        return tuple(
            Column(self.title(i) if self._is_handy(i, room) else say(key(i))) for i in described
        )

    def mention(self, index: int) -> Text:
        """ "PC1 (“Size”)", for sentences."""
        if not self._is_handy(index, LONG_NAME):
            return say(key(index))
        return say("{key} (“{name}”)", key=say(key(index)), name=self.names[index])

    def axis_key(self, index: int) -> Text:
        """Of an eigenvalue. After a rotation, it no longer belongs to one component."""
        return say("Axis\u00a0{n}", n=index + 1) if self.study.rotation else say(key(index))

    def axis_title(self, index: int) -> Text:
        return self.axis_key(index) if self.study.rotation else self.short_title(index)

    def axes(self, block: range) -> Text:
        first, last = self.axis_key(block[0]), self.axis_key(block[-1])
        return say("{a} and {b}" if len(block) == 2 else "{a} to {b}", a=first, b=last)

    @property
    def dagger_note(self) -> Text | None:
        return say("† The name is tentative.") if self.doubts else None

    @cached_property
    def above_chance(self) -> int | None:
        """How many components beat parallel analysis; for dependent rows, that may be too many."""
        study = self.study
        fits = study.scale is True and not study.descriptive
        return study.retention.by_rule("parallel") if fits else None

    @cached_property
    def featured(self) -> range:
        """The components discussed one by one: few of those that look like noise."""
        study = self.study
        if self.above_chance is None or study.rotation:
            return study.described
        named = max(study.given_names, default=0) + 1
        count = max(self.above_chance, 3 if self.above_chance else 2, named)
        return study.described if count + 1 >= study.kept else study.described[:count]

    @property
    def featured_note(self) -> Text | None:
        if len(self.featured) == self.study.kept:
            return None
        return say(
            "Only the first {n} of the {kept} kept components are discussed here. {exports}",
            exports=IN_EXPORTS,
            n=spelled(len(self.featured)),
            kept=spelled(self.study.kept),
        )

    # Numbers

    @property
    def standardized(self) -> bool:
        return self.study.options.scale is True

    @property
    def target_share(self) -> float:
        keep = self.study.options.keep
        return keep if isinstance(keep, float) else DEFAULT_SHARE

    @property
    def confidence(self) -> Number:
        return level(1 - self.study.options.alpha)

    @cached_property
    def _share_decimals(self) -> int:
        """Enough that no total is rounded up to the target that it misses, or to the whole."""
        cumulative, target = self.study.decomposition.cumulative, self.target_share
        gaps = [*(target - cumulative[cumulative < target - ROUNDING])]
        gaps.append(1 - cumulative[self.study.kept - 1] or 1)
        return decimals_to_show(min(gaps))

    def share(self, value: float) -> Number:
        """Of the total variance."""
        return share(value, self._share_decimals)

    @property
    def kept_share(self) -> Number:
        return self.share(self.study.decomposition.cumulative[self.study.kept - 1])

    def eigenvalue(self, value: float) -> Number:
        return fixed(value, 3) if self.standardized else significant(value, 4 if value >= 1 else 3)

    def loading(self, variable: int, component: int) -> Number:
        components = self.study.components
        value = components.loadings[variable, component]
        if self.standardized:
            return fixed(value)
        return in_units(value, components.spread[variable])
