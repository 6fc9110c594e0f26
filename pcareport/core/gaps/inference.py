"""Tests and intervals for a table with gaps."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.gaps.imputation import Imputation
from pcareport.core.inference.outcomes import Reason, Statistic
from pcareport.core.inference.refitted import RefitInference
from pcareport.core.inference.series import Calendar
from pcareport.core.inference.suite import Inference
from pcareport.core.passes import gather, weights_of
from pcareport.data.model import Block, Dataset
from pcareport.data.rows.blocks import ChangedRows, HeldRows

NEGLIGIBLE = 0.02  # of the cells: with fewer empty, the filled rows serve the tests of sizes
MOST_PERSISTENT = 0.999


@dataclass(frozen=True, kw_only=True)
class GapInference(RefitInference):
    imputation: Imputation
    costly: bool = True
    anderson = True
    relations = Inference.relations  # the filled rows keep them, and the stand-ins do not

    def _tied(self, block: range) -> Statistic | Reason:
        kind = Inference if self.imputation.share < NEGLIGIBLE else RefitInference
        return kind._tied(self, block)

    def by_chance(self) -> Floats:
        of_rows = Inference.by_chance(self)
        if self.imputation.share < NEGLIGIBLE or self.grouping.count < 2:
            return of_rows
        return np.maximum(of_rows, self._refitted_chance(np.arange(len(self.moments.sd))))


def filled_apart(data: Dataset) -> Dataset:
    """Each gap filled from its own variable: the mean, or what its neighbours in time suggest.
    Rows filled from the other variables would show the relations that are to be tested."""

    def sums(block: Block) -> Floats:
        masses = ~np.isnan(block.values) * weights_of(block)[:, None]
        return np.array([np.nansum(block.values * masses, axis=0), masses.sum(axis=0)])

    mean = np.divide(*gather(data, sums))
    if data.time is None:
        return replace(data, rows=ChangedRows(data.rows, partial(_with, mean)), gaps=None)
    block = data.rows.whole()
    guesses = mean + _bridged(block.values - mean, Calendar.of(data))
    return replace(data, rows=HeldRows([_with(guesses, block)]), gaps=None)


def _with(guesses: Floats, block: Block) -> Block:
    return replace(block, values=np.where(np.isnan(block.values), guesses, block.values))


def _bridged(centered: Floats, calendar: Calendar) -> Floats:
    """Each cell's expected value under a first-order autoregression, given the nearest cells of
    its entity on either side. The rows are in time order within each entity."""
    seen, known = ~np.isnan(centered), np.nan_to_num(centered)
    now, before = calendar.histories(1).T
    sizes = ((known[now] ** 2 + known[before] ** 2) * (seen[now] & seen[before])).sum(axis=0)
    persistence = 2 * (known[now] * known[before]).sum(axis=0) / np.maximum(sizes, 1e-300)
    persistence = np.clip(persistence, 0, MOST_PERSISTENT)
    rows, last = np.arange(len(known))[:, None], len(known) - 1

    def side(nearest: np.ndarray) -> tuple[Floats, Floats]:
        usable = np.take_along_axis(seen, nearest, 0)
        usable &= ~seen & (calendar.entities[nearest] == calendar.entities[:, None])
        distances = np.maximum(np.abs(calendar.steps[nearest] - calendar.steps[:, None]), 1)
        return usable * persistence**distances, np.take_along_axis(known, nearest, 0)

    a, earlier = side(np.maximum.accumulate(np.where(seen, rows, 0)))
    b, later = side(np.minimum.accumulate(np.where(seen, rows, last)[::-1])[::-1])
    return (a * (1 - b * b) * earlier + b * (1 - a * a) * later) / (1 - (a * b) ** 2)
