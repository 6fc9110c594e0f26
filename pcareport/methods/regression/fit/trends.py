"""Trending levels fit one another by chance. Is the relation lasting, or do only changes tell?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from pcareport.core.inference.series import Calendar, means_by
from pcareport.core.inference.unit_root import UnitRoot, unit_root
from pcareport.methods.regression.fit.design import joint

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

PERSISTENT = 0.7  # an autocorrelation


@dataclass(frozen=True)
class Trends:
    test: UnitRoot | None  # Engle–Granger's, on the residuals
    changes_explained: float  # the equation's R² for changes from one period to the next

    @property
    def lasting(self) -> bool:
        return self.test is not None and self.test.stationary and self.changes_explained > 0

    @classmethod
    def of(cls, model: Regression, calendar: Calendar) -> Self | None:
        """None unless the target wanders, and some term is as slow to return to its mean."""
        block = model.data.rows.whole()
        columns = joint(block)
        z = (columns - means_by(calendar.entities, columns)) / model.path.moments.sd
        persistent = calendar.autocorrelations(z) > PERSISTENT
        if not (persistent[-1] and persistent[:-1].any()):
            return None
        if (test := unit_root(z[:, -1], calendar)) and test.stationary:
            return None
        residuals = model.line.residuals(block)
        now, before = calendar.histories(1).T
        left, total = (each[now] - each[before] for each in (residuals, columns[:, -1]))
        varies = len(now) > 2 and total.std() > 1e-9 * np.abs(total).max()
        numeric = sum(control.levels is None for control in model.design.controls)
        test = unit_root(residuals, calendar, model.kept + numeric)
        return cls(test, float(1 - left.var() / total.var()) if varies else np.nan)
