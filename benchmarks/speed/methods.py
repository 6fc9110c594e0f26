"""The races of the other estimators and methods against peers."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from statsmodels.multivariate.pca import PCA
from tensorly.decomposition import parafac_power_iteration

import pcareport as pr
from benchmarks.speed.measure import Contestant, Cost, call, race, steady, table, write_csv
from benchmarks.speed.peers import Row, has_r_package

FRED_MD = Path(__file__).parents[3] / "shared/data/published/fred-md.csv"

PLS = """
suppressMessages(library(pls))
table <- matrix(readBin(commandArgs(TRUE)[1], "double", 51e5), ncol = 51, byrow = TRUE)
x <- table[, -51]; y <- table[, 51]
cat(system.time(pcr(y ~ x, scale = TRUE, validation = "CV", segments = 10))[["elapsed"]])
"""

HCPC = """
library(FactoMineR)
fit <- PCA(read.csv(commandArgs(TRUE)[1]), graph = FALSE)
cat(system.time(HCPC(fit, nb.clust = -1, graph = FALSE))[["elapsed"]])
"""

FAMD = """
library(FactoMineR)
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
cat(system.time(FAMD(table, graph = FALSE))[["elapsed"]])
"""

POLYCHORIC = """
table <- read.csv(commandArgs(TRUE)[1])
loadNamespace("psych") -> psych
cat(system.time(psych$polychoric(table, correct = 0, progress = FALSE))[["elapsed"]])
"""


def _in_r(script: str, path: Path) -> Contestant:
    """A script that prints the time of its own work."""
    return lambda: Cost(float(subprocess.check_output(["Rscript", "-e", script, path]).split()[-1]))


def _macro_table(seed: int) -> tuple[str, np.ndarray]:
    """FRED-MD after its own codes or, without the file, a table with its size and late starts."""
    if FRED_MD.exists():
        return "FRED-MD", np.array(pr.dataset(FRED_MD).rows.whole().values)
    late = table(seed, 727, 128)
    for j, start in enumerate([398, 168, 154, 109, 42, *[12] * 5], 1):
        late[:start, -j] = np.nan
    return "a table like FRED-MD", late


def gaps(seed: int, folder: Path) -> Iterator[Row]:
    (name, late), holed = _macro_table(seed), table(seed, 100_000, 40)
    holed[np.random.default_rng(seed).random(holed.shape) < 0.1] = np.nan
    for x, what, target in [(late, name, "2"), (holed, "100,000 × 40 with 10% missing", "4")]:
        ours, peer = race(
            3,
            steady(lambda x=x: pr.pca(x).eigenvalues),
            call(lambda x=x: PCA(x, ncomp=8, missing="fill-em")),
        )
        yield f"Eigenvalues with gaps, {what}, against fill-em", ours, peer, target


def categories(seed: int, folder: Path) -> Iterator[Row]:
    if not has_r_package("FactoMineR"):
        return
    frame = pd.DataFrame(table(seed, 50_000, 30)).add_prefix("v")
    for name in frame.columns[10:]:
        frame[name] = pd.qcut(frame[name], 4, labels=["aa", "bb", "cc", "dd"])
    frame.to_csv(path := folder / "table.csv", index=False)
    ours = steady(lambda: pr.pca(frame, categorical=True).eigenvalues)
    work = "50,000 rows, 10 numbers and 20 categories, against FAMD"
    yield work, *race(3, ours, _in_r(FAMD, path)), "10"


def polychoric(seed: int, folder: Path) -> Iterator[Row]:
    if not has_r_package("psych"):
        return
    items = pd.DataFrame(table(seed, 2_436, 25)).add_prefix("v")
    items = items.apply(lambda item: pd.qcut(item, 6, labels=False) + 1)
    items.to_csv(path := folder / "table.csv", index=False)
    ours = steady(lambda: pr.pca(items, correlation="polychoric").eigenvalues)
    yield (
        "Polychoric matrix, 2,436 × 25, against psych",
        *race(3, ours, _in_r(POLYCHORIC, path)),
        "5",
    )


def tensor(seed: int, folder: Path) -> Iterator[Row]:
    """The peer subtracts one term after another, as we do."""
    x = np.random.default_rng(seed).standard_normal((200, 120, 200))
    ours, peer = race(
        1, call(lambda: pr.tensor_pca(x)), call(lambda: parafac_power_iteration(x, 10))
    )
    yield "Ten terms of 200 × 120 × 200 noise, against tensorly", ours, peer, "2"


def regression(seed: int, folder: Path) -> Iterator[Row]:
    if not has_r_package("pls"):
        return
    x = table(seed, 100_000, 50)
    values = np.column_stack([x, x[:, :7].sum(axis=1) + 20 * table(seed + 1, len(x), 1)[:, 0]])
    values.tofile(folder / "table.bin")

    ours, peer = race(
        1,
        steady(lambda: pr.pcr(values, target="X51", folds=10).cross_validation),
        _in_r(PLS, folder / "table.bin"),
    )
    yield "Ten-fold cross-validation, 100,000 × 50, against R's pls", ours, peer, "20"


def typology(seed: int, folder: Path) -> Iterator[Row]:
    if not has_r_package("FactoMineR"):
        return
    path = write_csv(folder / "table.csv", seed, 5_000, 20)
    pr.pca(table(seed, 50, 5)).typology().stability.sum()  # imports

    ours, peer = race(3, call(lambda: pr.pca(path).typology().stability), _in_r(HCPC, path))
    yield "Typology of 5,000 × 20 with its stability, against HCPC without", ours, peer, "3"


def effects(seed: int, folder: Path) -> Iterator[Row]:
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
    """The first series, on the others that have no gaps."""
    name, values = _macro_table(seed)
    values = values[:721, ~np.isnan(values[:721]).any(axis=0)]
    frame = pd.DataFrame(values).add_prefix("x")
    frame["date"] = pd.date_range("1960-01", periods=len(frame), freq="MS")
    ours, peer = race(
        3,
        steady(lambda: pr.pcr(frame, "x0", horizon=12, keep=5).backtest),
        steady(lambda: _refitting_loop(values[:, 1:], values[:, 0], 119)),
    )
    yield f"A backtest over 590 origins of {name}, against a numpy loop", ours, peer, "3"


RACES = gaps, categories, polychoric, typology, regression, effects, backtest, tensor
