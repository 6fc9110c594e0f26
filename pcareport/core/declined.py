"""The inference of an analysis to which no test or interval applies."""

from dataclasses import dataclass

import numpy as np

from pcareport.core.inference.outcomes import Limits, Obstacle, Outcome
from pcareport.core.inference.suite import Inference
from pcareport.core.passes import Job


@dataclass(frozen=True, kw_only=True)
class Declined(Inference):
    """Filled cells are not data, and pair-weighted eigenvalues have no sampling theory."""

    obstacle: Obstacle

    @property
    def jobs(self) -> list[Job]:
        return []

    @property
    def singularity(self) -> Obstacle:
        return self.obstacle

    @property
    def interval_obstacle(self) -> Obstacle:
        return self.obstacle

    @property
    def textbook_limits(self) -> Limits:
        unknown = np.full(self.decomposition.rank, np.nan)
        return Limits(unknown, unknown)

    def multiplicity(self, block: range) -> Outcome:
        return Outcome(self.alpha, obstacle=self.obstacle)

    @property
    def eigenvalue_limits(self) -> dict[str, Limits]:
        return {}
