"""Columns whose values must never be printed: those excluded, and contact details."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

import polars as pl

from pcareport.data import words
from pcareport.data.batch import Batch
from pcareport.data.model import Note
from pcareport.data.table import SourceTable
from pcareport.options.data import DataOptions

CONCEALED = "[concealed]"  # in a note, where it would have quoted a cell
_QUOTING = ("labels", "example", "text", "one", "other")


def are_contacts(texts: pl.Series) -> pl.Series:
    return texts.str.contains(words.pattern("contact")).fill_null(False)


def private_columns(table: SourceTable, options: DataOptions) -> set[int]:
    samples = table.profile.sample.items()
    contacts = {j for j, texts in samples if 5 * are_contacts(texts).sum() > texts.count()}
    named = {j for j, texts in samples if _holds_telephone_numbers(table.headers[j], texts)}
    return {*table.find_all(options.exclude), *contacts, *named}


def _holds_telephone_numbers(header: str, texts: pl.Series) -> bool:
    named = words.says(header, "telephone")
    return named and 2 * (texts.str.count_matches(r"\d") >= 7).sum() > texts.count()


def number_values(table: SourceTable, columns: Collection[int]) -> None:
    """Replace each value by a number, in the order in which they first occur."""

    def distinct(j: int, batch: Batch) -> pl.Series:
        return batch.text(j).drop_nulls().unique(maintain_order=True)

    for j in columns:
        known = table.batches.fold(
            partial(distinct, j), lambda a, b: pl.concat([a, b]).unique(maintain_order=True)
        )
        table.change(partial(_numbered, j, known))


def _numbered(column: int, known: pl.Series, batch: Batch) -> Batch:
    numbers = pl.int_range(1, len(known) + 1, eager=True).cast(pl.String)
    texts = batch.text(column).replace(known, numbers)
    typed = {j: cells for j, cells in batch.typed.items() if j != column}
    return replace(batch, texts={**batch.texts, column: texts}, typed=typed)


def concealed(note: Note) -> Note:
    """Without the cells that it quotes."""
    hidden = {name: [CONCEALED] if name == "labels" else CONCEALED for name in _QUOTING}
    return replace(note, facts={name: hidden.get(name, fact) for name, fact in note.facts.items()})


def quoted(note: Note) -> list[str]:
    facts = (note.facts.get(name, ()) for name in _QUOTING)
    return [cell for fact in facts for cell in ([fact] if isinstance(fact, str) else fact)]
