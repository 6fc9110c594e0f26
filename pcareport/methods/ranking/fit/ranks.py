"""Ranks and quantile groups, and rank intervals from refits on resampled units."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from pcareport.arrays import Floats, Ints
from pcareport.core import groups
from pcareport.core.components import Components
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.fit import PCAFit
from pcareport.core.moments import CHUNK_CELLS, CrossProducts, Moments, is_counted, is_wide
from pcareport.data.model import Block, Dataset
from pcareport.methods.ranking.fit.direction import OrientedFit

TIE = 1e-12  # in standard deviations: scores this close differ by rounding alone
FEWEST_REFITS, MOST_REFITS = 80, 400
RANKED_BUDGET = 2e7  # rows ranked in all refits together
ROTATION_COST = 4e5  # per pair of axes, in multiplications of the same duration
BATCH_CELLS = 2**23  # scores held at once
SPARE_COMPONENTS = 2  # dropped ones that a kept one may change places with


def ranks_of(scores: Floats) -> Ints:
    """Rank 1 is the highest score. Tied rows share the best of their ranks."""
    order = np.argsort(scores)[::-1]
    places = np.arange(1, len(scores) + 1)
    tied = np.diff(scores[order]) >= -TIE
    if tied.any():
        places[1:][tied] = 0
        places = np.maximum.accumulate(places)
    ranks = np.empty_like(places)
    ranks[order] = places
    return ranks


def percentiles_of(ranks: Ints, weights: Floats | None) -> Floats:
    """The share of the weight that ranks lower, and half of what ranks the same."""
    masses = np.bincount(ranks, weights)
    return 1 - (np.cumsum(masses) - masses / 2)[ranks] / masses.sum()


def quantiles_of(percentiles: Floats, count: int) -> Ints:
    """From 1, the lowest. A row or a tie that straddles a boundary goes where most of it lies."""
    return np.clip(np.ceil(percentiles * count - 1e-9), 1, count).astype(np.int64)


@dataclass(frozen=True)
class RankIntervals:
    best: Ints
    worst: Ints
    refits: int
    units: int  # the groups of rows that were resampled


def blend(components: Components, chosen: Sequence[int], signs: Floats | float = 1.0) -> Floats:
    """Weights on the centered variables: the chosen z-scores, each times its variance."""
    return (
        components.weights[:, chosen]
        @ (signs * np.sqrt(components.variances[chosen]))
        / components.scale
    )


def with_unit_variance(found: Decomposition, weights: Floats) -> Floats:
    """Rescale weights on the centered variables so that their score has a variance of 1."""
    return weights / np.sqrt(((weights * found.scale) @ found.vectors) ** 2 @ found.values)


def project(values: Floats, center: Floats, weights: Floats) -> Floats:
    """The scores under each row of `weights`, without a centered copy of the data."""
    scores, step = np.empty((len(weights), len(values))), max(CHUNK_CELLS // len(center), 1)
    for start in range(0, len(values), step):
        scores[:, start : start + step] = weights @ (values[start : start + step] - center).T
    return scores


def rank_intervals(fit: OrientedFit, block: Block, ranks: Ints) -> RankIntervals:
    data, alpha = fit.require_rows("ranking"), fit.options.alpha
    grouping = fit.inference.grouping
    draws = _resampled(data, block, grouping, _affordable_refits(fit, data))
    found = (_refitted(fit, moments) for moments in draws)
    refits = np.array([weights for weights in found if weights is not None])
    # Few units understate the spread, as they do for a mean; Student's t makes up for it.
    df = grouping.count - 1
    stretch = special.stdtrit(df, alpha / 2) / special.ndtri(alpha / 2) * np.sqrt(1 + 1 / df)
    estimate = with_unit_variance(fit.decomposition, blend(fit.components, fit.chosen))
    refits = estimate + stretch * (refits - estimate)
    batches = np.array_split(refits, min(len(refits) * len(block) // BATCH_CELLS + 1, len(refits)))
    scores = (each for batch in batches for each in project(block.values, fit.moments.mean, batch))
    depth = max(int((len(refits) + 1) * alpha / 2 + 1e-9), 1)
    best, worst = _tails(map(ranks_of, scores), depth, len(block))
    return RankIntervals(np.minimum(best, ranks), np.maximum(worst, ranks), len(refits), df + 1)


def _affordable_refits(fit: PCAFit, data: Dataset) -> int:
    """One short of a number whose tail is a whole count, which makes the percentiles exact."""
    cost = groups.refit_cost(data.n_rows, len(data.variables))
    cost += ROTATION_COST * fit.kept**2 if fit.rotation else 0
    affordable = min(groups.REFIT_BUDGET / cost, RANKED_BUDGET / data.n_rows)
    step = 2 / fit.options.alpha
    return int(np.ceil(step * max(np.clip(affordable, FEWEST_REFITS, MOST_REFITS) // step, 1))) - 1


def _resampled(
    data: Dataset, block: Block, grouping: groups.Grouping, count: int
) -> Iterator[Moments]:
    """The moments of groups drawn with replacement."""
    size, counted = grouping.count, is_counted(data)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), count)
    if is_wide(data):
        yield from groups.taken_in_turn(data, grouping, draws)
        return
    parts = groups.group_moments(block, grouping, counted)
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


def _refitted(fit: OrientedFit, moments: Moments) -> Floats | None:
    """The index's weights in one refit; None if the draw has nothing to decompose."""
    if moments.n < 1.5 or not (decomposition := decompose(moments, fit.estimate.scale)).rank:
        return None
    count = fit.kept + (0 if fit.rotation else SPARE_COMPONENTS)
    components = Components.leading(decomposition, min(count, decomposition.rank))
    if fit.rotation and len(components) > 1:
        components = components.rotated(fit.rotation)
    partners, signs = _partners(fit, components.loadings)
    return with_unit_variance(fit.decomposition, blend(components, partners, signs))


def _partners(fit: OrientedFit, theirs: Floats) -> tuple[list[int], Floats]:
    """The refit's components that match the index's one to one, closest pair first, and the signs
    that give them the declared direction. A doubtful direction so widens the intervals."""
    ours = fit.components.loadings[:, fit.chosen]
    cosines = (ours / np.linalg.norm(ours, axis=0)).T @ (theirs / np.linalg.norm(theirs, axis=0))
    leanings = [each.anchors / fit.components.spread @ theirs for each in fit.directions]
    sizes, partners, signs = np.abs(cosines), [], []
    for _ in range(min(cosines.shape)):
        row, column = np.unravel_index(np.argmax(sizes), sizes.shape)
        sizes[row] = sizes[:, column] = -1
        partners.append(int(column))
        leaning = leanings[row][column].round(9)  # 0 if its variables are constant in the draw
        signs.append(np.copysign(1, leaning or cosines[row, column]))
    return partners, np.array(signs)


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
