"""A source and its options → Dataset."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pcareport.arrays import Ints
from pcareport.data.model import Block, Control, Dataset, Origin, Summary, Variable
from pcareport.options.data import DataOptions


@dataclass
class _Labels:
    texts: list[str] | None

    def take(self, rows: Ints) -> list[str]:
        return [self.texts[i] if self.texts else str(i + 1) for i in rows]


@dataclass
class _Rows:
    block: Block

    def __iter__(self) -> Iterator[Block]:
        yield self.block

    def reduce(
        self, summarize: Callable[[Block], Summary], merge: Callable[[Summary, Summary], Summary]
    ) -> Summary:
        return reduce(merge, map(summarize, self))

    def whole(self) -> Block:
        return self.block


def load(
    source: Any, options: DataOptions, *, target: str | None = None, controls: Sequence[str] = ()
) -> Dataset:
    if isinstance(source, Dataset):
        return source
    origin = Origin("data frame")
    if isinstance(source, str | Path):
        frame, origin = pl.read_csv(source, infer_schema_length=None), Origin(Path(source).name)
    elif isinstance(source, np.ndarray):
        frame = pl.DataFrame(source, [f"X{i + 1}" for i in range(source.shape[1])], orient="row")
    else:
        frame = source if isinstance(source, pl.DataFrame) else pl.from_pandas(source)
    frame = frame.drop_nulls()
    numeric = [name for name, kind in frame.schema.items() if kind.is_numeric()]
    names = [name for name in options.columns or numeric if name not in (target, *controls)]
    label = next((name for name in frame.columns if name not in numeric), None)
    block = Block(
        0,
        frame.select(names).to_numpy().astype(float),
        _Labels(frame[label].to_list() if label else None),
    )
    if target:
        block = replace(block, target=frame[target].to_numpy().astype(float))
    if controls:
        block = replace(block, controls=frame.select(controls).to_numpy().astype(float))
    return Dataset(
        tuple(Variable(name, name) for name in names),
        len(block),
        _Rows(block),
        origin,
        options,
        id_column=label,
        target=Variable(target, target) if target else None,
        controls=tuple(Control(Variable(name, name)) for name in controls),
    )
