"""Cells of text → numbers, however they are written."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import words
from pcareport.data.batch import CODED, Batch, Flaw, Flaws, factorized, mask
from pcareport.data.sources.forms import Cells
from pcareport.data.table import Style
from pcareport.options.data import DataOptions

_PLAIN = dict(zip("０１２３４５６７８９．，－＋％−–‐‑’", "0123456789.,-+%----'", strict=True))
_CURRENCY = rf"[A-Z]{{0,3}}\p{{Sc}}|{words.pattern('currency')}"
_FLAGS = words.pattern("flags")
_FLAG = rf"([\d:])(?:\s?{_FLAGS}|\s?[(\[]{_FLAGS}[)\]]|\s?[*†‡]+)$"
_ANSWERS = {**dict.fromkeys(words.listed("yes"), 1.0), **dict.fromkeys(words.listed("no"), 0.0)}
_TELLING = (words.listed("yes"), words.listed("no"), ("yes", "no"))
_NUMBER = (
    rf"^'?(?P<sign>[-+(])? ?(?P<currency>{_CURRENCY})? ?(?P<inner>[-+(])? ?"
    r"(?P<digits>[0-9](?:[0-9.,' ]*[0-9])?\.?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    r"(?P<after>[-)])?(?P<suffix> ?[^\d\s().,\x22-][^\d()]{0,11})?(?P<close>\))?$"
)
_WITH_POINT = r"^(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?$"
_WITH_COMMA = r"^(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?$"
AMBIGUOUS = r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$"


@dataclass(frozen=True)
class CellReader:
    """Turns cells into batches."""

    styles: Mapping[int, Style]
    worded: Collection[int]  # columns whose text is kept even if it is all numbers
    repetitive: Collection[int] = ()

    def read(self, cells: Cells) -> Batch:
        frame, flagged = cells.frame, np.zeros(len(cells.frame), np.int32)
        extras = {"flags": flagged} | ({} if cells.lines is None else {"lines": cells.lines})
        if all(type(kind) is pl.Float64 for kind in frame.dtypes):
            return Batch(frame.to_numpy(writable=True), np.arange(len(frame)), extras=extras)
        frame = frame.with_columns(pl.selectors.duration().as_expr() / pl.duration(hours=1))
        texts, columns, kinds = text_columns(frame), frame.columns, frame.dtypes
        blanks = (pl.lit(np.nan).alias(columns[j]) for j in texts)
        numbers = frame.with_columns(blanks).cast(pl.Float64).to_numpy(writable=True)
        # A column that repeats a few names, as a long table's do, is read by its distinct cells.
        few = [j for j in texts if j in self.repetitive and cells.stored is None]
        groups = [{j: texts.pop(j)} for j in few] + [texts] * bool(texts)
        kept, flaws, typed = {}, {}, {}
        for group in groups if len(frame) else ():
            rows: Ints | slice = slice(None)
            if (j := next(iter(group))) in few:
                levels, rows = factorized(group[j])
                group = {j: levels}
            values, found, flags = self._parse(group)
            if cells.stored is not None:
                stored = cells.stored[:, list(group)]
                values, found = np.where(np.isnan(stored), values, stored), found * np.isnan(stored)
            if not np.isnan(values).all():
                numbers[:, list(group)] = values[rows]
            flagged += flags[rows] if flags.any() else 0
            flawed, read = found.sum(axis=0), (~np.isnan(values)).sum(axis=0)
            for k, j in enumerate(group):
                if flawed[k]:
                    flaws[j] = found[:, k].copy()[rows]
                if flawed[k] or not read[k] or j in self.worded:
                    if (text := _tidy(group[j])) is not group[j]:
                        typed[j] = group[j][rows]
                    text = _whole(text, values[:, k])
                    kept[j] = text.cast(CODED)[rows] if j in few else text
        # Long codes do not survive as floats.
        kept |= {
            j: frame.to_series(j).cast(pl.String) for j in self.worded if kinds[j].is_integer()
        }
        return Batch(numbers, np.arange(len(frame)), kept, flaws, typed, extras=extras)

    def _parse(self, texts: Mapping[int, pl.Series]) -> tuple[Floats, Flaws, Ints]:
        """The numbers, why the other cells gave none, and how many of each row had flags."""
        cells, owner = _stacked(list(texts.values()))
        styles = [self.styles.get(j, Style()) for j in texts]
        values, flaws = _plain(cells, styles, owner), np.zeros(len(cells), np.int8)
        rest = np.flatnonzero(np.isnan(values) & mask(cells.is_not_null()))
        # Each distinct text of a column is read once.
        odd = pl.DataFrame({"text": cells[rest], "owner": owner[rest]})
        distinct = odd.unique(maintain_order=True)
        at = odd.join(distinct.with_row_index(), on=odd.columns, maintain_order="left")["index"]
        read = _written(distinct["text"], styles, distinct["owner"].to_numpy())
        values[rest], flaws[rest], flagged = (each[at.to_numpy()] for each in read)
        rows = len(cells) // len(texts)
        counts = np.bincount(rest[flagged] % rows, minlength=rows)
        return values.reshape(-1, rows).T, flaws.reshape(-1, rows).T, counts


def _plain(cells: pl.Series, styles: Sequence[Style], owner: np.ndarray) -> Floats:
    """The cells that hold only a number, in their column's decimal mark."""
    marks = np.array([style.mark for style in styles], object)
    if (marks != ".").any():
        other = cells.set(cells.str.contains(".", literal=True), None)
        other = other.str.replace(",", ".").zip_with(pl.Series((marks == ",")[owner]), other)
        cells = cells.zip_with(pl.Series((marks == ".")[owner]), other)
    values = cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    if (needs_unit := _need_units(styles)).any():
        values[needs_unit[owner] & (values != 0)] = np.nan
    return values


def _need_units(styles: Sequence[Style]) -> Mask:
    """Among percentages or kilograms, a bare number may be on another scale."""
    units = pl.Series([style.unit for style in styles], dtype=pl.String)
    return mask(~units.str.contains(f"^({_CURRENCY})$"))


def _written(
    cells: pl.Series, styles: Sequence[Style], owner: np.ndarray
) -> tuple[Floats, Flaws, Mask]:
    """Read gap marks, answers, and numbers with signs, units or flags."""
    bare = cells.str.replace(_FLAG, "$1")
    folded = bare.str.to_lowercase()
    values = folded.replace_strict(_ANSWERS, default=np.nan).to_numpy(writable=True)
    values[~np.array([style.answers for style in styles])[owner]] = np.nan
    values[mask(folded == "true")], values[mask(folded == "false")] = 1, 0
    odd = np.isnan(values) & ~mask(folded.is_in(words.NUMBER_GAPS))
    flaws = (Flaw.WORD * odd).astype(np.int8)
    if len(rest := np.flatnonzero(odd & _may_be_number(bare))):
        values[rest], flaws[rest] = _formatted(bare[rest], styles, owner[rest])
    return values, flaws, mask(bare != cells) & ~np.isnan(values)


def cell_reader(
    sample: pl.DataFrame, options: DataOptions, worded: Collection[int], usual_mark: str | None
) -> CellReader:
    """Learn each column's style from the first rows. `usual_mark` holds if they show none."""
    texts = text_columns(sample)
    if not texts or not len(sample):
        return CellReader({}, worded)
    cells, owner = _stacked(list(texts.values()))
    plain = mask(cells.cast(pl.Float64, strict=False).is_finite())
    decisive = mask(cells.str.contains(".", literal=True) & ~cells.str.contains(AMBIGUOUS))

    def count(owners: np.ndarray) -> np.ndarray:
        return np.bincount(owners, minlength=len(texts))

    points, bare = count(owner[plain & decisive]), count(owner[plain])
    rest = np.flatnonzero(~plain & mask(cells.is_not_null()))
    folded = cells[rest].str.to_lowercase()
    answers = mask(folded.is_in(list(_ANSWERS)))
    gaps = mask(folded.is_in([*words.NUMBER_GAPS, *map(str.lower, options.missing_values or ())]))
    # A column of nothing but N may be the north.
    said = [count(owner[rest[mask(folded.is_in(each))]]) > 0 for each in _TELLING]
    answered = ((said[0] & said[1]) | said[2]) & (bare + count(owner[rest[~answers & ~gaps]]) == 0)
    rest = rest[_may_be_number(cells[rest])]
    pieces = _pieces(cells[rest].str.replace(_FLAG, "$1")).with_columns(owner=owner[rest])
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
        thousands = mark is not None and bool(grouped[mark][k])
        styles[j] = Style(mark, units.get(k), thousands, bool(answered[k]))
    long = len(sample) > 5000 and len(texts) < 50
    repetitive = [j for j, text in texts.items() if long and 20 * text.n_unique() < len(text)]
    return CellReader(styles, {*worded, *(j for j in styles if styles[j].answers)}, repetitive)


def text_columns(frame: pl.DataFrame) -> dict[int, pl.Series]:
    return {
        j: _as_text(frame.to_series(j))
        for j, kind in enumerate(frame.dtypes)
        if not isinstance(kind, pl.Float64 | pl.Boolean | pl.Duration) and not kind.is_numeric()
    }


def _as_text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.Datetime:
        return column.dt.to_string("%F %T%.f%:z" if column.dtype.time_zone else "%F %T%.f")  # type: ignore[attr-defined]
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary):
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
        .with_columns(money=pl.col("unit").str.contains(f"^({_CURRENCY})$"))
    )
    return {
        owner: unit
        for owner, unit, count, money in counts.iter_rows()
        if count > (0.5 if unit == "%" else 0.9) * numbers[owner] or money
    }


def _formatted(
    cells: pl.Series, styles: Sequence[Style], owner: np.ndarray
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
            needs_unit=_need_units(styles)[owner],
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
