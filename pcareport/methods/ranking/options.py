"""Options that turn components into an index."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypedDict, get_args

from pcareport.options import forms
from pcareport.options.declare import Form, Options, option
from pcareport.options.keywords import Names
from pcareport.options.model import PCAOptions

MOST_QUANTILES = 100
MOST_WINSORIZED = 0.25

Kind = Literal["ranking", "distribution", "series"]
_TAIL = forms.number(
    f"a share above 0 and up to {MOST_WINSORIZED}", "SHARE", lambda x: 0 < x <= MOST_WINSORIZED
)


@dataclass(frozen=True, kw_only=True)
class IndexOptions(Options):
    component: str | None = option(
        Form("a component's key or name, or 'all'", "PC1|NAME|all", forms.text),
        "Rank by this component, or by all the kept ones. By default, by those that stand out "
        "and have a direction.",
    )
    good: tuple[str, ...] | None = option(
        forms.COLUMNS, "Variables of which more should mean a better rank."
    )
    bad: tuple[str, ...] | None = option(
        forms.COLUMNS, "Variables of which more should mean a worse rank."
    )
    quantiles: int = option(
        forms.count(2, MOST_QUANTILES),
        "How many groups of equal weight to form. Group 1 has the lowest scores.",
        default=5,
    )
    members: str | None = option(
        forms.COLUMN, "The number of people in each row. The groups then count people."
    )
    winsorize: float | None = option(
        _TAIL,
        "Pull in this share of each variable's values at either end, such as 0.025.",
    )
    sensitivity: bool = option(
        forms.SWITCH,
        "Let the range of a rank cover the method's choices, and not only sampling.",
        default=True,
    )
    kind: Kind | None = option(
        forms.one_of(*get_args(Kind)),
        "What the report is about. By default a series for rows that are dates, a distribution "
        "for rows without names, and otherwise a ranking.",
    )
    previous: Path | None = option(
        forms.PATH, "An earlier saved model of this series. The report explains the revisions."
    )


@dataclass(frozen=True, kw_only=True)
class RankingOptions(IndexOptions, PCAOptions):
    """All that it takes to make the same index again."""


class IndexKeywords(TypedDict, total=False):
    good: Names | None
    bad: Names | None
    quantiles: int
    members: str | None
    winsorize: float | None
    sensitivity: bool
    kind: Kind | None
    previous: str | Path | None
