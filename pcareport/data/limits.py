"""How much is read at once, and how much at most."""

from pcareport.errors import InputError

COLUMNS = 100_000
CELLS_IN_MEMORY = 120_000_000
WORKBOOK_BYTES = 1_000_000_000  # unpacked
WORKBOOK_CELLS = 20_000_000  # in the rectangle that a sheet spans
LINE_BYTES = 16_000_000
CONTROL_LEVELS = 250

BLOCK_CELLS = 2_000_000
ROWS_PER_COLUMN = 3  # in a held block; with fewer, adding up cross-products is most of the work
CHUNK_BYTES = 16_000_000  # of text, parsed at once
HEAD_ROWS, HEAD_CELLS, FOOT_ROWS = 300, 10_000, 100  # searched for the header and the footnotes
SAMPLE_ROWS = 20_000  # the first rows, which show how a column is written and what it is for


def block_rows(columns: int) -> int:
    return max(BLOCK_CELLS // max(columns, 1), 1)


def slices(rows: int, columns: int) -> list[slice]:
    """Nearly equal runs of rows, each about a block's worth."""
    size = -(-rows // max(rows // block_rows(columns), 1))
    return [slice(start, start + size) for start in range(0, rows, max(size, 1))]


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise InputError(f"The table has {count:,} columns, and the limit is {COLUMNS:,}.")


def check_cells(cells: int, purpose: str, way_out: str) -> None:
    if cells > CELLS_IN_MEMORY:
        raise InputError(
            f"{purpose} needs all {cells:,} cells in memory, and the limit is "
            f"{CELLS_IN_MEMORY:,}. {way_out}"
        )
