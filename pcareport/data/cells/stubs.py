"""Labels that are merged over their rows, or written once and left blank below."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from pcareport.data.batch import Batch, Flaw, joined, mask
from pcareport.data.model import Note
from pcareport.data.table import SourceTable
from pcareport.data.words import says
from pcareport.options.data import DataOptions


def fill_stubs(
    table: SourceTable, options: DataOptions, read: Callable[[], Iterable[Batch]]
) -> Iterator[Batch]:
    stubs = None
    above: list[Batch] = []
    for batch in filter(len, read()):
        if stubs is None:
            stubs = _stubs(table, batch, options)
            note = Note("stubs", {"columns": [table.names[j] for j in stubs]})
            table.notes += [note] if stubs and note not in table.notes else []
        if stubs:
            batch = _filled(joined([*above, batch]), stubs).take(slice(len(above), None))
            above = [batch.take(np.array([len(batch) - 1]))]
        yield batch


def _stubs(table: SourceTable, batch: Batch, options: DataOptions) -> list[int]:
    stubs: list[int] = []
    named = {options.group, options.cluster, options.time, options.variables_from}
    first = [0] if np.isnan(batch.numbers[:, 0]).any() else []
    for place, j in enumerate(sorted({*first, *batch.texts})):
        labels = batch.text(j)
        if labels[0] is None or not labels.null_count() or labels.n_unique() < 3:
            continue
        if 2 * (labels.is_null() & labels.shift().is_not_null()).sum() <= labels.count():
            continue  # most labels have no blank below them, so the blanks are gaps
        name, numbers = table.headers[j], batch.numbers[:, j]
        if j in batch.flaws and np.isnan(numbers).all() and batch.flaws[j].max() == Flaw.WORD:
            is_key = (
                place == j or says(name, "stub", "mentions_time") or name in named
            )  # remarks come after the numbers
        else:
            counts = labels.drop_nulls().cast(pl.Float64, strict=False).to_numpy()
            leads = j == 0 and (not name or (counts[0] <= 1 and (np.diff(counts) == 1).all()))
            is_key = leads or name in named or says(name, "stub")
            is_key &= not (numbers % 1 > 0).any() and name not in (options.columns or ())
        # A label may come again under another label of an outer stub.
        outer = [batch.text(k).forward_fill() for k in stubs]
        paths = pl.DataFrame({str(k): texts for k, texts in enumerate([*outer, labels])})
        if is_key and paths.filter(labels.is_not_null()).is_unique().all():
            stubs.append(j)
    return stubs


def _filled(batch: Batch, stubs: list[int]) -> Batch:
    numbers, texts, flaws = batch.numbers.copy(order="K"), dict(batch.texts), dict(batch.flaws)
    for j in stubs:
        above = np.maximum.accumulate(np.arange(len(batch)) * mask(batch.text(j).is_not_null()))
        numbers[:, j], texts[j] = numbers[above, j], batch.text(j)[above]
        if j in flaws:
            flaws[j] = flaws[j][above]
    return replace(batch, numbers=numbers, texts=texts, flaws=flaws)
