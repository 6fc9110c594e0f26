"""A bounded sample of the rows, with their residuals."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.moments import count_units, is_counted
from pcareport.core.passes import gather, positions, scramble, weights_of
from pcareport.data.model import Block
from pcareport.methods.regression.fit.design import terms_of

if TYPE_CHECKING:
    from pcareport.methods.regression.fit.model import Regression

MOST_ROWS = 100_000
FIT_BUDGET = 1e8  # multiplications for one fit on the sample
STRETCH = 100  # rows in order are sampled in runs, which keeps their neighbours


@dataclass(frozen=True)
class ResidualSample:
    """The sampled rows, in their order. One with a frequency is repeated."""

    positions: Ints
    labels: tuple[str, ...]
    regressors: Floats  # the kept components' z-scores, then the controls
    target: Floats  # as given
    fitted: Floats
    absorbed: Floats  # the part of the target that was taken out with the fixed effects
    weights: Floats  # sampling weights, or ones
    clusters: Ints
    reach: Floats  # blocks × (terms, z-scores): the largest sizes, in all rows

    def __add__(self, later: Self) -> Self:
        pairs = ((getattr(self, each.name), getattr(later, each.name)) for each in fields(self))
        parts: list[Any] = [a + b if type(a) is tuple else np.concatenate([a, b]) for a, b in pairs]
        return type(self)(*parts)

    def __len__(self) -> int:
        return len(self.target)

    @property
    def residuals(self) -> Floats:
        return self.target - self.fitted


def sampled_share(model: Regression) -> float:
    width = model.kept + model.design.n_control_columns + 1
    most = max(min(MOST_ROWS, FIT_BUDGET // width**2), 5 * width)
    units = count_units(model.data, model.path.moments)
    return min(most / units, 1.0)


def draw_sample(model: Regression) -> ResidualSample:
    components, line, share = model.pca.components, model.line, sampled_share(model)
    counted, stretch = is_counted(model.data), STRETCH if model.ordered else 1
    effects = model.effects

    def summarize(given: Block) -> ResidualSample:
        block = effects.taken_out(given) if effects else given
        weights = weights_of(block)
        chance = (scramble(-1 - positions(block) // stretch) >> 32) / 2.0**31
        copies = np.floor(share * (weights if counted else 1) + chance).astype(np.int64)
        rows, terms = np.repeat(np.arange(len(block)), copies), terms_of(block)
        z = components.z_scores(components.scores(block.values))
        assert block.target is not None and given.target is not None
        return ResidualSample(
            positions=block.start + rows,
            labels=tuple(block.labels.spoken(rows)),
            regressors=np.hstack([z[rows], terms[rows, len(components.scale) :]]),
            target=given.target[rows],
            fitted=line.predict(given)[rows],
            absorbed=(given.target - block.target)[rows],
            weights=np.ones(len(rows)) if counted else weights[rows],
            clusters=0 * rows if block.clusters is None else block.clusters[rows],
            reach=np.concatenate([np.abs(each).max(axis=0) for each in (terms_of(given), z)])[None],
        )

    return gather(model.given, summarize)
