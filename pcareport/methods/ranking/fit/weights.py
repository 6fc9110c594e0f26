"""From components to the weights of an index, in the fit itself and in a refit."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.decomposition import Decomposition
from pcareport.core.moments import CHUNK_CELLS
from pcareport.methods.ranking.fit.direction import OrientedFit

SPARE_COMPONENTS = 2  # dropped ones that a kept one may change places with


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


def refitted(fit: OrientedFit, found: Decomposition, kept: int | None = None) -> Floats:
    """The weights of the same index, from another decomposition of the same variables."""
    count = (kept or fit.kept) if fit.rotation else fit.chosen[-1] + 1 + SPARE_COMPONENTS
    components = Components.leading(found, min(count, found.rank))
    if fit.rotation and len(components) > 1:
        components = components.rotated(fit.rotation)
    return blend(components, *_partners(fit, components.loadings))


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
