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
    """For a target that is slow to return to its mean."""

    own: UnitRoot | None  # Dickey and Fuller's, on the target
    test: UnitRoot | None  # Engle and Granger's, on the residuals
    shared: bool  # some term is as slow
    changes_explained: float  # the equation's R² for changes from one period to the next

    @property
    def suspect(self) -> bool:
        """The target wanders, and a term may follow it by chance."""
        return self.shared and not (self.own and self.own.stationary)

    @property
    def lasting(self) -> bool:
        return self.test is not None and self.test.stationary and self.changes_explained > 0

    @property
    def bounded(self) -> bool:
        """Whether later errors will be like the fitted ones. One random walk in twenty passes for
        stationary, and its errors grow without end, so prediction limits ask for more."""
        surely = any(each and each.surely_stationary for each in (self.own, self.test))
        return surely and (self.lasting or not self.suspect)

    @classmethod
    def of(cls, model: Regression, calendar: Calendar) -> Self | None:
        block = model.data.rows.whole()
        columns = joint(block)
        z = (columns - means_by(calendar.entities, columns)) / model.path.moments.sd
        *terms, target = calendar.autocorrelations(z) > PERSISTENT
        if not target:
            return None
        residuals = model.line.residuals(block)
        now, before = calendar.histories(1).T
        left, total = (each[now] - each[before] for each in (residuals, columns[:, -1]))
        varies = len(now) > 2 and total.std() > 1e-9 * np.abs(total).max()
        numeric = sum(control.levels is None for control in model.design.controls)
        tests = unit_root(z[:, -1], calendar), unit_root(residuals, calendar, model.kept + numeric)
        return cls(*tests, any(terms), float(1 - left.var() / total.var()) if varies else np.nan)
