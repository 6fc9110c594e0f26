"""A regression as the sections speak of it: one name, and one rounding, for each thing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.core.observations import largest
from pcareport.document.numbers import Number, share, significant
from pcareport.document.text import Text, as_text, say
from pcareport.methods.regression.fit.diagnostics import Diagnostics
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.fit.verdicts import Verdicts
from pcareport.reporting import names
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import (
    IN_EXPORTS,
    decimals_to_show,
    fitting,
    listing,
    plural,
    room_for,
)

MOST_PREDICTORS, MOST_CONTROLS = 16, 6  # in a printed table
TABLE_CHARACTERS = 600  # of labels in one table
LONGEST_LABEL = 60  # in a sentence


def shortened(label: str, most: int = LONGEST_LABEL) -> str:
    """The middle gives way, since long labels tend to differ at their ends."""
    return label if len(label) <= most else f"{label[: most - 21]}…{label[-20:]}"


def percent(value: float) -> Number:
    """A share that is not rounded to none or to the whole, unless it is all but that."""
    margin = min(abs(value), abs(1 - value))
    return share(value, decimals_to_show(margin, 6) if margin > 0.5e-8 else 1)


@dataclass(frozen=True)
class Account:
    model: Regression

    @cached_property
    def subject(self) -> Subject:
        """The principal components of the predictors."""
        return Subject(self.model.study)

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.model)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.model)

    # Terms

    @property
    def p(self) -> int:
        return len(self.model.design.variables)

    @property
    def target_label(self) -> str:
        return names.variable_label(self.model.design.target)

    @property
    def target(self) -> Text:
        return as_text(shortened(self.target_label))

    @cached_property
    def labels(self) -> list[str]:
        """Of the predictors and the controls' columns."""
        return [
            label if term.level is None else f"{label}: {term.level}"
            for term in self.model.design.terms
            for label in [names.variable_label(term.variable)]
        ]

    def listed(self, terms: list[int], characters: int = 70) -> Text:
        labels = [shortened(self.labels[j]) for j in terms]
        return listing(labels, min(fitting(labels, characters), 8))

    def standardized(self, slopes: Floats) -> Floats:
        """In standard deviations of the target, per standard deviation of each term."""
        sd = self.model.path.moments.sd
        return (slopes.T * sd[:-1]).T / sd[-1]

    def strongest(self, most: int) -> list[int]:
        """The predictors with the largest standardized slopes, in the order of the data."""
        sizes = np.abs(self.standardized(self.model.coefficients[1:])[: self.p])
        return sorted(largest(sizes.round(12), most).tolist())

    @cached_property
    def room(self) -> int:
        """How many predictors a table has room for."""
        return room_for(self.labels[: self.p], TABLE_CHARACTERS, MOST_PREDICTORS)

    def shown_note(self, shown: int) -> Text | None:
        if shown == self.p:
            return None
        return say(
            "Shown are the {shown} of {p} predictors with the largest effects per standard "
            "deviation. {exports}",
            exports=IN_EXPORTS,
            shown=shown,
            p=self.p,
        )

    # Components

    def component(self, index: int) -> Text:
        """Before any rotation. A dropped one has a name only if the user gave it one."""
        if index < self.model.kept:
            return self.subject.axis_title(index)
        if index not in self.model.dropped_names:
            return say(key(index))
        name = shortened(self.model.dropped_names[index])
        return say("{key} (“{name}”)", key=say(key(index)), name=name)

    @staticmethod
    def components(count: int) -> Text:
        return plural(count, "one component", "{n} components")

    @property
    def by_information(self) -> int:
        return self.model.study.retention.by_information(self.subject.target_share)

    @property
    def is_ols(self) -> bool:
        return not self.model.dropped and not self.model.no_ols

    # Numbers

    def r_squared(self, k: int) -> Number:
        return percent(
            1 if self.model.path.exact(k) else max(1 - self.model.path.unexplained[k], 0)
        )

    def error(self, k: int) -> Number:
        """On held-out rows."""
        return significant(self.model.validation.rmse[k], 3)

    @property
    def baseline(self) -> Text:
        return say("the controls alone" if self.model.design.controls else "the mean alone")

    @property
    def held_out(self) -> Text:
        unit = self.model.folds.unit
        return say("observations" if unit == "rows" else unit)
