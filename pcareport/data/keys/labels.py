"""Row labels: making them, keeping them distinct, and leaving rows out by them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from pcareport.arrays import Mask
from pcareport.data import words
from pcareport.data.batch import Batch, Flaw, mask
from pcareport.data.cells.kinds import distinct_share
from pcareport.data.keys.private import are_contacts
from pcareport.data.keys.structure import Keys
from pcareport.data.keys.voice import Voice, are_codes
from pcareport.data.shape.where import merge_examples
from pcareport.data.table import SourceTable
from pcareport.errors import unknown


def label_rows(table: SourceTable, keys: Keys, voice: Voice, private: Collection[int]) -> bool:
    """Label rows by their keys, and say whether that alone tells them apart.

    A repeated label gets another column's text, or its number.
    """
    if not (columns := keys.label_columns):
        return False

    def plain(batch: Batch) -> Batch:
        labels = batch.text(columns[0])
        for j in columns[1:]:
            labels = labels + " " + batch.text(j)
        if (unusable := labels.is_null() | are_contacts(labels)).any():
            labels = _row_numbers(batch).zip_with(unusable, labels)
        return replace(batch, labels=labels, voice=voice)

    table.batches.apply(plain)
    repeated = _repeated(table)
    if not len(repeated):
        return True
    example = table.batches.fold(partial(_examples, repeated), merge_examples)[0]
    qualifier = _qualifier(table, keys, columns, private)
    if qualifier is not None:
        table.batches.apply(partial(_qualified, repeated, qualifier))
        repeated = _repeated(table)
    table.batches.apply(partial(_qualified, repeated, None))
    if qualifier is None:
        table.note("numbered_labels", example=example)
    else:
        table.note("repeated_labels", example=example, by=table.names[qualifier])
    return False


def with_keys(names: Mapping[int, str], time: Collection[int], batch: Batch) -> Batch:
    """Keep these columns for the exports. A date is as it is printed, and the rest as typed."""
    cells = {name: batch.text(j) if j in time else batch.as_typed(j) for j, name in names.items()}
    shown = (each.set(are_contacts(each), None).alias(name) for name, each in cells.items())
    return replace(batch, keys=pl.DataFrame(shown))


def _labels(batch: Batch) -> pl.Series:
    return pl.Series(batch.rows).cast(pl.String) if batch.labels is None else batch.labels


def _row_numbers(batch: Batch) -> pl.Series:
    return "row " + pl.Series(batch.rows).cast(pl.String)


def _repeated(table: SourceTable) -> np.ndarray:
    """The hashes of the labels that occur more than once."""
    parts = table.batches.fold(lambda batch: [_labels(batch).hash().to_numpy()], list.__add__)
    hashes = np.concatenate(parts)
    hashes.sort()
    return np.unique(hashes[1:][hashes[1:] == hashes[:-1]])


def _among(hashes: np.ndarray, batch: Batch) -> pl.Series:
    return _labels(batch).hash().is_in(pl.Series(hashes).implode())


def _examples(repeated: np.ndarray, batch: Batch) -> list[str]:
    return _labels(batch).filter(_among(repeated, batch))[:1].to_list()


def _qualifier(
    table: SourceTable, keys: Keys, columns: Sequence[int], private: Collection[int]
) -> int | None:
    """The first column of text or dates that tells most of the namesakes apart."""
    profile = table.profile
    if len(columns) > 1 or columns[0] not in profile.sample:
        return None
    labels = profile.sample[columns[0]]
    namesakes = labels.is_duplicated()
    for j, kind in keys.kinds.items():
        if kind in ("text", "date") and j not in (*columns, *private) and j in profile.sample:
            pairs = pl.DataFrame({"label": labels, "other": profile.sample[j]}).filter(namesakes)
            if 2 * pairs.is_unique().sum() > len(pairs):
                return j
    return None


def _qualified(repeated: np.ndarray, column: int | None, batch: Batch) -> Batch:
    labels, found = _labels(batch), _among(repeated, batch)
    if not found.any():
        return batch
    extra = _row_numbers(batch) if column is None else batch.text(column)
    longer = (labels + " (" + extra + ")").fill_null(labels)
    return replace(batch, labels=longer.zip_with(found & ~are_contacts(extra), labels))


def exclude_rows(table: SourceTable, labels: Sequence[str] | None, columns: Sequence[int]) -> None:
    """Leave out rows by their label, or by a part of it such as a panel's entity."""
    if not labels:
        return
    wanted = list(dict.fromkeys(map(words.tidy, labels)))

    def names(batch: Batch) -> list[pl.Series]:
        return [_labels(batch), *map(batch.text, columns)]

    def excluded(batch: Batch) -> Mask:
        return np.any([mask(texts.is_in(wanted)) for texts in names(batch)], axis=0)

    def tally(batch: Batch) -> tuple[int, set[str]]:
        met = {name for texts in names(batch) for name in texts.filter(texts.is_in(wanted))}
        return int(excluded(batch).sum()), met

    count, met = table.batches.fold(tally, lambda a, b: (a[0] + b[0], a[1] | b[1]))
    for label in wanted:
        if label not in met:
            known = table.batches.fold(
                lambda batch: _labels(batch)[:20_000].to_list(), merge_examples
            )
            raise unknown("row labelled", label, known)
    table.change(lambda batch: batch.keep(~excluded(batch)))
    table.note("excluded_rows", True, count=count, labels=wanted)


def first_labels(batch: Batch, found: Mask, count: int) -> list[str]:
    return list(map(batch.voice, _labels(batch)[np.flatnonzero(found)[:count]]))


def label_column(table: SourceTable, keys: Keys, private: Collection[int]) -> int | None:
    """Names before codes before row numbers. Dated rows need no codes, nor remarks."""
    dated, profile, ranks = keys.dated, table.profile, {}
    for j, kind in keys.kinds.items():
        if j not in profile.sample or kind == "bookkeeping" or j in private:
            continue
        share, index = distinct_share(profile.sample[j]), j in table.index
        figures = 2 * profile.flaws[j, Flaw.FIGURE] > profile.filled[j]
        wordy = (profile.sample[j].str.len_chars().to_numpy() > 80).mean() > 0.5
        if kind == "text" and share > (0.9 if dated else 0.6) and not (figures and j and not index):
            ranks[j] = (0, not index, wordy, share < 0.9, are_codes(profile.sample[j]))
        elif kind != "text" and share == 1 and not dated:
            named_index = index and table.given_name(j)
            ranks[j] = (-1 if named_index else 1, kind != "code" or index, False, False, False)
    return min(ranks, key=ranks.__getitem__, default=None)
