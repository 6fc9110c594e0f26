"""The one place where a category's levels become one variable again, for a report.

A table or figure of variables starts with `view = folded(view)`, and needs to know no more.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.categories import FoldedComponents
from pcareport.core.fit import PCAFit
from pcareport.document.text import Text, say
from pcareport.document.wording import say_if
from pcareport.reporting.namer import Namer
from pcareport.reporting.presenter import Presenter


class _FoldedFit:
    """A fit whose figures by column are by variable. All else is the fit's own."""

    def __init__(self, fit: PCAFit) -> None:
        self.whole, self.variables = fit, fit.folding.variables
        self.components, self.spread = self.extended(fit.kept), np.ones(len(self.variables))
        self.loadings = self.components.loadings

    def extended(self, count: int) -> FoldedComponents:
        return FoldedComponents.of(self.whole.extended(count), self.whole.folding)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.whole, name)


@dataclass(frozen=True, kw_only=True)
class _FoldedPresenter(Presenter):
    """Components keep the names that their levels gave them."""

    whole: Presenter

    @cached_property
    def namer(self) -> Namer:
        def loadings(index: int) -> Floats:
            return self.fit.extended(index + 1).loadings[:, index]

        return replace(self.whole.namer, variables=self.fit.variables, loadings=loadings)

    def name(self, index: int) -> str:
        return self.whole.name(index)

    def meaning(self, index: int) -> Text:
        return self.whole.meaning(index)

    @cached_property
    def contrasts(self) -> range:
        return self.whole.contrasts


def folded(view: Presenter) -> Presenter:
    if isinstance(view, _FoldedPresenter) or not view.fit.folding.split.any():
        return view
    fit = cast(PCAFit, _FoldedFit(view.fit))
    return _FoldedPresenter(fit, view.asked_plane, view.brief, whole=view)


def n_variables(view: Presenter) -> int:
    """How many variables there are."""
    return len(view.fit.folding.variables)


def unsigned(view: Presenter) -> Text | None:
    """The note under a table or figure of folded loadings or correlations."""
    return say_if(
        view.fit.folding.split.any(),
        "A category has its correlation ratio, from 0 to 1. Its direction is in its levels"
        "{see:levels}.",
    )


def associations(view: Presenter, shown: list[int]) -> tuple[Floats, Text | None]:
    """Between all pairs of these variables, with a note if some are categories."""
    fit = view.fit
    moments = fit.estimate.shown or fit.moments
    if not fit.folding.split.any():
        return moments.correlation(np.array(shown)), None
    note = say(
        "A category has no sign: shown is its correlation ratio with a number, and Cramér's V "
        "with another category."
    )
    return fit.folding.associations(moments)[np.ix_(shown, shown)], note
