"""The dimensions along which a table's figures lie: indicator, place, time, sex and so on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np
import polars as pl

from pcareport.arrays import Ints, Mask
from pcareport.data import words
from pcareport.data.batch import factorized


@dataclass(frozen=True)
class Factor:
    """A column of keys, as positions among its distinct values."""

    name: str
    levels: pl.Series
    codes: Ints
    dates: bool = False

    @classmethod
    def of(cls, name: str, texts: pl.Series, dates: bool) -> Self:
        levels, found = factorized(texts)
        levels = levels.fill_null("")
        # Spellings that differ in case, width or a last full stop are one, unless they are codes.
        folded = levels.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
        folded = folded.zip_with(levels.str.len_chars() > 4, levels)
        if not (first := folded.is_first_distinct()).all():
            levels, found = levels.filter(first), factorized(folded)[1][found]
        return cls(name, levels, found, dates)

    def says(self, *kinds: str) -> bool:
        return words.says(self.name, *kinds)

    def at(self, rows: Ints) -> pl.Series:
        return self.levels[self.codes[rows]]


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


def examples(key: Ints) -> Ints:
    """For each code of the key, one of its rows."""
    found = np.zeros(key.max() + 1, np.int32)
    found[key] = np.arange(len(key), dtype=np.int32)
    return found


def determines(keys: Sequence[Ints], values: Ints) -> bool:
    """Whether rows that agree in all the keys have the same value."""

    def holds(rows: Ints | slice) -> bool:
        own = values[rows]
        key = combined([each[rows] for each in keys], len(own))
        return bool((own[examples(key)][key] == own).all())

    if any(each is values for each in keys):
        return True
    sample = np.random.default_rng(0).integers(len(values), size=min(len(values), 20_000))
    return holds(sample) and holds(slice(None))  # the sample settles most cases


def combined(keys: Iterable[Ints], rows: int) -> Ints:
    """One code for each combination that occurs, counted from 0."""

    def pair(one: Ints, other: Ints) -> Ints:
        step = int(other.max()) + 1
        if (size := (int(one.max()) + 1) * step) > 8 * rows:
            return np.unique(one.astype(np.int64) * step + other, return_inverse=True)[1]
        both = one * np.int32(step)
        both += other
        occurs = np.zeros(size, bool)
        occurs[both] = True
        return both if occurs.all() else (np.cumsum(occurs, dtype=np.int32) - 1)[both]

    return reduce(pair, list(keys) or [np.zeros(rows, np.int32)])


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
        misspelt = any(determines([each.factor.codes], other.factor.codes) for other in coarser)
        return not (attribute or misspelt), worded, each.size < len(each.factor.codes), each.size

    for each in sorted(found, key=need):
        others = [other for other in found if other is not each]
        keys = [other.factor.codes for other in others]
        if each.factor is not given and determines(keys, each.factor.codes):
            found = others
    return found


def unreadable(factor: Factor) -> tuple[bool, bool, bool, float]:
    levels = factor.levels[:200]
    code = not levels.str.contains(r"\p{Ll}|\p{Lo}| ").any()
    length = float(levels.str.len_chars().to_numpy().mean())
    describes = factor.says("unit", "scale", "remark")
    return describes, code or length > 200, factor.name.lower().endswith("code"), -length
