"""Who, or when, scores highest and lowest: rows, a panel's entities, or episodes in time."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pcareport.arrays import Floats, Ints, first_of_each, largest
from pcareport.core.inference.series import TimeAxis, share_between
from pcareport.core.passes import weights_of
from pcareport.data.model import Block, Dataset
from pcareport.document.wording import plain
from pcareport.reporting.presenter import Presenter

EPISODE, AFTERMATH = 0.6, 0.25  # of a peak: how high its episode stays, and what belongs to it
SKIPPED = 0.8  # a later peak must reach this part of what was passed over around earlier ones
APART = 200  # episodes lie at least this fraction of the span apart
MOSTLY = 0.6  # of a panel's component, between its entities or its periods


class Standout(NamedTuple):
    label: str
    score: float  # in standard deviations; an episode's is that of its peak


@dataclass(frozen=True)
class Standouts:
    """Of one component, kept or not."""

    view: Presenter
    index: int

    def highest(self, count: int, sign: int = 1) -> list[Standout]:
        """Or lowest, for `sign` −1. Only those on that side of zero."""
        data = self._data
        if data.time is None or len(data.time.periods) < 2:
            return self._rows(count, sign)
        if data.cluster is None or self.between_periods >= MOSTLY:
            return self._episodes(count, sign)
        return self._entities(count, sign)

    @cached_property
    def averaged(self) -> bool:
        """Whether a panel's entities go by their means, since they differ more than they move."""
        data = self._data
        if not (data.named_rows and data.cluster and data.time and len(data.time.periods) > 1):
            return False
        assert self.block.clusters is not None
        return self.between_periods < MOSTLY <= self._between(self.block.clusters)

    @property
    def _data(self) -> Dataset:
        return self.view.fit.require_rows("scores")

    @cached_property
    def block(self) -> Block:
        return self._data.rows.whole()

    @cached_property
    def scores(self) -> Floats:
        """Of all rows, in standard deviations."""
        components = self.view.fit.extended(self.index + 1)
        values = self.block.values
        return components.z_scores(components.scores(values))[:, self.index]

    def _between(self, labels: Ints) -> float:
        ranks = np.unique(labels, return_inverse=True)[1]
        if ranks.max() + 1 == len(ranks):
            return 1.0
        return share_between(ranks, self.scores[:, None], weights_of(self.block))

    @property
    def between_periods(self) -> float:
        assert self._data.time
        return self._between(self._data.time.steps)

    def _rows(self, count: int, sign: int) -> list[Standout]:
        found = self.view.observations
        if self.index not in found.job.shown:
            found = self.view.fit.observations((*self.view.plane, *range(self.index + 1)))
        scores, rows = found.z_scores(self.index), found.highest(self.index, count, sign)
        return [Standout(found.labels[row], scores[row]) for row in rows]

    def _entities(self, count: int, sign: int) -> list[Standout]:
        """By their means, or else by their farthest rows."""
        block, cluster = self.block, self._data.cluster
        assert cluster and block.clusters is not None
        count = min(count, max(len(cluster.levels) // 2, 1))
        if self.averaged:
            weights = weights_of(block)
            sums = np.bincount(block.clusters, weights * self.scores)
            means = sums / np.bincount(block.clusters, weights).clip(min=1e-300)
            found = [Standout(cluster.levels[i], means[i]) for i in largest(sign * means, count)]
        else:
            order = np.argsort(-sign * self.scores, kind="stable")
            rows = first_of_each(order, block.clusters)[:count]
            found = list(map(Standout, block.labels.spoken(rows), self.scores[rows]))
        return [each for each in found if sign * each.score > 0]

    def _episodes(self, count: int, sign: int) -> list[Standout]:
        """A peak with the periods around it that stay high. The next is sought elsewhere."""
        time, axis = self._data.time, TimeAxis.of(self._data)
        assert time
        steps = np.zeros(len(axis.years), np.int64)
        steps[axis.places] = time.steps
        path = np.nan_to_num(sign * axis.mean(self.scores))
        found = list[Standout]()
        floor = max(AFTERMATH * path.max(), 0)
        while len(found) < count and path[peak := int(path.argmax())] > floor:
            first, last = _run(path, peak, EPISODE)
            label = span(time.periods[steps[first]], time.periods[steps[last]])
            found.append(Standout(label, sign * path[peak]))
            (start, stop), reach = _run(path, peak, AFTERMATH), max(len(path) // APART, 1)
            near = slice(max(min(start, peak - reach), 0), max(stop, peak + reach) + 1)
            path[first : last + 1] = 0
            floor = max(floor, SKIPPED * path[near].max())
            path[near] = 0
        return found


def _run(path: Floats, peak: int, part: float) -> tuple[int, int]:
    """The first and last place around a peak at which the path keeps this part of its height."""
    low = np.array([-1, *np.flatnonzero(path < part * path[peak]), len(path)])
    return int(low[low < peak].max()) + 1, int(low[low > peak].min()) - 1


def span(first: str, last: str) -> str:
    """As in "Sep to Dec 2008": what the two dates share at their ends is said once."""
    if first == last:
        return first
    early, late = first.split(), last.split()
    while len(early) > 1 and late and early[-1] == late[-1]:
        del early[-1], late[-1]
    return plain("{first} to {last}", first=" ".join(early), last=last)
