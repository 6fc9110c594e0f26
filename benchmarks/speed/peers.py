"""The races against peers. Each yields rows of the table: the work, us, the peer, the target."""

import shutil
import subprocess
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import pcareport as pr
from benchmarks.speed.measure import (
    Cost,
    call,
    process,
    race,
    steady,
    table,
    write_csv,
    write_parquet,
)

Row = tuple[str, Cost, Cost | None, str]

SCRIPT = """
import sys
import pandas
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
PCA().fit(StandardScaler().fit_transform(pandas.read_csv(sys.argv[1])))
"""

FACTOMINER = """
library(FactoMineR)
summary(PCA(read.csv(commandArgs(TRUE)[1]), graph = FALSE))
"""

HCPC = """
library(FactoMineR)
fit <- PCA(read.csv(commandArgs(TRUE)[1]), graph = FALSE)
cat(system.time(HCPC(fit, nb.clust = -1, graph = FALSE))[["elapsed"]])
"""

PLS = """
suppressMessages(library(pls))
table <- matrix(readBin(commandArgs(TRUE)[1], "double", 51e5), ncol = 51, byrow = TRUE)
x <- table[, -51]; y <- table[, 51]
cat(system.time(pcr(y ~ x, scale = TRUE, validation = "CV", segments = 10))[["elapsed"]])
"""


def eigenvalues(seed: int, folder: Path) -> Iterator[Row]:
    for n, p, repeats, target in [
        (100_000, 50, 15, 2.5),
        (1_000_000, 100, 5, 2.5),
        (300, 10_000, 7, 5),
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
    yield _command(seed, folder, 200, 12, "PDF", 9, "0.5")
    yield _command(seed, folder, 5_000, 20, "PDF", 9, "0.42")


def large(seed: int, folder: Path) -> Iterator[Row]:
    yield _command(seed, folder, 1_000_000, 100, "HTML", 3, "1, in half the memory")
    yield _command(seed, folder, 20_000, 2_000, "HTML", 3, "0.33")


def stream(seed: int, folder: Path) -> Iterator[Row]:
    for n in (2_500_000, 10_000_000):
        path = write_parquet(folder / "table.parquet", seed, n, 100)
        (ours,) = race(1, process("-m", "pcareport", "pca", path, "-o", folder / "report.html"))
        yield f"{n:,} × 100 Parquet to HTML", ours, None, "Under 1.5 GB, linear"


def _has_r_package(name: str) -> bool:
    check = ["Rscript", "-e", f"library({name})"]
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(check, capture_output=True).returncode
    )


def summary(seed: int, folder: Path) -> Iterator[Row]:
    if not _has_r_package("FactoMineR"):
        return
    for n, p, repeats in [(200, 12, 9), (100_000, 50, 3)]:
        path = write_csv(folder / "table.csv", seed, n, p)
        theirs = process("-e", FACTOMINER, path, program="Rscript")
        ours, peer = race(repeats, process("-m", "pcareport", "pca", path), theirs)
        yield f"{n:,} × {p} CSV to a summary, against FactoMineR", ours, peer, "2"


def regression(seed: int, folder: Path) -> Iterator[Row]:
    if not _has_r_package("pls"):
        return
    x = table(seed, 100_000, 50)
    values = np.column_stack([x, x[:, :7].sum(axis=1) + 20 * table(seed + 1, len(x), 1)[:, 0]])
    values.tofile(folder / "table.bin")
    pr.pcr(values[:200], target="X51").cross_validation.sum()  # imports

    def pls() -> Cost:
        return Cost(float(subprocess.check_output(["Rscript", "-e", PLS, folder / "table.bin"])))

    ours, peer = race(3, call(lambda: pr.pcr(values, target="X51", folds=10).cross_validation), pls)
    yield "Ten-fold cross-validation, 100,000 × 50, against R's pls", ours, peer, "20"


def typology(seed: int, folder: Path) -> Iterator[Row]:
    if not _has_r_package("FactoMineR"):
        return
    path = write_csv(folder / "table.csv", seed, 5_000, 20)
    pr.pca(table(seed, 50, 5)).typology().stability.sum()  # imports

    def hcpc() -> Cost:
        return Cost(float(subprocess.check_output(["Rscript", "-e", HCPC, path])))

    ours, peer = race(3, call(lambda: pr.pca(path).typology().stability), hcpc)
    yield "Typology of 5,000 × 20 with its stability, against HCPC without", ours, peer, "3"


def effects(seed: int, folder: Path) -> Iterator[Row]:
    if not find_spec("linearmodels"):
        return
    from linearmodels import PanelOLS

    firm, year = np.divmod(np.arange(200_000), 20)
    x = table(seed, len(firm), 10) + table(seed + 1, 10_000, 1)[firm]
    y = x.sum(axis=1) + 5 * table(seed + 2, len(firm), 1)[:, 0]
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y, firm=firm, year=2000 + year)

    def panel_ols(by_year: bool) -> object:
        rows = frame.set_index(["firm", "year"])
        model = PanelOLS(rows.y, rows.drop(columns="y"), entity_effects=True, time_effects=by_year)
        return model.fit(cov_type="clustered", cluster_entity=True).std_errors

    for absorb in (["firm"], ["firm", "year"]):
        ours, peer = race(
            5,
            steady(lambda absorb=absorb: pr.pcr(frame, "y", absorb=absorb).bse),
            steady(lambda absorb=absorb: panel_ols("year" in absorb)),
        )
        work = f"Effects of 10,000 firms{' and 20 years' * ('year' in absorb)}, 200,000 × 10"
        yield f"{work}, against PanelOLS", ours, peer, "2"


def _refitting_loop(x: np.ndarray, y: np.ndarray, first: int) -> list[float]:
    """Twelve periods ahead, from five components and four lags."""
    lags, forecasts = np.column_stack([np.roll(y, lag) for lag in range(4)]), []
    for end in range(first + 1, len(y) + 1):
        z = (x[:end] - x[:end].mean(axis=0)) / x[:end].std(axis=0)
        scores = z @ np.linalg.svd(z, full_matrices=False).Vh[:5].T
        terms = np.column_stack([np.ones(end), lags[:end], scores])
        forecasts.append(terms[-1] @ np.linalg.lstsq(terms[3:-12], y[15:end])[0])
    return forecasts


def backtest(seed: int, folder: Path) -> Iterator[Row]:
    """A table of FRED-MD's size."""
    values = table(seed, 721, 123)
    frame = pd.DataFrame(values).add_prefix("x")
    frame["date"] = pd.date_range("1960-01", periods=len(frame), freq="MS")
    ours, peer = race(
        3,
        steady(lambda: pr.pcr(frame, "x0", horizon=12, keep=5).backtest),
        steady(lambda: _refitting_loop(values[:, 1:], values[:, 0], 119)),
    )
    yield "A backtest over 590 origins of 122 series, against a numpy loop", ours, peer, "3"


_REGRESSIONS = regression, effects, backtest
RACES = {
    each.__name__: each
    for each in (eigenvalues, small, large, stream, summary, *_REGRESSIONS, typology)
}
