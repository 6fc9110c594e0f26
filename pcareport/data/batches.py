"""A table's rows, wherever they live: read on demand, changed by steps, and summarized."""

import operator
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, islice

from pcareport.arrays import Ints
from pcareport.data import limits
from pcareport.data.batch import Batch, joined
from pcareport.data.model import Summary
from pcareport.errors import InputError
from pcareport.parallel import mapped

Step = Callable[[Batch], Batch]


class Batches:
    """Batches that are read on demand, and held in memory from then on if they fit."""

    def __init__(
        self, read: Callable[[], Iterable[Batch]], *, may_hold: bool = True, rows: int | None = None
    ) -> None:
        self.read = read
        self.may_hold = may_hold
        self.first_row = 0  # as Python counts; a file's rows count from 1
        self.steps: list[Step] = []
        self.held: list[Batch] | None = None
        self.rows = rows  # in the source, once known

    def __iter__(self) -> Iterator[Batch]:
        if self.held is not None:
            yield from filter(len, self.held)
            return
        held, cells, rows = [], 0, self.first_row
        for number, read in enumerate(_with_progress(self.read(), self.rows)):
            batch = run(self.steps, replace(read, rows=read.rows + rows, number=number))
            rows += len(read)
            cells += 0 if batch.borrowed else batch.cells
            self.may_hold &= cells <= limits.CELLS_IN_MEMORY
            if self.may_hold:
                held.append(batch)
            else:
                held.clear()
            if len(batch):
                yield batch
        self.rows = rows - self.first_row
        if self.may_hold:
            self.held = held

    def apply(self, step: Step) -> None:
        """Change every batch, now or whenever it is read."""
        if self.held is None:
            self.steps.append(step)
        else:
            for i, batch in enumerate(self.held):
                self.held[i] = run([step], batch)

    def fold(
        self, summarize: Callable[[Batch], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        """Summarize each batch that has rows, and merge neighbours in order."""
        summaries = mapped(summarize, self)
        for first in summaries:
            return reduce(merge, summaries, first)
        raise no_rows()

    def extract(self, numbers: Sequence[int] | Ints, texts: Collection[int]) -> Batch:
        """All rows, with the numbers of some columns and the text of others."""

        def part(batch: Batch) -> list[Batch]:
            kept = {j: batch.cells_of(j) for j in texts}
            return [replace(batch, numbers=batch.numbers[:, numbers], texts=kept, flaws={})]

        return joined(self.fold(part, operator.add))

    def gather(self) -> Batch:
        """Hold all rows as one batch."""
        self.held = [replace(joined(list(self)), number=0)]
        return self.held[0]


def run(steps: Iterable[Step], batch: Batch) -> Batch:
    for step in steps:
        if len(batch):
            batch = step(batch)
    return batch


def no_rows() -> InputError:
    return InputError("The table has no rows of data.")


def _with_progress(batches: Iterable[Batch], rows: int | None) -> Iterator[Batch]:
    if sys.stderr is None or not sys.stderr.isatty():
        yield from batches
        return
    batches, done = iter(batches), 0
    for batch in islice(batches, 2):
        done += len(batch)
        yield batch
    if (third := next(batches, None)) is None:  # a small table is not worth the import
        return
    from tqdm import tqdm

    style = {"desc": "Reading", "unit": " rows", "unit_scale": True, "delay": 1, "leave": False}
    with tqdm(total=rows, initial=done, **style) as bar:
        for batch in chain([third], batches):
            bar.update(len(batch))
            yield batch
