"""Inference from refits alone, for a matrix that the rows do not show directly."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.inference.outcomes import Limits
from pcareport.core.inference.refitted import RefitInference
from pcareport.core.inference.relations import Relation


@dataclass(frozen=True, kw_only=True)
class IndirectInference(RefitInference):
    @cached_property
    def relations(self) -> list[Relation]:
        return self._plain.relations if self.stand_in else []

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        """The textbook's hold for none of these estimates, even on normal data."""
        return {form: each for form, each in super().eigenvalue_limits.items() if form == "robust"}

    def by_chance(self) -> Floats:
        columns = np.arange(len(self.decomposition.scale))
        return np.maximum(self._normal_chance(), self._refitted_chance(columns))
