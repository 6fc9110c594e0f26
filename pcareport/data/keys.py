"""The columns that identify rows: labels, codes, dates and a panel's entities."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from pcareport.data.kinds import Kind
from pcareport.data.table import Table


@dataclass(frozen=True)
class Keys:
    kinds: Mapping[int, Kind]  # every column that is not a variable unless asked for
    time: tuple[int, ...] = ()  # a column of dates, or a year and its quarter, or month and day
    quarterly: bool = False  # the year is followed by a quarter
    entity: int | None = None  # of a panel
    repeats: bool = False  # a date comes twice, for one entity if there are any
    label: int | None = None

    def date_texts(self, columns: Mapping[int, pl.Series]) -> pl.Series:
        texts, *parts = (columns[j] for j in self.time)
        for part in parts:
            texts = texts + ("Q" + part.str.strip_prefix("Q") if self.quarterly else "-" + part)
        return texts

    def label_columns(self, dated: bool) -> list[int]:
        if self.label is not None and self.label != self.entity:
            return [self.label]
        if self.entity is not None:
            return [self.entity, self.time[0]]
        return [self.time[0]] if dated else []

    def id_name(self, table: Table) -> str | None:
        if self.label is None or self.label == self.entity:
            return None
        return table.given_name(self.label)
