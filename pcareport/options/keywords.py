"""The shared options as keywords: what a caller may pass, for editors and type checkers.

A function takes `**options: Unpack[…Keywords]`. The tests hold each class to its declarations.
"""

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict

Name: TypeAlias = str | int  # a year may name a column
Names: TypeAlias = Name | Iterable[Name]
Cell: TypeAlias = str | float | datetime.date
Cells: TypeAlias = Cell | Iterable[Cell]
Scale: TypeAlias = bool | Mapping[Any, float] | Iterable[float]


class ReadingKeywords(TypedDict, total=False):
    """The data options that also apply to a model's new rows."""

    where: Mapping[Any, Cells] | None
    exclude_rows: Cells | None
    id: Name | Literal[False] | None
    time: Name | Literal[False] | None
    cluster: Name | Literal[False] | None
    units: Mapping[Any, str] | None
    missing_values: Cells | None
    variables_from: Name | Literal[False] | None
    values_from: Name | Literal[False] | None
    transpose: bool | None
    table: int | None
    sheet: str | int | None
    header: int | Literal[False] | None
    encoding: str | None
    sep: str | None
    decimal: Literal[".", ","] | None
    date_format: str | None


class DataKeywords(ReadingKeywords, total=False):
    columns: Names | None
    exclude: Names | None
    categorical: Names | bool | None
    variable_labels: Mapping[Any, str] | None
    themes: Mapping[str, Names] | None
    codebook: Any
    strata: Name | None
    group: Name | None
    supplementary: Names | None
    weights: Name | None
    frequencies: Name | None
    preprocess: str | Mapping[Any, str] | None
    start: Cell | None
    end: Cell | None
    outlier_cells: float | None
    within: Literal["entity", "period"] | None
    missing: Literal["auto", "drop", "impute", "error"]
    totals: Literal["drop", "keep"]


class ComponentKeywords(DataKeywords, total=False):
    scale: Scale
    keep: float | str
    names: Mapping[str, str] | None
    concepts: Mapping[str, Names] | None
    reverse: Names | None
    rotation: Literal["varimax", "promax"] | None
    alpha: float


class PCAKeywords(ComponentKeywords, total=False):
    pair_weights: Literal["classes", "resistant"] | None
    between_classes: float
    correlation: Literal["pearson", "spearman", "polychoric"]


class ReportKeywords(TypedDict, total=False):
    title: str | None
    author: str | None
    date: str | datetime.date | None
    comments: str | Mapping[str, str] | None
    sections: str | Iterable[str] | None
    plane: Iterable[Name] | None
    anonymous: bool
    full_tables: bool
    paper: Literal["A4", "Letter"]
    templates: str | os.PathLike[str] | None
    stylesheet: str | os.PathLike[str] | None
