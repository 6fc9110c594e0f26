"""The races of plain PCA against peers."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pcareport as pr
from benchmarks.speed.measure import (
    Cost,
    frame,
    process,
    race,
    steady,
    table,
    write_csv,
    write_parquet,
)

Row = tuple[str, Cost, Cost | None, str]  # the work, us, the peer and the target

SCRIPT = """
import sys
import pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
PCA().fit(StandardScaler().fit_transform(pandas.read_csv(sys.argv[1])))
"""

PIVOT = """
import sys
import pandas
pandas.read_csv(sys.argv[1]).pivot(index=["firm", "year"], columns="indicator", values="value")
"""

GRADES = dict(enumerate(["poor", "fair", "good", "fine"]))

FACTOMINER = """
library(FactoMineR)
summary(PCA(read.csv(commandArgs(TRUE)[1]), graph = FALSE))
"""


def eigenvalues(seed: int, folder: Path) -> Iterator[Row]:
    for n, p, repeats, target in [
        (100_000, 50, 15, 2.5),
        (1_000_000, 100, 5, 2.5),
        (250, 12_000, 7, 5),
    ]:
        x = table(seed, n, p)
        ours, peer = race(
            repeats,
            steady(lambda x=x: pr.pca(x).eigenvalues),
            steady(lambda x=x: PCA().fit(StandardScaler().fit_transform(x))),
        )
        yield f"Eigenvalues, {n:,} × {p:,}", ours, peer, f"{target}"


def _command(
    seed: int, folder: Path, n: int, p: int, output: str, repeats: int, target: str
) -> Row:
    path = write_csv(folder / "table.csv", seed, n, p)
    command = process("-m", "pcareport", "pca", path, "-o", folder / f"report.{output.lower()}")
    ours, peer = race(repeats, command, process("-c", SCRIPT, path))
    return f"{n:,} × {p:,} CSV to {output}", ours, peer, target


def small(seed: int, folder: Path) -> Iterator[Row]:
    yield _command(seed, folder, 200, 12, "HTML", 9, "1")
    yield _command(seed, folder, 200, 12, "PDF", 5, "0.67")
    yield _command(seed, folder, 5_000, 20, "PDF", 5, "0.67")


def large(seed: int, folder: Path) -> Iterator[Row]:
    yield _command(seed, folder, 1_000_000, 100, "HTML", 3, "1.25, in half the memory")
    yield _command(seed, folder, 20_000, 2_000, "HTML", 3, "1, in no more memory")


def stream(seed: int, folder: Path) -> Iterator[Row]:
    for n in (500_000, 5_000_000):
        path = write_parquet(folder / "table.parquet", seed, n, 100)
        (ours,) = race(1, process("-m", "pcareport", "pca", path, "-o", folder / "report.html"))
        yield f"{n:,} × 100 Parquet to HTML", ours, None, "Under 1.5 GB, linear"
    for n in (100_000, 1_000_000):
        values = frame(table(seed, n, 20))
        holes = np.random.default_rng(seed).random(values.shape) < 0.1
        worded = (pl.nth(range(10, 20)).rank("ordinal") * 4 // (n + 1)).replace_strict(GRADES)
        for what, rows, flags in [
            ("10% gaps", frame(np.where(holes, np.nan, values)).fill_nan(None), []),
            ("10 categories", values.with_columns(worded), ["--categorical", "all"]),
        ]:
            rows.write_csv(path := folder / "table.csv", float_precision=4)
            (ours,) = race(1, process("-m", "pcareport", "pca", path, *flags))
            yield f"{n:,} × 20 CSV with {what} to a summary", ours, None, "Linear"


def has_r_package(name: str) -> bool:
    check = ["Rscript", "-e", f"library({name})"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def summary(seed: int, folder: Path) -> Iterator[Row]:
    if not has_r_package("FactoMineR"):
        return
    for n, p, repeats in [(200, 12, 9), (100_000, 50, 3)]:
        path = write_csv(folder / "table.csv", seed, n, p)
        theirs = process("-e", FACTOMINER, path, program="Rscript")
        ours, peer = race(repeats, process("-m", "pcareport", "pca", path), theirs)
        yield f"{n:,} × {p} CSV to a summary, against FactoMineR", ours, peer, "2"


def long_table(seed: int, folder: Path) -> Iterator[Row]:
    values, path = frame(table(seed, 500_000, 20)), folder / "long.csv"
    row = pl.int_range(pl.len())
    panel = values.with_columns(firm=pl.format("Firm {}", row // 50), year=1970 + row % 50)
    lines = panel.unpivot(index=["firm", "year"], variable_name="indicator")
    lines.write_csv(path, float_precision=4)
    ours, peer = race(3, process("-m", "pcareport", "pca", path), process("-c", PIVOT, path))
    yield "A long table of 10,000,000 lines to a summary, against pandas' pivot", ours, peer, "2"


RACES = eigenvalues, small, large, stream, summary, long_table
