"""Finding room for labels inside a frame.

Boxes are rows of left, top, right and bottom. Segments are pairs of points.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.document.charts import Guide
from pcareport.render.figures import style
from pcareport.render.figures.frame import Align, Frame
from pcareport.render.figures.lettering import Wrapped, fit_all
from pcareport.render.figures.style import LABEL_SIZE, Pen

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_GAPS = np.array([3.6, 8, 13, 20, 28, 38, 50, 65, 82])  # all but the first need a leader line
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
_DISTANCES = np.repeat(_GAPS, len(_ANGLES))
_PADDING = np.array([-1.2, -0.2, 1.2, 0.2])
_SHIFTS = np.linspace(-0.6, 0.6, 9)  # of a list of names, in its own heights
_BUNCHED = 11.0
_CELL = 2.0
_ATTEMPTS = 4


class PointLabel(NamedTuple):
    """A label for a point. It stands in the direction `towards`, other things being equal."""

    block: Wrapped
    point: Floats
    colour: str
    towards: Floats = np.array([0.18, -0.06])


class Placer:
    """Labels never cover one another or what is reserved, and cover little else."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._written: list[tuple[Wrapped, float, float, Align, str]] = []
        self._boxes = np.empty((0, 4))  # left, top, right, bottom
        self._reserved = np.empty((0, 4))
        self._leaders = np.empty((0, 2, 2))
        self._shafts = np.empty((0, 2, 2))
        self._ink = np.zeros((int(frame.width / _CELL) + 2, int(frame.height / _CELL) + 2))
        self._totals: Floats | None = None

    def avoid(self, points: Floats, cost: float) -> None:
        """Covering one of these points costs as much as moving `cost` points further away."""
        i, j = (points[self.frame.holds(points)] / _CELL).astype(int).T
        self._ink[i, j] = np.maximum(self._ink[i, j], cost)
        self._totals = None

    def avoid_line(self, line: Floats, cost: float) -> None:
        if not len(line := np.clip(line[~np.isnan(line).any(axis=1)], -1e3, 1e3)):
            return
        along = np.concatenate([[0], np.hypot(*np.diff(line, axis=0).T).cumsum()])
        steps = np.arange(0, along[-1], max(_CELL, along[-1] / 1e5))
        self.avoid(np.column_stack([np.interp(steps, along, side) for side in line.T]), cost)

    def reserve(self, points: Floats, radius: float) -> None:
        self._reserved = np.vstack([self._reserved, np.hstack([points - radius, points + radius])])

    def reserve_lines(self, segments: Floats) -> None:
        self._shafts = np.concatenate([self._shafts, segments])
        for segment in segments:
            self.avoid_line(segment, 8)

    def stack_bunches(self, names: Sequence[PointLabel], tolerance: float = math.inf) -> list[bool]:
        """Name points that all but coincide in lists, and say which were so named.

        No list covers more than `tolerance` for each of its names.
        """
        left = self._placeable(names)
        stacked: list[int] = []
        while left:
            bunch = [left.pop(0)]
            for member in bunch:  # it grows as neighbours are found
                near = [
                    i for i in left if math.dist(names[i].point, names[member].point) < _BUNCHED
                ]
                bunch += near
                left = [i for i in left if i not in near]
            bunch.sort()
            for count in range(len(bunch), 2, -1):
                if self._stack([names[i] for i in bunch[:count]], tolerance):
                    stacked += bunch[:count]
                    break
        return [i in stacked for i in range(len(names))]

    def _placeable(self, names: Sequence[PointLabel]) -> list[int]:
        return [i for i, n in enumerate(names) if n.block.lines and self.frame.holds(n.point)]

    def _stack(self, names: Sequence[PointLabel], tolerance: float) -> bool:
        """Write the names as one list beside their points, if there is room."""
        points = np.array([name.point for name in names])
        heights = np.array([name.block.pitch + 0.3 for name in names])
        size = np.array([max(name.block.width for name in names), heights.sum()])
        side, gap, shift = np.reshape(np.meshgrid((1, -1), _GAPS[2:6], _SHIFTS), (3, -1))
        edges = np.where(side > 0, points[:, 0].max(), points[:, 0].min()) + side * gap
        tops = points[:, 1].mean() + (shift - 0.5) * (size[1] + 8) + 4
        corners = np.column_stack([edges - size[0] * (side < 0), tops])
        boxes = np.hstack([corners, corners + size])
        ends = np.column_stack([edges, tops + size[1] / 2])
        middles = np.stack([np.broadcast_to(points.mean(axis=0), ends.shape), ends], axis=1)
        free = np.flatnonzero(self._free(boxes) & ~cut(middles, self._boxes).any(axis=1))
        free = free[self._covered(boxes[free]) <= tolerance * len(names)]
        if not free.size:
            return False
        towards = np.column_stack([side, shift]) @ names[0].towards
        costs = np.abs(gap - size[1] / 4) + 25 * np.abs(shift) - 15 * towards
        best = free[(costs[free] + self._covered(boxes[free])).argmin()]
        top, edge = tops[best], edges[best]
        x = np.full(len(names), edge - 1.5 * side[best])
        slots = np.column_stack([x, np.linspace(top, top + size[1], len(names))])
        for i in untangle(points, slots):
            block, point, colour, _ = names[i]
            left = edge - block.width * (side[best] < 0)
            box = np.array([left, top, left + block.width, top + block.height])
            self._write(block, box, colour, side[best])
            leader = [point, (x[0], top + block.height / 2)]
            self._leaders = np.concatenate([self._leaders, [leader]])
            top += heights[i]
        return True

    def label(self, names: Sequence[PointLabel]) -> list[float | None]:
        """Write the names, the most important first. Say how far from its point each stands.

        One that others have shut in gets another chance ahead of them, if that loses nothing
        more important.
        """
        start = (self._boxes, self._leaders, self._written)
        order = self._placeable(names)
        attempts = []
        for _ in range(_ATTEMPTS):
            self._boxes, self._leaders, self._written = start[0], start[1], start[2].copy()
            gaps: list[float | None] = [None] * len(names)
            for i in order:
                gaps[i] = self._label(*names[i])
            attempts.append((gaps, self._boxes, self._leaders, self._written))
            failed = sorted(i for i in order if gaps[i] is None)
            if not failed or len(failed) > len(order) / 2:
                break
            order = failed[:3] + [i for i in order if i not in failed[:3]]
        best = max(attempts, key=lambda attempt: [gap is not None for gap in attempt[0]])
        gaps, self._boxes, self._leaders, self._written = best
        return gaps

    def _label(self, block: Wrapped, point: Floats, colour: str, towards: Floats) -> float | None:
        size = np.array([block.width, block.height])
        touches = point + _DIRECTIONS * _DISTANCES[:, None]
        sides = np.clip(_DIRECTIONS * 1.6, -1, 1)
        corners = touches + (sides - 1) * size / 2
        boxes = np.hstack([corners, corners + size])
        costs = _DISTANCES + 4 * (_GAPS[0] < _DISTANCES) - 5 * _DIRECTIONS @ towards
        free = np.flatnonzero(self._free(boxes))
        leaders = np.stack([np.broadcast_to(point, touches.shape), touches], axis=1)[free]
        clear = ~cut(leaders, self._boxes).any(axis=1)
        free, leaders = free[clear], leaders[clear]
        if not free.size:
            return None
        costs = costs[free] + self._covered(boxes[free]) + 12 * crossings(leaders, self._leaders)
        # Near another labelled point, a label could be taken for that point's, or shut it in.
        rivals = self._rivals(point)
        near = overlap(boxes[free] + [-4, -3, 4, 3], rivals).any(axis=1)
        costs += near * np.where(_DISTANCES[free] > _GAPS[0], 6, 14)
        # A leader is hard to follow through other points, or along a line.
        samples = point + (leaders[:, 1:] - point) * np.array([[0.3], [0.5], [0.7], [0.9]])
        i, j = (samples / _CELL).astype(int).T
        tangle = 8 * cut(leaders, rivals).sum(axis=1) + self._ink[i, j].sum(axis=0) / 2
        costs += tangle * (_DISTANCES[free] > _GAPS[0])
        best = free[costs.argmin()]
        self._write(block, boxes[best], colour, sides[best, 0])
        if _DISTANCES[best] > _GAPS[0]:
            ends = point + _DIRECTIONS[best] * np.array([[2], [_DISTANCES[best] - 0.6]])
            self._leaders = np.concatenate([self._leaders, [ends]])
        return float(_DISTANCES[best])

    def finish(self) -> None:
        """Write the labels with their leader lines, and clear the grid from behind them."""
        frame = self.frame
        for label in self._written:
            frame.write(*label)
        patches = rectangles(self._boxes - _PADDING * (0.4, 2, 0.4, 2))
        frame.fill(frame.values(patches), style.WHITE, zorder=0.9)
        frame.stroke(frame.values(self._leaders), style.LEADER_PEN)

    def add_guides(self, guides: Sequence[Guide]) -> None:
        """Draw the guides, each with its label wherever along it there is most room."""
        frame, shown = self.frame, []
        for guide in dict.fromkeys(guides):
            x, y = frame.locate([guide.value, guide.value])
            ends = [(x, 0), (x, frame.height)] if guide.axis == "x" else [(0, y), (frame.width, y)]
            if frame.holds(line := np.array(ends)).all():
                plain_zero = guide.value == 0 and not guide.label
                self.avoid_line(line, 0.2 if plain_zero else 12)
                if plain_zero:
                    frame.rule(guide.axis, 0, style.ZERO_PEN, zorder=0.7)
                else:
                    shown.append((guide, line))
        width = min(0.47 * frame.width, 170)
        blocks = fit_all([guide.label for guide, _ in shown], width, LABEL_SIZE, 2)
        for n, (guide, line) in enumerate(shown):
            repeats = sum(earlier.axis == guide.axis for earlier, _ in shown[:n])
            dashes = (style.DASHED, style.DOTTED, style.DASH_DOT)[repeats % 3]
            frame.rule(guide.axis, guide.value, Pen(style.GREY, 0.7, dashes))
            if blocks[n].lines:
                self._label_guide(blocks[n], line, guide.axis == "x")

    def _label_guide(self, block: Wrapped, line: Floats, upright: bool) -> None:
        size = np.array([block.width, block.height])
        along, across = (1, 0) if upright else (0, 1)
        stops = np.linspace(line[0, along] + 2, line[1, along] - size[along] - 2, 24)
        corners = np.empty((2, len(stops), 2))
        corners[:, :, along] = stops if upright else stops[::-1]
        sides = np.array([3.5, -3.5 - size[0]] if upright else [-2 - size[1], 2.5])
        corners[:, :, across] = line[0, across] + sides[:, None]
        boxes = np.hstack([corners.reshape(-1, 2), corners.reshape(-1, 2) + size])
        # Either end of the guide is better than its middle, and the first side than the second.
        order = np.minimum(np.arange(len(stops)), np.arange(len(stops))[::-1] + 2)
        costs = np.concatenate([order, order + 1])
        if (free := np.flatnonzero(self._free(boxes))).size:
            best = free[(costs[free] / 4 + self._covered(boxes[free])).argmin()]
            side = (1 if best < len(stops) else -1) if upright else 0
            self._write(block, boxes[best], style.GREY, side)

    def _write(self, block: Wrapped, box: Floats, colour: str, side: float) -> None:
        """Lines are aligned on the edge that faces what they name."""
        left, top, right, _ = box
        align: Align = "center" if abs(side) < 0.9 else "left" if side > 0 else "right"
        x = {"left": left, "center": (left + right) / 2, "right": right}[align]
        self._written.append((block, x, top + block.height / 2, align, colour))
        self._boxes = np.vstack([self._boxes, box + _PADDING])

    def _rivals(self, point: Floats) -> Floats:
        return self._reserved[~overlap(np.tile(point, 2)[None], self._reserved)[0]]

    def _free(self, boxes: Floats) -> Mask:
        inside = self.frame.holds(boxes[:, :2] - 0.5) & self.frame.holds(boxes[:, 2:] + 0.5)
        taken = overlap(boxes + _PADDING, self._boxes).any(axis=1)
        taken |= overlap(boxes, self._reserved).any(axis=1)
        return (
            inside & ~taken & ~cut(np.concatenate([self._leaders, self._shafts]), boxes).any(axis=0)
        )

    def _covered(self, boxes: Floats) -> Floats:
        if self._totals is None:
            self._totals = np.pad(self._ink, (1, 0)).cumsum(axis=0).cumsum(axis=1)
        cells = (boxes + np.array([-0.5, 0, 0.5, 0])) / _CELL
        left, top, right, bottom = (cells.astype(int) + np.array([0, 0, 1, 1])).T
        totals = self._totals
        return totals[right, bottom] - totals[left, bottom] - totals[right, top] + totals[left, top]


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
