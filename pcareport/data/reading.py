"""What a fitted model remembers about its table, in order to read the next one alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from pcareport.data.model import Control, Dataset, Variable
from pcareport.data.new_rows import load_new_rows
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class Reading:
    """The columns that label, date and group the rows, and the values that mark a gap."""

    id: str | None = None
    time: str | None = None
    cluster: str | None = None
    missing_values: tuple[str, ...] | None = None

    @classmethod
    def of(cls, data: Dataset) -> Self:
        time, cluster = (role.column if role else None for role in (data.time, data.cluster))
        return cls(data.id_column, time, cluster, data.options.missing_values)

    def new_rows(
        self,
        source: Any,
        variables: Sequence[Variable],
        controls: Sequence[Control] = (),
        options: DataOptions | None = None,
    ) -> Dataset:
        options = options or (source.options if isinstance(source, Dataset) else DataOptions())
        options = replace(options, missing_values=options.missing_values or self.missing_values)
        keys = {"id": self.id, "time": self.time, "cluster": self.cluster}
        return load_new_rows(source, variables, controls, options=options, **keys)
