"""Variables that only restate another, as its logarithm or its square."""

import re

import numpy as np

from pcareport.core.fit import PCAFit
from pcareport.core.inference.series import leading_rows
from pcareport.data.model import Dataset

_RESTATED = re.compile(r"(?:log|ln|l)[ _.(]*(.+?)\)?|(.+?)[ _.]*(?:log|ln|sq|squared|\^?2)", re.I)


def twins(fit: PCAFit) -> dict[str, str]:
    """The name of each such variable's original. The names suggest a pair, and the rows must
    bear it out: both put them in the same order."""
    data, places = fit.estimate.given, {each.name: j for j, each in enumerate(fit.variables)}
    matches = filter(None, map(_RESTATED.fullmatch, places))
    pairs = {each[0]: each[1] or each[2] for each in matches if (each[1] or each[2]) in places}
    if not (pairs and isinstance(data, Dataset) and len(data.variables) == len(places)):
        return {}
    values = leading_rows(data).rows.whole().values

    def in_step(one: str, other: str) -> bool:
        both = values[:, [places[one], places[other]]]
        both = np.unique(both[np.isfinite(both).all(axis=1)], axis=0)
        return len(both) > 3 and bool((np.diff(both[:, 1]) >= 0).all())

    return {twin: original for twin, original in pairs.items() if in_step(twin, original)}
