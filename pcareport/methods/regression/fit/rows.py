"""A regression's rows, restated: with fewer columns, with their seasons, or as changes."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.arrays import Mask
from pcareport.core.inference.series import Calendar
from pcareport.data.model import Block, Control, Dataset, Rows, Variable
from pcareport.data.rows.blocks import ChangedRows, HeldRows, taken
from pcareport.methods.regression.fit.design import Design


def restated(rows: Rows, change: Callable[[Block], Block]) -> Rows:
    """Rows in memory are changed at once, and a stream on each pass."""
    if isinstance(rows, HeldRows):
        return HeldRows(list(map(change, rows)))
    return ChangedRows(rows, change)


def without(data: Dataset, names: Collection[str]) -> Dataset:
    """The data without these predictors and controls."""
    if not names:
        return data
    kept = np.array([term.variable.name not in names for term in Design.of(data).terms])
    values, controls = np.split(kept, [len(data.variables)])
    return replace(
        data,
        variables=tuple(each for each in data.variables if each.name not in names),
        controls=tuple(each for each in data.controls if each.variable.name not in names),
        rows=restated(data.rows, partial(_selected, values, controls)),
    )


def _selected(values: Mask, controls: Mask, block: Block) -> Block:
    held = block.controls[:, controls] if block.controls is not None and controls.any() else None
    return replace(block, values=block.values[:, values], controls=held)


def by_season(data: Dataset, cycle: int) -> Dataset:
    """With a fixed effect for each season of the year."""
    assert data.time is not None
    used, seasons = np.unique(data.time.steps % cycle, return_inverse=True)
    effect = Control(Variable("season", "season"), tuple(map(str, used)), absorbed=True)
    rows = HeldRows([replace(data.rows.whole(), effects=seasons[:, None])])
    return replace(data, rows=rows, controls=(*data.controls, effect))


def changes(data: Dataset, calendar: Calendar) -> Dataset:
    """Each row less the one before it, in the same units, so that slopes mean what they did."""
    now, before = calendar.histories(1).T
    whole = data.rows.whole()
    levels = {name: getattr(whole, name) for name in ("values", "controls", "target")}
    steps = {name: each[now] - each[before] for name, each in levels.items() if each is not None}
    time = data.time and data.time.of_rows(now)
    rows = HeldRows([replace(taken(whole, now), **steps)])
    return replace(data, rows=rows, n_rows=len(now), time=time, index=None)
