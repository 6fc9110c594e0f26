"""How far ranks would move under the other choices that a careful analyst might have made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask, largest
from pcareport.core import groups
from pcareport.core.decomposition import Decomposition, decompose
from pcareport.core.fit import MOST_DESCRIBED
from pcareport.core.moments import CenteredRows, CrossProducts, Moments, is_counted, is_wide
from pcareport.methods.ranking.fit.index import Index
from pcareport.methods.ranking.fit.ranks import ranks_of
from pcareport.methods.ranking.fit.sampling import RANKED_BUDGET
from pcareport.methods.ranking.fit.weights import blend, project, refitted

FEWEST_LEFT_OUT, MOST_LEFT_OUT = 10, 200  # variables, the heaviest first

ChoiceKind = Literal["components", "equal", "pillars", "ranks", "without"]
Variants: TypeAlias = Iterator[tuple[int, Floats]]  # what tells each apart, and its scores


@dataclass(frozen=True)
class Choice:
    """The ranks under all the variants of one choice, and the variant that moves them most."""

    kind: ChoiceKind
    tried: int
    best: Ints
    worst: Ints
    variant: int  # a number of components, or the variable left out
    ranks: Ints
    shift: float  # the places that this variant moves a current rank, on average


def choices_of(index: Index) -> list[Choice]:
    """Those that apply, from the one that moves the ranks most."""
    by_pillar = index.pillars and index.pca.is_general
    variants: dict[ChoiceKind, Variants] = {
        "components": _other_counts(index),
        "equal": iter([(0, index.equal_scores)]),
        "pillars": iter([(0, index.subindices.mean(axis=1))] if by_pillar else []),
        "ranks": _from_ranks(index),
        "without": _each_left_out(index),
    }
    found = (_summed_up(index, kind, each) for kind, each in variants.items())
    return sorted(filter(None, found), key=lambda choice: -choice.shift)


def _summed_up(index: Index, kind: ChoiceKind, variants: Variants) -> Choice | None:
    best, worst, shifts, farthest = index.ranks, index.ranks, list[float](), None
    for variant, scores in variants:
        ranks = ranks_of(scores, index.periods)
        best, worst = np.minimum(best, ranks), np.maximum(worst, ranks)
        shift = float(np.abs(ranks - index.ranks)[index.current].mean())
        if shift > max(shifts, default=-1):
            farthest = variant, ranks, shift
        shifts.append(shift)
    return farthest and Choice(kind, len(shifts), best, worst, *farthest)


def _other_counts(index: Index) -> Variants:
    """Rotations of one component fewer and one more; or else blends of the first few, each
    turned the way that most of its variables count."""
    fit = index.pca
    if fit.rotation:
        for count in (fit.kept - 1, fit.kept + 1):
            if count <= fit.rank:
                yield count, index.scored(refitted(fit, fit.decomposition, count))
    elif fit.is_general:
        most = min(max(fit.kept, fit.chosen[-1] + 2), fit.rank)
        components = fit.extended(most)
        signs = np.copysign(1, index.signs @ components.standardized_loadings**3)
        signs[fit.chosen] = 1
        for count in sorted({*range(1, min(most, MOST_DESCRIBED)), most}):
            if count > fit.chosen[0] and (first := list(range(count))) != fit.chosen:
                yield count, index.scored(blend(components, first, signs[:count]))


def _from_ranks(index: Index) -> Variants:
    """The ranks take each variable's own mean and spread, so the fit's scaling still applies."""
    fit, block = index.pca, index.block
    ranks = pl.DataFrame(block.values, orient="row").select(pl.all().rank()).to_numpy()
    ranks = ranks - ranks.mean(axis=0)
    ranks *= block.values.std(axis=0) / ranks.std(axis=0)
    ranks += block.values.mean(axis=0)
    form = CenteredRows if is_wide(index.data) else CrossProducts
    found = decompose(form.of(ranks, block.weights, is_counted(index.data)), fit.estimate.scale)
    yield 0, project(ranks, found.center, refitted(fit, found)[None])[0]


def _each_left_out(index: Index) -> Variants:
    """Where the variables are too many to refit, the others keep their weights, which one
    among so many hardly changes."""
    fit, columns = index.pca, index.columns
    if len(columns) < 3:
        return
    count = int(np.clip(RANKED_BUDGET / len(index), FEWEST_LEFT_OUT, MOST_LEFT_OUT))
    chosen = largest(index.sizes, count)
    cost = len(chosen) * groups.refit_cost(len(index), len(index.weights))
    moments = fit.estimate.reweighted or fit.moments
    for variable in chosen.tolist():
        gone = np.isin(np.arange(len(index.weights)), columns[variable])
        weights = np.where(gone, 0, index.slopes)
        if cost <= groups.REFIT_BUDGET:
            weights = refitted(fit, _without(moments, fit.decomposition.scale, gone))
        yield variable, index.scored(weights)


def _without(moments: Moments, scale: Floats, gone: Mask) -> Decomposition:
    """Of the other columns, with zeros in the place of these."""
    found = decompose(moments.select(np.flatnonzero(~gone)), scale[~gone])
    vectors, scale = np.zeros((len(gone), found.rank)), np.where(gone, np.inf, scale)
    vectors[~gone] = found.vectors
    return Decomposition(moments.mean, scale, moments.sd / scale, found.values, lambda: vectors)
