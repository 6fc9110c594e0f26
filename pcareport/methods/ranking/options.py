"""Options that turn components into a ranking."""

from dataclasses import dataclass
from typing import TypedDict

from pcareport.options import forms
from pcareport.options.declare import Form, Options, option
from pcareport.options.keywords import Names
from pcareport.options.model import PCAOptions

MOST_QUANTILES = 100


def _quantiles(value: object) -> int:
    forms.require((count := forms.whole(value, 2)) <= MOST_QUANTILES)
    return count


@dataclass(frozen=True, kw_only=True)
class IndexOptions(Options):
    component: str | None = option(
        Form("a component's key or name", "PC1|NAME", forms.text),
        "Rank by this component. By default the kept ones are combined, weighted by variance.",
    )
    good: tuple[str, ...] | None = option(
        forms.COLUMNS, "Variables of which more should mean a better rank."
    )
    bad: tuple[str, ...] | None = option(
        forms.COLUMNS, "Variables of which more should mean a worse rank."
    )
    quantiles: int = option(
        Form(f"a whole number from 2 to {MOST_QUANTILES}", "N", _quantiles),
        "How many groups of equal weight to form. Group 1 has the lowest scores.",
        default=5,
    )


@dataclass(frozen=True, kw_only=True)
class RankingOptions(IndexOptions, PCAOptions):
    """All that it takes to make the same ranking again."""


class IndexKeywords(TypedDict, total=False):
    good: Names | None
    bad: Names | None
    quantiles: int
