"""Options of a tensor PCA."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pcareport.options import forms
from pcareport.options.declare import Options, option
from pcareport.options.keywords import DataKeywords, Scale
from pcareport.options.model import DEFAULT_SHARE, ComponentOptions, ScaleOption, keep_form

MOST_COMPONENTS = 50
MOST_FOR_A_SHARE = 10

_SHARED = ComponentOptions.declarations()
_CENTER = forms.one_of("period", "overall", "entity", "none")


def _keep(value: Any) -> float | str:
    forms.require(float(keep := keep_form().check(value)) <= MOST_COMPONENTS)
    return keep


@dataclass(frozen=True, kw_only=True)
class TensorOptions(Options):
    center: str = option(
        replace(_CENTER, check=lambda value: "none" if value is False else _CENTER.check(value)),
        "Subtract each indicator's mean in each period, its overall mean, its mean for each "
        "entity, or nothing.",
        default="period",
    )
    scale: ScaleOption = option(
        _SHARED["scale"].form,
        "Divide each centered indicator by its root mean square, by nothing, or by a scale of "
        "your own.",
        default=True,
        flag="--scale-by",
    )
    keep: float = option(
        replace(
            keep_form(),
            expected=f"a share below 1, or a whole number of components up to {MOST_COMPONENTS}",
            metavar="SHARE|N",
            check=_keep,
        ),
        "How many components to find: a count, or the share of the variation to reach with at "
        f"most {MOST_FOR_A_SHARE}.",
        default=DEFAULT_SHARE,
    )
    names: Mapping[str, str] | None = option(
        _SHARED["names"].form, _SHARED["names"].help, flag="--name"
    )


class TensorKeywords(DataKeywords, total=False):
    center: Literal["period", "overall", "entity", "none", False]
    scale: Scale
    keep: float | str
    names: Mapping[str, str] | None
