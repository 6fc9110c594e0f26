"""The fit at each origin, from what was known then: scaling, components, their number, slopes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from pcareport.arrays import Floats, Ints
from pcareport.core.decomposition import Decomposition, Scale
from pcareport.core.retention import Retention
from pcareport.errors import InputError
from pcareport.methods.regression.fit.forecast.history import FEWEST_ROWS, ROWS_PER_TERM, History

MOST_COMPONENTS = 8  # among which Schwarz's criterion chooses
MOST_ORIGINS, FEWEST_ORIGINS = 5000, 40
BUDGET = 3e10  # multiplications for all origins; past it, only the latest are tried
NULL = 1e-10  # a share of a variance that is no more than rounding


@dataclass(frozen=True)
class OriginFit:
    """The equation is about the means of the periods that it was fitted to."""

    origin: int
    used: Ints  # the predictors that had half of their values by then, and varied
    center: Floats  # their means, which fill their gaps
    latest: Floats  # their values at the origin, with gaps filled from the components
    weights: Floats  # used × kept components, on the centered values
    offsets: Floats  # the own terms and the components at the origin, less their means
    slopes: Floats  # on those
    mean: float  # of the outcome
    benchmark: float  # the forecast from the own terms alone
    rsquared: float

    @property
    def kept(self) -> int:
        return self.weights.shape[1]

    @property
    def forecast(self) -> float:
        return float(self.mean + self.offsets @ self.slopes)


class _Running:
    """The predictors' cross-products as periods are added, with each gap at its series' mean."""

    def __init__(self, values: Floats) -> None:
        self.seen = 1.0 * ~np.isnan(values)
        self.anchor = np.nan_to_num(values[self.seen.argmax(axis=0), np.arange(values.shape[1])])
        self.values = np.where(self.seen, values - self.anchor, 0)
        self.periods = np.cumsum(self.seen.any(axis=1))
        self.counts, self.sums, self.squares = (
            each.cumsum(axis=0) for each in (self.seen, self.values, self.values**2)
        )
        self.gapped = np.flatnonzero(self.counts[-1] < self.periods[-1])
        self.gaps = self.seen.any(axis=1, keepdims=True) - self.seen[:, self.gapped]
        self._both, self._added = np.hstack([self.values, self.gaps]), 0
        self._products: Floats | float = 0.0

    def filled(self, end: int, mean: Floats, weights: Floats) -> Floats:
        """Combinations of the centered series, over the periods before `end`."""
        fills = mean[self.gapped, None] * weights[self.gapped]
        return self._both[:end] @ np.vstack([weights, fills]) - mean @ weights

    def scatter(self, end: int, mean: Floats) -> Floats:
        new, p, gapped = self._both[self._added : end], len(mean), self.gapped
        self._products += np.dot(new.T, new)
        self._added, products = end, np.asarray(self._products)
        scatter = products[:p, :p] - np.outer(self.periods[end - 1] * mean, mean)
        if len(gapped):
            crossed = products[p:, :p] * mean[gapped, None]
            crossed[:, gapped] += products[p:, p:] * np.outer(mean[gapped], mean[gapped] / 2)
            scatter[gapped] += crossed
            scatter[:, gapped] += crossed.T
        return scatter


def origin_fits(history: History, scale: Scale, keep: float | str) -> Iterator[OriginFit]:
    """In time order. The last is the current forecast."""
    n, p = history.predictors.shape
    origins = np.flatnonzero(history.known & ~np.isnan(history.level))
    most = int(np.clip(BUDGET // (min(n, p) ** 2 * p), FEWEST_ORIGINS, MOST_ORIGINS))
    complete = np.flatnonzero(history.known & ~np.isnan(history.outcome))
    running = _Running(history.predictors)
    for origin in origins[origins >= history.first][-most - history.horizon :].tolist():
        training = complete[: np.searchsorted(complete, origin - history.horizon, "right")]
        room = len(training) // ROWS_PER_TERM - history.own.shape[1] - 1
        if len(training) >= FEWEST_ROWS - 1 and room > 0:
            fit = _fit(history, running, origin, training, scale, keep, room)
            yield from [fit] if fit else []


def _fit(
    history: History,
    running: _Running,
    origin: int,
    training: Ints,
    scale: Scale,
    keep: float | str,
    room: int,
) -> OriginFit | None:
    end, n, counts = origin + 1, running.periods[origin], running.counts[origin]
    mean = running.sums[origin] / np.maximum(counts, 1)
    squares = running.squares[origin] - counts * mean**2
    usable = (2 * counts >= n) & (squares > NULL * running.squares[origin])
    if len(used := np.flatnonzero(usable)) < 2:
        return None
    usual = np.sqrt(np.abs(squares) / (n - 1)) if scale is True else 1
    divisors = scale if isinstance(scale, np.ndarray) else usual
    inverse = usable / np.where(usable, divisors, 1)

    by_target = keep in ("auto", "cv")
    wanted = MOST_COMPONENTS if by_target else keep if isinstance(keep, int) else len(mean)
    values, vectors = _leading(running, end, mean, inverse, min(wanted, len(used), n - 1))
    count = min(len(values), room) if by_target else len(values)
    if not (by_target or isinstance(keep, int)):
        found = Decomposition(mean[used], 1 / inverse[used], inverse[used], values, lambda: vectors)
        count = Retention(found, len(used), n, _no_null).count(keep)
    count = min(count, len(training) - history.own.shape[1] - 2)

    weights = vectors[:, :count] * inverse[:, None]
    scores = running.filled(end, mean, weights)
    z = (running.values[origin] - mean) * inverse
    if (late := usable & (running.seen[origin] == 0)).any():
        # A series that is not in yet takes the value that the others' components give it.
        basis = vectors[:, : min(count, MOST_COMPONENTS, max((usable & ~late).sum() // 2, 1))]
        z[late] = basis[late] @ np.linalg.lstsq(basis[~late], z[~late], rcond=0.1)[0]
        scores[origin] = z @ vectors[:, :count]

    own = history.own.shape[1]
    terms = np.column_stack([history.own[:end], scores, history.outcome[:end]])
    fitted = terms[training]
    means = fitted.mean(axis=0)
    fitted -= means
    gram = fitted.T @ fitted
    sizes = np.sqrt(np.diag(gram))
    sizes[sizes <= 1e-13 * np.abs(means) * len(training)] = np.inf
    # In a triangular root, each term's line holds what it adds to those before it.
    root = np.linalg.cholesky(gram / np.outer(sizes, sizes) + NULL / 100 * np.eye(len(gram)))
    left = np.cumsum(root[-1, ::-1] ** 2)[::-1]
    if by_target:
        penalties = np.arange(count) * np.log(len(training)) / len(training)
        count = int(np.argmin(np.log(left[own + 1 :]) + penalties)) + 1
    offsets, size = terms[origin] - means, np.sqrt(gram[-1, -1])

    def slopes(k: int) -> Floats:
        return np.linalg.solve(root[:k, :k].T, root[-1, :k]) / sizes[:k] * size

    center = (running.anchor + mean)[used]
    return OriginFit(
        origin,
        used,
        center,
        center + z[used] / inverse[used],
        weights[used, :count],
        offsets[: own + count],
        slopes(own + count),
        float(means[-1]),
        float(means[-1] + offsets[:own] @ slopes(own)),
        float(1 - left[own + count]),
    )


def _leading(
    running: _Running, end: int, mean: Floats, inverse: Floats, count: int
) -> tuple[Floats, Floats]:
    """The largest eigenvalues that are not null, with their vectors over all predictors."""
    square: Floats
    if wide := len(mean) > 2 * end:
        rows = (running.values[:end] - mean) * running.seen[:end] * inverse
        square = rows @ rows.T
    else:
        square = running.scatter(end, mean) * np.outer(inverse, inverse)
    last = len(square)
    values, vectors, *_ = lapack.dsyevr(
        square.T, range="I", il=last - count + 1, iu=last, overwrite_a=1
    )
    order = np.flatnonzero(values[:count] > NULL * values[count - 1])[::-1]
    values, vectors = values[order], vectors[:, order]
    return values, rows.T @ vectors / np.sqrt(values) if wide else vectors


def _no_null() -> Floats:
    raise InputError('keep="parallel" is too slow to repeat at every origin. Choose another rule.')
