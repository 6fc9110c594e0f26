"""What one sample says: whether each interval covers, and whether each test rejects."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import astuple
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

import pcareport as pr
from benchmarks.simulation import designs
from benchmarks.simulation.designs import DESIGNS, Sample

SHOCKS = 33  # enough for every population

# Named results: a share of intervals that cover, or a verdict. NaN stands for "declined".
Results = dict[str, float]
Measure = Callable[[Sample], Results]


def _answer(sample: Sample, mixing: np.ndarray, **options: Any) -> Any:
    """The fit that the report rests on. The changes have the correlations of the levels."""
    fit = pr.pca(sample.dataset(mixing), **options)
    return fit.changes or fit


def _coverage(limits: Any, truth: np.ndarray) -> float:
    """Among the intervals that are given."""
    lower, upper = np.asarray(limits).T
    given = ~np.isnan(lower + upper)
    return np.mean(((lower <= truth) & (truth <= upper))[given]) if given.any() else np.nan


def _rejects(test: Any) -> float:
    return np.nan if test.rejected is None else float(test.rejected)


def _more_than(count: int, fit: Any) -> float:
    return float((fit.n_dimensions or 0) > count)


def _loadings(fit: Any, truth: np.ndarray) -> float:
    """Each true component takes the sign of the fitted one that it is compared with."""
    count = min(truth.shape[1], fit.n_components)
    truth = (
        truth[:, :count] * np.sign((truth[:, :count] * fit.loadings.iloc[:, :count]).sum()).values
    )
    return _coverage(fit.conf_int(of="loadings").iloc[: truth.size], truth.T.ravel())


def _sizes(fit: Any, matrix: np.ndarray) -> Results:
    values = np.linalg.eigvalsh(matrix)[::-1]
    limits, last = fit.conf_int(), fit.n_components - 1
    share = values[: last + 1].sum() / values.sum()
    return {
        "leading": _coverage(limits.iloc[:3], values[:3]),
        "others": _coverage(limits.iloc[3:], values[3 : len(limits)]),
        "share": _coverage(fit.conf_int(of="cumulative").iloc[[last]], share),
    }


def _intervals(fit: Any, matrix: np.ndarray) -> Results:
    values, vectors = np.linalg.eigh(matrix)
    loadings = (vectors * np.sqrt(values))[:, :-4:-1]
    return _sizes(fit, matrix) | {"loadings": _loadings(fit, loadings)}


def normalized(sample: Sample) -> Results:
    fit, matrix = _answer(sample, designs.DISTINCT), sample.truth(designs.DISTINCT)
    sd = np.sqrt(np.diag(matrix))
    return _intervals(fit, matrix / np.outer(sd, sd))


def centered(sample: Sample) -> Results:
    fit = pr.pca(sample.dataset(designs.DISTINCT), scale=False)
    return _intervals(fit, sample.truth(designs.DISTINCT))


def weak(sample: Sample) -> Results:
    """Thirty variables, whose three leading eigenvalues are equal and so are the other 27."""
    fit = _answer(sample, designs.WEAK)
    return _sizes(fit, sample.truth(designs.WEAK)) | {"extra": _more_than(3, fit)}


def gradual(sample: Sample) -> Results:
    return _intervals(_answer(sample, designs.GRADUAL), sample.truth(designs.GRADUAL))


def counted(sample: Sample) -> Results:
    """The share of the dimensions that stand out, which the first page quotes."""
    fit, values = (
        _answer(sample, designs.DISTINCT),
        np.linalg.eigvalsh(sample.truth(designs.DISTINCT)),
    )
    if not (count := fit.n_dimensions):
        return {"counted": np.nan}
    limits = fit.conf_int(of="cumulative").iloc[[count - 1]]
    return {"counted": _coverage(limits, values[-count:].sum() / values.sum())}


def rotated(sample: Sample) -> Results:
    """Against the same rotation of the population's matrix."""
    found, population = {}, pr.from_matrix(sample.truth(designs.DISTINCT), 10**6)
    for rotation in ("varimax", "promax"):
        fit = _answer(sample, designs.DISTINCT, keep=3, rotation=rotation)
        truth = pr.pca(population, keep=3, rotation=rotation).loadings.to_numpy()
        closest = np.abs(fit.loadings.to_numpy().T @ truth).argmax(axis=1)
        found[rotation] = _loadings(fit, truth[:, closest])
    return found


def published(sample: Sample) -> Results:
    """A matrix alone gets the textbook forms."""

    def fit(mixing: np.ndarray) -> Any:
        values = sample.frame(mixing).to_numpy()
        return pr.pca(pr.from_matrix(np.corrcoef(values.T), len(values)))

    tied, noise = fit(designs.TIED), fit(designs.UNRELATED)
    values = np.linalg.eigvalsh(sample.truth(designs.TIED))[::-1]
    limits = np.column_stack(astuple(tied._study.inference.limits))
    return {
        "leading": _coverage(limits[:3], values[:3]),
        "others": _coverage(limits[3:], values[3:]),
        "Wilks": _rejects(noise.wilks_test()),
        "dimension": _more_than(0, noise),
        "pair": _rejects(tied.multiplicity_test([2, 3])),
        "block": _rejects(tied.multiplicity_test(range(4, 11))),
    }


def unrelated(sample: Sample) -> Results:
    """`dimension` is judged by parallel analysis alone, unless the Wilks test has to allow for
    relations that hold by construction."""
    fit = _answer(sample, designs.UNRELATED)
    wilks, study = fit.wilks_test(), fit._study
    alone = not (study.inference.relations or study.inference.dependence.trending)
    return {
        "Wilks": _rejects(wilks),
        "textbook": float(wilks.textbook.pvalue < wilks.alpha) if wilks.textbook else np.nan,
        "dimension": float(fit.retention["parallel"] > 0) if alone else _more_than(0, fit),
    }


def related(sample: Sample) -> Results:
    return {"Wilks": _rejects(_answer(sample, designs.WEAKLY_RELATED).wilks_test())}


def tied(sample: Sample) -> Results:
    """The second and third eigenvalues are equal, and so are the last seven; the first is not."""
    fit = _answer(sample, designs.TIED)
    apart = fit._study.inference.distinct(range(1, 3))  # the report's verdict
    return {
        "pair": np.nan if apart is None else float(apart),
        "block": _rejects(fit.multiplicity_test(range(4, 11))),
        "distinct": _rejects(fit.multiplicity_test([1, 2])),
    }


def draws(measure: Measure, design: str, n: int) -> Iterator[Results]:
    """One sample after another. The seed depends on nothing but the cell."""
    random = np.random.default_rng([zlib.crc32(f"{measure.__name__} {design}".encode()), n])
    while True:
        yield measure(DESIGNS[design](random, n, SHOCKS))


def simulate(measure: Measure, design: str, n: int, samples: int) -> pl.DataFrame:
    """A row of results for each sample; null where the method declined."""
    return pl.DataFrame(islice(draws(measure, design, n), samples)).fill_nan(None)
