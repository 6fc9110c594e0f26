"""Relations that hold by construction, and the columns that are free of them.

A total is correlated with its parts, and shares with one another, whatever the economy does. Such
correlations are no evidence, so the tests of whether variables are related leave them out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.moments import Moments
from pcareport.data.model import Block

EXACT = 1e-7  # of a variable's variance: with less left unexplained, it is a combination of others
ROUNDED = 0.1  # with less, it may be a sum of rounded figures
MOST_DECIMALS = 8


@dataclass(frozen=True)
class Relation:
    """Variables of which some combination is constant."""

    kind: Literal["total", "shares", "dummies", "other"]
    members: list[int]
    left_out: int  # the total, or else the last member


def find_relations(moments: Moments, rows: Floats) -> list[Relation]:
    """Each variable is regressed on the free ones before it. Some `rows` show the rounding."""
    swept, free = moments.correlation(), np.zeros(len(moments.sd), bool)
    found: list[Relation] = []
    for j in range(len(swept)):
        members, weights = _combination(swept, free, j, moments, rows)
        if not members:
            _sweep(swept, free, j)
            continue
        taken = {k for each in found if each.kind in ("shares", "dummies") for k in each.members}
        relation = Relation("other", members, j)
        if len(members) > 2 and taken.isdisjoint(members):
            relation = _classified(members, weights, rows)
        if relation.kind == "total" and relation.left_out != j:
            _sweep(swept, free, relation.left_out)
            _sweep(swept, free, j)
        found.append(relation)
    return found


def _sweep(matrix: Floats, free: np.ndarray, j: int) -> None:
    """Make a variable a regressor of the others, or undo that."""
    pivot, column = matrix[j, j], matrix[j].copy()
    matrix -= np.outer(column, column / pivot)
    matrix[j] = matrix[:, j] = column / abs(pivot)
    matrix[j, j] = -1 / pivot
    free[j] = not free[j]


def _combination(
    swept: Floats, free: np.ndarray, j: int, moments: Moments, rows: Floats
) -> tuple[list[int], Floats]:
    """The variables of a constant combination that ends with j, and their weights; or none."""
    left = max(swept[j, j], 0)
    if left > ROUNDED:
        return [], np.empty(0)
    errors = np.sqrt(left * np.abs(np.diag(swept)) / max(moments.n - free.sum() - 1, 1))
    members = np.append(np.flatnonzero(free & (np.abs(swept[j]) > np.maximum(3 * errors, 1e-5))), j)
    weights = np.append(-swept[j, members[:-1]] * moments.sd[j] / moments.sd[members[:-1]], 1)
    if left < EXACT and len(members) > 1:
        return members.tolist(), weights
    signs = np.where(np.abs(weights) < 1.5, weights.round(), 0)
    members, signs = members[signs != 0], signs[signs != 0]
    if len(members) < 2:
        return [], np.empty(0)
    # A column with a coarse step, such as a dummy, is counted and not rounded.
    steps = rounding_steps(rows[:, members])
    rounding = (steps[steps < 1.5 * moments.sd[members]] ** 2).sum() / 12
    adds_up = signs @ moments.covariance(members, members) @ signs <= 2 * rounding
    return (members.tolist(), signs) if adds_up else ([], np.empty(0))


def rounding_steps(columns: Floats) -> Floats:
    """The last decimal place that each column uses; 0 if it is not rounded."""
    steps = np.zeros(columns.shape[1])
    for decimals in range(MOST_DECIMALS, -1, -1):
        single = 2e-7 * np.abs(columns)  # files often hold numbers in single precision
        steps[(np.abs(columns - columns.round(decimals)) <= single).all(axis=0)] = 10.0**-decimals
    return steps


def _classified(members: list[int], weights: Floats, rows: Floats) -> Relation:
    columns, up = rows[:, members], weights > 0
    if up.all() and np.ptp(weights) < 0.02 and columns.min() >= 0:
        dummies = np.mean((columns == 0) | (columns == 1)) > 0.5 and columns.max() == 1
        return Relation("dummies" if dummies else "shares", members, members[-1])
    for side in (up, ~up):
        if side.sum() == 1:
            return Relation("total", members, members[int(np.argmax(side))])
    return Relation("other", members, members[-1])


@dataclass(frozen=True)
class LogRatios:
    """Of the shares of one whole. They are uncorrelated if the parts vary independently."""

    members: list[int]
    floors: Floats  # stand in for zeros
    contrasts: Floats

    @classmethod
    def of(cls, members: list[int], rows: Floats) -> Self:
        """Each part is compared with the mean of those before it, weighted by their precisions."""
        shares = rows[:, members]
        floors = np.where(shares > 0, shares, shares.max()).min(axis=0) / 2
        precisions = 1 / _own_variances(np.cov(np.log(np.maximum(shares, floors)).T))
        before = np.triu(np.ones((len(members),) * 2), 1)[:, 1:] * precisions[:, None]
        return cls(members, floors, np.eye(len(members))[:, 1:] - before / before.sum(axis=0))

    def __call__(self, values: Floats) -> Floats:
        return np.log(np.maximum(values[:, self.members], self.floors)) @ self.contrasts


def _own_variances(logs: Floats) -> Floats:
    """Of independent parts' logarithms, from the covariances of their shares' logarithms, by EM."""
    variances = np.full(len(logs), np.trace(logs) / len(logs) + 1e-12)
    for _ in range(200):
        shared = 1 / (1 / variances).sum()
        weights = shared / variances
        variances = np.diag(logs) - 2 * logs @ weights + weights @ logs @ weights + shared
    return variances


@dataclass(frozen=True)
class FreeColumns:
    """The variables that remain, and log-ratios in place of shares."""

    plain: list[int]
    ratios: list[LogRatios]
    sets: Ints  # per column; the dummies of one set exclude one another, and are not compared

    @classmethod
    def of(cls, relations: Sequence[Relation], rows: Floats) -> Self:
        owners, gone = np.arange(rows.shape[1]), {each.left_out for each in relations}
        ratios = [LogRatios.of(each.members, rows) for each in relations if each.kind == "shares"]
        gone.update(*(each.members for each in ratios))
        for each in relations:
            if each.kind == "dummies":
                owners[each.members] = each.members[0]
        plain = [j for j in range(len(owners)) if j not in gone]
        added = len(owners) + np.arange(sum(len(each.members) - 1 for each in ratios))
        return cls(plain, ratios, np.append(owners[plain], added))

    def __call__(self, block: Block) -> Block:
        ratios = (each(block.values) for each in self.ratios)
        return replace(block, values=np.hstack([block.values[:, self.plain], *ratios]))
