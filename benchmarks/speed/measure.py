"""Seeded tables, and contestants timed in turn."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

# A process inherits its parent's peak memory, so a small one stands between us and a contestant.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(bool(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: float | None = None

    def __str__(self) -> str:
        peak = f", {self.peak_bytes / 1e9:.2f} GB" if self.peak_bytes else ""
        return f"{self.seconds:.3g} s{peak}"


Contestant = Callable[[], Cost]


def call(work: Callable[[], object]) -> Contestant:
    def run() -> Cost:
        start = time.perf_counter()
        work()
        return Cost(time.perf_counter() - start)

    return run


def steady(work: Callable[[], object]) -> Contestant:
    """A call that follows its like, and not a rival whose BLAS threads are still spinning."""

    def run() -> Cost:
        warm = time.perf_counter() + 0.3
        while time.perf_counter() < warm:
            work()
        return call(work)()

    return run


def process(*arguments: str | Path, program: str = sys.executable) -> Contestant:
    """A whole process."""

    def run() -> Cost:
        command = [sys.executable, "-S", "-c", LAUNCHER, program, *map(os.fspath, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return Cost(*map(float, done.stdout.split()))

    return run


def race(repeats: int, *contestants: Contestant) -> list[Cost]:
    """Each one's medians. They take turns, so that a busy moment slows them all."""
    runs = zip(*([each() for each in contestants] for _ in range(repeats)), strict=True)
    return [
        Cost(
            statistics.median(cost.seconds for cost in own),
            statistics.median(cost.peak_bytes or 0 for cost in own),
        )
        for own in runs
    ]


def parts(seed: int, n: int, p: int, rows: int) -> Iterator[np.ndarray]:
    """Five factors and noise, in variables of mixed sizes."""
    random = np.random.default_rng(seed)
    loadings, sizes = random.standard_normal((5, p)), random.uniform(1, 30, p)
    for start in range(0, n, rows):
        count = min(rows, n - start)
        values = random.standard_normal((count, 5)) @ loadings + random.standard_normal((count, p))
        yield values * sizes + 100


def table(seed: int, n: int, p: int) -> np.ndarray:
    return next(parts(seed, n, p, n))


def frame(values: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame(values, [f"v{j + 1}" for j in range(values.shape[1])], orient="row")


def write_csv(path: Path, seed: int, n: int, p: int) -> Path:
    with path.open("wb") as file:
        for values in parts(seed, n, p, 5_000_000 // p):
            frame(values).write_csv(file, include_header=not file.tell(), float_precision=5)
    return path


def write_parquet(path: Path, seed: int, n: int, p: int) -> Path:
    import pyarrow.parquet

    schema = frame(table(seed, 1, p)).to_arrow().schema
    with pyarrow.parquet.ParquetWriter(path, schema, use_dictionary=False) as file:
        for values in parts(seed, n, p, 100_000):
            file.write_table(frame(values).to_arrow())
    return path
