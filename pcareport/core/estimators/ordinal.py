"""Correlations that use only the order of a variable's values: Spearman's, and polychoric."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.arrays import Floats
from pcareport.core import polychoric
from pcareport.core.estimators.base import Description, Estimate, Estimator, correlation_of
from pcareport.core.gaps.inference import filled_apart
from pcareport.core.inference.refitted import RefitInference
from pcareport.core.latent import Latent
from pcareport.core.matrix import Matrix
from pcareport.core.moments import is_wide
from pcareport.core.passes import weights_of
from pcareport.core.recoding import Recoding
from pcareport.data.model import Block, Dataset
from pcareport.data.roles.categories import is_level
from pcareport.data.rows.blocks import ChangedRows
from pcareport.document.text import say
from pcareport.document.wording import headed, if_any, listing
from pcareport.errors import InputError
from pcareport.options.model import ComponentOptions

MOST_ANSWERS = 11  # a variable with more values is continuous
MOST_ORDERED = 500


class Recoded(Estimator):
    """The values give way to their ranks, or ordered answers to their normal scores."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return correlation_of(options) != "pearson"

    def estimate(self, so_far: Estimate) -> Estimate:
        data, kind = so_far.source, correlation_of(so_far.options)
        if isinstance(data, Matrix) or so_far.scale is not True:
            raise InputError(f'correlation="{kind}" needs the rows of data, and the usual scale.')
        for name in (each.category for each in data.variables if is_level(each)):
            raise InputError(
                f'correlation="{kind}" needs ordered values, and "{name}" holds categories. Give '
                "its levels as numbers in their order, and leave it out of categorical."
            )
        values, scores = [], []
        for levels, masses in _distributions(data.rows.whole()):
            kept = kind == "spearman" or len(levels) <= MOST_ANSWERS
            own = _mid_ranks(masses) if kind == "spearman" else polychoric.normal_scores(masses)
            values.append(levels[: None if kept else 0])
            scores.append(own[: None if kept else 0])
        recoding = Recoding.through(values, scores)
        source = replace(data, rows=ChangedRows(data.rows, recoding))
        return replace(so_far, source=source, recoding=recoding)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        if correlation_of(found.options) != "spearman":
            return told
        return replace(
            told,
            title=say("Principal component analysis of rank correlations"),
            scaling=say(
                "Each value gives way to its rank within its variable, so that only the order "
                "matters: these are Spearman's correlations."
            ),
            descriptives=False,
            methods=(*told.methods, headed("Ranks.", say(_RANKS))),
        )


_RANKS = (
    "A value's rank is the share of the rows below it, and half of those equal to it. Scores and "
    "their weights apply to these shares."
)


def _complete(data: Dataset) -> Dataset:
    return data if data.gaps is None else filled_apart(data)


def _distributions(block: Block) -> Iterator[tuple[Floats, Floats]]:
    """Each variable's distinct values, with their weights."""
    for column in block.values.T:
        seen = ~np.isnan(column)
        levels, places = np.unique(column[seen], return_inverse=True)
        yield levels, np.bincount(places, weights_of(block)[seen]).astype(float)


def _mid_ranks(masses: Floats) -> Floats:
    return (np.cumsum(masses) - masses / 2) / masses.sum()


class Polychoric(Estimator):
    """The matrix of the normal variables behind the answers. The rows keep their normal scores."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return correlation_of(options) == "polychoric"

    def estimate(self, so_far: Estimate) -> Estimate:
        data, moments, recoding = so_far.given, so_far.moments, so_far.recoding
        assert isinstance(data, Dataset) and recoding
        ordered = np.flatnonzero([len(levels) for levels in recoding.values])
        if not len(ordered):
            raise InputError(
                'correlation="polychoric" is for ordered answers, and every variable has over '
                f'{MOST_ANSWERS} different values. Give correlation="spearman" or "pearson".'
            )
        if getattr(so_far.options, "pair_weights", None):
            raise InputError('Give pair_weights or correlation="polychoric", not both.')
        if is_wide(data) or len(ordered) > MOST_ORDERED:
            raise InputError(
                'correlation="polychoric" needs more rows than variables, and takes at most '
                f"{MOST_ORDERED} variables of ordered answers."
            )
        latent = Latent(data.rows.whole(), recoding, ordered, moments)
        refit, found = partial(latent.parts, so_far.parts), latent.moments
        stand_in = partial(_complete, data)
        inference = partial(RefitInference, refit=refit, costly=True, stand_in=stand_in)
        return replace(so_far, known=moments, reweighted=found, shown=found, inference=inference)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        assert found.recoding
        continuous = [
            x for x, own in zip(labels, found.recoding.values, strict=True) if not len(own)
        ]
        method = say(
            "Thresholds come from each variable's own shares, and each pair's correlation from "
            "its table by maximum likelihood, with no correction for empty cells. If the "
            "correlations do not fit together, negative eigenvalues are raised to zero. In a "
            "score, an answer counts as the mean of the normal variable among those who gave it."
        )
        polyserial = if_any(
            len(continuous),
            "{variables} is continuous, so its correlations with the answers are polyserial.",
            "{variables} are continuous, so their correlations with the answers are polyserial.",
            variables=listing(continuous, 6),
        )
        caveat = say(
            "Shares and loadings describe the normal variables that are assumed to lie behind the "
            "answers. The answers show these only coarsely, so the scores vary somewhat less."
        )
        return replace(
            told,
            title=say("Principal component analysis of polychoric correlations"),
            scaling=say(
                "Each ordered answer is taken as a band of a normal variable, and the correlations "
                "are those of these variables: they are polychoric."
            ),
            descriptives=False,
            estimated=(*told.estimated, caveat),
            methods=(*told.methods, headed("Polychoric correlations.", method, polyserial)),
        )
