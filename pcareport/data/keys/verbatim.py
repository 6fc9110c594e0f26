"""The rows' keys exactly as the source holds them. Labels are tidied, and a merge is not."""

from pathlib import Path

import numpy as np
import polars as pl

from pcareport.data import words
from pcareport.data.model import Block, Dataset
from pcareport.data.sources.opening import is_instance


def verbatim_keys(data: Dataset, block: Block) -> pl.Series | None:
    """Where a frame, or a Stata or SPSS file, stores the labels as text: a survey's identifier is
    often digits, padded with spaces."""
    source, column, rows = data.source, data.id_column, block.labels.rows
    if column is None:
        return None
    kind = source.suffix.lower()[1:] if isinstance(source, Path) and source.is_file() else None
    if kind in ("dta", "sav"):
        import pyreadstat

        read = getattr(pyreadstat, f"read_{kind}")
        settings = {"usecols": [column], "encoding": data.options.encoding}
        source, rows = read(source, output_format="polars", **settings)[0], rows - 1
    elif not (isinstance(source, pl.DataFrame) or is_instance(source, "pandas", "DataFrame")):
        return None
    if list(source.columns).count(column) != 1 or rows.max() >= len(source):
        return None
    keys = source[column].to_numpy()[rows]
    labels = block.labels.take(np.arange(len(rows)))
    same = (
        isinstance(key, str) and words.tidy(key) == label
        for key, label in zip(keys, labels, strict=True)
    )
    return pl.Series(keys.tolist()) if all(same) else None
