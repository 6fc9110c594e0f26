"""A model's columns and how they were read, for reading new rows alike and checking them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from pcareport.arrays import Floats, Ints
from pcareport.core.estimators.filled import resting_on_fills
from pcareport.core.magnitudes import Extremes, Magnitudes
from pcareport.core.passes import gather
from pcareport.data.model import Block, Control, Conventions, Dataset, Variable
from pcareport.data.new_rows import load_new_rows
from pcareport.data.roles.categories import by_variable
from pcareport.document.text import Text
from pcareport.document.wording import plural
from pcareport.errors import InputError
from pcareport.inputs import log, tell
from pcareport.options.data import DataOptions
from pcareport.options.score import ScoreOptions
from pcareport.options.steps import STEPS, step_of
from pcareport.results import conventions
from pcareport.results.model_file import Fields

_SIZES = ("least", "typical", "greatest")
_GO_ON = "If they are right as they stand, give extrapolate=True (--extrapolate)."


@dataclass(frozen=True)
class Schema:
    reading: Conventions
    variables: tuple[Variable, ...]
    controls: tuple[Control, ...]
    magnitudes: Magnitudes | None  # of the variables, and then the numeric controls
    inputs: tuple[Path, ...] = ()  # the fitted files, which saving may not overwrite

    @classmethod
    def of(cls, data: Dataset, controls: tuple[Control, ...] = ()) -> Self:
        magnitudes = gather(data, _measurer(replace(data, controls=controls))).magnitudes()[0]
        return cls(
            data.conventions, data.variables, controls, magnitudes.rounded(), data.origin.paths
        )

    def read(
        self, source: Any, options: Mapping[str, Any], filled_cells: Callable[[Block], Floats]
    ) -> Dataset:
        """New rows. It tells how many get no result, and how many rest on filled cells."""
        inherited = source.options.given() if isinstance(source, Dataset) else {}
        chosen = DataOptions.among({**inherited, **options})
        data = load_new_rows(source, self.reading, self.variables, self.controls, chosen)
        measure = _measurer(data)

        def summarize(block: Block) -> tuple[Extremes, Ints, Ints]:
            filled = filled_cells(block)
            rows = np.array([np.isnan(filled).sum(), (filled > 0).sum()])
            return measure(block), rows, np.isnan(block.values[filled > 0]).sum(axis=0)

        extremes, (unscored, filled), gaps = gather(data, summarize)
        tell(data.notes)
        if not ScoreOptions.among(options).extrapolate:
            if self.reading.fences:  # they would make gaps of a whole column in another unit
                unfenced = replace(self.reading, fences=None)
                whole = load_new_rows(data, unfenced, self.variables, self.controls, chosen)
                extremes = gather(whole, measure)
            self._check_units(data, *extremes.magnitudes())
        if unscored:
            log.warning("%s", _unscored(int(unscored), data.n_rows))
        if filled:
            log.warning("%s", resting_on_fills(int(filled), data.n_rows))
        return replace(data, gaps=gaps if filled else None)

    def _check_units(self, data: Dataset, new: Magnitudes, counts: Ints) -> None:
        if (fitted := self.magnitudes) is None:
            return
        columns = numeric(self.variables, self.controls)
        was, now = (
            np.array([each.unit or "" for each in side])
            for side in (columns, numeric(data.variables, data.controls))
        )
        faults = {
            "holds percentages, and the model seems to have been fitted on fractions, as a "
            "workbook keeps them": (was == "") & (now == "%") & fitted.as_percentages(new, counts),
            "seems to hold fractions, as a workbook keeps them, and the model was fitted on "
            "percentages": (was == "%") & (now == "") & fitted.as_fractions(new, counts),
            "seems to be in another unit": fitted.shifts(new, counts),
        }
        for fault, found in faults.items():
            for j in np.flatnonzero(found):
                what = "changes" if step_of(columns[j].preprocess).lags else "values"
                others = f" The same goes for {found.sum() - 1} more." if found.sum() > 1 else ""
                raise InputError(
                    f'Column "{columns[j].name}" {fault}: its {what} are around '
                    f"{_rough(new.typical[j])}, and the fitted ones around "
                    f"{_rough(fitted.typical[j])}.{others} Convert them. {_GO_ON}"
                )

    # Every key is spelled out, so that renaming a field elsewhere cannot change the format.

    def fields(self) -> dict[str, Any]:
        sizes = self.magnitudes
        return {
            "reading": conventions.to_json(self.reading),
            "variables": list(map(variable_fields, self.variables)),
            "controls": [
                {**variable_fields(each.variable), "levels": each.levels, "absorbed": each.absorbed}
                for each in self.controls
            ],
            "magnitudes": sizes
            and dict(zip(_SIZES, (sizes.least, sizes.typical, sizes.greatest), strict=True)),
        }

    @classmethod
    def from_fields(cls, fields: Fields) -> Self:
        variables, controls = columns_of(fields)
        try:
            reading = conventions.from_json(fields.get("reading", dict))
        except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
            raise fields.damaged("reading") from None
        if fields.is_null("magnitudes"):
            return cls(reading, variables, controls, None)
        part, count = fields.part("magnitudes"), len(numeric(variables, controls))
        sizes = Magnitudes(*(part.numbers(key, count) for key in _SIZES))
        return cls(reading, variables, controls, sizes)


def numeric(variables: Sequence[Variable], controls: Sequence[Control]) -> list[Variable]:
    return [*variables, *(each.variable for each in controls if each.levels is None)]


def numeric_terms(variables: Sequence[Variable], controls: Sequence[Control]) -> list[bool]:
    """Which columns of a block's values and controls are not dummies."""
    shown = (each for each in controls if not each.absorbed)
    held = ([False] * len(each.levels[1:]) if each.levels else [True] for each in shown)
    return [True] * len(variables) + [flag for flags in held for flag in flags]


def _measurer(data: Dataset) -> Callable[[Block], Extremes]:
    steps = [each.preprocess for each in numeric(data.variables, data.controls)]
    held, n_rows = numeric_terms((), data.controls), data.n_rows

    def measure(block: Block) -> Extremes:
        values = block.values
        if any(held) and block.controls is not None:
            values = np.hstack([values, block.controls[:, held]])
        return Extremes.of(block, values, steps, n_rows)

    return measure


def _unscored(count: int, n_rows: int) -> Text:
    return plural(
        count,
        "One row of {rows} has no result, for lack of values or of the period before it.",
        "In all, {n} of the {rows} rows have no result, for lack of values or of the period "
        "before them.",
        rows=n_rows,
    )


def _rough(size: float) -> str:
    return f"{float(f'{size:.0e}'):,.10g}"


def variable_fields(variable: Variable) -> dict[str, Any]:
    category = {
        "name": variable.category,
        "label": variable.category_label,
        "level": variable.level,
    }
    return {
        "name": variable.name,
        "label": variable.label,
        "unit": variable.unit,
        "preprocess": variable.preprocess,
    } | ({"category": category} if variable.category else {})


def variable_of(fields: Fields) -> Variable:
    step: Any = fields.text("preprocess")
    fields.require("preprocess", step in (None, *STEPS.keys() - {"none"}))
    found = Variable(fields.get("name", str), fields.get("label", str), fields.text("unit"), step)
    if "category" not in fields.found:
        return found
    name, label, level = (fields.part("category").get(k, str) for k in ("name", "label", "level"))
    return found._replace(category=name, category_label=label, level=level)


def columns_of(fields: Fields) -> tuple[tuple[Variable, ...], tuple[Control, ...]]:
    variables = tuple(map(variable_of, fields.parts("variables", 1)))
    fields.require("variables", len({each.name for each in variables}) == len(variables))
    split = [levels for _, levels in by_variable(variables) if levels]
    fields.require("category", all(1 < len(levels) == len({*levels}) for levels in split))
    parts = fields.parts("controls", 0)
    controls = tuple(
        Control(variable_of(part), part.texts("levels"), part.get("absorbed", bool))
        for part in parts
    )
    fields.require("levels", all(c.levels or not (c.absorbed or c.levels == ()) for c in controls))
    return variables, controls
