"""Whether the kept components explain the target, and whether the dropped ones would add to it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.collinearity import Collinearity
from pcareport.methods.regression.fit.ftests import FTest, Scores
from pcareport.methods.regression.fit.validation import Folds, Validation

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

CLEAR_GAIN = 0.25  # of the held-out squared error; it needs no test to confirm it
SHORT_SERIES = 120


@dataclass(frozen=True)
class BlockTest:
    block: range
    textbook: FTest
    robust: FTest | None
    level: float  # alpha, or its part where several tests share it

    @property
    def rejected(self) -> bool:
        return self.textbook.pvalue < self.level

    @property
    def robust_pvalue(self) -> float:
        return self.robust.pvalue if self.robust else np.nan

    @property
    def confirmed(self) -> bool:
        """The robust form rejects too, where there is one."""
        return self.rejected and (self.robust is None or self.robust.pvalue < self.level)


@dataclass(frozen=True)
class Verdicts:
    model: Regression

    def _test(
        self, block: range, within: int, scores: Scores | None, level: float
    ) -> BlockTest | None:
        path = self.model.path
        textbook = None if path.exact(block.start) else ftests.textbook(path, block, within)
        robust = None if scores is None else ftests.robust(scores, block)
        return BlockTest(block, textbook, robust, level) if textbook else None

    @cached_property
    def kept(self) -> BlockTest | None:
        """The test of the kept components. If the target chose k, each k gets a part of alpha,
        unless it is the usual choice of them all."""
        model, k = self.model, self.model.kept
        usual = model.options.keep == "auto" and not model.dropped
        level = model.options.alpha
        level /= k * (k + 1) if model.options.target_chooses and not usual else 1
        return self._test(range(k), k, model.errors.scores(0), level)

    @cached_property
    def _scores(self) -> Scores | None:
        return self.model.errors.scores(self.model.kept)

    @cached_property
    def dropped(self) -> BlockTest | None:
        model = self.model
        return self._test(model.dropped, model.path.rank, self._scores, model.options.alpha)

    @cached_property
    def each_dropped(self) -> dict[int, BlockTest]:
        if self.dropped is None:
            return {}
        model = self.model
        level = model.options.alpha / len(model.dropped)
        tests = {
            index: self._test(range(index, index + 1), model.path.rank, self._scores, level)
            for index in model.dropped
        }
        return {index: test for index, test in tests.items() if test}

    @property
    def mattering(self) -> list[int]:
        """The dropped components that pass the textbook test alone, the strongest first."""
        found = [index for index, test in self.each_dropped.items() if test.rejected]
        return sorted(found, key=lambda index: -self.each_dropped[index].textbook.statistic)

    @property
    def gain(self) -> float:
        """The share of the held-out squared error that the kept components remove."""
        return self.model.validation.gain(self.model.kept)

    @cached_property
    def _clear(self) -> bool:
        """Held-out entities share a panel's shocks, so the gain must hold in other periods too."""
        model = self.model
        if model.dependence.kind == "serial":  # short series follow one another by chance
            return self.gain >= np.clip(SHORT_SERIES / model.path.moments.n, 1, 2) * CLEAR_GAIN
        if self.gain < CLEAR_GAIN or not (stretches := model.errors.stretches):
            return self.gain >= CLEAR_GAIN
        folds = Folds(stretches, "periods", stretches.count)
        found = Validation.of(model.data, model.path, model.scale, folds)
        return found.gain(model.kept) >= CLEAR_GAIN

    @property
    def explains(self) -> bool:
        """Whether the kept components are shown to say anything about the target."""
        if self.gain <= 0 or self.kept is None:
            return self._clear
        return self.kept.confirmed or (self.kept.rejected and self._clear)

    @property
    def contested(self) -> bool:
        """Whether they predict better than nothing, and pass the textbook test alone."""
        return not self.explains and self.gain > 0 and self.kept is not None and self.kept.rejected

    @cached_property
    def collinearity(self) -> Collinearity | None:
        """None where the terms outnumber the rows, so that every one of them is redundant."""
        model = self.model
        if model.no_ols == "wide":
            return None
        return Collinearity.of(model.path, model.pca.inference.normalized)

    @cached_property
    def sign_changes(self) -> list[int]:
        """The terms whose slope has one sign here and the other under OLS."""
        model, sd = self.model, self.model.path.moments.sd
        if model.no_ols:
            return []
        slopes = np.array([model.coefficients[1:], model.path.slopes(model.path.rank)])
        signs = np.sign((slopes * sd[:-1] / sd[-1]).round(9))
        return np.flatnonzero(signs[0] * signs[1] < 0).tolist()
