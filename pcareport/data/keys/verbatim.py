"""The rows' keys exactly as the source holds them. Labels are tidied, and a merge is not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data import words
from pcareport.data.model import Block, Dataset
from pcareport.data.sources.opening import is_instance


@dataclass(frozen=True)
class VerbatimKeys:
    """Where a frame, or a Stata or SPSS file, stores the labels as text: a survey's identifier is
    often digits, padded with spaces."""

    stored: np.ndarray | None = None  # None where the labels are all that is known
    first: int = 0  # the number of the source's first row

    @classmethod
    def of(cls, data: Dataset) -> Self:
        source, column, first = data.source, data.id_column, 0
        if column is None:
            return cls()
        kind = source.suffix.lower()[1:] if isinstance(source, Path) and source.is_file() else None
        if kind in ("dta", "sav"):
            import pyreadstat

            read = getattr(pyreadstat, f"read_{kind}")
            settings = {"usecols": [column], "encoding": data.options.encoding}
            source, first = read(source, output_format="polars", **settings)[0], 1
        elif not (isinstance(source, pl.DataFrame) or is_instance(source, "pandas", "DataFrame")):
            return cls()
        if list(source.columns).count(column) != 1:
            return cls()
        stored = source[column].to_numpy()
        worded = stored.dtype == object and any(isinstance(key, str) for key in stored)
        return cls(stored, first) if worded else cls()

    def __bool__(self) -> bool:
        return self.stored is not None

    def take(self, block: Block, rows: Ints | None = None) -> list[str]:
        """A row keeps its label unless that is its stored key, tidied."""
        rows = np.arange(len(block)) if rows is None else rows
        labels = block.labels.take(rows)
        if self.stored is None:
            return labels
        places = block.labels.rows[rows] - self.first
        if (places >= len(self.stored)).any():
            return labels
        return [
            key if isinstance(key, str) and key != label and words.tidy(key) == label else label
            for key, label in zip(self.stored[places], labels, strict=True)
        ]
