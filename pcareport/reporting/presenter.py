"""The one place that names, selects and rounds a fit's variables and components for print."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Generic, Protocol

import numpy as np
from typing_extensions import TypeVar

from pcareport.arrays import Floats, largest_in_turn
from pcareport.core.comparison.suite import Comparisons
from pcareport.core.estimators.base import Description
from pcareport.core.fit import PCAFit
from pcareport.core.inference.outcomes import Limits
from pcareport.core.naming import plane_of
from pcareport.core.observations import Observations
from pcareport.core.passes import Recomputed
from pcareport.core.sizes import is_size
from pcareport.core.stability import (
    DominantRow,
    Doubt,
    dominant_rows,
    doubt_about,
    loading_intervals,
)
from pcareport.core.twins import twins
from pcareport.data.model import Dataset, Variable
from pcareport.document.nodes import Column
from pcareport.document.numbers import Number, fixed, share, significant
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import (
    capped,
    decimals_to_show,
    if_cut,
    in_units,
    listing,
    room_for,
    say_if,
    spelled,
)
from pcareport.reporting import glosses
from pcareport.reporting.namer import Namer
from pcareport.reporting.names import (
    component_mention,
    component_title,
    key_text,
    variable_labels,
)

MOST_VARIABLES = 24  # in a printed table or figure
BRIEF_VARIABLES, BRIEF_COMPONENTS = 15, 3
FEWEST_FEATURED = 3


class HasComponents(Protocol):
    """What a presenter needs of a fit."""

    @property
    def variables(self) -> tuple[Variable, ...]: ...
    @property
    def data(self) -> Dataset | None: ...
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
class Presenter(Recomputed, Generic[Fit]):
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

    @cached_property
    def namer(self) -> Namer:
        fit, data = self.fit, self.fit.data
        matrix = fit if isinstance(fit, PCAFit) else None  # only that has components to spare

        def loadings(index: int) -> Floats:
            return (matrix.extended(index + 1) if matrix else fit).loadings[:, index]

        sized = cache(lambda: bool(matrix and is_size(matrix)))
        moving = bool(matrix and data and data.time and not data.cluster)
        restated = cache(lambda: twins(matrix) if matrix else {})
        return Namer(fit.variables, cache(loadings), fit.given_names, sized, moving, restated)

    @property
    def is_sequence(self) -> bool:
        """Whether the variables are points on a scale, such as maturities or years."""
        return self.namer.order is not None

    @property
    def named_rows(self) -> bool:
        """Otherwise they go by numbers or codes, which tell a reader nothing."""
        return bool(self.fit.data and self.fit.data.named_rows)

    def name(self, index: int) -> str:
        return self.namer.name(index).text

    @property
    def names(self) -> list[str]:
        """Of the kept components."""
        return list(map(self.name, range(self.fit.kept)))

    def meaning(self, index: int) -> Text:
        """A sentence on what a high score means, and a low one."""
        return glosses.meaning(self.namer, index, self.labels)

    def ends(self, index: int) -> tuple[Text, Text]:
        """What the high end is like and what the low, for two cells of a table."""
        return glosses.ends(self.namer, index, self.labels)

    def names_note(self, indices: Iterable[int]) -> Text | None:
        """Where the names of these components come from."""
        return glosses.sources(self.namer, list(indices))

    @cached_property
    def contrasts(self) -> range:
        """Components that are not kept, yet shown: those that follow a level or a size."""
        fit = self.fit
        spare = range(fit.kept, min(fit.rank, FEWEST_FEATURED))
        if not spare or self.brief or getattr(fit, "rotation", None) or not self.namer.shape(0):
            return range(0)
        shown = [i for i in spare if self.namer.shape(i) or not self.is_sequence]
        return range(fit.kept, shown[-1] + 1) if shown else range(0)

    @cached_property
    def plane(self) -> tuple[int, ...]:
        """The two components on the axes of the maps."""
        return plane_of(self.asked_plane, self.fit.rank, self.names if self.asked_plane else ())

    def _is_named(self, index: int) -> bool:
        return index < self.fit.kept or index in self.contrasts or index in self.plane

    def title(self, index: int) -> Text:
        """The key and the name, as in "PC1: Size", for headings, tables and axes."""
        named = self._is_named(index)
        return component_title(index, self.name(index)) if named else key_text(index)

    def keyed(self, index: int) -> str:
        """The title, for a chart."""
        return str(self.title(index))

    def mention(self, index: int) -> Text:
        """As in "PC1 (“Size”)", for sentences."""
        named = self._is_named(index)
        return component_mention(index, self.name(index)) if named else key_text(index)

    def headers_of(self, indices: Iterable[int]) -> tuple[Column, ...]:
        return tuple(Column(self.title(index)) for index in indices)

    @property
    def headers(self) -> tuple[Column, ...]:
        """A column for each described component."""
        return self.headers_of(self.fit.described)

    @property
    def tabled(self) -> range:
        """The components in the full tables of loadings and weights."""
        if self.brief:
            return self.fit.described
        return range(capped(self.fit.kept, len(self.fit.described), slack=2))

    def by_component(self, variables: Iterable[int]) -> list[int]:
        """Each variable with the component that it follows most closely, the closest first.

        Ordered variables keep their order.
        """
        if (order := self.namer.order) is not None:
            return order[np.isin(order, list(variables))].tolist()
        sizes = np.abs(self.fit.loadings[:, self.tabled] / self.fit.spread[:, None]).round(9)
        return sorted(variables, key=lambda j: (sizes[j].argmax(), -sizes[j].max()))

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
        value = self.namer.loadings(component)[variable]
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
    def compared(self: "Presenter") -> Comparisons:
        return Comparisons(self.fit)

    @cached_property
    def _loading_intervals(self: "Presenter") -> Limits:
        return loading_intervals(self.fit, 0 if self.brief else len(self.featured))

    def loading_limits(self: "Presenter", index: int) -> Limits | None:
        """Of a featured component, if it is distinct from its neighbours."""
        if self.fit.folding.split.any():  # a category's loading is a length, with no interval
            return None
        found = self._loading_intervals
        if index >= found.lower.shape[1] or np.isnan(found.lower[:, index]).any():
            return None
        return Limits(found.lower[:, index], found.upper[:, index])

    @cached_property
    def doubts(self: "Presenter") -> dict[int, Doubt]:
        return {i: doubt for i in self.featured if (doubt := doubt_about(self.fit, i))}

    @property
    def printed(self: "Presenter") -> list[int]:
        """The variables that tables show: all, or each component's largest in turn."""
        room = room_for(self.labels, MOST_VARIABLES)
        room = min(room, BRIEF_VARIABLES) if self.brief else room
        return self.foremost(capped(len(self.labels), room))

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
        return self.axis_key(index) if self.fit.rotation else self.title(index)

    def axes(self: "Presenter", block: range) -> Text:
        first, last = self.axis_key(block[0]), self.axis_key(block[-1])
        return say("{a} and {b}" if len(block) == 2 else "{a} to {b}", a=first, b=last)

    @cached_property
    def description(self: "Presenter") -> Description:
        """What the estimators say of the matrix."""
        return self.fit.estimate.describe(self.labels)
