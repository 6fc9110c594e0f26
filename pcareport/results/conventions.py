"""How a fitted model's table was read, as its file holds it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from pcareport.data.model import Conventions, Dialect, Fences, Frequency, Within
from pcareport.options import forms
from pcareport.options.data import DataOptions


def to_json(conventions: Conventions) -> dict[str, Any]:
    fitted = {"within": conventions.within, "fences": conventions.fences}
    return {
        "options": conventions.options.given(),
        "dialect": asdict(conventions.dialect),
        "units": conventions.units,
        "frequency": conventions.frequency and asdict(conventions.frequency),
        "across": conventions.across,
    } | {key: asdict(each) for key, each in fitted.items() if each}


def from_json(fields: Mapping[str, Any]) -> Conventions:
    """Read `to_json`. Damage raises `KeyError`, `TypeError` or `ValueError`."""
    written, units, period = fields["dialect"], fields["units"], fields["frequency"]
    dialect = Dialect(written["encoding"], written["separator"], written["decimal"])
    DataOptions(encoding=dialect.encoding, sep=dialect.separator, decimal=dialect.decimal)
    frequency = None
    if period is not None:
        frequency = Frequency(period["unit"], period["length"], period["weekdays"])
        days = frequency.weekdays or "1111111"
        forms.require(frequency.unit in ("month", "day", "number") and 0 < frequency.length < 1e18)
        forms.require(len(days) == 7 and {"1"} <= set(days) <= {"0", "1"})
    units = None if units is None else forms.mapping(forms.text)(units)
    options = DataOptions(**fields["options"])
    across, taken = forms.switch(fields["across"]), fields.get("within")
    means = forms.mapping(lambda row: np.array(row, float))
    within = taken and Within(forms.texts(taken["columns"]), means(taken["means"]))
    fences = _fences(fields["fences"]) if "fences" in fields else None
    return Conventions(options, dialect, units, frequency, across, within, fences)


def _fences(fields: Mapping[str, Any]) -> Fences:
    bounds = {name: (float(low), float(high)) for name, (low, high) in fields["bounds"].items()}
    forms.require(all(low <= high for low, high in bounds.values()))
    return Fences(float(fields["ranges"]), bounds)
