"""Whether what is left of the table can be analysed."""

from collections.abc import Mapping, Sequence

from pcareport.data import limits
from pcareport.data.profile import Profile
from pcareport.data.roles.choose import Roles
from pcareport.data.table import SourceTable
from pcareport.errors import InputError

_REASONS = {
    "text_columns": "text",
    "codes": "codes",
    "dates": "dates",
    "row_numbers": "row numbers",
    "bookkeeping": "about the figures",
    "rank_columns": "ranks",
    "aggregate_columns": "aggregates",
    "constant_columns": "constant",
    "empty_columns": "empty",
    "sparse_columns": "more than half empty",
}


def check_enough(table: SourceTable, roles: Roles, rows: int) -> None:
    def listed(names: Sequence[str]) -> str:
        return ", ".join(f'"{name}"' for name in names[:5]) + ", …" * (len(names) > 5)

    if rows < 3:
        gaps = next((note.facts for note in table.notes if note.code == "incomplete_rows"), None)
        cause = gaps and (
            f" Gaps in {listed(list(gaps['columns']))} cost {gaps['count']:,} rows"
            + (': exclude such columns, or give missing="impute".' if gaps["fillable"] else ".")
        )
        raise InputError(f"At least 3 rows are needed, and the table gives {rows}.{cause or ''}")
    if len(roles.variables) < 2:
        found = [table.names[j] for j in roles.variables]
        reasons = [
            f"{listed(note.facts['columns'])} ({_REASONS[note.code]})"
            for note in table.notes
            if note.code in _REASONS
        ]
        raise InputError(
            "At least 2 columns of numbers that vary are needed, and "
            + (f"there is only {listed(found)}." if found else "there are none.")
            + (f" Set aside: {'; '.join(reasons)}." if reasons else "")
            + (" If each line holds one figure, give variables_from." if len(found) == 1 else "")
            + (" If the cells are not split rightly, give sep." if len(table.names) == 1 else "")
        )


def check_others(
    table: SourceTable, roles: Roles, levels: Mapping[int, Sequence[str]], profile: Profile
) -> None:
    others = [("target", roles.target), *(("control", j) for j in roles.controls)]
    for role, j in [*others, ("cluster column", roles.cluster)]:
        if j is not None and not (len(levels[j]) > 1 if j in levels else profile.varies[j]):
            raise InputError(f'The {role} "{table.names[j]}" is constant in the rows analysed.')
    for j in roles.dummies:
        if len(levels[j]) > limits.CONTROL_LEVELS and j not in roles.absorbed:
            raise InputError(
                f'The control "{table.names[j]}" has {len(levels[j]):,} categories, and the limit '
                f"is {limits.CONTROL_LEVELS}. Name it in absorb, which takes any number."
            )
