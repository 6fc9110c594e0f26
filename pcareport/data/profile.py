"""What each column holds. Profiles of neighbouring batches merge."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import limits
from pcareport.data.batch import Batch, Flaw, Occurrence

HEAD = 200
ROUNDING = 4 * np.finfo(float).eps


@dataclass(frozen=True)
class Profile:
    """The arrays have an entry for each column."""

    counts: Mapping[int, int]  # rows, by the number of their batch
    numbers: Ints  # how many cells hold one
    flaws: Ints  # columns × kinds of flaw: how many cells have it
    value: Floats  # one of the column's numbers
    varies: Mask
    strays: Mapping[int, Occurrence]  # the first cell that is neither a number nor a gap
    infinities: Mapping[int, Occurrence]
    sample: Mapping[int, pl.Series]  # the first rows of the columns of text and possible keys
    head: Floats  # the first few rows
    flagged: int  # figures with a flag beside them

    @property
    def rows(self) -> int:
        return sum(self.counts.values())

    @property
    def filled(self) -> Ints:
        return self.numbers + self.flaws.sum(axis=1)

    @property
    def numeric(self) -> Mask:
        """Whether at least half of the filled cells are numbers, well written or not."""
        numbers = self.numbers + self.flaws[:, Flaw.MISFIT]
        return (numbers > 0) & (2 * numbers >= self.filled)

    def merge(self, later: "Profile") -> "Profile":
        sample = {
            j: pl.concat([self._sampled(j), later._sampled(j)])[: limits.SAMPLE_ROWS]
            for j in {*self.sample, *later.sample}
        }
        return Profile(
            {**self.counts, **later.counts},
            self.numbers + later.numbers,
            self.flaws + later.flaws,
            np.where(np.isnan(self.value), later.value, self.value),
            self.varies | later.varies | _differs(later.value, self.value),
            {**later.strays, **self.strays},
            {**later.infinities, **self.infinities},
            sample,
            self.head if len(self.head) >= HEAD else np.vstack([self.head, later.head])[:HEAD],
            self.flagged + later.flagged,
        )

    def _sampled(self, column: int) -> pl.Series:
        if column in self.sample:
            return self.sample[column]
        return pl.repeat(None, min(self.rows, limits.SAMPLE_ROWS), dtype=pl.String, eager=True)


def profile_batch(watched: Collection[int], batch: Batch) -> Profile:
    numbers, width = batch.numbers, batch.numbers.shape[1]
    counts, value, infinities = np.full(width, len(batch)), numbers[0].copy(), {}
    for j in np.flatnonzero(~np.isfinite(batch.fingerprint)).tolist():
        present = ~np.isnan(numbers[:, j])
        counts[j], value[j] = present.sum(), numbers[present.argmax(), j]
        if (infinite := np.isinf(numbers[:, j])).any():
            infinities[j] = batch.first(infinite, j)

    # A few rows settle most columns; only the rest are scanned.
    varies = _differs(numbers[:: max(len(batch) // 8, 1)], value).sum(axis=0) > 0
    doubtful = np.flatnonzero(~varies & (counts > 1))
    varies[doubtful] = _differs(numbers[:, doubtful], value[doubtful]).any(axis=0)

    flaws = np.zeros((width, len(Flaw)), np.int64)
    for j, kinds in batch.flaws.items():
        flaws[j, 1:] = np.bincount(kinds, minlength=len(Flaw))[1:]
    strays = {j: batch.first(kinds > 0, j) for j, kinds in batch.flaws.items() if flaws[j].any()}
    head = batch.take(slice(limits.SAMPLE_ROWS))
    sample = {j: head.text(j) for j in {*watched, *batch.texts}}
    first = numbers[:HEAD] if batch.borrowed else numbers[:HEAD].copy()
    found = counts, flaws, value, varies, strays, infinities, sample, first
    return Profile({batch.number: len(batch)}, *found, int(np.sum(batch.extras.get("flags", 0))))


def _differs(numbers: Floats, value: Floats) -> Mask:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.abs(numbers - value) > ROUNDING * np.abs(value)
