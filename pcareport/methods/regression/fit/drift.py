"""Is a regression on dated levels more than a coincidence of trends?"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.core.inference.series import Calendar
from pcareport.core.inference.unit_root import UnitRoot, unit_root
from pcareport.methods.regression.fit.model import Regression


@dataclass(frozen=True)
class Drift:
    test: UnitRoot | None  # Engle–Granger's, on the residuals
    changes_explained: float  # the equation's R² for changes from one period to the next

    @classmethod
    def of(cls, model: Regression) -> Self:
        block, calendar = model.data.rows.whole(), Calendar.of(model.data)
        assert block.target is not None
        residuals = model.line.residuals(block)
        now, before = calendar.histories(1).T
        left, total = ((each[now] - each[before]) for each in (residuals, block.target))
        varies = len(now) > 2 and total.std() > 1e-9 * np.abs(total).max()
        numeric = sum(control.levels is None for control in model.design.controls)
        test = unit_root(residuals, calendar, model.kept + numeric)
        return cls(test, float(1 - left.var() / total.var()) if varies else np.nan)
