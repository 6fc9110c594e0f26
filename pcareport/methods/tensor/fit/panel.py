"""A long table → a full array of entities × indicators × periods."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data.model import Dataset
from pcareport.data.roles.categories import is_level
from pcareport.errors import InputError

LEAST_KEPT = 0.5  # of the rows; a smaller balanced part would be a different data set
SPARSEST = 20  # entity–period pairs for each row; beyond it no balanced part is looked for


@dataclass(frozen=True)
class BalancedPanel:
    values: Floats
    entities: tuple[str, ...]
    periods: tuple[str, ...]  # as printed
    dates: tuple[str, ...]  # as results label them
    steps: Ints  # per period; adjacent ones differ by 1
    years: Floats
    lost_entities: tuple[str, ...]  # left out to balance the panel
    lost_periods: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """An unbalanced panel loses the entities and periods that cost the fewest rows."""
        _check_roles(data)
        block = data.rows.whole()
        assert data.cluster is not None and block.clusters is not None
        levels, entity = np.unique(block.clusters, return_inverse=True)
        dates = data.time.steps if data.time else np.zeros(len(block), np.int64)
        steps, first, period = np.unique(dates, return_index=True, return_inverse=True)
        entities = np.array([data.cluster.levels[level] for level in levels], dtype=object)
        periods = np.array([data.time.periods[s] if data.time else "1" for s in steps], object)
        if len(levels) * len(steps) > SPARSEST * len(block):
            raise _too_unbalanced(len(levels), len(steps), len(block))
        rows = np.full((len(levels), len(steps)), -1)
        rows[entity, period] = np.arange(len(block))
        if np.count_nonzero(rows >= 0) < len(block):
            raise InputError(
                "A tensor needs one row for each entity and period. Name the column of periods "
                "with time, and remove the rows that repeat an entity and a period."
            )
        if (rows < 0).any() and data.options.missing == "error":
            i, t = np.argwhere(rows < 0)[0]
            raise InputError(
                f'The panel is unbalanced: "{entities[i]}" has no row for {periods[t]}, and '
                f"{np.count_nonzero(rows < 0):,} of {rows.size:,} rows are missing in all. Give "
                'missing="drop" to analyse its balanced part.'
            )
        stay, dated = _balanced(rows >= 0)
        rows = rows[stay][:, dated]
        if rows.size < LEAST_KEPT * len(block) or len(rows) < 2:
            raise _too_unbalanced(len(levels), len(steps), len(block))
        return cls(
            values=np.ascontiguousarray(block.values[rows].transpose(0, 2, 1)),
            entities=tuple(entities[stay]),
            periods=tuple(periods[dated]),
            dates=tuple(data.time.labels[s] if data.time else "1" for s in steps[dated]),
            steps=steps[dated],
            years=(data.time.years[first] if data.time else np.ones(1))[dated],
            lost_entities=tuple(entities[~stay]),
            lost_periods=tuple(periods[~dated]),
        )


def _check_roles(data: Dataset) -> None:
    if data.cluster is None:
        raise InputError(
            "Tensor PCA needs a panel, with a row for each entity and period, and no column of "
            "entities was found. Name it with cluster, and the column of periods with time."
        )
    for name in (each.category for each in data.variables if is_level(each)):
        raise InputError(f'Tensor PCA takes no categories, such as "{name}". Use pca.')
    for name in ("weights", "frequencies", "strata", "group", "supplementary"):
        if getattr(data.options, name):
            raise InputError(f"Tensor PCA does not take {name}. Use pca, or exclude the column.")
    if data.options.missing == "impute":
        raise InputError(
            'Tensor PCA does not fill gaps. With missing="drop" it analyses the balanced part of '
            "the panel."
        )


def _too_unbalanced(entities: int, periods: int, rows: int) -> InputError:
    return InputError(
        f"The panel is too unbalanced: its {entities:,} entities and {periods:,} periods have "
        f"{rows:,} of {entities * periods:,} rows, and no balanced part with half of these was "
        "found. Choose entities or periods with where, or use pca, which needs no balance."
    )


def _balanced(present: Mask) -> tuple[Mask, Mask]:
    """The entities and periods to keep. On a tie, entities go before periods do."""
    by_periods, by_entities = _fullest(present), _fullest(present.T)[::-1]
    return max(
        by_periods, by_entities, key=lambda kept: (kept[0].sum() * kept[1].sum(), kept[1].sum())
    )


def _fullest(present: Mask) -> tuple[Mask, Mask]:
    """Take the fullest columns, and the rows that have them all, so as to keep the most cells."""
    order = np.argsort(-present.sum(axis=0), kind="stable")
    complete = np.logical_and.accumulate(present[:, order], axis=1)
    cells = complete.sum(axis=0) * np.arange(1, len(order) + 1)
    last = len(order) - 1 - int(np.argmax(cells[::-1]))
    return complete[:, last], np.argsort(order) <= last
