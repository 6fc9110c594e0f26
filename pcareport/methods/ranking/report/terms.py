"""What the reports on an index call its rows, its parts and its groups, and how they differ."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pcareport.arrays import Ints
from pcareport.document.nodes import Node, Section, Sheet, Table
from pcareport.document.text import Text, Value, say
from pcareport.document.wording import confidence, fitting, listing, plain, spelled
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.study import Study
from pcareport.reporting.contract import Sentences
from pcareport.reporting.names import variable_labels
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.subject import several

_QUANTILES = {3: "Tercile", 4: "Quartile", 5: "Quintile", 10: "Decile"}
_HOUSEHOLD = re.compile(r"household|\bhh", re.IGNORECASE)


@dataclass(frozen=True)
class Terms:
    study: Study
    view: Presenter

    @property
    def index(self) -> Index:
        return self.study.index

    def say(self, sentence: str, /, **values: Value) -> Text:
        """With the words that many sentences need. A {date} is that of the current rows."""
        index, panel = self.index, self.index.periods is not None
        weighted = "weight" if index.data.weighting else "rows"
        homes = index.options.members and not index.data.named_rows
        common: dict[str, Value] = {
            "panel": panel,
            "date": self.date(index.current[0]) if panel else "",
            "units": several(self.named_by) or say("entities" if panel else "observations"),
            "p": spelled(len(self.variables)),
            "level": confidence(index.pca.options.alpha),
            "Quantile": say(group := _QUANTILES.get(index.options.quantiles, "Group")),
            "quantile": say(group.lower()),
            "counted": "people" if index.options.members else weighted,
            "homes": bool(homes or _HOUSEHOLD.search(index.data.id_column or "")),
        }
        return say(sentence, **common | values)

    # Rows

    @property
    def named_by(self) -> str | None:
        """A panel's rows go by their entity alone."""
        data = self.index.data
        return data.cluster.column if data.cluster and data.time else data.id_column

    def names(self, rows: Ints) -> list[str]:
        data, block = self.index.data, self.index.block
        if data.cluster and data.time and block.clusters is not None:
            return [data.cluster.levels[each] for each in block.clusters[rows]]
        return block.labels.spoken(rows)

    def name(self, row: int) -> str:
        """For a sentence, in which a bare number would be taken for a rank."""
        name, column = self.names(np.array([row]))[0], self.named_by
        return plain("{column} {n}", column=column, n=name) if column and name.isdigit() else name

    def listed(self, rows: Ints) -> Text:
        """The first few of these rows, and how many more there are."""
        names = [self.name(row) for row in rows[:5]]
        return listing(names, min(fitting(names, 60), 4), len(rows))

    def date(self, row: int) -> str:
        time = self.index.data.time
        assert time
        return time.periods[time.steps[row]]

    # Variables and themes

    @cached_property
    def variables(self) -> list[str]:
        """A category is one."""
        return variable_labels(self.view.fit.folding.variables)

    @cached_property
    def parts(self) -> list[str]:
        owners, themes = self.view.fit.folding.owners, self.index.themes
        return [
            *themes,
            *(self.variables[owners[own[0]]] for own in self.index.parts[len(themes) :]),
        ]

    def heaviest_first(self, variables: list[int]) -> list[str]:
        return [self.variables[i] for i in sorted(variables, key=lambda i: -self.index.sizes[i])]

    def side(self, columns: Ints, contribution: float) -> str:
        """Whether it is a high or a low value that contributes so. Several columns have neither."""
        high = contribution * self.index.weights[columns[0]] > 0
        return "several" if len(columns) > 1 else "high" if high else "low"


class Face(NamedTuple):
    """What sets one kind of report apart. All the rest is shared."""

    title: Text
    lead: Text
    exhibits: Callable[[], Iterable[Sequence[Node]]]  # of the first page, the fullest first
    remarks: Sequence[tuple[str, str, Sentences]]
    trust: Sentences
    section: Callable[[], Section]
    methods: Callable[[], Sentences]
    tables: Callable[[], Iterable[Table | None]]  # of the summary
    sheets: Callable[[], Iterable[Sheet]]  # after those of the rows
    numbers: Callable[[], dict[str, Any]]
