"""Cells that stand for a gap: by the user's word, by the file's own, or among categories."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pcareport.data.batch import Batch, mask
from pcareport.data.table import SourceTable
from pcareport.data.words import GAPS, pattern

_CODE = r"(?<![\w.,-])(?:-\d+(?:[.,]\d+)?|9{2,}(?:[.,]9+)?|8{3,})(?![\w%-]|[.,]\d)"


def declared_codes(remarks: Iterable[str]) -> list[str]:
    """The codes in sentences such as "Missing data are shown as -99" or "n.v. = not available"."""
    codes = []
    for sentence in (s for remark in remarks for s in re.split(r"(?<=\w{3})\. |;", remark)):
        sentence = re.sub(r"(?i)^\s*notes?:", "", sentence)
        if not re.search(missing := pattern("missing"), sentence, re.IGNORECASE):
            continue
        if legend := re.match(rf"(?i)\s*(\S{{1,6}}) ?(?:[=:] ?| - ){missing}", sentence):
            codes.append(legend[1].strip("\"'“”"))
        if re.search(rf"(?i)[=:]|\b{pattern('stands_for')}\b", sentence):
            codes += [
                code.replace(",", ".") for code in re.findall(_CODE, sentence.replace("−", "-"))
            ]
    return [code for code in dict.fromkeys(codes) if code != "0"]


def clear_codes(table: SourceTable, codes: Sequence[str]) -> None:
    if codes:
        texts = pl.Series(codes, dtype=pl.String).str.to_lowercase()
        numbers = texts.cast(pl.Float64, strict=False).drop_nulls()
        table.change(partial(_cleared, texts.to_list(), numbers.to_list()))


def _cleared(texts: list[str], values: list[float], batch: Batch) -> Batch:
    flaws = {
        j: kinds * ~mask(batch.text(j).str.to_lowercase().is_in(texts))
        for j, kinds in batch.flaws.items()
    }
    if values:
        numbers = np.where(np.isin(batch.numbers, values), np.nan, batch.numbers)
        batch = replace(batch, numbers=numbers, borrowed=False)
    return replace(batch, flaws=flaws)


def clear_categories(
    table: SourceTable,
    columns: Iterable[int],
    more: Iterable[str] | None,
    known: Mapping[int, Sequence[str]] | None = None,
    entity: int | None = None,
) -> None:
    """Turn missing markers in columns of categories into gaps.

    NA is no gap among codes such as EU and ZA, nor if it has a run of dates like any `entity`.
    """
    markers, profile = {}, table.profile
    for j in columns:
        markers[j] = {*GAPS, *(marker.lower() for marker in more or ())}
        if known:
            markers[j] -= {level.lower() for level in known[j]}
        elif j in profile.sample and j in profile.strays:
            texts = profile.sample[j]
            others = texts.filter(~texts.is_in(["YES", "NO", "TRUE", "FALSE", "NA"]))
            stray = 0 < (texts == "NA").sum() <= max(len(texts) / texts.n_unique() / 2, 1)
            coded = others.count() and others.str.contains("^[A-Z]{2,5}$").all()
            if coded or (j == entity and not stray):
                markers[j] -= {"na"} - {marker.lower() for marker in more or ()}

    def without_markers(batch: Batch) -> Batch:
        texts = dict(batch.texts)
        for j in markers.keys() & texts.keys():
            levels = texts[j].unique().cast(pl.String)
            if len(found := levels.filter(levels.str.to_lowercase().is_in(list(markers[j])))):
                texts[j] = texts[j].set(batch.text(j).is_in(found.implode()), None)
        return replace(batch, texts=texts)

    if markers:
        table.batches.apply(without_markers)
