"""Options of principal-component regression."""

from dataclasses import dataclass
from typing import Any, Literal

from pcareport.options import forms
from pcareport.options.declare import Form, option
from pcareport.options.keywords import ComponentKeywords, Names
from pcareport.options.model import RULES, ComponentOptions, keep_form


def _folds(value: Any) -> int | str:
    return "loo" if str(value).casefold() == "loo" else forms.whole(value, 2)


@dataclass(frozen=True, kw_only=True)
class RegressionOptions(ComponentOptions):
    keep: float | str = option(
        keep_form("cv", "all", *RULES),
        "How many components to keep: cv (cross-validation), the share of the variance to reach, "
        "a count, or all, kaiser, broken-stick, scree or parallel.",
        default="cv",
    )
    target: str | None = option(forms.COLUMN, "The column to explain. Required.")
    controls: tuple[str, ...] | None = option(
        forms.COLUMNS, "Numeric or categorical columns that enter the regression unreduced."
    )
    folds: int | str | None = option(
        Form("a whole number from 2 up, or 'loo'", "N|loo", _folds),
        "The folds of cross-validation. By default loo (leave one out) for up to 100 undated "
        "rows or clusters, and otherwise 10.",
    )


class RegressionKeywords(ComponentKeywords, total=False):
    controls: Names | None
    folds: int | Literal["loo"] | None
