"""What a fitted model remembers about its table, in order to read the next one alike."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from pcareport.data.model import (
    Control,
    Conventions,
    Dataset,
    Dialect,
    Fences,
    Frequency,
    Variable,
    Within,
)
from pcareport.data.new_rows import load_new_rows
from pcareport.errors import InputError
from pcareport.options import forms
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class Reading(Conventions):
    @classmethod
    def of(cls, data: Dataset) -> Self:
        return cls(**vars(data.conventions))

    def new_rows(
        self,
        source: Any,
        variables: Sequence[Variable],
        controls: Sequence[Control] = (),
        options: DataOptions | None = None,
    ) -> Dataset:
        if isinstance(source, Dataset):
            if source.source is None:
                raise InputError("These data have no rows.")
            source, options = source.source, options or source.options
        return load_new_rows(source, self, variables, controls, options or DataOptions())

    def to_json(self) -> dict[str, Any]:
        fitted = {"within": self.within, "fences": self.fences}
        return {
            "options": self.options.given(),
            "dialect": asdict(self.dialect),
            "units": self.units,
            "frequency": self.frequency and asdict(self.frequency),
            "across": self.across,
        } | {key: asdict(each) for key, each in fitted.items() if each}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """Read `to_json`. Damage raises `KeyError`, `TypeError` or `ValueError`."""
        written, units, period = fields["dialect"], fields["units"], fields["frequency"]
        dialect = Dialect(written["encoding"], written["separator"], written["decimal"])
        DataOptions(encoding=dialect.encoding, sep=dialect.separator, decimal=dialect.decimal)
        frequency = None
        if period is not None:
            frequency = Frequency(period["unit"], period["length"], period["weekdays"])
            days = frequency.weekdays or "1111111"
            forms.require(
                frequency.unit in ("month", "day", "number") and 0 < frequency.length < 1e18
            )
            forms.require(len(days) == 7 and {"1"} <= set(days) <= {"0", "1"})
        units = None if units is None else forms.mapping(forms.text)(units)
        options = DataOptions(**fields["options"])
        across, taken = forms.switch(fields["across"]), fields.get("within")
        means = forms.mapping(lambda row: np.array(row, float))
        within = taken and Within(forms.texts(taken["columns"]), means(taken["means"]))
        fences = _fences(fields["fences"]) if "fences" in fields else None
        return cls(options, dialect, units, frequency, across, within, fences)


def _fences(fields: Mapping[str, Any]) -> Fences:
    bounds = {name: (float(low), float(high)) for name, (low, high) in fields["bounds"].items()}
    forms.require(all(low <= high for low, high in bounds.values()))
    return Fences(float(fields["ranges"]), bounds)
