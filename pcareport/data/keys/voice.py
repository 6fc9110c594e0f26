"""How labels read in sentences and figures: "Dec 2008" for 2008-12-01, and "state 29" for 29."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from pcareport.data import words
from pcareport.data.batch import mask
from pcareport.data.model import Frequency

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905


@dataclass(frozen=True)
class Voice:
    coded_by: str | None = None  # the column of the rows' or entities' codes, if they have no names
    dates: Mapping[str, str] = field(default_factory=dict)  # by the way that labels write them

    def __call__(self, label: str) -> str:
        if label in self.dates:
            return self.dates[label]
        for space in re.finditer(" ", label) if self.dates else ():
            if date := self.dates.get(label[space.end() :]):
                entity = self.entity(label[: space.start()])
                return f"{entity} in {date}" if self.coded_by else f"{entity} {date}"
        return self.entity(label)

    def entity(self, name: str) -> str:
        bare = self.coded_by and not any(map(str.isalpha, name.partition(" (")[0]))
        return f"{self.coded_by} {name}" if bare else name


def are_codes(texts: pl.Series) -> bool:
    """Whether most of these labels tell a reader nothing, as 1047, HH00123 and Case 7 do."""
    codes = mask(texts.str.contains(r"^\P{L}*$|^\S*(\d\S*){3}$"))
    return bool(2 * (codes | words.are(texts, "numbered_row")).sum() > texts.count())


def spoken_dates(printed: Sequence[str], frequency: Frequency | None, column: str) -> list[str]:
    """At their own frequency. Periods that are mere numbers get their column's name."""
    months = frequency.length if frequency and frequency.unit == "month" else 0

    def spoken(text: str) -> str:
        if re.fullmatch(r"\d{1,3}", text):
            return f"{column} {text}"
        if not re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])(-\d\d)?", text):
            return text
        day = datetime.date.fromisoformat(f"{text}-01"[:10])
        if months and months % 12 == 0:
            return str(day.year)
        if months == 3:
            return f"{day.year}Q{(day.month + 2) // 3}"
        month = f"{_MONTHS[day.month - 1]} {day.year}"
        return month if months or len(text) < 10 else f"{day.day} {month}"

    try:
        found = list(map(spoken, printed))
    except ValueError:  # written by a date_format of the user's
        return list(printed)
    return found if len(set(found)) == len(set(printed)) else list(printed)
