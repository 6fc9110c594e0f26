"""An index over time: its changes, its ragged edge, and its revisions."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import decompose
from pcareport.core.gaps.fillers import Filler
from pcareport.core.gaps.imputation import filler_for
from pcareport.core.inference.outcomes import critical_t
from pcareport.core.inference.series import Calendar
from pcareport.core.moments import CenteredRows, CrossProducts, is_wide
from pcareport.data.model import Timeline
from pcareport.data.rows.blocks import taken
from pcareport.errors import InputError
from pcareport.methods.ranking.fit.formula import Formula
from pcareport.methods.ranking.fit.index import Index

AVERAGED = 3
SAVED_READINGS = 24
STRETCHES, TRIED_PERIODS = 5, 200  # a pattern of gaps is tried on the last periods of each stretch


@dataclass(frozen=True)
class Readings:
    index: Index

    @property
    def time(self) -> Timeline:
        assert self.index.data.time
        return self.index.data.time

    @cached_property
    def previous(self) -> Ints:
        """The row of the period before, or −1. Irregular dates simply follow one another."""
        adjacent = Calendar.of(self.index.data).previous
        return adjacent if np.mean(adjacent >= 0) >= 0.5 else np.arange(len(adjacent)) - 1

    def lagged(self, values: Floats) -> Floats:
        return np.where(self.previous >= 0, values[self.previous], np.nan)

    @cached_property
    def changes(self) -> Floats:
        return self.index.scores - self.lagged(self.index.scores)

    @cached_property
    def averages(self) -> Floats:
        terms = [self.index.scores]
        while len(terms) < AVERAGED:
            terms.append(self.lagged(terms[-1]))
        return np.mean(terms, axis=0)

    @property
    def recent(self) -> Floats:
        return np.column_stack([self.time.years, self.index.scores])[-SAVED_READINGS:]

    def last_beyond(self, sign: int) -> int | None:
        """The last earlier row that was at least as high, or with a negative sign as low."""
        scores = sign * self.index.scores
        return max(np.flatnonzero(scores[:-1] >= scores[-1]).tolist(), default=None)

    # The ragged edge

    @property
    def awaited(self) -> list[int]:
        """The variables that the latest reading lacks."""
        filled, firsts = self.index.block.filled, self.index.pca.folding.firsts
        return [] if filled is None else np.flatnonzero(filled[-1, firsts]).tolist()

    @cached_property
    def margins(self) -> Floats:
        """How far each reading may move when its missing values come in. Only the unbroken run
        of incomplete rows at the end awaits any, and the others have NaN."""
        margins = np.full(len(self.index), np.nan)
        for row in range(len(margins))[: -SAVED_READINGS - 1 : -1]:
            if not self.index.filled_cells[row]:
                break
            margins[row] = self._margin(row)
        return margins

    @cached_property
    def _held_out(self) -> list[tuple[Ints, Filler]]:
        """Stretches of periods, each with a model of the gaps that has not seen it."""
        values, found = self.index.block.values, []
        form = CenteredRows if is_wide(self.index.data) else CrossProducts
        for rows in np.array_split(np.arange(len(values)), STRETCHES):
            moments = form.of(np.delete(values, rows, axis=0), None, False)
            if len(rows) and not moments.constant.any():
                found.append((rows, filler_for(moments, partial(decompose, moments, True))))
        return found

    def _margin(self, row: int) -> float:
        """From the errors that the same gaps would have caused in the other periods."""
        index, filled, alpha = self.index, self.index.block.filled, self.index.pca.options.alpha
        assert filled is not None
        errors = list[float]()
        for rows, filler in self._held_out:
            tried = rows[~filled[rows][:, filled[row]].any(axis=1)][-TRIED_PERIODS:]
            values = index.block.values[tried]
            guessed = filler.fill(np.where(filled[row] | filled[tried], np.nan, values))
            errors.extend((values - guessed) @ index.slopes)
        if len(errors) < STRETCHES:
            return float(-special.ndtri(alpha / 2) * index.fill_errors[row])
        return float(critical_t(len(errors), alpha) * np.sqrt(np.mean(np.square(errors))))


@dataclass(frozen=True)
class Revision:
    """The readings that an earlier model gave, and why they are different now."""

    rows: Ints
    before: Floats
    data: Floats  # what the earlier model makes of today's values, less `before`
    estimation: Floats  # today's reading, less that
    now: Floats

    @classmethod
    def of(cls, readings: Readings, earlier: Formula) -> Self:
        index = readings.index
        ours = {(each.name, each.preprocess): j for j, each in enumerate(index.given.variables)}
        for each in earlier.scorer.variables:
            if (each.name, each.preprocess) not in ours:
                raise InputError(
                    f'The previous model uses "{each.name}", which this index lacks or transforms '
                    "in another way. Give the same columns and preprocess as then."
                )
        years, scores = earlier.readings.T
        _, rows, saved = np.intersect1d(
            readings.time.years.round(9), years.round(9), return_indices=True
        )
        block = taken(index.given.rows.whole(), rows)
        columns = [ours[each.name, each.preprocess] for each in earlier.scorer.variables]
        rescored = earlier.scores(replace(block, values=block.values[:, columns]))[:, 0]
        if not (known := ~np.isnan(rescored)).any():
            raise InputError("The previous model holds no reading for any of these dates.")
        rows, before, rescored = rows[known], scores[saved][known], rescored[known]
        return cls(
            rows, before, rescored - before, index.scores[rows] - rescored, index.scores[rows]
        )

    @property
    def columns(self) -> dict[str, Floats]:
        return {name: getattr(self, name) for name in ("before", "data", "estimation", "now")}
