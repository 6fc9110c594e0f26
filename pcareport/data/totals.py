"""Total rows and aggregates, which would dwarf the observations that they add up."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from pcareport.arrays import Floats, Ints, Mask
from pcareport.data import headers
from pcareport.data.batch import Batch, mask
from pcareport.data.dates import are_dates
from pcareport.data.model import Note
from pcareport.data.profile import Profile, profile_batch, profile_table
from pcareport.data.table import Table

_TOTAL = (
    "totals?|sum|summe|gesamt|insgesamt|razem|ogółem|suma|totale|totaal|celkem|итого|всего|"
    "합계|合計|合计"
)
# A row's name is one of these, and so it is
_NAMES = {
    # a total,
    "certain": r"(grand |sub[- ]?)totals?|world|euro ?(area|zone)\b.*|european union\b.*|"
    r"(eu|ea)[- ]?\d\d([_ ].*)?|oecd([- ]+(total|average|members))|owid_(wrl|eur|asi|afr)",
    # a total, unless it stands alone among other rows, as the firm Total may,
    "likely": _TOTAL,
    # a summary if it ends the table,
    "closing": r"average|mean|median|overall|all|all \w+|std\.? ?dev\.?|min|max",
    # or a total if the numbers agree.
    "possible": rf"({_TOTAL})\b.*|.*\b({_TOTAL})",
}
# The World Bank's codes for regions, income groups and lending groups.
_AGGREGATES = (
    "AFE AFW ARB CEB CSS EAP EAR EAS ECA ECS EMU EUU FCS HIC HPC IBD IBT IDA IDB IDX INX LAC LCN "
    "LDC LIC LMC LMY LTE MEA MIC MNA NAC NOC OEC OED OSS PRE PSS PST SAS SSA SSF SST TEA TEC TLA "
    "TMN TSA TSS UMC WLD"
)
_COUNTRY_CODE = re.compile(r"country|iso|economy|ref_area|^code$|^location$", re.IGNORECASE)
_TOLERANCE = 2e-3  # published totals differ from the sum of their rounded parts


@dataclass(frozen=True)
class _Suspects:
    named: pl.DataFrame  # row, column, text, label, kind, adds_up, before (rows before it)
    rows: int
    sums: Floats
    first: Batch
    last: Batch

    def merge(self, later: "_Suspects") -> "_Suspects":
        named = pl.concat([self.named, later.named.with_columns(pl.col("before") + self.rows)])
        with np.errstate(all="ignore"):
            sums = self.sums + later.sums
        return _Suspects(named, self.rows + later.rows, sums, self.first, later.last)


@dataclass(frozen=True)
class _Spread:
    """Of each amount, in some of the rows."""

    count: Floats
    sum: Floats
    squares: Floats
    most: Floats
    least: Floats

    def merge(self, later: "_Spread") -> "_Spread":
        sums = self.count + later.count, self.sum + later.sum, self.squares + later.squares
        return _Spread(*sums, np.fmax(self.most, later.most), np.fmin(self.least, later.least))


def profile_without_totals(table: Table, chosen_by: list[int]) -> tuple[Profile, list[Note]]:
    """Drop total rows, and profile the rest. Totals are sought on the profile's own pass.

    `chosen_by` are the columns of `where`, whose values are wanted whatever they are.
    """
    if table.reader is None:  # an array of numbers
        return profile_table(table), []
    amounts = np.ones(len(table.names), bool)
    amounts[list(table.keys)] = False
    coded = {j for j, name in enumerate(table.names) if _COUNTRY_CODE.search(name)}
    watched = {0, *table.keys}

    def summarize(batch: Batch) -> tuple[Profile, _Suspects]:
        return profile_batch(watched, batch), _suspects(chosen_by, coded, amounts, batch)

    profile, found = table.batches.fold(
        summarize, lambda a, b: (a[0].merge(b[0]), a[1].merge(b[1]))
    )
    worded = [j for j in sorted(profile.strays) if j not in chosen_by]
    notes = _drop(table, profile, found, worded, amounts & profile.numeric & profile.varies)
    return profile_table(table) if notes else profile, notes


def _drop(
    table: Table, profile: Profile, found: _Suspects, worded: list[int], amounts: Mask
) -> list[Note]:
    kind, alike = pl.col("kind"), pl.len().over("column", "text")
    after = found.rows - 1 - pl.col("before")
    closes = after < pl.col("row").rank("dense", descending=True)
    opens = pl.col("before") == 0
    several_codes = pl.col("text").n_unique().over("column", "kind")
    naming = _naming_columns(table, profile, worded) if len(found.named) else []
    names_rows = pl.col("column").is_in(naming)
    named = found.named.filter(2 * pl.len().over("column") <= found.rows).filter(
        pl.col("adds_up")
        | (kind == "aggregate") & ((pl.col("text") == "WLD") | (several_codes > 2))
        | (kind == "certain") & (names_rows | closes & (alike == 1))
        | (kind == "likely") & ((closes | opens) & (alike == 1) | names_rows & (alike > 1))
        | (kind == "closing") & closes & (alike == 1) & names_rows
    )
    named = _borne_out(table, named, amounts, found.rows)
    labels = dict(named.select("row", "label").sort("row").iter_rows())
    for edge in (found.first, found.last):
        others = np.where(np.isfinite(found.sums), found.sums, np.nan) - edge.numbers[0]
        if found.rows > 4 and _adds_up(edge.numbers[0], others, amounts):
            label = edge.text(worded[0])[0] if worded else None
            labels.setdefault(int(edge.rows[0]), label or edge.cell(0, 0).place)
    if not labels:
        return []
    rows = np.array(list(labels))
    table.batches.apply(lambda batch: batch.keep(~np.isin(batch.rows, rows)))
    code = "aggregates" if "aggregate" in named["kind"] else "totals"
    examples = sorted(dict.fromkeys(labels.values()), key=lambda label: label != "World")
    facts = {"count": len(rows), "labels": examples[:20], "distinct": len(examples)}
    return [Note(code, facts, loss=True)]


def _borne_out(table: Table, named: pl.DataFrame, amounts: Mask, rows: int) -> pl.DataFrame:
    """Without a panel's firm named Total, or a person named Max: their numbers must agree."""
    for (column, text), alike in named.group_by("column", "text"):
        extreme = text.lower().rstrip(":*.") in ("min", "max")
        repeated = alike["kind"][0] == "likely" and len(alike) > 1
        if not (extreme or repeated) or alike["adds_up"].any() or not amounts.any():
            continue
        own = _spread(table, amounts, alike["row"].to_numpy(), invert=False)
        rest = _spread(table, amounts, named["row"].to_numpy(), invert=True)
        with np.errstate(all="ignore"):
            if extreme:
                bound = rest.most if "max" in text.lower() else rest.least
                agrees = np.isclose(own.sum, bound, rtol=0.02, atol=0)
            else:
                parts = rest.sum / own.sum
                if np.isclose(parts, 1, rtol=0, atol=0.01).any():
                    continue  # the other columns are ratios
                # The parts may be incomplete, or be listed at several levels.
                agrees = (parts > 0) & (parts < 1.05)
                agrees |= np.isin(parts.round(1), (2, 3, 4)) & (own.most > rest.most)
                if alike["before"].is_in([0, rows - 1]).any():  # a total of rates is their mean
                    mean = rest.sum / rest.count
                    deviation = np.sqrt(rest.squares / rest.count - mean**2)
                    agrees |= np.abs(own.sum / own.count - mean) < deviation / 4
        if 2 * agrees.sum() <= np.count_nonzero(own.count):
            named = named.filter((pl.col("column") != column) | (pl.col("text") != text))
    return named


def _spread(table: Table, amounts: Mask, rows: Ints, invert: bool) -> _Spread:
    def summarize(batch: Batch) -> _Spread:
        x = batch.numbers[np.isin(batch.rows, rows, invert=invert)][:, amounts]
        with np.errstate(all="ignore"):
            sums = [np.nansum(each, axis=0) for each in (~np.isnan(x), x, x * x)]
        return _Spread(*sums, *(f.reduce(x, initial=np.nan) for f in (np.fmax, np.fmin)))

    return table.batches.fold(summarize, _Spread.merge)


def _naming_columns(table: Table, profile: Profile, worded: list[int]) -> list[int]:
    """The columns that name the rows. In a column of classes, "Euro area" is no aggregate."""
    codes = [j for j in table.keys if headers.says(headers.CODE, table.headers[j])]
    distinct = {j: profile.sample[j].n_unique() for j in [*worded, *codes] if j in profile.sample}
    dated = {j for j in distinct if are_dates(profile.sample[j], numbers_too=False)}
    most = max((count for j, count in distinct.items() if j not in dated), default=0)
    return [j for j in worded if distinct[j] >= max(0.7 * most, min(5, profile.rows))]


def _suspects(skipped: list[int], coded: set[int], amounts: Mask, batch: Batch) -> _Suspects:
    worded = [j for j in sorted(batch.flaws) if j not in skipped]
    schema = {"before": pl.Int64, "column": pl.Int64, "text": pl.String, "kind": pl.String}
    named = pl.concat(
        [pl.DataFrame(schema=schema), *(_named(batch, j, j in coded) for j in worded)]
    )
    at = named["before"].to_numpy()
    labels = batch.text(worded[0])[at] if worded else named["text"]
    named = named.with_columns(
        row=batch.rows[at],
        label=pl.when(pl.col("kind") == "aggregate").then(labels).otherwise("text"),
        adds_up=np.isin(at, _subtotals(batch.numbers, np.unique(at), amounts)),
    )
    with np.errstate(all="ignore"):
        sums = np.where(amounts, np.ones(len(batch)) @ batch.numbers, 0)
        gappy = np.isnan(sums) & amounts
        sums[gappy] = np.nansum(batch.numbers[:, gappy], axis=0)
    return _Suspects(
        named, len(batch), sums, batch.take(np.array([0])), batch.take(np.array([len(batch) - 1]))
    )


def _named(batch: Batch, column: int, coded: bool) -> pl.DataFrame:
    def matches(pattern: str) -> str:
        return rf"(?i)^({pattern})[:*.]?$"

    text = batch.text(column)
    codes = _AGGREGATES.split() if coded else []
    is_code = pl.col("text").is_in(codes)
    found = text.str.contains(matches("|".join(_NAMES.values())))
    at = np.flatnonzero(mask(found | text.is_in(codes) if coded else found))
    kinds = [pl.when(is_code).then(pl.lit("aggregate"))] + [
        pl.when(pl.col("text").str.contains(matches(pattern))).then(pl.lit(kind))
        for kind, pattern in _NAMES.items()
    ]
    frame = pl.DataFrame({"before": at, "column": np.full(len(at), column), "text": text[at]})
    return frame.with_columns(kind=pl.coalesce(kinds))


def _subtotals(numbers: Floats, suspects: np.ndarray, amounts: Mask) -> list[int]:
    """The suspects that add up the rows just above them, just below them, or all the others."""
    if not 0 < len(suspects) <= 5000:
        return []
    with np.errstate(all="ignore"):
        runs = [run[k > 0 :] for k, run in enumerate(np.split(numbers, suspects))]
        sums = [np.nansum(run, axis=0) for run in runs]
        everything = np.sum(sums, axis=0)
    return [
        row
        for k, row in enumerate(suspects.tolist())
        if any(_adds_up(numbers[row], total, amounts) for total in (*sums[k : k + 2], everything))
    ]


def _adds_up(row: Floats, sums: Floats, amounts: Mask) -> bool:
    """Whether the row equals the sums in at least two columns and half of them. Ratios do not."""
    compared = amounts & np.isfinite(row) & ((row != 0) | (sums != 0))
    equal = np.isclose(sums[compared], row[compared], rtol=_TOLERANCE, atol=0).sum()
    return bool(equal >= max(2, compared.sum() / 2))
