"""Boxes are rows of left, top, right and bottom. Segments are pairs of points."""

import numpy as np

from pcareport.arrays import Floats, Ints, Mask


def rectangles(boxes: Floats) -> Floats:
    """The four corners of each box."""
    return boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]


def overlap(boxes: Floats, others: Floats) -> Mask:
    """For each box, which of the others it overlaps."""
    (left, top, right, bottom), other = boxes.T[:, :, None], others.T
    return (left < other[2]) & (right > other[0]) & (top < other[3]) & (bottom > other[1])


def cut(segments: Floats, boxes: Floats) -> Mask:
    """For each segment, which boxes it passes through."""
    start, end = segments[:, 0], segments[:, 1]
    near = overlap(np.hstack([np.minimum(start, end), np.maximum(start, end)]), boxes)
    normals = (end - start)[:, ::-1] * [1, -1]
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    offsets = normals @ centres.T - (normals * start).sum(axis=1, keepdims=True)
    return near & (np.abs(offsets) < np.abs(normals) @ halves.T)


def crossings(segments: Floats, others: Floats) -> Ints:
    """For each segment, how many of the others it crosses."""

    def separates(first: Floats, second: Floats) -> Mask:
        normals = (first[:, 1] - first[:, 0])[:, ::-1] * [1, -1]
        level = (normals * first[:, 0]).sum(axis=1, keepdims=True)
        return (normals @ second[:, 0].T - level) * (normals @ second[:, 1].T - level) < 0

    return (separates(segments, others) & separates(others, segments).T).sum(axis=1)


def spread(wanted: Floats, heights: Floats, top: float, bottom: float) -> Floats:
    """Centres for a stack of labels in the given order, as near as can be to those wanted."""
    offsets = heights.cumsum() - heights / 2
    runs: list[list[float]] = []  # labels that touch move together, to the mean of their wishes
    for wish in wanted - offsets:
        runs.append([wish])
        while len(runs) > 1 and np.mean(runs[-2]) > np.mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = np.array([sum(run) / len(run) for run in runs for _ in run])
    return np.clip(starts, top, bottom - heights.sum()) + offsets


def untangle(starts: Floats, ends: Floats) -> Ints:
    """For each end, a start, such that no two joining lines cross: swapping would shorten them."""
    order = np.arange(len(starts))
    distances = np.linalg.norm(starts[:, None] - ends, axis=2)
    while True:
        lengths = distances[order]
        gains = np.add.outer(lengths.diagonal(), lengths.diagonal()) - lengths - lengths.T
        i, j = np.unravel_index(gains.argmax(), gains.shape)
        if not gains[i, j] > 1e-3:
            return order
        order[[i, j]] = order[[j, i]]
