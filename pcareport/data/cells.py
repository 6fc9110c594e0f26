"""Cells of text → numbers, however they are written."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats
from pcareport.data.batch import Batch, Flaw, Flaws, mask
from pcareport.options.data import DataOptions

# In lower case. These mean a gap in a column of any kind,
GAPS = frozenset(
    {"", ".", "..", "...", "…", ":", "?", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "null", "\\n"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!", "(na)"}
)
# and these among numbers too.
NUMBER_GAPS = (
    GAPS
    | {"-", "--", "---", "–", "—", "−", "x", "*", "**", "(d)", "(x)", "(s)", "none", "missing"}
    | {"nd", "n.d.", "n/d", "k.a.", "b.d.", ": c", ": u", ": z"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}
)

_PLAIN = dict(zip("０１２３４５６７８９．，－＋％−–‐‑’", "0123456789.,-+%----'", strict=True))
CURRENCY_WORDS = r"USD|EUR|GBP|CHF|JPY|CNY|PLN|SEK|NOK|DKK|CZK|INR|Rs\.?|kr\.?|zł"
_CURRENCY = rf"[A-Z]{{0,3}}\p{{Sc}}|{CURRENCY_WORDS}"
_NUMBER = (
    rf"^'?(?P<sign>[-+(])? ?(?P<currency>{_CURRENCY})? ?(?P<inner>[-+(])? ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    r"(?P<after>[-)])?(?P<suffix> ?[^\d\s().,\x22-][^\d()]{0,11})?(?P<close>\))?$"
)
_WITH_POINT = r"^(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$"
_WITH_COMMA = r"^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$"
AMBIGUOUS = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"


@dataclass(frozen=True)
class Style:
    """How a column's numbers are written."""

    mark: str | None = "."  # the decimal mark; None if the table does not show it
    unit: str | None = None  # such as $, % or kg, typed in the cells
    grouped: bool = False  # with marks between the thousands


@dataclass(frozen=True)
class CellReader:
    """Turns frames of cells into batches."""

    styles: Mapping[int, Style]
    worded: Collection[int]  # columns whose text is kept even if it is all numbers
    gaps: tuple[str, ...] = ()  # the user's own missing markers

    def read(self, frame: pl.DataFrame, known: Floats | None = None) -> Batch:
        """`known` holds the cells that a workbook stores as numbers, and NaN elsewhere."""
        columns, kinds = frame.columns, frame.dtypes
        texts, numeric = {}, frame
        if any(type(kind) is not pl.Float64 for kind in kinds):
            texts = text_columns(frame)
            blanks = [pl.Series(columns[j], np.full(len(frame), np.nan)) for j in texts]
            numeric = frame.with_columns(blanks).cast(pl.Float64)
        numbers = numeric.to_numpy(writable=True)
        flaws = {}
        if texts:
            values, found = self._parse(texts)
            if known is not None:
                stored = ~np.isnan(known)
                values, found = np.where(stored, known, values), found * ~stored
            numbers[:, list(texts)] = values
            flaws = {j: found[:, k].copy() for k, j in enumerate(texts) if found[:, k].any()}
            empty = dict(zip(texts, np.isnan(values).sum(axis=0) == len(frame), strict=True))
            texts = {j: texts[j] for j in texts if j in flaws or j in self.worded or empty[j]}
        for j in self.worded:
            if kinds[j].is_integer():  # long codes do not survive as floats
                texts[j] = frame.to_series(j).cast(pl.String)
        texts = {j: _whole(_tidy(text), numbers[:, j]) for j, text in texts.items()}
        return Batch(numbers, np.arange(len(frame)), texts, flaws)

    def _parse(self, texts: Mapping[int, pl.Series]) -> tuple[Floats, Flaws]:
        cells, owner = _stacked(list(texts.values()))
        styles = [self.styles.get(j, Style()) for j in texts]
        point = np.array([style.mark == "." for style in styles])[owner]
        values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
        if not point.all():
            values[~point & mask(cells.str.contains(".", literal=True))] = np.nan
        # Among percentages or kilograms, a bare number may be on another scale.
        needs_unit = np.array([bool(s.unit) and not _is_currency(s.unit) for s in styles])
        values[needs_unit[owner] & (values != 0)] = np.nan
        flaws = np.zeros(len(cells), np.int8)

        rest = np.flatnonzero(np.isnan(values) & mask(cells.is_not_null()))
        folded = cells[rest].str.to_lowercase()
        values[rest[mask(folded == "true")]] = 1
        values[rest[mask(folded == "false")]] = 0
        settled = [*NUMBER_GAPS, "true", "false", *(gap.lower() for gap in self.gaps)]
        rest = rest[~mask(folded.is_in(settled))]
        flaws[rest] = Flaw.WORD
        rest = rest[_may_be_number(cells[rest])]
        if len(rest):
            values[rest], flaws[rest] = _formatted(cells[rest], styles, owner[rest], needs_unit)
        return values.reshape(len(texts), -1).T, flaws.reshape(len(texts), -1).T


def cell_reader(
    sample: pl.DataFrame, options: DataOptions, worded: Collection[int], usual_mark: str | None
) -> CellReader:
    """Learn each column's style from the first rows. `usual_mark` holds if they show none."""
    texts = text_columns(sample)
    if not texts:
        return CellReader({}, worded, options.missing_values or ())
    cells, owner = _stacked(list(texts.values()))
    plain = mask(cells.cast(pl.Float64, strict=False).is_finite())
    decisive = mask(cells.str.contains(".", literal=True) & ~cells.str.contains(AMBIGUOUS))

    def count(owners: np.ndarray) -> np.ndarray:
        return np.bincount(owners, minlength=len(texts))

    points, bare = count(owner[plain & decisive]), count(owner[plain])
    rest = np.flatnonzero(~plain & _may_be_number(cells))
    pieces = _pieces(cells[rest]).with_columns(owner=owner[rest])
    pieces = pieces.filter(pl.col("point") | pl.col("comma"))
    units = _units(pieces, bare + count(pieces["owner"].to_numpy()))
    pieces = pieces.filter(pl.col("unit").is_null() | pl.col("owner").is_in(list(units)))

    def count_where(condition: pl.Expr) -> np.ndarray:
        return count(pieces.filter(condition)["owner"].to_numpy())

    points += count_where(pl.col("point") & ~pl.col("comma"))
    commas = count_where(pl.col("comma") & ~pl.col("point"))
    shared: str | None = usual_mark
    if points.any() != commas.any():
        shared = "." if points.any() else ","
    grouped = {
        ".": count_where(pl.col("digits").str.contains("[,' ]")),
        ",": count_where(pl.col("digits").str.contains("[.' ]"))
        + count(owner[plain & mask(cells.str.contains(".", literal=True))]),
    }
    # 1,631 among numbers such as 870 may be in thousands, whatever the other columns do.
    hundreds = count(owner[mask(cells.str.contains(r"^[1-9]\d\d$"))])
    low = count(owner[mask(cells.str.contains(rf"^[1-9][{shared or '.'}]\d{{3}}$"))])
    doubtful = (hundreds * low > 0) & (shared != usual_mark)
    styles = {}
    for k, j in enumerate(texts):
        own = None if doubtful[k] else shared
        own = "." if points[k] > commas[k] else "," if commas[k] > points[k] else own
        mark = options.decimal or own
        styles[j] = Style(mark, units.get(k), mark is not None and bool(grouped[mark][k]))
    return CellReader(styles, worded, options.missing_values or ())


def text_columns(frame: pl.DataFrame) -> dict[int, pl.Series]:
    return {
        j: _as_text(frame.to_series(j))
        for j, kind in enumerate(frame.dtypes)
        if not isinstance(kind, pl.Float64 | pl.Boolean) and not kind.is_numeric()
    }


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Datetime:
        return column.dt.to_string("%F %T%.f%:z" if column.dtype.time_zone else "%F %T%.f")  # type: ignore[attr-defined]
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.repeat(f"<{column.dtype.base_type()}>", len(column), eager=True)
    return column.cast(pl.String)


def _tidy(text: pl.Series) -> pl.Series:
    if text.str.contains(r"[^!-~ ]|^ | $|  |^$| 00:00:00$").any():
        text = text.str.replace_all(r"[\s\p{Cc}]+", " ").str.strip_chars().str.normalize("NFC")
        return text.str.strip_suffix(" 00:00:00").replace("", None)
    return text


def _whole(text: pl.Series, numbers: Floats) -> pl.Series:
    """1959.0 is 1959 in a key or a label, but 2.000 may be 2000."""
    if np.isnan(numbers).all() or not text.str.contains(r"[.,]0+$").any():
        return text
    short = text.str.replace(r"[.,]0+$", "")
    return short.zip_with(pl.Series(mask(short.cast(pl.Float64, strict=False) == numbers)), text)


def _stacked(columns: Sequence[pl.Series]) -> tuple[pl.Series, np.ndarray]:
    """All cells in one series, so that the work does not grow with the number of columns."""
    cells = pl.concat(columns, rechunk=True).str.strip_chars()
    return cells, np.repeat(np.arange(len(columns), dtype=np.int32), len(columns[0]))


def _may_be_number(cells: pl.Series) -> np.ndarray:
    return mask(cells.str.contains(rf"^\W*({_CURRENCY})?\W*\d") & ~cells.str.contains(r"\d[-/:]\d"))


def _is_currency(unit: str | None) -> bool:
    return bool(pl.Series([unit], dtype=pl.String).str.contains(f"^({_CURRENCY})$")[0])


def _pieces(cells: pl.Series) -> pl.DataFrame:
    """Each cell's digits, sign and unit, and the decimal marks under which it is well formed."""
    plain = cells.str.replace_many(_PLAIN).str.replace_all(r"\s+", " ")
    lead = pl.concat_str("sign", "inner", ignore_nulls=True)
    trail = pl.concat_str("after", "close", ignore_nulls=True)
    signs = lead + "|" + trail
    sound = signs.is_in(["|", "+|", "-|", "|-", "(|)"])
    return (
        plain.str.extract_groups(_NUMBER)
        .struct.unnest()
        .select(
            "digits",
            power=pl.col("power").fill_null(""),
            sign=pl.when(signs.is_in(["|", "+|"])).then(1.0).otherwise(-1.0),
            unit=pl.concat_str("currency", "suffix", ignore_nulls=True)
            .str.strip_chars()
            .replace("", None),
            attached=pl.col("suffix").str.contains(r"^\p{L}").fill_null(False),
            point=(sound & pl.col("digits").str.contains(_WITH_POINT)).fill_null(False),
            comma=(sound & pl.col("digits").str.contains(_WITH_COMMA)).fill_null(False),
        )
    )


def _units(pieces: pl.DataFrame, numbers: np.ndarray) -> dict[int, str]:
    """Each column's commonest symbol, or the word that follows nearly all of its numbers."""
    counts = (
        pieces.filter(pl.col("unit").is_not_null() & ~pl.col("attached"))
        .group_by("owner", "unit")
        .len()
        .sort("len", "unit")
        .unique("owner", keep="last")
    )
    return {
        owner: unit
        for owner, unit, count in counts.iter_rows()
        if count > (0.5 if unit == "%" else 0.9) * numbers[owner] or _is_currency(unit)
    }


def _formatted(
    cells: pl.Series, styles: Sequence[Style], owner: np.ndarray, needs_unit: np.ndarray
) -> tuple[Floats, Flaws]:
    """Read cells that hold more than a plain number."""
    mark, unit, point, comma = pl.col("mark"), pl.col("unit"), pl.col("point"), pl.col("comma")

    def value(decimal: str) -> pl.Expr:
        digits = pl.col("digits").str.replace_all(rf"[^\d{decimal}]", "").str.replace(",", ".")
        return (digits + pl.col("power")).cast(pl.Float64, strict=False) * pl.col("sign")

    unsure = mark.is_null() & ~pl.col("digits").str.contains(AMBIGUOUS)
    in_unit = unit.eq_missing(pl.col("usual")) | (unit.is_null() & ~pl.col("needs_unit"))
    symbol = unit.is_null() | unit.str.contains(f"^({_CURRENCY}|%)$")
    read = (
        _pieces(cells)
        .with_columns(
            mark=pl.Series([style.mark for style in styles], dtype=pl.String)[owner],
            usual=pl.Series([style.unit for style in styles], dtype=pl.String)[owner],
            needs_unit=needs_unit[owner],
        )
        .select(
            value=pl.when(in_unit & point & ((mark == ".") | unsure))
            .then(value("."))
            .when(in_unit & comma & ((mark == ",") | unsure))
            .then(value(",")),
            flaw=pl.when(~(point | comma))
            .then(Flaw.WORD.value)
            .when(symbol | in_unit)
            .then(Flaw.MISFIT.value)
            .otherwise(Flaw.FIGURE.value),
        )
    )
    values = read["value"].to_numpy()
    return values, (read["flaw"].to_numpy() * np.isnan(values)).astype(np.int8)
