"""How many components to keep, judged by the target."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.collinearity import SEVERE

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

CLEAR_WIN = 0.1  # of the held-out squared error of OLS

Merit = Literal["wins", "steadies", "needed"]


@dataclass(frozen=True)
class Selection:
    model: Regression

    @cached_property
    def fewest(self) -> int:
        """The fewest components that predict about as well as any, and leave out nothing that
        matters. This is the rule `keep="cv"`."""
        model = self.model
        start = model.validation.simplest(model.most)
        return next(k for k in range(start, model.path.rank + 1) if not self._needs_more(k))

    @cached_property
    def earned(self) -> int:
        """All components, unless dropping some earns its place. This is `keep="auto"`."""
        model, errors = self.model, self.model.validation.errors
        cuts = [k for k in range(1, model.most) if self.merit(k)]
        if not cuts:
            return self.fewest if model.no_ols == "wide" else model.path.rank
        good = max(model.validation.threshold(model.most), errors[self.fewest])
        cuts = [k for k in cuts if k >= self.fewest and errors[k] <= good]
        # Which of two tied components is dropped is chance, so only a clear win excuses that.
        cuts = [k for k in cuts if not self._tied(k)] + [k for k in cuts if self._wins(k)]
        fallback = self.fewest if model.no_ols == "wide" else model.path.rank
        return next((k for k in cuts if not self._needs_more(k, strict=True)), fallback)

    def merit(self, k: int) -> Merit | None:
        """Why k components are better than all of them, if they are."""
        model, errors = self.model, self.model.validation.errors
        if model.no_ols == "wide":
            return "needed"
        if self._wins(k):
            return "wins"
        return "steadies" if self._severe and errors[k] <= errors[-1] else None

    def _wins(self, k: int) -> bool:
        validation = self.model.validation
        bar = max(CLEAR_WIN * validation.errors[-1], validation.against_all[k])
        return bool(validation.errors[-1] - validation.errors[k] > bar)

    @cached_property
    def _severe(self) -> bool:
        return bool(self.model.path.inflation.max() >= SEVERE)

    def _tied(self, k: int) -> bool:
        """North's rule: the next eigenvalue lies within a standard error of the last kept one."""
        path = self.model.path
        last, following = path.decomposition.values[k - 1 : k + 1]
        return bool(last - following < last * np.sqrt(2 / path.moments.n))

    def _needs_more(self, k: int, strict: bool = False) -> bool:
        """Do the components after the first k add a significant and sizeable part of the fit?
        If `strict`, a part that halves what is left is sizeable too."""
        model = self.model
        path, dropped = model.path, range(k, model.path.rank)
        test = None if path.exact(k) else ftests.textbook(path, dropped, path.rank)
        halves = strict and 2 * path.unexplained[-1] < path.unexplained[k]
        if test is None or not (halves or ftests.share_of_fit(path, dropped) >= ftests.NEGLIGIBLE):
            return False
        if model.needs_robust_test and (scores := model.errors.scores(k)) is not None:
            test = ftests.robust(scores, dropped) or test
        return test.pvalue < model.options.alpha
