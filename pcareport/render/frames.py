"""A table as a pandas frame."""

import pandas as pd

from pcareport.document.nodes import Cell, Table
from pcareport.document.numbers import Number
from pcareport.document.text import Text


def frame(table: Table) -> pd.DataFrame:
    """Shares are fractions of 1. Spanners make an upper level of the columns."""
    stub, *columns = table.columns
    headers = pd.Index([str(column.header) for column in columns])
    if any(column.spanner for column in columns):
        headers = pd.MultiIndex.from_arrays([[str(c.spanner or "") for c in columns], headers])
    return pd.DataFrame(
        [[_value(cell) for cell in row[1:]] for row in table.rows],
        index=pd.Index([_value(row[0]) for row in table.rows], name=str(stub.header) or None),
        columns=headers,
    )


def _value(cell: Text | Number | Cell | None) -> str | float | None:
    match cell:
        case Cell(number):
            return _value(number)
        case Number(value, "count") if float(value).is_integer():
            return int(value)
        case Number(value):
            return value
    return str(cell) if cell else None
