"""A regression's standard errors, intervals and scores, from groups that suit its rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from pcareport.core import groups
from pcareport.core.inference.dependence import jackknife_groups, period_groups
from pcareport.core.inference.outcomes import Limits
from pcareport.core.moments import CrossProducts, count_units, is_wide
from pcareport.methods.regression.fit import ftests
from pcareport.methods.regression.fit.design import joint
from pcareport.methods.regression.fit.jackknife import Estimates, jackknife

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

FEWEST_GROUPS = 4
ROW_GROUPS = 40

NoErrors = Literal["few-units", "saturated"]


@dataclass(frozen=True)
class Errors:
    model: Regression

    @cached_property
    def grouping(self) -> groups.Grouping:
        model = self.model
        return jackknife_groups(model.data, model.predictors, model.dependence)

    @cached_property
    def _by_period(self) -> tuple[groups.Grouping, list[CrossProducts]] | None:
        model, data, path = self.model, self.model.data, self.model.path
        found, absorbed = period_groups(data, model.dependence, 2), model.design.effects
        if not (found and data.time) or data.time.column in (x.variable.name for x in absorbed):
            return None
        parts, residual = self._moments(found), np.append(-path.slopes(path.rank), 1)
        # Dummies for the periods leave the residuals of each a mean of zero, as effects do.
        shocks = np.abs([path.moments.gap_to(part) @ residual for part in parts])
        spanned = parts and shocks.max() < 1e-8 * path.moments.sd[-1]
        return None if spanned else (found, parts)

    @property
    def stretches(self) -> groups.Grouping | None:
        """Of a panel's periods, whose shocks all entities share, unless terms stand for them."""
        return self._by_period[0] if self._by_period else None

    def _moments(self, grouping: groups.Grouping) -> list[CrossProducts]:
        """Each group's. Wide data do without them."""
        data = self.model.data
        return [] if is_wide(data) else groups.own_moments(data, grouping, joint)

    @cached_property
    def _ways(self) -> list[tuple[groups.Grouping, list[CrossProducts]]]:
        """The units; and for a panel, its periods, and random rows to set those against."""
        data, own = self.model.data, (self.grouping, self._moments(self.grouping))
        if self._by_period is None:
            return [own]
        units = count_units(data, self.model.path.moments)
        rows = groups.at_random(data, min(ROW_GROUPS, groups.affordable_groups(data)), units)
        return [own, self._by_period, (rows, self._moments(rows))]

    @property
    def _inflation(self) -> float:
        """Effects that reach across groups are not refitted, and cost their degrees of freedom."""
        effects, n = self.model.effects, self.model.path.moments.n
        if effects is None:
            return 1.0
        nested = effects.nested if self.model.dependence.kind == "clustered" else 0
        return (n - nested) / (n - effects.rank)

    @property
    def _too_few_groups(self) -> bool:
        return min(self.grouping.count, self.model.path.moments.n) < FEWEST_GROUPS

    @property
    def reason(self) -> NoErrors | None:
        """Why there are none."""
        if self._too_few_groups:
            return "few-units"
        return "saturated" if self.model.path.df(self.model.kept) < 1 else None

    @cached_property
    def by_count(self) -> dict[int, Estimates]:
        """The estimates on the kept components, and on all of them."""
        model, path = self.model, self.model.path
        counts = [model.kept] if model.no_ols == "wide" else [model.kept, path.rank]
        if self.reason:
            return {k: Estimates.without_errors(path.coefficients(k)) for k in counts}

        def by(grouping: groups.Grouping, parts: list[CrossProducts]) -> dict[int, Estimates]:
            remainders = groups.leave_each_out(model.data, grouping, joint, lambda: parts)
            return jackknife(path, counts, remainders, model.scale)

        own, *crossed = (by(*way) for way in self._ways)
        found = {k: each.inflated(self._inflation) for k, each in own.items()}
        if crossed:
            found = {k: each.crossed(crossed[0][k], crossed[1][k]) for k, each in found.items()}
        return found

    def scores(self, k: int) -> ftests.Scores | None:
        """For the robust tests of the components after the first k."""
        path = self.model.path
        if self._too_few_groups or is_wide(self.model.data) or path.exact(k):
            return None
        scores = [ftests.group_scores(path, k, parts) for _, parts in self._ways]
        return ftests.Scores(scores, self._inflation)

    def limits(self, alpha: float) -> Limits:
        """For the true slopes: those of all components, stretched to include the estimates.
        A fit that may be spurious takes them from the adjusted one. NaN where there are none."""
        model, path = self.model, self.model.path
        lower, upper = np.full((2, len(model.coefficients)), np.nan)
        if model.spurious:
            if adjusted := model.adjusted:
                places = {name: j for j, name in enumerate(model.design.names)}
                found = adjusted.errors.limits(alpha)
                at = [places[name] for name in adjusted.design.names]
                lower[at[1:]], upper[at[1:]] = found.lower[1:], found.upper[1:]
        elif model.no_ols != "wide":
            found = self.by_count[path.rank].limits(alpha)
            known = np.append(True, ~path.inseparable)
            lower[known], upper[known] = found.lower[known], found.upper[known]
        return Limits(np.minimum(lower, model.coefficients), np.maximum(upper, model.coefficients))
