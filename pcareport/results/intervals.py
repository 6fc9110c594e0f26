"""Confidence intervals as frames, for `PCAResult.conf_int`."""

from typing import TYPE_CHECKING

import numpy as np

from pcareport.core.inference.outcomes import Limits
from pcareport.core.stability import loading_intervals
from pcareport.errors import InputError
from pcareport.options import forms
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter
from pcareport.results import frames

if TYPE_CHECKING:
    from pandas import DataFrame

_UNSIGNED = "the loading of a category is a length, whose interval would not hold near zero"
_UNSTABLE = "these components are not shown to be distinct, so another sample could mix them"


def interval_table(view: Presenter, method: str, of: str) -> "DataFrame":
    import pandas as pd

    fit, inference = view.fit, view.fit.inference
    robust = forms.one_of("robust", "textbook").checked("method", method) == "robust"
    of = forms.one_of("eigenvalues", "cumulative", "loadings").checked("of", of)
    if not robust and of != "eigenvalues":
        raise InputError("Textbook intervals exist only for the eigenvalues.")
    index = pd.Index(frames.keys(fit.rank))
    limits: Limits | None = inference.textbook_limits
    reason = str(because(view, inference.no_intervals)) if robust and inference.no_intervals else ""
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
        reason = reason or ("" if limits else str(because(view, "wide")))
    elif robust:
        limits = None if reason else inference.limits
    ends = (limits.lower, limits.upper) if limits else (np.nan, np.nan)
    table = pd.DataFrame(dict(zip(["lower", "upper"], ends, strict=True)), index)
    table.attrs = {"reason": reason} if reason else {}
    return table
