"""The one place that names, selects and rounds a fit's variables and components for print."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol

from typing_extensions import TypeVar

from pcareport.arrays import Floats, largest_in_turn
from pcareport.core.estimators.base import Description
from pcareport.core.fit import PCAFit
from pcareport.core.naming import plane_of
from pcareport.core.observations import Observations
from pcareport.core.stability import DominantRow, Doubt, dominant_rows, doubt_about
from pcareport.data.model import Variable
from pcareport.document.nodes import Column
from pcareport.document.numbers import Number, fixed, share, significant
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import (
    decimals_to_show,
    if_cut,
    in_units,
    listing,
    room_for,
    say_if,
    spelled,
)
from pcareport.reporting.names import (
    built_name,
    component_mention,
    component_title,
    key_text,
    variable_labels,
)

MOST_VARIABLES = 24  # in a printed table or figure
BRIEF_VARIABLES, BRIEF_COMPONENTS = 15, 3
HEADER_CHARACTERS = 170  # of built names in one row of headers
LONG_NAME = 70


class HasComponents(Protocol):
    """What a presenter needs of a fit."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...
    @property
    def kept(self) -> int: ...
    @property
    def rank(self) -> int: ...
    @property
    def described(self) -> range: ...
    @property
    def given_names(self) -> dict[int, str]: ...
    @property
    def loadings(self) -> Floats: ...
    @property
    def spread(self) -> Floats: ...
    @property
    def standardized(self) -> bool: ...
    @property
    def cumulative(self) -> Floats: ...
    @property
    def share_margin(self) -> float: ...


Fit = TypeVar("Fit", bound=HasComponents, default=PCAFit, covariant=True)


@dataclass(frozen=True)
class Presenter(Generic[Fit]):
    """Gives each thing one name and one rounding throughout a report."""

    fit: Fit
    asked_plane: tuple[str, ...] | None = None
    brief: bool = False  # the components are not the report's main matter, so it shows fewer

    # Any fit

    @cached_property
    def labels(self) -> list[str]:
        return variable_labels(self.fit.variables)

    def label(self, variable: int) -> Text:
        return as_text(self.labels[variable])

    def labelled(self, variables: list[int], most: int = 6) -> Text:
        return listing([self.labels[j] for j in variables], most)

    @property
    def is_sequence(self) -> bool:
        """Whether the variables are points on a scale, such as maturities or years."""
        return len(self.labels) >= 5 and all(label[:1].isdigit() for label in self.labels)

    @cached_property
    def names(self) -> list[str]:
        return [
            self.fit.given_names.get(index) or str(built_name(loadings, self.labels))
            for index, loadings in enumerate(self.fit.loadings.T)
        ]

    @cached_property
    def plane(self) -> tuple[int, ...]:
        """The two components on the axes of the maps."""
        return plane_of(self.asked_plane, self.fit.rank, self.names)

    def title(self, index: int) -> Text:
        """The key and the name, as in "PC1: Size", for headings and tables."""
        kept = index < self.fit.kept
        return component_title(index, self.names[index]) if kept else key_text(index)

    def _name_fits(self, index: int, room: int) -> bool:
        """A user's name is always printed; a built one, only where it has room."""
        if index in self.fit.given_names or index >= self.fit.kept:
            return index in self.fit.given_names
        built = {*self.fit.described, index} - self.fit.given_names.keys()
        return all(len(self.names[i]) <= room for i in built)

    def short_title(self, index: int, room: int = LONG_NAME) -> Text:
        """For axes and the rows of tables."""
        return self.title(index) if self._name_fits(index, room) else key_text(index)

    def mention(self, index: int) -> Text:
        """As in "PC1 (“Size”)", for sentences."""
        fits = self._name_fits(index, LONG_NAME)
        return component_mention(index, self.names[index]) if fits else key_text(index)

    @property
    def headers(self) -> tuple[Column, ...]:
        """A column for each described component."""
        room = min(HEADER_CHARACTERS // len(self.fit.described), LONG_NAME)
        return tuple(Column(self.short_title(i, room)) for i in self.fit.described)

    @cached_property
    def _share_decimals(self) -> int:
        return decimals_to_show(self.fit.share_margin)

    def share(self, value: float) -> Number:
        """A share of the total variance."""
        return share(value, self._share_decimals)

    @property
    def kept_share(self) -> Number:
        return self.share(self.fit.cumulative[self.fit.kept - 1])

    def eigenvalue(self, value: float) -> Number:
        digits = 4 if value >= 1 else 3
        return fixed(value, 3) if self.fit.standardized else significant(value, digits)

    def loading(self, variable: int, component: int) -> Number:
        value = self.fit.loadings[variable, component]
        return fixed(value) if self.fit.standardized else in_units(value, self.fit.spread[variable])

    # A fit of one matrix, with its rows and its inference

    @cached_property
    def observations(self: "Presenter") -> Observations:
        return self.fit.observations(self.plane)

    @cached_property
    def featured(self: "Presenter") -> range:
        """The components discussed one by one: few of those that look like noise."""
        fit = self.fit
        if self.brief or fit.n_dimensions is None or fit.rotation:
            return fit.described[: BRIEF_COMPONENTS if self.brief else None]
        named = max(fit.given_names, default=0) + 1
        count = max(fit.n_dimensions, 3 if fit.n_dimensions else 2, named)
        return fit.described if count + 1 >= fit.kept else fit.described[:count]

    @property
    def featured_note(self: "Presenter") -> Text | None:
        return say_if(
            len(self.featured) < self.fit.kept,
            "Only the first {n} of the {kept} kept components are discussed here. The Excel and "
            "JSON exports hold them all.",
            n=spelled(len(self.featured)),
            kept=spelled(self.fit.kept),
        )

    @cached_property
    def dominant_rows(self: "Presenter") -> list[DominantRow]:
        return dominant_rows(self.fit, self.featured)

    @cached_property
    def doubts(self: "Presenter") -> dict[int, Doubt]:
        return {i: doubt for i in self.featured if (doubt := doubt_about(self.fit, i))}

    @cached_property
    def printed(self: "Presenter") -> list[int]:
        """The variables that tables and figures show: all, or each component's largest in turn."""
        room = room_for(self.labels, MOST_VARIABLES)
        return self.foremost(min(room, BRIEF_VARIABLES) if self.brief else room)

    def foremost(self: "Presenter", most: int) -> list[int]:
        return largest_in_turn(self.fit.loadings[:, self.featured], most)

    @property
    def printed_note(self: "Presenter") -> Text | None:
        sentence = (
            "Shown are the {n} of {total} variables that load most on the first components. The "
            "Excel and JSON exports hold them all."
        )
        return if_cut(len(self.printed), len(self.labels), sentence)

    def axis_key(self: "Presenter", index: int) -> Text:
        """What an eigenvalue is called. After a rotation, it belongs to no one component."""
        return say("Axis\u00a0{n}", n=index + 1) if self.fit.rotation else key_text(index)

    def axis_title(self: "Presenter", index: int) -> Text:
        return self.axis_key(index) if self.fit.rotation else self.short_title(index)

    def axes(self: "Presenter", block: range) -> Text:
        first, last = self.axis_key(block[0]), self.axis_key(block[-1])
        return say("{a} and {b}" if len(block) == 2 else "{a} to {b}", a=first, b=last)

    @cached_property
    def description(self: "Presenter") -> Description:
        """What the estimators say of the matrix."""
        return self.fit.estimate.describe(self.labels)
