"""Questionnaires: how well the items of a scale agree."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.fit import PCAFit
from pcareport.core.themes import Themes
from pcareport.data.roles.categories import is_level

SALIENT = 0.3  # the least correlation with a component that makes a variable one of its items
MOST_ITEMS = 2000
ANSWERS = (-5, 10)  # the range within which a questionnaire's answers lie
FEWEST_ITEMS, ALIKE = 4, 0.7  # of the variables must share one range of answers

By = Literal["theme", "component"]


@dataclass(frozen=True)
class Scale:
    """The sum of some items, each turned round if it runs against the others."""

    name: str | int  # a theme, or a component's index
    items: Ints
    reversed: Mask
    alpha: float  # Cronbach's
    standardized_alpha: float
    item_totals: Floats  # each item's correlation with the sum of the others
    alphas_without: Floats

    @classmethod
    def of(cls, name: str | int, items: Ints, signs: Floats, covariance: Floats) -> Self:
        covariance = covariance * np.outer(signs, signs)
        k, variances, rows = len(items), np.diag(covariance), covariance.sum(axis=1)
        rests = rows.sum() - 2 * rows + variances
        correlation = covariance / np.sqrt(np.outer(variances, variances))
        with np.errstate(all="ignore"):
            return cls(
                name,
                items,
                signs < 0,
                float(_alpha(k, variances.sum(), rows.sum())),
                float(_alpha(k, k, correlation.sum())),
                (rows - variances) / np.sqrt(variances * rests),
                _alpha(k - 1, variances.sum() - variances, rests),
            )


def _alpha(k: int, variances: Floats | float, total: Floats) -> Floats:
    return (k / (k - 1) if k > 1 else np.nan) * (1 - variances / total)


def usual_by(fit: PCAFit) -> By:
    return "theme" if Themes.of(fit.variables) else "component"


def scales(fit: PCAFit, by: By) -> list[Scale]:
    """Those with two items or more. A category's levels are no items."""
    found = []
    for name, items, signs in _by_theme(fit) if by == "theme" else _by_component(fit):
        ordinary = np.array([not is_level(fit.variables[j]) for j in items], bool)
        items, signs = items[ordinary], signs[ordinary]
        if 2 <= len(items) <= MOST_ITEMS:
            covariance = fit.moments.covariance(items, items)
            signs = signs if signs.all() else _keys(covariance, signs)
            found.append(Scale.of(name, items, signs, covariance))
    return found


def _by_theme(fit: PCAFit) -> list[tuple[str | int, Ints, Floats]]:
    themes, declared = Themes.of(fit.variables), np.array([v.direction for v in fit.variables])
    return [
        (name, own, declared[own]) for name, own in zip(themes.names, themes.members, strict=True)
    ]


def _by_component(fit: PCAFit) -> list[tuple[str | int, Ints, Floats]]:
    """Each variable belongs to the component that it follows most closely. Without a rotation,
    only the components that stand out from chance take part."""
    count = fit.kept if fit.rotation else min(fit.kept, max(fit.n_dimensions or fit.kept, 1))
    loadings = fit.components.standardized_loadings[:, :count]
    sizes = np.abs(loadings)
    homes = np.where(sizes.max(axis=1) >= SALIENT, sizes.argmax(axis=1), -1)
    members = (np.flatnonzero(homes == index) for index in range(count))
    return [(index, own, np.sign(loadings[own, index])) for index, own in enumerate(members)]


def _keys(covariance: Floats, declared: Floats) -> Floats:
    """The signs of the items' own first component. A codebook's directions hold, and turn it;
    without any, it is turned so that the fewest items are reversed."""
    sd = np.sqrt(np.diag(covariance))
    first = np.linalg.eigh(covariance / np.outer(sd, sd))[1][:, -1]
    signs = np.where(first < 0, -1.0, 1.0)
    signs *= np.sign(declared @ signs) or np.sign(signs.sum()) or signs[0]
    return np.where(declared == 0, signs, declared)


def is_questionnaire(fit: PCAFit) -> bool:
    """Whether most variables look like answers on one short scale, such as 1 to 5."""
    if (
        not fit.data
        or (fit.data.time and not fit.data.cluster)
        or len(fit.variables) < FEWEST_ITEMS
    ):
        return False
    if np.mean(fit.moments.sd < ANSWERS[1]) < ALIKE or fit.folding.split.any():
        return False
    found = fit.descriptives
    low, high = found.minimum, found.maximum
    whole = (
        (low == low.round()) & (high == high.round()) & (low >= ANSWERS[0]) & (high <= ANSWERS[1])
    )
    top = np.median(high[whole]) if whole.any() else 0
    alike = np.mean(whole & (np.abs(high - top) <= (top > 3)))
    return bool(alike >= (ALIKE if top > 1 else 1))  # any table may have many dummies
