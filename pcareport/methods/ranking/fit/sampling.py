"""How far ranks would move in another sample: refits on resampled units."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.decomposition import decompose
from pcareport.core.fit import PCAFit
from pcareport.core.inference.outcomes import critical_t
from pcareport.core.moments import CrossProducts, Moments, is_wide
from pcareport.data.model import Dataset
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.ranks import ranks_of
from pcareport.methods.ranking.fit.weights import blend, refitted, with_unit_variance

FEWEST_REFITS, MOST_REFITS = 80, 400
RANKED_BUDGET = 2e7  # rows ranked in all refits together
ROTATION_COST = 4e5  # per pair of axes, in multiplications of the same duration
BATCH_CELLS = 2**23  # scores held at once


@dataclass(frozen=True)
class RankIntervals:
    best: Ints
    worst: Ints
    refits: int
    units: int  # the groups of rows that were resampled


def rank_intervals(index: Index) -> RankIntervals:
    """A row with gaps is also moved, in each refit, as far as its true values might move it."""
    fit, alpha, grouping = index.pca, index.pca.options.alpha, index.pca.inference.grouping
    draws = _resampled(fit, grouping, _affordable_refits(fit, index.data))
    found = (decompose(moments, fit.estimate.scale) for moments in draws if moments.n >= 1.5)
    refits = np.array(
        [with_unit_variance(fit.decomposition, refitted(fit, each)) for each in found if each.rank]
    )
    # Few units understate the spread, as they do for a mean; Student's t makes up for it.
    df = grouping.count - 1
    stretch = critical_t(df, alpha) / -special.ndtri(alpha / 2) * np.sqrt(1 + 1 / df)
    estimate = with_unit_variance(fit.decomposition, blend(fit.components, fit.chosen))
    refits = estimate + stretch * (refits - estimate)
    batches = np.array_split(refits, min(len(refits) * len(index) // BATCH_CELLS + 1, len(refits)))
    random, unsure = np.random.default_rng(0), np.flatnonzero(index.fill_errors)

    def ranked(scores: Floats) -> Ints:
        scores[unsure] += random.normal(0, index.fill_errors[unsure])
        return ranks_of(scores, index.periods)

    scores = (each for batch in batches for each in index.scored(batch))
    depth = max(int((len(refits) + 1) * alpha / 2 + 1e-9), 1)
    best, worst = _tails(map(ranked, scores), depth, len(index))
    limits = np.minimum(best, index.ranks), np.maximum(worst, index.ranks)
    return RankIntervals(*limits, len(refits), df + 1)


def _affordable_refits(fit: PCAFit, data: Dataset) -> int:
    """One short of a number whose tail is a whole count, which makes the percentiles exact."""
    cost = groups.refit_cost(data.n_rows, len(data.variables))
    cost += ROTATION_COST * fit.kept**2 if fit.rotation else 0
    affordable = min(groups.REFIT_BUDGET / cost, RANKED_BUDGET / data.n_rows)
    step = 2 / fit.options.alpha
    return int(np.ceil(step * max(np.clip(affordable, FEWEST_REFITS, MOST_REFITS) // step, 1))) - 1


def _resampled(fit: PCAFit, grouping: groups.Grouping, count: int) -> Iterator[Moments]:
    """The moments of groups drawn with replacement."""
    size, data = grouping.count, fit.require_rows("ranking")
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), count)
    if is_wide(data):
        yield from groups.taken_in_turn(data, grouping, draws)
        return
    parts = fit.estimate.parts(grouping)
    masses, squared, anchors, offsets, scatters = (
        np.array([getattr(part, name) for part in parts])
        for name in ("mass", "squared_mass", "anchor", "offset", "scatter")
    )
    for times in draws:
        drawn = times * masses
        if not drawn.any():
            continue
        # Measured from a drawn group, a column that is constant in the draw stays exactly so.
        anchor = anchors[np.argmax(drawn)]
        gaps = (anchors - anchor) + offsets
        offset = drawn @ gaps / drawn.sum()
        gaps -= offset
        scatter = np.tensordot(times, scatters, 1) + (gaps.T * drawn) @ gaps
        yield CrossProducts(drawn.sum(), times @ squared, anchor, offset, scatter)


def _tails(rankings: Iterable[Ints], depth: int, n_rows: int) -> tuple[Ints, Ints]:
    """Each row's `depth`-th best and worst rank, holding no more rankings than that."""
    tails = np.full((depth, 2, n_rows), n_rows + 1, dtype=np.int32)
    for ranks in rankings:
        carried = np.array([ranks, -ranks], dtype=np.int32)
        for held in tails:
            larger = np.maximum(held, carried)
            np.minimum(held, carried, out=held)
            carried = larger
    return tails[-1, 0].astype(np.int64), -tails[-1, 1].astype(np.int64)
