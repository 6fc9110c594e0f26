"""Themes: named groups of variables, from the user, a codebook, the header or shared stems."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pcareport.data.table import SourceTable
from pcareport.errors import InputError

FEWEST_ITEMS = 3
SHORTEST_WORD = 3  # a shorter stem is no name, so its theme is called "N1–N5"
_NUMBERED = re.compile(r"([^\W\d_][^\d]*?)[\s_.-]*\d+[a-z]?|(\w+?)[_.](?:\d+|[a-z])")


def themes_of(
    table: SourceTable, variables: Sequence[int], given: Mapping[str, Sequence[str]] | None
) -> Mapping[int, str]:
    """By column. The user's themes add to a codebook's or the header's; stems are a last resort."""
    own: dict[int, str] = {}
    for theme, names in (given or {}).items():
        for j in table.find_all(names):
            if own.setdefault(j, theme) != theme:
                raise InputError(f'"{table.names[j]}" is in two themes, "{own[j]}" and "{theme}".')
    if table.bare:  # X1, X2, … are our own names
        return own
    return {**table.themes, **own} or _by_stem(table.names, variables)


def _by_stem(names: Sequence[str], variables: Sequence[int]) -> dict[int, str]:
    """Only if several runs of numbered items make up most of the variables."""
    runs = defaultdict[str, list[int]](list)
    for j in variables:
        if numbered := _NUMBERED.fullmatch(names[j]):
            runs[numbered[1] or numbered[2]].append(j)
    long = {stem: run for stem, run in runs.items() if len(run) >= FEWEST_ITEMS}
    if len(long) < 2 or 2 * sum(map(len, long.values())) <= len(variables):
        return {}
    return {
        j: stem if len(stem) >= SHORTEST_WORD else f"{names[run[0]]}–{names[run[-1]]}"
        for stem, run in long.items()
        for j in run
    }
