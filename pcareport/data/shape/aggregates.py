"""Known aggregates, such as the euro area, among rows or columns that are countries or states."""

import polars as pl

from pcareport.arrays import Mask
from pcareport.data import words


def among_places(header: str, names: pl.Series) -> Mask:
    """Which of these names are of aggregates. `header` is what the table calls them all."""
    distinct = names.drop_nulls().unique()
    sure, codes = (words.are(distinct, kind) for kind in ("aggregate", "aggregate_code"))
    if distinct.filter(~codes).str.contains(r"(?i)^e[au]\d+$").any():
        codes[:] = False  # EA19 is one of a series, such as enumeration areas
    known = sure | codes | words.are(distinct, "aggregate_name")
    countries = any(words.says(word, "country") for word in [header, *header.split()[:1]])
    countries |= bool(sure.any() or codes.sum() > 2 or words.are_countries(distinct.filter(~known)))
    # A table of continents is about continents.
    found = known if countries and 2 * known.sum() <= len(distinct) else sure
    found = found & (2 * found.sum() <= len(distinct))
    if words.are(distinct, "us_state").sum() > max(10, len(distinct) / 2):
        found = words.are(distinct, "us_region")
    return names.is_in(distinct.filter(found).implode()).fill_null(False).to_numpy()
