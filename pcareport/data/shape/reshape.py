"""Long tables, and those with indicators in rows → one column for each variable."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import limits, words
from pcareport.data.batch import Batch, mask
from pcareport.data.batches import Batches
from pcareport.data.cells.dates import period_columns
from pcareport.data.cells.kinds import Kind, column_kinds, key_columns
from pcareport.data.cells.strays import check_numbers
from pcareport.data.shape.dimensions import (
    Dimension,
    Factor,
    combined,
    determines,
    examples,
    find_dimensions,
    unreadable,
)
from pcareport.data.table import SourceTable
from pcareport.errors import InputError
from pcareport.options.data import DataOptions


@dataclass(frozen=True)
class _Figures:
    """A table's figures, and the columns that say what each is."""

    table: SourceTable
    columns: Mapping[int, str]  # of figures: one, or one for each period
    batch: Batch  # only those columns
    factors: Mapping[int, Factor]
    others: list[int]  # the other columns of numbers

    @property
    def wide(self) -> bool:
        return len(self.columns) > 1


def reshaped(
    table: SourceTable, options: DataOptions, taken: Collection[str]
) -> tuple[SourceTable, dict[str, Any]] | None:
    """The tidy table and the options that make it, or None if the table is tidy as it is."""
    switches = (options.variables_from, options.values_from, options.transpose)
    asked = any(switches)
    if not asked and (table.bare or False in switches):
        return None
    figures = _figures(table, options, asked)
    if figures is None or (not asked and {table.names[j] for j in figures.columns} & set(taken)):
        return None
    given = table.find(options.variables_from) if options.variables_from else None
    dimensions = find_dimensions(figures.factors, given)
    plan = _plan(figures, dimensions, None if given is None else figures.factors[given], asked)
    if plan is None:
        return None
    variables, rows, further = plan
    kept, slices = _at_totals(further, len(figures.batch))
    tidy = _spread(figures, variables, rows, kept, options.key_names)
    source = variables[0].factor.name
    if figures.wide:
        tidy.note("transposed", column=source)
        recipe: dict[str, Any] = {"transpose": True}
    else:
        recipe = {"values_from": next(iter(figures.columns.values()))}
        tidy.note("spread", column=source, values=recipe["values_from"])
    if slices:
        tidy.note("slices", True, conditions=slices)
    used = {twin.name for each in dimensions for twin in each.twins} | tidy.positions.keys()
    if lost := [table.names[j] for j in figures.others if table.names[j] not in used]:
        tidy.note("bookkeeping", True, columns=lost)
    return tidy, {**recipe, "variables_from": source, "where": slices}


def _figures(table: SourceTable, options: DataOptions, asked: bool) -> _Figures | None:
    profile, periods = table.profile, period_columns(table.headers)
    excluded = {table.positions.get(name) for name in options.exclude or ()}
    numeric = np.flatnonzero(profile.numeric & profile.varies).tolist()
    valued = [j for j in numeric[:50] if words.says(table.headers[j], "value")]
    if not (asked or periods or valued or len({*numeric} - {*table.keys, 0}) < 2):
        return None
    kinds: dict[int, Kind] = column_kinds(table, table.find_all([options.values_from]))
    kinds |= dict.fromkeys(table.find_all([options.variables_from]), "text")
    measures = [j for j in numeric if j not in kinds and j not in excluded]
    if options.values_from:
        columns = table.find_all([options.values_from])
    elif periods and 3 * len(periods) >= 2 * len(measures):
        columns = [j for j in periods if j not in excluded]
    elif options.transpose or len(measures) == 1:
        columns = measures
    else:
        columns = [j for j in valued if j in measures][:1]
    if not columns:
        if asked:
            raise InputError("Name the column that holds the figures in values_from.")
        return None
    # Beside a column of figures, small whole numbers are codes for sex, age and the like.
    others = [j for j in measures if j not in columns]
    head = profile.head[:, others]
    coded = [j for j, x in zip(others, head.T, strict=True) if 3 * len(np.unique(x)) <= len(x)]
    others = [j for j in others if j not in coded or len(columns) > 1]
    keys = [j for j in sorted({*kinds, *measures} - {*columns, *others}) if j not in excluded]
    keys = [
        j
        for j in keys
        if kinds.get(j) != "row_number" and not words.says(table.headers[j], "value")
    ]
    indicated = any(words.says(table.headers[j], "indicator") for j in keys)
    indicated &= all(words.says(table.headers[j], "precision") for j in others)
    if len(columns) == 1 < len(measures) and not (asked or indicated):
        return None  # "value" is one measurement among others

    limits.check_cells(
        profile.rows * (len(columns) + len(keys)), "Reshaping", "Choose rows with where."
    )
    batch = table.batches.extract(columns, keys)
    factors = {j: Factor.of(table.names[j], batch.texts[j], kinds.get(j) == "date") for j in keys}
    names = {
        j: periods.get(j, table.names[j]) if len(columns) > 1 else table.names[j] for j in columns
    }
    beside = [j for j in numeric if kinds.get(j, "bookkeeping") == "bookkeeping"]
    return _Figures(table, names, batch, factors, sorted({*beside} - {*columns} - excluded))


def _plan(
    figures: _Figures, dimensions: list[Dimension], given: Factor | None, asked: bool
) -> tuple[list[Dimension], list[Dimension], list[Dimension]] | None:
    """The dimensions that name the variables, those of the rows, and any further ones."""
    n = len(figures.batch)

    def cells(*some: Dimension) -> int:
        return int(combined((each.factor.codes for each in some), n).max()) + 1

    def has_units(each: Dimension) -> bool:
        """Whether its levels are measured in different units, in a column or in brackets."""
        units = [f for f in figures.factors.values() if f.says("unit") and len(f.levels) > 1]
        brackets = (
            _description(figures, each.factor.codes).levels.str.extract(r"\((.+)\)$").drop_nulls()
        )
        return any(determines([each.factor.codes], unit.codes) for unit in units) or (
            2 * len(brackets) > each.size and brackets.str.contains("[%$€]").any()
        )

    def indicates(each: Dimension) -> bool:
        return each.says("indicator") or (not each.entities and has_units(each))

    def fitness(each: Dimension) -> tuple[int, ...]:
        plain = not (each.entities or each.dates)
        further = each.total is not None or each.says("breakdown")
        spare = further and len(dimensions) + figures.wide > 2 and not indicates(each)
        named = each.factor is given, each.says("indicator"), indicates(each)
        return *named, not spare, plain, -each.size

    if not dimensions:
        if asked:
            raise InputError("No column names the variables. Give one in variables_from.")
        return None
    first = max(dimensions, key=fitness)
    rest = [each for each in dimensions if each is not first]
    if not (asked or indicates(first)):
        crossed = rest and cells(*dimensions) >= max(1.5, first.size / 4) * cells(*rest)
        if not crossed:
            return None
    if not (asked or rest or len(figures.columns) > 2):
        return None
    # A unit that only some indicators have is a part of their names.
    units = [d for d in rest if d.says("unit") and cells(first, d) < first.size * d.size]
    rest = [each for each in rest if not any(each is unit for unit in units)]
    dates = [each for each in rest if each.dates or each.says("quarter", "month")]
    rest = [each for each in rest if not any(each is date for date in dates)]
    rest.sort(key=lambda each: (each.entities, not each.says("breakdown"), each.size), reverse=True)
    rows = rest[:1] if rest and not (rest[0].says("breakdown") and (dates or figures.wide)) else []
    # Towns within regions are one kind of row, where sexes within regions are two.
    rows += [each for each in rest[1:] if rows and cells(rows[0], each) < 1.5 * rows[0].size]
    further = [each for each in rest if not any(each is row for row in rows)]
    return [first, *units], rows + dates, further


def _at_totals(further: Sequence[Dimension], rows: int) -> tuple[Mask, dict[str, list[str]]]:
    kept, slices = np.ones(rows, bool), {}
    for each in further:
        name, levels = each.factor.name, each.factor.levels
        if each.total is None:
            listed = ", ".join(f'"{level}"' for level in levels[:12]) + ", …" * (each.size > 12)
            raise InputError(
                f'The figures are also given by "{name}", which has no total. Its values are '
                f'{listed}. Choose one, as in where={{"{name}": "{levels[0]}"}} '
                f'(--where "{name}={levels[0]}").'
            )
        kept &= each.total
        slices[name] = [levels[int(each.factor.codes[each.total.argmax()])]]
    return kept, slices


def _spread(
    figures: _Figures,
    variables: Sequence[Dimension],
    rows: Sequence[Dimension],
    kept: Mask,
    named: Collection[object],
) -> SourceTable:
    table, n, periods = figures.table, len(figures.batch), len(figures.columns)
    check_numbers(table, list(figures.columns))
    column = combined((each.factor.codes for each in variables), n)
    if variables[0].dates and len(variables) == 1:
        column = variables[0].factor.levels.arg_sort().arg_sort().to_numpy().astype(int)[column]
    row = combined((each.factor.codes for each in rows), n)
    height, width = int(row.max()) + 1, int(column.max()) + 1
    limits.check_columns(width)
    limits.check_cells(height * periods * width, "Reshaping", "Choose rows with where.")
    values = np.full((width, height, periods), np.nan)
    kept &= ~np.isnan(figures.batch.numbers).all(axis=1)
    at: Ints | slice = slice(None) if kept.all() else np.flatnonzero(kept)
    cells, given = (column * np.int32(height) + row)[at], figures.batch.numbers[at]
    values.reshape(-1, periods)[cells] = given
    names = _names(figures, variables, own := examples(column))
    if np.isnan(values).sum() + given.size > values.size + np.isnan(given).sum():
        _check_single(figures, np.flatnonzero(kept), cells, values, names, column)

    # The rows keep their names, what describes them, and any column that the user names.
    repeats = [twin for each in rows for twin in each.twins[1:]]
    described = [
        factor
        for factor in figures.factors.values()
        if (factor.name in named or not (any(factor is r for r in repeats) or _is_idle(factor)))
        and determines([each.factor.codes for each in rows], factor.codes)
    ]
    described.sort(key=lambda factor: not any(factor is each.factor for each in rows))
    sources = examples(row).repeat(periods)
    keys = {factor.name: factor.at(sources).replace("", None) for factor in described}
    dated = [j for j, factor in enumerate(described) if factor.dates]
    if figures.wide:
        heads = pl.Series(list(figures.columns.values()))
        timed = bool(period_columns(heads.to_list()))
        name = "year" if heads.str.contains(r"^\d{4}$").all() else "period" if timed else "name"
        keys[name], dated = heads[np.tile(np.arange(periods), height)], [len(keys)] * timed
    batch = _batch(list(keys.values()), values.reshape(width, -1).T)

    twins = (twin.at(own) for twin in variables[0].twins if len(variables) == 1)
    fixed = [
        factor.levels[0]
        for factor in figures.factors.values()
        if len(factor.levels) == 1 and not any(unreadable(factor)[:3])
        if factor.says("indicator") or Dimension([factor]).entities
    ]
    tidy = SourceTable(
        headers=[*keys, *names],
        batches=Batches(lambda: [batch]),
        title=table.title or ", ".join(fixed[:2]) or None,
        units={len(keys) + j: unit for j, unit in _units(figures, column, at, names).items()},
        aliases={code: len(keys) + j for codes in twins for j, code in enumerate(codes)},
        categorical=[j for j in range(len(keys)) if j not in dated],
        dates=dated,
        dialect=table.dialect,
        notes=table.notes,
    )
    tidy.keys, tidy.batches.first_row = key_columns(tidy, ()) & {*range(len(keys))}, 1
    flags = [f for f in figures.factors.values() if f.says("flag")][:1]
    marked = sum(int(mask(f.levels.str.contains("^[^A]"))[f.codes[at]].sum()) for f in flags)
    beside = figures.batch.extras.get("flags")
    if flagged := marked + (0 if beside is None else int(beside[at].sum())):
        tidy.note("flags", count=flagged)
    return tidy


def _is_idle(factor: Factor) -> bool:
    return len(factor.levels) == 1 or factor.says("remark", "unit", "scale")


def _description(figures: _Figures, key: Ints) -> Factor:
    """The most readable column that has a value of its own for most codes of the key."""
    fitting = (f for f in figures.factors.values() if 2 * len(f.levels) > key.max() + 1)
    return min((f for f in fitting if determines([key], f.codes)), key=unreadable)


def _names(figures: _Figures, variables: Sequence[Dimension], sources: Ints) -> list[str]:
    """Descriptions, with the unit or the code where two are alike. `sources` has a row of each."""
    names = _description(figures, variables[0].factor.codes).at(sources)
    for each in reversed(variables):
        longer = names + " (" + each.factor.at(sources) + ")"
        names = longer.zip_with(names.is_duplicated(), names)
    return names.to_list()


def _check_single(
    figures: _Figures, at: Ints, cells: Ints, values: Floats, names: list[str], column: Ints
) -> None:
    """Two different figures for one cell are never averaged, and neither is chosen."""
    given, placed = figures.batch.numbers[at], values.reshape(-1, values.shape[2])[cells]
    if (lost := ((given != placed) & ~np.isnan(given)).any(axis=1)).any():
        one, other = at[lost.argmax()], at[examples(cells)[cells[lost.argmax()]]]
        places = [figures.batch.cell(int(row), 0).place for row in (one, other)]
        raise InputError(
            f'"{names[column[one]]}" has different figures for the same observation, in '
            f"{places[0]} and {places[1]}. Remove one, or add a column that tells them apart."
        )


def _units(figures: _Figures, column: Ints, at: Ints | slice, names: list[str]) -> dict[int, str]:
    """Each variable's scale and unit, which must be the same in all its rows."""
    found = {j: [figures.table.unit(next(iter(figures.columns)))] for j in range(len(names))}
    for kind in ("unit", "scale"):
        factors = [f for f in figures.factors.values() if f.says(kind)]
        factors = [f for f in factors if kind == "scale" or not f.says("scale")]
        if not factors:
            continue
        factor = max(factors, key=lambda f: f.levels.str.len_chars().sum())
        pairs = pl.DataFrame({"column": column[at], "level": factor.codes[at]}).unique(
            maintain_order=True
        )
        seen: dict[int, str] = {}
        for j, level in pairs.iter_rows():
            if (unit := factor.levels[level]) and seen.setdefault(j, unit) != unit:
                raise InputError(
                    f'"{names[j]}" is given both in "{seen[j]}" and in "{unit}". Choose one, as in '
                    f'where={{"{factor.name}": "{unit}"}}, or leave it out with where.'
                )
        for j, unit in seen.items():
            if (
                unit.lower() not in ("0", "units")
                and unit != names[j]
                and f"({unit})" not in names[j]
            ):
                found[j].insert(0, f"10^{unit}" if unit.isdecimal() else unit)
    return {j: ", ".join(filter(None, parts)) for j, parts in found.items() if any(parts)}


def _batch(keys: list[pl.Series], values: Floats) -> Batch:
    numbers = np.empty((len(values), len(keys) + values.shape[1]), order="F")
    numbers[:, len(keys) :], flaws = values, {}
    for j, texts in enumerate(keys):
        numbers[:, j] = texts.cast(pl.Float64, strict=False).to_numpy()
        flaws[j] = (np.isnan(numbers[:, j]) & texts.is_not_null().to_numpy()).astype(np.int8)
    return Batch(numbers, np.arange(len(values)), dict(enumerate(keys)), flaws)
