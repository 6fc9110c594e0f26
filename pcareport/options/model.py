"""Options that say what to do with the data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from pcareport.errors import InputError
from pcareport.options import forms
from pcareport.options.declare import Form, Options, option

ScaleOption: TypeAlias = bool | Mapping[str, float] | tuple[float, ...]

DEFAULT_SHARE = 0.85
RULES = ("kaiser", "broken-stick", "scree", "parallel", "bai-ng")
_POSITIVE = forms.number("a positive number", "WEIGHT", lambda x: 0 < x < math.inf)


def keep_form(*words: str) -> Form:
    def check(value: Any) -> float | str:
        if isinstance(value, str):
            word = value.strip().casefold().replace("_", "-").replace(" ", "-")
            if word in words:
                return word
            if word.endswith("%"):
                value = float(word[:-1]) / 100
                forms.require(value < 1)
            else:
                value = int(word) if word.isdigit() else float(word)
        if 0 < value < 1:
            return float(value)
        # 1.0 could mean one component or all of the variance.
        forms.require(math.isfinite(value) and not (isinstance(value, float) and value == 1))
        return forms.whole(value, 1)

    expected = "a share below 1, a whole number of components, or one of "
    return Form(expected + ", ".join(map(repr, words)), "SHARE|N|RULE", check)


def _scale(value: Any) -> ScaleOption:
    if hasattr(value, "items"):
        return forms.mapping(_POSITIVE.check)(value)
    if getattr(value, "ndim", 0) or isinstance(value, list | tuple):
        return tuple(map(_POSITIVE.check, value))
    return forms.switch(value)


def _name(value: Any) -> str:
    forms.require(bool(forms.text(value).strip()))
    return forms.text(value)


@dataclass(frozen=True, kw_only=True)
class ComponentOptions(Options):
    """What PCA and regression share."""

    scale: ScaleOption = option(
        Form("true, false, or a positive scale per column", "COLUMN=SCALE", _scale, forms.pairs),
        "Standardize the variables (normalized PCA), only center them, or divide each by a scale "
        "of your own, such as its measurement error.",
        default=True,
        flag="--scale-by",
    )
    keep: float | str = option(
        keep_form("all", *RULES),
        "How many components to keep: the share of the variance to reach, a count, or "
        "all, kaiser, broken-stick, scree, parallel or bai-ng.",
        default=DEFAULT_SHARE,
    )
    names: Mapping[str, str] | None = option(
        Form("a mapping such as {'PC1': 'Size'}", "PC1=NAME", forms.mapping(_name), forms.pairs),
        "Name components by their number.",
        flag="--name",
    )
    concepts: Mapping[str, tuple[str, ...]] | None = option(
        forms.named_lists("NAME=A,B,-C"),
        "Name and orient the component that these signed variables lead, whatever its number.",
        flag="--concept",
    )
    reverse: tuple[str, ...] | None = option(
        Form("a list of components", "PC2,…", forms.texts, forms.comma_separated),
        "Turn these components round, so that their high and low ends change places.",
    )
    rotation: str | None = option(
        forms.one_of("varimax", "promax"), "Rotate the kept components to simplify their loadings."
    )
    alpha: float = option(
        forms.number("a number between 0 and 0.5", "LEVEL", lambda x: 0 < x < 0.5),
        "The significance level of the tests; intervals cover 1 − alpha.",
        default=0.05,
    )


@dataclass(frozen=True, kw_only=True)
class PCAOptions(ComponentOptions):
    correlation: str = option(
        forms.one_of("pearson", "spearman", "polychoric"),
        "The correlations to decompose: of the values, of their ranks, or of the normal variables "
        "that lie behind ordered answers.",
        default="pearson",
    )
    pair_weights: str | None = option(
        forms.one_of("classes", "resistant"),
        "Weight the pairs of rows: to pull the classes of the group column apart, or by inverse "
        "distance, to resist outliers.",
    )
    between_classes: float = option(
        _POSITIVE,
        "With pair weights by class, what a pair from two classes weighs against one from a "
        "single class.",
        default=10.0,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if "between_classes" in self.given() and self.pair_weights != "classes":
            raise InputError('between_classes applies only with pair_weights="classes".')
