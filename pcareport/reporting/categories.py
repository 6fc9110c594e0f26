"""Categories level by level: where each lies on the components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, largest
from pcareport.core.categories import Folding, mean_scores
from pcareport.data.model import Variable
from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Table
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.document.wording import capped, if_cut, listing, plain, with_value
from pcareport.reporting.blocks import Row, bold_if, columns, table_of
from pcareport.reporting.presenter import Presenter

MOST_ROWS = 40
MOST_LEVELS = 12  # of one category in a table: the commonest
MOST_BARS = 10
MOST_TOLD = 3


@dataclass(frozen=True)
class Levels:
    """Some columns, among which are levels, against some components."""

    columns: Sequence[Variable]
    folding: Folding
    shares: Floats
    correlations: Floats  # columns × components
    components: Sequence[int]

    @classmethod
    def of(cls, view: Presenter, components: Sequence[int]) -> Self:
        found = view.fit.extended(max(components) + 1)
        correlations = found.correlations[:, components]
        return cls(view.fit.variables, view.fit.folding, found.center, correlations, components)

    @classmethod
    def supplementary(cls, view: Presenter, components: Sequence[int]) -> Self:
        found, data = view.observations, view.fit.require_rows("scores")
        shares = np.array([each.mean[0] for each in found.sums.supplementary])
        correlations = np.array([found.supplementary_correlations(i) for i in components]).T
        return cls(
            data.supplementary, Folding.of(data.supplementary), shares, correlations, components
        )

    @property
    def levels(self) -> Ints:
        """The columns that are levels."""
        folding = self.folding
        return np.flatnonzero(folding.split[folding.owners])

    @property
    def means(self) -> Floats:
        """Of the z-scores; NaN for a column that is no level."""
        found, levels = np.full(self.correlations.shape, np.nan), self.levels
        found[levels] = mean_scores(self.correlations[levels], self.shares[levels].clip(1e-12, 1))
        return found

    @property
    def ratios(self) -> Floats:
        """By variable."""
        return self.folding.correlations(self.correlations, self.shares)

    def foremost(self, most: int) -> Ints:
        """The levels that correlate most with these components."""
        sizes = np.nan_to_num(self.correlations[self.levels] ** 2).sum(axis=1)
        return self.levels[np.argsort(-sizes, kind="stable")[:most]]

    def table(self, view: Presenter, id: str, caption: str) -> Table | None:
        folding, means, ratios = self.folding, self.means, self.ratios
        split = np.flatnonzero(folding.split)
        rows: list[Row] = []
        shown, room = 0, capped(len(self.levels) + len(split), MOST_ROWS)
        for j in split[np.argsort(-ratios[split, 0].round(9), kind="stable")]:
            own = np.array(folding.members(j))
            own = own[largest(self.shares[own], capped(len(own), MOST_LEVELS))]
            if rows and len(rows) + len(own) >= room:
                break
            name = as_text(folding.variables[j].label)
            rows.append([name, None, *(bold_if(True, share(x**2, 0)) for x in ratios[j])])
            for k in own[np.argsort(-means[own, 0], kind="stable")]:
                level = as_text(self.columns[k].label)
                rows.append([level, share(float(self.shares[k]), 1), *map(fixed, means[k])])
            shown += len(own)
        if not rows:
            return None
        note = say(
            "A level has the mean score of its observations, in standard deviations. A category "
            "has the share of the component's variation that lies between its levels, which is its "
            "squared correlation ratio."
        )
        cut = if_cut(shown, len(self.levels), "Shown are {n} of the {total} levels.")
        headers = columns("Category and level", "Share") + view.headers_of(self.components)
        return table_of(id, caption, headers, rows, note, cut)


def table(view: Presenter) -> Table | None:
    return Levels.of(view, view.featured).table(view, "levels", "The levels of the categories")


def chart(view: Presenter, index: int) -> Bars | None:
    found = Levels.of(view, [index])
    if not len(shown := found.foremost(MOST_BARS)):
        return None
    means = found.means[:, 0]
    shown = shown[np.argsort(-means[shown], kind="stable")]
    axis, labels = Axis(plain("Standard deviations")), tuple(view.labels[j] for j in shown)
    return Bars(labels, means[shown], axis, title=plain("Mean scores of the leading levels"))


def spans(view: Presenter, index: int, variables: Sequence[int]) -> Text | None:
    """For some categories, the levels at their two ends."""
    if not variables:
        return None
    found = Levels.of(view, [index])
    folding, means = found.folding, found.means[:, 0]

    def span(j: int) -> Text:
        own = np.array(folding.members(j))
        own = own[found.shares[own] >= min(0.01, np.sort(found.shares[own])[-2])]
        low, high = (
            with_value(str(found.columns[k].level), fixed(means[k]))
            for k in own[np.argsort(means[own])[[0, -1]]]
        )
        name = folding.variables[j].label
        return say("by {name}, from {low} to {high}", name=name, low=low, high=high)

    told = say(
        "Its mean differs {spans}{see:levels}.", spans=join(map(span, variables[:MOST_TOLD]), "; ")
    )
    others = [folding.variables[j].label for j in variables[MOST_TOLD:]]
    more = say("It also differs by {others}.", others=listing(others, 4)) if others else None
    return join([told, more])
