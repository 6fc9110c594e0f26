"""The dimensions along which a table's figures lie: indicator, place, time, sex and so on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np
import polars as pl

from pcareport.arrays import Ints, Mask
from pcareport.data import words
from pcareport.data.batch import codes


@dataclass(frozen=True)
class Factor:
    """A column of keys, as positions among its distinct values."""

    name: str
    levels: pl.Series
    codes: Ints
    dates: bool = False

    @classmethod
    def of(cls, name: str, texts: pl.Series, dates: bool) -> Self:
        levels = texts.fill_null("").unique(maintain_order=True)
        # Spellings that differ in case, width or a last full stop are one, unless they are codes.
        folded = levels.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
        folded = folded.zip_with(levels.str.len_chars() > 4, levels)
        merged = codes(folded, folded.unique(maintain_order=True))
        found = texts.fill_null("").cast(pl.Enum(levels)).to_physical().to_numpy()
        return cls(name, levels.filter(folded.is_first_distinct()), merged[found], dates)

    def says(self, *kinds: str) -> bool:
        return words.says(self.name, *kinds)

    def by(self, key: Ints) -> pl.Series:
        """The value that goes with each code of a key that determines this column."""
        return self.levels[lookup(key, self.codes)]


@dataclass(frozen=True)
class Dimension:
    """Columns that say the same thing, as a code and its name do. The most readable is first."""

    twins: Sequence[Factor]

    @property
    def factor(self) -> Factor:
        return self.twins[0]

    @property
    def size(self) -> int:
        return len(self.factor.levels)

    @property
    def dates(self) -> bool:
        return any(twin.dates for twin in self.twins)

    def says(self, *kinds: str) -> bool:
        return any(twin.says(*kinds) for twin in self.twins)

    @cached_property
    def entities(self) -> bool:
        if self.says("indicator"):
            return False
        named = any(words.says(word, "entity") for t in self.twins for word in t.name.split()[:1])
        return (
            named or self.says("entity") or any(words.are_countries(t.levels) for t in self.twins)
        )

    @cached_property
    def total(self) -> Mask | None:
        """The rows of the one level that covers all the others."""
        for kind in ("total", "whole"):
            for twin in self.twins:
                if len(found := np.flatnonzero(words.are(twin.levels, kind))) == 1:
                    return twin.codes == found[0]
        return None


def lookup(key: Ints, values: Ints) -> Ints:
    """For each code of the key, a value from one of its rows."""
    found = np.zeros(key.max() + 1, np.int64)
    found[key] = values
    return found


def determines(key: Ints, values: Ints) -> bool:
    # The first rows settle most cases.
    return all((lookup(key[:n], values[:n])[key[:n]] == values[:n]).all() for n in (5000, None))


def combined(keys: Iterable[Ints], rows: int) -> Ints:
    """One code for each combination that occurs, counted from 0."""

    def pair(one: Ints, other: Ints) -> Ints:
        both = one * (other.max() + 1)
        both += other
        if both.max() > 8 * rows:
            return np.unique(both, return_inverse=True)[1]
        occurs = np.zeros(both.max() + 1, bool)
        occurs[both] = True
        return both if occurs.all() else (np.cumsum(occurs) - 1)[both]

    return reduce(pair, list(keys) or [np.zeros(rows, np.int64)])


def find_dimensions(factors: Mapping[int, Factor], kept: int | None) -> list[Dimension]:
    """The fewest columns that tell the rows apart, the `kept` one among them, with their twins."""
    groups: list[list[Factor]] = []
    for j, factor in factors.items():
        if j == kept or len(factor.levels) > 1:
            # Levels are numbered as they first appear, so twins have the same codes.
            same = (g for g in groups if np.array_equal(g[0].codes, factor.codes))
            if group := next(same, None):
                group.append(factor)
            else:
                groups.append([factor])
    given = None if kept is None else factors[kept]
    found = [Dimension(sorted(g, key=lambda f: (f is not given, *unreadable(f)))) for g in groups]

    def need(each: Dimension) -> tuple[int, ...]:
        attribute = all(twin.says("unit", "scale", "remark") for twin in each.twins)
        worded = each.says("indicator") or each.entities
        # A name with a misprint gives way to its code.
        coarser = (other for other in found if 1 < each.size / other.size < 1.4)
        misspelt = any(determines(each.factor.codes, other.factor.codes) for other in coarser)
        return not (attribute or misspelt), worded, each.size < len(each.factor.codes), each.size

    for each in sorted(found, key=need):
        others = [other for other in found if other is not each]
        key = combined((other.factor.codes for other in others), len(each.factor.codes))
        if each.factor is not given and determines(key, each.factor.codes):
            found = others
    return found


def unreadable(factor: Factor) -> tuple[bool, bool, bool, float]:
    levels = factor.levels[:200]
    code = not levels.str.contains(r"\p{Ll}|\p{Lo}| ").any()
    length = float(levels.str.len_chars().to_numpy().mean())
    describes = factor.says("unit", "scale", "remark")
    return describes, code or length > 200, factor.name.lower().endswith("code"), -length
