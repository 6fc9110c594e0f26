"""What one sample says: whether each interval covers, and whether each test rejects."""

from collections.abc import Callable
from dataclasses import astuple
from functools import wraps
from typing import Any

import numpy as np

import pcareport as pr
from benchmarks.simulation import designs
from benchmarks.simulation.designs import DESIGNS, Sample
from benchmarks.simulation.tables import Measure, Results, coverage, verdict

SHOCKS = 33  # enough for every population


def of_samples(measure: Callable[[Sample], Results]) -> Measure:
    return wraps(measure)(lambda design, n, random: measure(DESIGNS[design](random, n, SHOCKS)))


def _answer(sample: Sample, mixing: np.ndarray, **options: Any) -> Any:
    """The fit that the report rests on. The changes have the correlations of the levels."""
    fit = pr.pca(sample.dataset(mixing), **options)
    return fit.changes or fit


def _rejects(test: Any) -> float:
    return verdict(test.rejected)


def _more_than(count: int, fit: Any) -> float:
    return float((fit.n_dimensions or 0) > count)


def _loadings(fit: Any, truth: np.ndarray) -> float:
    """Each true component takes the sign of the fitted one that it is compared with."""
    count = min(truth.shape[1], fit.n_components)
    truth = (
        truth[:, :count] * np.sign((truth[:, :count] * fit.loadings.iloc[:, :count]).sum()).values
    )
    return coverage(fit.conf_int(of="loadings").iloc[: truth.size], truth.T.ravel())


def sizes(fit: Any, values: np.ndarray, leading: int = 3) -> Results:
    """The first page quotes the share of the dimensions that stand out, or of the first."""
    limits, shares = fit.conf_int().to_numpy(), fit.conf_int(of="cumulative").to_numpy()
    truth, kept, counted = values.cumsum() / values.sum(), fit.n_components, fit.n_dimensions
    quoted = kept if counted is None else max(counted, 1)
    return {
        "leading": coverage(limits[:leading], values[:leading]),
        "others": coverage(limits[leading:], values[leading : len(limits)]),
        "quoted": coverage(shares[quoted - 1], truth[quoted - 1]),
        "share": coverage(shares[kept - 1], truth[kept - 1]),
    }


def _intervals(fit: Any, matrix: np.ndarray) -> Results:
    values, vectors = np.linalg.eigh(matrix)
    loadings = (vectors * np.sqrt(values))[:, :-4:-1]
    return sizes(fit, values[::-1]) | {"loadings": _loadings(fit, loadings)}


@of_samples
def normalized(sample: Sample) -> Results:
    fit, matrix = _answer(sample, designs.DISTINCT), sample.truth(designs.DISTINCT)
    sd = np.sqrt(np.diag(matrix))
    return _intervals(fit, matrix / np.outer(sd, sd)) | {"extra": _more_than(3, fit)}


@of_samples
def centered(sample: Sample) -> Results:
    fit = pr.pca(sample.dataset(designs.DISTINCT), scale=False)
    return _intervals(fit, sample.truth(designs.DISTINCT))


@of_samples
def weak(sample: Sample) -> Results:
    """Thirty variables, whose three leading eigenvalues are equal and so are the other 27."""
    fit = _answer(sample, designs.WEAK)
    values = np.linalg.eigvalsh(sample.truth(designs.WEAK))[::-1]
    return sizes(fit, values) | {"extra": _more_than(3, fit)}


@of_samples
def gradual(sample: Sample) -> Results:
    return _intervals(_answer(sample, designs.GRADUAL), sample.truth(designs.GRADUAL))


@of_samples
def dominant(sample: Sample) -> Results:
    """One factor carries three quarters of the variance."""
    values = np.linalg.eigvalsh(sample.truth(designs.DOMINANT))[::-1]
    found = sizes(_answer(sample, designs.DOMINANT), values, 1)
    return {name: found[name] for name in ("quoted", "share")}


@of_samples
def rotated(sample: Sample) -> Results:
    """Against the same rotation of the population's matrix."""
    found, population = {}, pr.from_matrix(sample.truth(designs.DISTINCT), 10**6)
    for rotation in ("varimax", "promax"):
        fit = _answer(sample, designs.DISTINCT, keep=3, rotation=rotation)
        truth = pr.pca(population, keep=3, rotation=rotation).loadings.to_numpy()
        closest = np.abs(fit.loadings.to_numpy().T @ truth).argmax(axis=1)
        found[rotation] = _loadings(fit, truth[:, closest])
    return found


@of_samples
def published(sample: Sample) -> Results:
    """A matrix alone gets the textbook forms."""

    def fit(mixing: np.ndarray) -> Any:
        values = sample.frame(mixing).to_numpy()
        return pr.pca(pr.from_matrix(np.corrcoef(values.T), len(values)))

    tied, noise = fit(designs.TIED), fit(designs.UNRELATED)
    values = np.linalg.eigvalsh(sample.truth(designs.TIED))[::-1]
    limits = np.column_stack(astuple(tied._study.inference.limits))
    return {
        "leading": coverage(limits[:3], values[:3]),
        "others": coverage(limits[3:], values[3:]),
        "Wilks": _rejects(noise.wilks_test()),
        "dimension": _more_than(0, noise),
        "pair": _rejects(tied.multiplicity_test([2, 3])),
        "block": _rejects(tied.multiplicity_test(range(4, 11))),
    }


@of_samples
def unrelated(sample: Sample) -> Results:
    """The verdicts on the variables, and those on the rows that the design makes false."""
    fit = pr.pca(sample.dataset(designs.UNRELATED))
    study, found = (fit.changes or fit)._study, fit._study.inference.dependence
    wilks, plain = study.inference.wilks, sample.spoil is np.asarray
    return {
        "Wilks": _rejects(wilks),
        "textbook": verdict(wilks.textbook and wilks.textbook.pvalue < wilks.alpha),
        "dimension": _more_than(0, study),
        "seasonal": np.nan if sample.covariance is not None else verdict(bool(found.seasons)),
        "identity": verdict(bool(study.inference.relations)) if plain else np.nan,
        "trending": verdict(found.trending),
    }


@of_samples
def parallel(sample: Sample) -> Results:
    """As one of the rules for `keep`, without the Wilks test that `n_dimensions` asks for too."""
    return {"parallel": _answer(sample, designs.UNRELATED)._study.retention.by_rule("parallel") > 0}


@of_samples
def related(sample: Sample) -> Results:
    return {"power": _rejects(_answer(sample, designs.WEAKLY_RELATED).wilks_test())}


@of_samples
def tied(sample: Sample) -> Results:
    """The second and third eigenvalues are equal, and so are the last seven; the first is not."""
    fit = _answer(sample, designs.TIED)
    apart = fit._study.inference.distinct(range(1, 3))  # the report's verdict
    return {
        "pair": verdict(apart),
        "block": _rejects(fit.multiplicity_test(range(4, 11))),
        "distinct": _rejects(fit.multiplicity_test([1, 2])),
    }


@of_samples
def flagged(sample: Sample) -> Results:
    """The report claims the cutoffs for outliers only for normal samples."""
    study = pr.pca(sample.dataset(designs.DISTINCT))._study
    rows = study.observations()
    found = {
        "extreme": rows.sums.outlying[0] > 0,
        "described": rows.sums.outlying[1] > 0,
        "curved": rows.curved,
    }
    return {name: float(each) for name, each in found.items()}
