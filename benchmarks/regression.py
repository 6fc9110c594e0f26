"""Ten-fold cross-validation over every number of components, against R's pls::pcr.

Run `python benchmarks/regression.py`. It needs Rscript with the pls package.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import pcareport as pr

ROWS, PREDICTORS, FOLDS, REPEATS = 100_000, 50, 10, 3

R_SCRIPT = """
suppressMessages(library(pls))
arguments <- commandArgs(TRUE)
size <- as.integer(arguments[2:4])
table <- matrix(readBin(arguments[1], "double", size[1] * size[2]), size[1], byrow = TRUE)
x <- table[, -size[2]]
y <- table[, size[2]]
seconds <- system.time(fit <- pcr(y ~ x, scale = TRUE, validation = "CV", segments = size[3]))
cat(seconds[["elapsed"]], sqrt(min(fit$validation$PRESS) / size[1]))
"""


def make_table(rows: int = ROWS, predictors: int = PREDICTORS, seed: int = 0) -> np.ndarray:
    """Predictors that share five factors, and the target in the last column."""
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, 5)) @ random.standard_normal((5, predictors))
    x += 0.3 * random.standard_normal(x.shape)
    y = x @ random.standard_normal(predictors) + random.standard_normal(rows)
    return np.column_stack([x, y])


def time_ours(table: np.ndarray) -> tuple[float, float]:
    """The seconds from the array to the error curve, and the smallest error on it."""
    start = time.perf_counter()
    errors = pr.pcr(table, target=f"X{table.shape[1]}", folds=FOLDS).cross_validation["rmse"]
    return time.perf_counter() - start, errors.min()


def time_pls(table: np.ndarray) -> tuple[float, float]:
    """The same for R, without its start-up and reading."""
    with tempfile.TemporaryDirectory() as folder:
        script, numbers = Path(folder, "pcr.R"), Path(folder, "table.bin")
        script.write_text(R_SCRIPT)
        table.tofile(numbers)
        command = ["Rscript", script, numbers, *map(str, (*table.shape, FOLDS))]
        printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    seconds, error = map(float, printed.split())
    return seconds, error


def compare(repeats: int = REPEATS) -> dict[str, tuple[float, float]]:
    """Each contestant's median seconds and error. They take turns, on fresh data each time."""
    time_ours(make_table(rows=200))  # imports
    runs = [
        (time_ours(table), time_pls(table))
        for table in (make_table(seed=s) for s in range(repeats))
    ]
    return {
        name: (statistics.median(s for s, _ in own), statistics.median(e for _, e in own))
        for name, own in zip(("pcareport", "pls::pcr"), zip(*runs, strict=True), strict=True)
    }


def main() -> None:
    if not shutil.which("Rscript"):
        sys.exit("This benchmark needs Rscript, with the pls package.")
    found = compare()
    print(f"{FOLDS}-fold cross-validation on {ROWS:,} × {PREDICTORS}, median of {REPEATS} runs")
    for name, (seconds, error) in found.items():
        print(f"{name:<10} {seconds:7.3f} s   smallest error {error:.4f}")
    print(f"Ratio: {found['pls::pcr'][0] / found['pcareport'][0]:.0f} times faster")


if __name__ == "__main__":
    main()
