"""Columns of classes: groups, clusters and the controls that become dummies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data.batch import Batch
from pcareport.data.cells import GAPS
from pcareport.data.profile import Profile
from pcareport.data.table import Table


def in_natural_order(levels: pl.Series) -> pl.Series:
    """Numbers by size, and text by the alphabet."""
    frame = pl.DataFrame({"number": levels.cast(pl.Float64, strict=False), "text": levels})
    return frame.sort("number", "text", nulls_last=True)["text"]


def codes(texts: pl.Series, levels: Sequence[str] | pl.Series) -> Ints:
    """Each text's position among the levels, or -1."""
    if not len(levels):
        return np.full(len(texts), -1)
    positions = np.arange(len(levels))
    return texts.replace_strict(levels, positions, default=-1, return_dtype=pl.Int64).to_numpy()


def mark_gaps(
    table: Table,
    profile: Profile,
    columns: Iterable[int],
    more: Iterable[str] | None,
    known: Mapping[int, Sequence[str]] | None = None,
    entity: int | None = None,
) -> None:
    """Turn missing markers into gaps.

    NA is no gap among codes such as EU and ZA, nor if it has a run of dates like any `entity`.
    """
    markers = {}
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
            texts[j] = texts[j].set(texts[j].str.to_lowercase().is_in(list(markers[j])), None)
        return replace(batch, texts=texts)

    if markers:
        table.batches.apply(without_markers)
