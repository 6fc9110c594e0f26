"""Variables that are points on a scale, and the shapes that loadings take along it."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Variable

Shape = Literal["level", "slope", "curvature"]
# The cosine that loadings must have with a constant, a rising line, or a hump. Being above 1/√2,
# at most one can be reached.
LIKENESS: dict[Shape, float] = {"level": 0.85, "slope": 0.72, "curvature": 0.72}
FEWEST_POINTS, FEWEST_WITH_UNITS, FEWEST_COUNTED = 5, 4, 12

_POINT = re.compile(r"(\D*?)[\s_.<≤]*(\d+(?:\.\d+)?)(?:\s*(?:[-–_]|to)\s*\d+|\+)?[\s_.-]*(.*)")
_DAYS = {
    r"d|days?": 1,
    r"w|wks?|weeks?": 7,
    r"m|mo|mos|mths?|months?": 365 / 12,
    r"y|yrs?|years?": 365,
}
_ORDERING = re.compile(
    r"(.*[\W_])?(age[ds]?|year|month|week|day|hour|maturity|tenor|horizon|lag|decile|under)?"
)


def order_of(variables: Sequence[Variable]) -> Ints | None:
    """The variables from the lowest point to the highest, if they are maturities, ages or years."""
    if any(each.category for each in variables):
        return None
    for texts in ((each.label for each in variables), (each.name for each in variables)):
        found = []
        for text in texts:
            if not (point := _POINT.fullmatch(text.casefold())):
                break
            found.append(point.groups())
        else:
            if (points := _points(found)) is not None and len(set(points)) == len(points):
                return np.argsort(points)
    return None


def _points(parts: list[tuple[str, ...]]) -> Floats | None:
    """From each label's stem, number and ending. Items 1, 2, 3 and codes make no scale."""
    stems, digits, endings = zip(*parts, strict=True)
    numbers, stem = np.array(digits, float), stems[len(stems) // 2]
    if len({*stems[1:-1]}) > 1 or not all(s == stem or _ORDERING.fullmatch(s) for s in stems):
        return None
    days = {e: next((n for u, n in _DAYS.items() if re.fullmatch(u, e)), 0) for e in {*endings}}
    if all(days.values()):
        return numbers * [days[e] for e in endings] if len(parts) >= FEWEST_WITH_UNITS else None
    if len(parts) < FEWEST_POINTS:
        return None
    if not stem and all(re.match(r"(1[5-9]|2[01])\d\d", each) for each in digits):
        return np.arange(float(len(parts)))  # dates, in the file's order
    if len({*endings[1:-1]}) > 1:
        return None
    years = 1500 < numbers.min() < numbers.max() < 2200
    counted = numbers.max() <= 1.5 * len(numbers)
    rounded = not counted and all(n <= 12 or n % 3 == 0 or n % 5 == 0 for n in numbers)
    even = np.ptp(np.diff(np.sort(numbers))) < 1e-9 * numbers.max()
    named = _ORDERING.fullmatch(stem) and (stem or not counted or len(parts) >= FEWEST_COUNTED)
    return numbers if years or rounded or (named and (even or stem.isalpha())) else None


def shape_of(loadings: Floats, order: Ints) -> tuple[Shape, float] | None:
    """The shape of one component, and the sign that makes it high, rising or humped."""
    line = np.linspace(-1, 1, len(order))
    models = np.array([np.ones(len(order)), line, (line**2).mean() - line**2])
    cosines = models @ loadings[order] / np.linalg.norm(models, axis=1) / np.linalg.norm(loadings)
    for (shape, limit), cosine in zip(LIKENESS.items(), cosines, strict=True):
        if abs(cosine) >= limit:
            return shape, float(np.sign(cosine))
    return None
