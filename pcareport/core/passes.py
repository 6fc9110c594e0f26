"""Passes over the rows. Each block is summarized, and the summaries are added."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.data.model import Block, Dataset

Summary = TypeVar("Summary")


def add(first: Any, second: Any) -> Any:
    """Add two summaries. Lists, tuples and dicts add part by part, but labels line up."""
    match first:
        case [] | [str(), *_]:
            return first + second
        case list() | tuple():
            return type(first)(map(add, first, second))
        case dict():
            return {key: add(part, second[key]) for key, part in first.items()}
    return first + second


class Sums:
    """A dataclass whose fields all add."""

    def __add__(self: Any, other: Any) -> Any:
        pairs = {f.name: add(getattr(self, f.name), getattr(other, f.name)) for f in fields(self)}
        return replace(self, **pairs)


def gather(data: Dataset, summarize: Callable[[Block], Summary]) -> Summary:
    return data.rows.reduce(summarize, add)


def stacked(data: Dataset, measure: Callable[[Block], Floats]) -> Floats:
    """A measure of every row, held in memory."""
    return np.concatenate([measure(block) for block in data.rows])


class Standardized:
    """A block in the second pass, with the arrays that several jobs need."""

    def __init__(self, block: Block, mean: Floats, sd: Floats) -> None:
        self.block, self.sd = block, sd
        self.weights = weights_of(block)
        self.z = block.values - mean
        self.z *= 1 / sd
        self.squares = self.z * self.z


# A job may run on another machine, so it holds small arrays and never the data.
Job = Callable[[Standardized], Any]


@dataclass(frozen=True)
class SecondPass:
    """Runs the jobs that need the rows again. Each runs once; those asked together share a pass."""

    data: Dataset
    mean: Floats
    sd: Floats
    _done: dict[Job, Any] = field(default_factory=dict)

    def run(self, *jobs: Job) -> None:
        mean, sd = self.mean, self.sd
        waiting = [job for job in jobs if job not in self._done]

        def summarize(block: Block) -> list[Any]:
            rows = Standardized(block, mean, sd)
            return [job(rows) for job in waiting]

        if waiting:
            self._done.update(zip(waiting, gather(self.data, summarize), strict=True))

    def result(self, job: Callable[[Standardized], Summary]) -> Summary:
        self.run(job)
        return self._done[job]


def weights_of(block: Block) -> Floats:
    return np.ones(len(block)) if block.weights is None else block.weights


def positions(block: Block) -> Ints:
    return np.arange(block.start, block.start + len(block))


def scramble(keys: Ints) -> Ints:
    """A fixed pseudo-random function (SplitMix64) onto 0 … 2⁶³ − 1.

    It stands in for a seeded shuffle, and does not depend on how the rows fall into blocks.
    """
    bits = (keys.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return ((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)).astype(np.int64)


def lots(keys: Ints) -> Floats:
    """A fixed pseudo-random number from 0 to 1 for each key, by which rows are sampled."""
    return scramble(keys) / 2.0**63


class Recomputed:
    """A dataclass that is pickled without its cached properties, some of which hold closures."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}
