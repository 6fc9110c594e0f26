"""Dask data frames, whose batches are made and summarized where the partitions live."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from dask.delayed import delayed

from pcareport.data import limits
from pcareport.data.batch import Batch
from pcareport.data.batches import Batches, Step, no_rows, run
from pcareport.data.model import Summary
from pcareport.data.sources.forms import Cells, Columns
from pcareport.data.sources.frames import from_pandas, pandas_heading
from pcareport.errors import InputError

Read = Callable[[Cells], Batch]


def read_dask(frame: Any) -> Columns:
    # An unnamed whole-number index restarts in each partition, so it labels nothing.
    index = frame._meta.index
    with_index = index.name is not None or index.dtype.kind not in "iu"
    heading, partitions = pandas_heading(frame._meta, with_index), frame.to_delayed()
    lengths = delayed([delayed(len)(partition) for partition in partitions]).compute()
    if not any(lengths):
        raise no_rows()
    first = next(partition for partition, rows in zip(partitions, lengths, strict=True) if rows)
    head = first.iloc[: min(limits.SAMPLE_ROWS, limits.block_rows(len(heading.headers)))]
    starts = list(accumulate(lengths, initial=0))

    def batches(read: Read, _: object) -> Batches:
        return _Partitions(partitions, partial(_read, read, with_index, starts), starts[-1])

    return Columns(heading, from_pandas(head.compute(), with_index, texts_only=True), batches)


def _read(read: Read, with_index: bool, starts: list[int], number: int, part: Any) -> Batch:
    if len(part) != starts[number + 1] - starts[number]:
        raise InputError("The Dask frame gave different rows when it was computed again.")
    batch = read(Cells(from_pandas(part, with_index)))
    return replace(batch, rows=batch.rows + starts[number], number=number)


class _Partitions(Batches):
    def __init__(self, partitions: list[Any], read: Callable[[int, Any], Batch], rows: int) -> None:
        super().__init__(list, may_hold=False, rows=rows)
        self.partitions = partitions
        self.read_partition = read

    def __iter__(self) -> Iterator[Batch]:
        if self.held is not None:
            yield from super().__iter__()
            return
        for task in self._tasks(lambda batch: batch):
            yield from task.compute()

    def fold(
        self, summarize: Callable[[Batch], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        if self.held is not None:
            return super().fold(summarize, merge)
        tasks, pair = self._tasks(summarize), delayed(partial(_merge, merge))
        while len(tasks) > 1:
            tasks = [pair(*tasks[i : i + 2]) for i in range(0, len(tasks), 2)]
        for summary in tasks[0].compute():
            return summary
        raise no_rows()

    def _tasks(self, summarize: Callable[[Batch], Any]) -> list[Any]:
        work = delayed(partial(_summarize, self.read_partition, tuple(self.steps), summarize))
        return [work(number, partition) for number, partition in enumerate(self.partitions)]


def _summarize(
    read: Callable[[int, Any], Batch],
    steps: Sequence[Step],
    summarize: Callable[[Batch], Summary],
    number: int,
    part: Any,
) -> list[Summary]:
    """A list of one summary, or of none if no rows are left."""
    if not len(part) or not len(batch := run(steps, read(number, part))):
        return []
    return [summarize(batch)]


def _merge(merge: Callable[[Summary, Summary], Summary], *lists: list[Summary]) -> list[Summary]:
    found = [summary for each in lists for summary in each]
    return [merge(*found)] if len(found) == 2 else found
