"""The ordinary covariance matrix, under each scaling, from the rows or as published."""

from collections.abc import Sequence
from dataclasses import replace

from pcareport.core.decomposition import resolve_scale
from pcareport.core.estimators.base import Description, Estimate, Estimator
from pcareport.core.inference.suite import TextbookInference
from pcareport.core.matrix import Matrix
from pcareport.core.moments import CrossProducts
from pcareport.data.model import Dataset
from pcareport.document.text import say
from pcareport.options.model import ComponentOptions

_NORMALIZED = say(
    "The variables are standardized, so that each counts equally whatever its unit: this is the "
    "normalized analysis, of the correlation matrix."
)
_CENTERED = say(
    "The variables are centered but keep their units, so those that vary more count more: this is "
    "the centered analysis, of the covariance matrix."
)
_OWN = say(
    "Each variable is centered and divided by a scale that the analyst chose, so those that vary "
    "more against their scale count more."
)


class Scaled(Estimator):
    """The covariance matrix of the variables: standardized, in their own units, or each divided
    by a scale that the user chose."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return True

    def estimate(self, so_far: Estimate) -> Estimate:
        scale = resolve_scale(so_far.options.scale, so_far.source.variables)
        return replace(so_far, scale=scale, standardized=scale is True)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        if found.options.scale is True:
            return Description(say("Normalized principal component analysis"), _NORMALIZED)
        if found.options.scale is False:
            return Description(say("Centered principal component analysis"), _CENTERED)
        return Description(say("Scaled principal component analysis"), _OWN, shows_scales=True)


class Published(Estimator):
    """A matrix without its rows, which supports only the textbook tests and intervals."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return isinstance(source, Matrix)

    def estimate(self, so_far: Estimate) -> Estimate:
        matrix = so_far.source
        assert isinstance(matrix, Matrix)
        known = CrossProducts.from_covariance(matrix.values, matrix.n)
        return replace(so_far, known=known, inference=TextbookInference)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        matrix = found.source
        assert isinstance(matrix, Matrix)
        source = say(
            "The input is a {correlations:correlation|covariance} matrix of {p} variables, from "
            "{n} observations.",
            correlations=matrix.is_correlation,
            p=len(labels),
            n=matrix.n,
        )
        scaling = _NORMALIZED if matrix.is_correlation and found.scale is False else told.scaling
        return replace(told, source=source, scaling=scaling, descriptives=not matrix.is_correlation)
