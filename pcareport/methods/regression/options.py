"""Options of principal-component regression."""

from dataclasses import dataclass
from typing import Any, Literal

from pcareport.errors import InputError
from pcareport.options import forms
from pcareport.options.declare import Form, option
from pcareport.options.keywords import ComponentKeywords, Names
from pcareport.options.model import RULES, ComponentOptions, keep_form


def _folds(value: Any) -> int | str:
    return "loo" if str(value).casefold() == "loo" else forms.whole(value, 2)


@dataclass(frozen=True, kw_only=True)
class RegressionOptions(ComponentOptions):
    keep: float | str = option(
        keep_form("auto", "cv", "all", *RULES),
        "How many components to keep: auto (all, unless dropping some earns its place), cv (the "
        "fewest that predict well), the share of the variance to reach, a count, or all, kaiser, "
        "broken-stick, scree or parallel.",
        default="auto",
    )
    target: str | None = option(forms.COLUMN, "The column to explain. Required.")
    controls: tuple[str, ...] | None = option(
        forms.COLUMNS, "Numeric or categorical columns that enter the regression unreduced."
    )
    absorb: tuple[str, ...] | None = option(
        forms.COLUMNS, "Columns whose values get fixed effects, of any number of levels."
    )
    folds: int | str | None = option(
        Form("a whole number from 2 up, or 'loo'", "N|loo", _folds),
        "The folds of cross-validation. By default loo (leave one out) for up to 100 undated "
        "rows or clusters, and otherwise 10.",
    )
    horizon: int | None = option(
        forms.count(1), "Forecast the target so many periods ahead, with a backtest."
    )
    lags: int | None = option(
        forms.count(0), "How many of the target's latest values a forecast uses. By default, 4."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.horizon is None and self.lags is not None:
            raise InputError("lags applies only to a forecast. Give horizon too.")
        if self.horizon and self.folds:
            raise InputError("A forecast is judged by its backtest, so folds does not apply.")

    @property
    def target_chooses(self) -> bool:
        """Whether the number of components is chosen with a look at the target."""
        return self.keep in ("auto", "cv")


class RegressionKeywords(ComponentKeywords, total=False):
    controls: Names | None
    absorb: Names | None
    lags: int | None
    folds: int | Literal["loo"] | None
