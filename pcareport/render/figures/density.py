"""The regions that hold given shares of a cloud of points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pcareport.arrays import Floats, Mask

_BINS = 90


@dataclass(frozen=True)
class Regions:
    outlines: list[list[Floats]]  # for each share; holes wind the other way
    outside: Mask  # the points beyond the largest region


def densest(points: Floats, shares: Sequence[float]) -> Regions:
    """Contours of a smoothed histogram of points on the page."""
    from contourpy import contour_generator

    quantiles = np.quantile(points, [0.002, 0.25, 0.75, 0.998], axis=0)
    bandwidth = np.maximum((quantiles[2] - quantiles[1]) * 0.6 * len(points) ** -0.17, 1.0)
    bandwidth = np.maximum(bandwidth, (quantiles[3] - quantiles[0]) / _BINS)
    low, high = quantiles[0] - 4 * bandwidth, quantiles[3] + 4 * bandwidth
    step = (high - low) / _BINS
    cells = np.floor((points - low) / step).astype(int)
    gridded = ((cells >= 0) & (cells < _BINS)).all(axis=1)
    i, j = cells[gridded].T
    counts = np.bincount(i * _BINS + j, minlength=_BINS**2).reshape(_BINS, _BINS)
    offsets = np.subtract.outer(np.arange(_BINS), np.arange(_BINS))
    across, down = (np.exp(-0.5 * (offsets / sigma) ** 2) for sigma in bandwidth / step)
    density = across @ counts @ down
    heights = np.zeros(len(points))
    heights[gridded] = density[i, j]
    levels = np.quantile(heights, 1 - np.array(shares)) * 0.999
    # A border of zeros closes every contour.
    x, y = (low + step * (np.arange(-1, _BINS + 1)[:, None] + 0.5)).T
    contours = contour_generator(x, y, np.pad(density, 1).T, line_type="Separate")
    outlines = [[np.asarray(line) for line in contours.lines(level)] for level in levels]
    return Regions(outlines, heights < levels.min())


def ellipse(points: Floats, share: float) -> Floats:
    """The outline, in the shape of their covariance, that holds this share of the points."""
    center = points.mean(axis=0)
    root = np.linalg.cholesky(np.cov(points.T) + 1e-3 * np.eye(2))
    radius = np.quantile(np.hypot(*np.linalg.solve(root, (points - center).T)), share)
    angles = np.linspace(0, 2 * np.pi, 73)
    return center + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ root.T
