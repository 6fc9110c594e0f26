"""A PCA's tests and confidence intervals, as users see them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.console import printable
from pcareport.core.inference.outcomes import Limits, Outcome, Statistic
from pcareport.core.stability import loading_intervals
from pcareport.errors import InputError
from pcareport.late import pd
from pcareport.options import forms
from pcareport.reporting import hypotheses
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames

_UNSIGNED = "the loading of a category is a length, whose interval would not hold near zero"
_UNSTABLE = "these components are not shown to be distinct, so another sample could mix them"


@dataclass(frozen=True, repr=False)
class HypothesisTest:
    """A test in its textbook and its robust form. A form that does not apply is None.

    Attributes
    ----------
    null : str
        The null hypothesis.
    textbook, robust
        Each has `statistic`, `distribution`, `df`, `critical_value` and `pvalue`.
    rejected : bool or None
        The robust form's verdict; for a matrix alone, the textbook form's.
    reason : str or None
        Why a form is missing.
    """

    null: str
    textbook: Statistic | None
    robust: Statistic | None
    rejected: bool | None
    reason: str | None
    alpha: float

    @classmethod
    def of(cls, view: Presenter, null: str, outcome: Outcome) -> Self:
        reason = hypotheses.reason(view, outcome)
        forms = outcome.textbook, outcome.robust
        return cls(null, *forms, outcome.rejected, reason, outcome.alpha)

    def __repr__(self) -> str:
        lines = hypotheses.lines(self.null, self.textbook, self.robust, self.rejected, self.alpha)
        return printable("\n".join([*map(str, lines), *filter(None, [self.reason])]))


def interval_table(view: Presenter, method: str, of: str) -> "pd.DataFrame":
    fit, inference = view.fit, view.fit.inference
    robust = forms.one_of("robust", "textbook").checked("method", method) == "robust"
    of = forms.one_of("eigenvalues", "cumulative", "loadings").checked("of", of)
    if not robust and of != "eigenvalues":
        raise InputError("Textbook intervals exist only for the eigenvalues.")
    index = pd.Index(frames.keys(fit.rank))
    limits: Limits | None = inference.textbook_limits
    reason = (
        str(hypotheses.because(view, inference.no_intervals))
        if robust and inference.no_intervals
        else ""
    )
    if of == "loadings":
        levels = frames.keys(fit.kept), [variable.name for variable in fit.folding.variables]
        index = pd.MultiIndex.from_product(levels, names=["component", "variable"])
        found = loading_intervals(fit, fit.kept)
        signed = np.where(fit.folding.split, np.nan, 1)
        lower, upper = (each[fit.folding.firsts].T * signed for each in (found.lower, found.upper))
        limits = Limits(lower.ravel(), upper.ravel())
        reason = reason or (_UNSTABLE if np.isnan(found.lower).any() else "")
        reason = reason or (_UNSIGNED if fit.folding.split.any() else "")
    elif of == "cumulative":
        limits = inference.share_limits
        reason = reason or ("" if limits else str(hypotheses.because(view, "wide")))
    elif robust:
        limits = None if reason else inference.limits
    ends = (limits.lower, limits.upper) if limits else (np.nan, np.nan)
    table = pd.DataFrame(dict(zip(["lower", "upper"], ends, strict=True)), index)
    table.attrs = {"reason": reason} if reason else {}
    return table
