"""What one sample says: whether each interval covers, and whether each test rejects."""

import zlib
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

import pcareport as pr
from benchmarks.simulation import designs
from benchmarks.simulation.designs import DESIGNS, Sample

SHOCKS = 14  # enough for every population, and one more for the regression's error

# Named results: a share of intervals that cover, or a verdict. NaN stands for "declined".
Results = dict[str, float]
Measure = Callable[[Sample], Results]


def _coverage(limits: Any, truth: np.ndarray) -> float:
    lower, upper = limits.to_numpy()[: len(truth)].T
    return np.nan if np.isnan(lower).any() else np.mean((lower <= truth) & (truth <= upper))


def _verdicts(name: str, test: Any) -> Results:
    robust = np.nan if test.rejected is None else float(test.rejected)
    return {name: robust, f"textbook {name}": float(test.textbook.pvalue < test.alpha)}


def _intervals(fit: Any, mixing: np.ndarray) -> Results:
    truth = np.linalg.eigvalsh(mixing @ mixing.T)[::-1][:3]
    return {
        "coverage": _coverage(fit.conf_int(), truth),
        "textbook coverage": _coverage(fit.conf_int("textbook"), truth),
    }


def normalized(sample: Sample) -> Results:
    return _intervals(pr.pca(sample.dataset(designs.DISTINCT)), designs.DISTINCT)


def separate(sample: Sample) -> Results:
    return _intervals(pr.pca(sample.dataset(designs.SEPARATE)), designs.SEPARATE)


def centered(sample: Sample) -> Results:
    return _intervals(pr.pca(sample.dataset(designs.DISTINCT), scale=False), designs.DISTINCT)


def unrelated(sample: Sample) -> Results:
    return _verdicts("Wilks", pr.pca(sample.dataset(designs.UNRELATED)).wilks_test())


def related(sample: Sample) -> Results:
    return _verdicts("Wilks", pr.pca(sample.dataset(designs.WEAKLY_RELATED)).wilks_test())


def tied(sample: Sample) -> Results:
    """The second and third eigenvalues are equal, and so are the last seven; the first is not."""
    fit = pr.pca(sample.dataset(designs.TIED), keep=3)
    blocks = {"pair": [2, 3], "block": range(4, 11), "distinct": [1, 2]}
    found = [_verdicts(name, fit.multiplicity_test(block)) for name, block in blocks.items()]
    return {name: value for each in found for name, value in each.items()}


def regression(sample: Sample) -> Results:
    """Ten slopes, against their projection on the population's first three components."""
    mixing, slopes = designs.DISTINCT, np.linspace(1, -0.5, 10)
    axes = np.linalg.eigh(mixing @ mixing.T).eigenvectors[:, -3:]
    target = sample.shocks[:, : mixing.shape[1]] @ (slopes @ mixing) + sample.shocks[:, -1]
    frame = sample.frame(mixing).with_columns(y=pl.Series(target))
    fit = pr.pcr(frame, target="y", keep=3, **sample.options)
    return {"coverage": _coverage(fit.conf_int().iloc[1:], axes @ axes.T @ slopes)}


def draws(measure: Measure, design: str, n: int) -> Iterator[Results]:
    """One sample after another. The seed depends on nothing but the cell."""
    random = np.random.default_rng([zlib.crc32(f"{measure.__name__} {design}".encode()), n])
    while True:
        yield measure(DESIGNS[design](random, n, SHOCKS))


def simulate(measure: Measure, design: str, n: int, samples: int) -> pl.DataFrame:
    """A row of results for each sample; null where the method declined."""
    return pl.DataFrame(islice(draws(measure, design, n), samples)).fill_nan(None)
