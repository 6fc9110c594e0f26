"""Inference from refits alone, for a matrix that the rows do not show directly."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import groups
from pcareport.core.decomposition import decompose
from pcareport.core.inference.outcomes import Limits, Outcome
from pcareport.core.inference.refitted import RefitInference
from pcareport.core.inference.suite import Inference
from pcareport.core.moments import accumulate
from pcareport.core.passes import SecondPass
from pcareport.data.model import Block, Dataset

MOST_REFITS = 20  # where each is costly


@dataclass(frozen=True, kw_only=True)
class IndirectInference(RefitInference):
    costly: bool = False
    stand_in: Callable[[], Dataset] | None = None  # rows that are unrelated if the variables are

    @cached_property
    def grouping(self) -> groups.Grouping:
        fine = super().grouping
        if not self.costly or fine.count <= 1.5 * MOST_REFITS:
            return fine
        count = -(-fine.count // -(-fine.count // MOST_REFITS))

        def assign(block: Block) -> groups.Assignment:
            found = fine.assign(block)
            common = None if found.common is None else found.common * fine.count / count
            return replace(found, groups=found.groups % count, common=common)

        return groups.Grouping(count, assign)

    @cached_property
    def _plain(self) -> Inference:
        assert self.stand_in
        data = self.stand_in()
        moments = accumulate(data)
        rows = partial(SecondPass, data, moments.mean, moments.sd)
        return Inference(moments, decompose(moments, True), True, self.kept, self.alpha, rows)

    def _determinant_test(self, correction: int) -> Outcome:
        return self._plain._determinant_test(correction)

    @property
    def tail_inflation(self) -> float | None:
        return self._plain.tail_inflation if self.stand_in else None

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        """The textbook's hold for none of these estimates, even on normal data."""
        return {form: each for form, each in super().eigenvalue_limits.items() if form == "robust"}

    def by_chance(self) -> Floats:
        columns = np.arange(len(self.decomposition.scale))
        return np.maximum(self._normal_chance(), self._refitted_chance(columns))
