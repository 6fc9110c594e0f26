"""A tensor study as the sections speak of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Ints
from pcareport.core.naming import plane_of
from pcareport.core.observations import largest
from pcareport.document.numbers import Number, fixed, share
from pcareport.document.text import Text, say
from pcareport.methods.tensor.fit.study import TensorStudy
from pcareport.reporting import names
from pcareport.reporting.subject import largest_in_turn
from pcareport.reporting.wording import IN_EXPORTS, decimals_to_show, in_units, room_for

MOST_DESCRIBED = 4
MOST_PRINTED = 20  # entities, indicators or periods in one table
TABLE_CHARACTERS = 500  # of labels in one table; long labels take more lines


@dataclass(frozen=True)
class TensorSubject:
    study: TensorStudy
    asked_plane: tuple[str, ...] | None = None

    @property
    def described(self) -> range:
        return range(min(self.study.kept, MOST_DESCRIBED))

    @cached_property
    def plane(self) -> tuple[int, ...]:
        return plane_of(self.asked_plane, self.study.kept, self.names)

    @cached_property
    def labels(self) -> list[str]:
        """Of the indicators."""
        return names.variable_labels(self.study.data.variables)

    @property
    def members(self) -> tuple[tuple[str, ...], ...]:
        """The labels along each mode: entities, indicators and periods."""
        return self.study.panel.entities, tuple(self.labels), self.study.panel.periods

    @cached_property
    def names(self) -> list[str]:
        return [
            self.study.given_names.get(index) or str(names.built_name(loadings, self.labels))
            for index, loadings in enumerate(self.study.loadings.T)
        ]

    def title(self, index: int) -> Text:
        return names.component_title(index, self.names[index])

    def highest(self, index: int, count: int, sign: int = 1) -> Ints:
        """The entities that score highest, or lowest for `sign` −1; never more than half."""
        scores = sign * self.study.scores[:, index].round(9)
        found = largest(scores, min(count, len(scores) // 2))
        return found[scores[found] > scores.min()]

    def printed(self, mode: int) -> list[int]:
        """The members that tables show: all, or evenly spaced periods, or the largest in turn."""
        labels = self.members[mode]
        most = room_for(labels, TABLE_CHARACTERS, MOST_PRINTED)
        if mode == 2:
            return np.unique(np.linspace(0, len(labels) - 1, most).round()).astype(int).tolist()
        values = (self.study.scores, self.study.loadings)[mode]
        return largest_in_turn(values[:, self.described], most)

    def shown_note(self, mode: int) -> Text | None:
        sentences = (
            "Shown are the {n} of {total} entities with the most extreme scores. {exports}",
            "Shown are the {n} of {total} indicators that load most. {exports}",
            "Shown are {n} of {total} periods, evenly spaced. {exports}",
        )
        shown, total = len(self.printed(mode)), len(self.members[mode])
        return (
            say(sentences[mode], n=shown, total=total, exports=IN_EXPORTS)
            if shown < total
            else None
        )

    @cached_property
    def _share_decimals(self) -> int:
        """Enough that no total is rounded up to the target that it misses, or to the whole."""
        bars = [1, self.study.options.keep] if self.study.options.keep < 1 else [1]
        gaps = np.subtract.outer(bars, self.study.cumulative)
        return decimals_to_show(gaps[gaps > 1e-9].min(initial=1))

    def share(self, value: float) -> Number:
        return share(value, self._share_decimals)

    @property
    def total(self) -> Number:
        return self.share(self.study.cumulative[-1])

    def loading(self, indicator: int, index: int) -> Number:
        value = self.study.loadings[indicator, index]
        if self.study.options.scale is True:
            return fixed(value)
        return in_units(value, self.study.spread[indicator])
