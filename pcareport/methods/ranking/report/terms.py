"""What the reports on an index call its rows, its parts and its groups."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.text import Text, say
from pcareport.document.wording import fitting, listing, plain
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.parts import Parts
from pcareport.reporting.names import variable_labels
from pcareport.reporting.presenter import Presenter

_QUANTILES = {3: "Tercile", 4: "Quartile", 5: "Quintile", 10: "Decile"}
_HOUSEHOLD = re.compile(r"household|\bhh", re.IGNORECASE)


@dataclass(frozen=True)
class Terms:
    index: Index
    view: Presenter

    # Rows

    def names(self, rows: Ints) -> list[str]:
        """A panel's rows go by their entity alone."""
        data, block = self.index.data, self.index.block
        if self.index.periods is None:
            return block.labels.spoken(rows)
        assert data.cluster and block.clusters is not None
        return [data.cluster.levels[each] for each in block.clusters[rows]]

    def name(self, row: int) -> str:
        """For a sentence, in which a bare number would be taken for a rank."""
        name, data = self.names(np.array([row]))[0], self.index.data
        column = data.cluster.column if data.cluster and data.time else data.id_column
        numbered = name.isdigit() and column
        return plain("{column} {number}", column=column or "", number=name) if numbered else name

    def listed(self, rows: Ints) -> Text:
        """The first few of these rows, and how many more there are."""
        names = [self.name(row) for row in rows[:5]]
        return listing(names, min(fitting(names, 60), 4), len(rows))

    def date(self, row: int) -> str:
        time = self.index.data.time
        assert time
        return time.periods[time.steps[row]]

    @property
    def households(self) -> bool:
        return bool(
            (self.index.options.members and not self.index.data.named_rows)
            or _HOUSEHOLD.search(self.index.data.id_column or "")
        )

    # Variables and themes

    @cached_property
    def variables(self) -> list[str]:
        """A category is one."""
        return variable_labels(self.view.fit.folding.variables)

    def parts(self, parts: Parts) -> list[str]:
        alone = {own[0]: name for own, name in zip(self.index.columns, self.variables, strict=True)}
        pairs = zip(parts.themes, parts.columns, strict=True)
        return [theme or alone[own[0]] for theme, own in pairs]

    # Quantile groups

    @property
    def counted(self) -> Literal["people", "weight", "rows"]:
        weighted = self.index.data.weighting
        return "people" if self.index.options.members else "weight" if weighted else "rows"

    @property
    def group(self) -> Text:
        """For a heading."""
        return say(_QUANTILES.get(self.index.options.quantiles, "Group"))

    @property
    def quantile(self) -> Text:
        """For a sentence."""
        return say(_QUANTILES.get(self.index.options.quantiles, "Group").lower())
