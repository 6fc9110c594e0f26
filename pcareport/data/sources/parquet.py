"""Parquet files, with the index, categories and periods that pandas records in them."""

import base64
import json
import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from pcareport.data import limits, words
from pcareport.data.sources.forms import Columns
from pcareport.data.sources.frames import in_parts, series
from pcareport.data.table import Heading
from pcareport.late import pd


def read_parquet(path: Path) -> Columns:
    metadata = pl.read_parquet_metadata(path)
    scan = _scan(path, base64.b64decode(metadata.get("ARROW:schema", "")))
    names, rows = scan.collect_schema().names(), scan.select(pl.len()).collect().item()
    limits.check_columns(len(names))
    pandas = json.loads(metadata.get("pandas", "{}"))
    recorded = {column.get("field_name"): column for column in pandas.get("columns", ())}
    types = [recorded.get(name, {}) for name in names]

    def restored(column: pl.Series) -> pl.Series:
        kind = recorded.get(column.name, {}).get("numpy_type") or ""
        if not kind.startswith("period["):
            return column
        ordinals = column.to_physical().fill_null(-(2**63)).to_numpy()
        return series(pd.PeriodIndex.from_ordinals(ordinals, freq=kind[7:-1])).alias(column.name)

    def fetch(start: int, size: int) -> pl.DataFrame:
        # A fifth of the columns at a time, since whole row groups are loaded to read a slice.
        step = len(names) // 5 + 1
        groups = (
            scan.select(pl.nth(range(j, min(j + step, len(names))))).slice(start, size).collect()
            for j in range(0, len(names), step)
        )
        return pl.DataFrame([restored(column) for group in groups for column in group])

    def parts() -> Iterator[pl.DataFrame]:
        for start in range(0, rows, 10 * size):
            yield from fetch(start, 10 * size).iter_slices(size)

    size = limits.block_rows(len(names))
    index = [*pandas.get("index_columns", ()), "__index_level_0__", "__null_dask_index__"]
    heading = Heading(
        headers=list(map(words.tidy, names)),
        index=[j for j, name in enumerate(names) if name in index],
        categorical={j for j, kind in enumerate(types) if kind.get("pandas_type") == "categorical"},
    )
    return in_parts(heading, fetch(0, min(limits.SAMPLE_ROWS, size)), parts, rows)


def _scan(path: Path, schema: bytes) -> pl.LazyFrame:
    zone = re.search(rb"\x06\0\0\0([-+])(\d\d):(\d\d)\0", schema)
    if zone is None:
        return pl.scan_parquet(path, glob=False, hive_partitioning=False)
    # polars cannot open a zone such as +05:30. Without the Arrow schema it sees plain UTC.
    start, _, end = path.read_bytes().rpartition(b"ARROW:schema")
    shift = pl.duration(minutes=int(zone[1] + b"1") * (60 * int(zone[2]) + int(zone[3])))
    zoned = pl.selectors.datetime(time_zone="*").as_expr()
    scan = pl.scan_parquet(start + b"ARROW:unused" + end)
    return scan.with_columns(zoned.dt.replace_time_zone(None) + shift)
