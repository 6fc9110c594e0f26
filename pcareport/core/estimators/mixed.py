"""Numbers and categories together: factor analysis of mixed data."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.core.categories import Folding, MixedScale
from pcareport.core.estimators.base import Description, Estimate, Estimator, correlation_of
from pcareport.core.inference.mixed import MixedInference
from pcareport.core.inference.suite import NoInference
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts, is_wide
from pcareport.data.model import Dataset
from pcareport.document.numbers import share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import headed, if_any, listing, say_if
from pcareport.errors import InputError
from pcareport.options.model import ComponentOptions


class MixedData(Estimator):
    """The levels are columns already, so all that is particular to them is their scale."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        pearson = correlation_of(options) == "pearson"
        return pearson and any(each.category for each in source.variables)

    def estimate(self, so_far: Estimate) -> Estimate:
        data, moments = so_far.source, so_far.moments
        assert isinstance(data, Dataset)
        if so_far.scale is not True:
            name = next(each.category for each in data.variables if each.category)
            raise InputError(f'The category "{name}" has no units, so scale must be left as it is.')
        folding = Folding.of(data.variables)
        if so_far.imputation and isinstance(moments, CrossProducts):
            moments = folding.without_sums(moments)
        found = replace(so_far, scale=MixedScale.of(folding, moments.n), known=moments)
        if is_wide(data):
            return replace(found, inference=partial(NoInference, reason="wide"))
        costly = bool(so_far.imputation)
        inference = partial(MixedInference, refit=so_far.parts, costly=costly, folding=folding)
        return replace(found, inference=inference)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        folding = Folding.of(found.source.variables)
        scaling = say(
            "Each category counts as one variable, with a dimension for each level after its "
            "first. That spreads the variation over many components, so their shares are low by "
            "construction."
            if folding.split.any()
            else "Answers of Yes and No count as 1 and 0, standardized."
        )
        numbers = say_if(not folding.categorical.all(), "The numbers are standardized.")
        method = say(
            "Each level is a column of 0 and 1, centered and divided by the root of its share. "
            "This is factor analysis of mixed data or, with categories alone, multiple "
            "correspondence analysis. The tests concern pairs of different variables only, and "
            "their robust forms come from the jackknife."
        )
        return replace(
            told,
            title=say("Principal component analysis with categories"),
            scaling=join([numbers, scaling]),
            methods=(*told.methods, headed("Categories.", method, _rare(found, folding, labels))),
        )


def _rare(found: Estimate, folding: Folding, labels: Sequence[str]) -> Text | None:
    limit, shares = MixedScale.of(folding, found.moments.n).rare, found.moments.mean
    shares = np.where(folding.split[folding.owners], shares, np.minimum(shares, 1 - shares))
    rare = np.flatnonzero(folding.categorical[folding.owners] & (shares < limit))
    return if_any(
        len(rare),
        "One level has a share below {limit}, and was given less weight so that it cannot make a "
        "component of its own: {levels}.",
        "{count} levels have shares below {limit}, and were given less weight so that they cannot "
        "make components of their own: {levels}.",
        count=len(rare),
        limit=share(limit),
        levels=listing([labels[j] for j in rare.tolist()], 6),
    )
