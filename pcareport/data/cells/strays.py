"""Cells that are not numbers, in columns that must be."""

import re
from collections.abc import Sequence

from pcareport.data.batch import Flaw
from pcareport.data.cells.numbers import AMBIGUOUS
from pcareport.data.table import SourceTable
from pcareport.errors import InputError


def check_numbers(table: SourceTable, columns: Sequence[int]) -> None:
    """Refuse text and infinities in columns that are used as numbers."""
    table.check_unique(columns)
    profile = table.profile
    for j in sorted({*profile.strays, *profile.infinities}.intersection(columns)):
        name = table.names[j]
        if j not in profile.strays:
            place = profile.infinities[j].place
            raise InputError(f'Column "{name}" is infinite in {place}. Correct or empty that cell.')
        cell = profile.strays[j]
        found = f'Column "{name}" holds "{cell.text[:60]}" in {cell.place}'
        style = table.styles.get(j)
        if (
            profile.flaws[j, Flaw.MISFIT]
            and style
            and not style.mark
            and re.match(AMBIGUOUS, cell.text)
        ):
            raise InputError(
                f"{found}, where the mark may set off decimals or thousands. "
                'Give the decimal mark: decimal="." or decimal=",".'
            )
        if not table.named and table.dialect.separator and cell.text == profile.sample[j][0]:
            raise InputError(
                f"{found}, unlike the numbers below it. "
                "Correct it, or give header if that line holds the columns' names."
            )
        if profile.flaws[j, Flaw.MISFIT] == profile.flaws[j].sum():
            raise InputError(
                f"{found}, which does not have the column's decimal mark or unit. "
                "Correct it, give decimal, or exclude the column."
            )
        raise InputError(
            f"{found}, which is not a number. "
            "Correct it, list it in missing_values, or exclude the column."
        )
