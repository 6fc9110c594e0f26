"""Raw numbers with their kind, and the one place where they are rounded."""

import math
from dataclasses import dataclass
from typing import Literal

Kind = Literal["count", "fixed", "share", "pvalue", "significant"]

MINUS = "−"
NO_VALUE = "–"
SMALLEST_PVALUE = 0.001


@dataclass(frozen=True)
class Number:
    """`digits` counts decimals, or significant digits for the kind "significant"."""

    value: float
    kind: Kind
    digits: int = 0
    style: Literal["strong", "parentheses"] | None = None  # in a table, as for a standard error

    @property
    def scientific(self) -> bool:
        """Whether the number is too small or too large to print in full."""
        size = abs(self.value)
        return self.kind == "significant" and size != 0 and not 1e-5 <= size < 1e15

    @property
    def decimals(self) -> int:
        """How many digits follow the decimal point."""
        if self.kind != "significant":
            return self.digits
        if self.value == 0 or not math.isfinite(self.value):
            return 0
        if self.scientific:
            return self.digits - 1
        exponent = int(f"{self.value:.{self.digits - 1}e}".partition("e")[2])
        return max(self.digits - 1 - exponent, 0)

    def __str__(self) -> str:
        printed = self._printed().replace("-", MINUS)
        return f"({printed})" if self.style == "parentheses" else printed

    def _printed(self) -> str:
        if math.isnan(self.value):
            return NO_VALUE
        if math.isinf(self.value):
            return "∞" if self.value > 0 else "-∞"
        if self.kind == "pvalue" and self.value < SMALLEST_PVALUE:
            return f"<{SMALLEST_PVALUE}"
        if self.kind == "share":
            return f"{self.value:z.{self.decimals}%}"
        return f"{self.value:z,.{self.decimals}{'e' if self.scientific else 'f'}}"


def count(value: float) -> Number:
    return Number(float(value), "count")


def fixed(value: float, decimals: int = 2) -> Number:
    return Number(float(value), "fixed", decimals)


def share(value: float, decimals: int = 1) -> Number:
    """A fraction of 1, printed as a percentage."""
    return Number(float(value), "share", decimals)


def pvalue(value: float) -> Number:
    return Number(float(value), "pvalue", 3)


def significant(value: float, digits: int = 4) -> Number:
    """A number in the data's own units, whose size is not known in advance."""
    return Number(float(value), "significant", digits)
