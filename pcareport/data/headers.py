"""What a column's name says about it. Its values must agree before it is believed."""

import re
import unicodedata
from collections.abc import Sequence

from pcareport.options.data import DataOptions

_YEAR = "year|yr|fyear|fy|jahr|année|annee|año|ano|anno|rok|jaar|år|год|рік|연도|년도|年|年份"
_DATE = "date|sasdate|datadate|datum|fecha|data|дата|period|periode|période|time period|yyyymm"
_ENTITY = "firm|company|country|state|region|district|county|province|municipality|sector|entity"
_CODE = (
    "id|code|kod|codigo|código|identifier|fips|statefip|zip|zipcode|postcode|iso|naics|sic|nace|"
    "isic|gvkey|permno|cusip|cik|ein|psu|geoid|hhid|pid|idcode|countrycode|ccode"
)
_AMOUNT = r".*\b(per|a|hours)\b|.+ (last|this|next|prior|previous) "  # as in "Sales last year"

YEAR = re.compile(rf"(?!{_AMOUNT})(.* )?({_YEAR})( .*)?")
DATE = re.compile(rf"(.* )?({_DATE})( .*)?|time|month|quarter|ym|yq")
# The date of the observation, as against a date of birth or of founding.
TIME = re.compile(
    rf"((fiscal|financial|calendar|survey|observation|reference|report|trade) )?({_YEAR}|{_DATE})"
    r"( (id|code|end))?|t|wave|round|time|timestamp|datetime|month|quarter|week|day|ym|yq"
)
PERIOD = re.compile("t|time|period|wave|round")  # counted from 0 or 1
QUARTER = re.compile("quarter|qtr|q|quartal|trimestre|kwartał")
MONTH = re.compile("month|mon|monat|mois|mes|miesiąc")
DAY = re.compile("day|tag|jour")
CODE = re.compile(
    rf"(.* )?({_CODE})( ?\d)?|(id|code|kod) .*|({_ENTITY})( ?(id|no|nr|num|number))?|"
    r"(household|school|bank|plant|account|case|serial) ?(id|no|nr)|"
    r"(unit|individual|subject|person|respondent|participant|patient)( ?(id|no|nr))?"
)
STUB = re.compile(rf"{_YEAR}|quarter|month|period|wave|{CODE.pattern}")  # never measurements
ROW_NUMBER = re.compile(r"|no|nr|n°|№|lp|l p|s no|obs|row|rownames|row number|unnamed \d+")
COUNTER = re.compile("n|i|index|number|num|observation|case|seq|level 0")
OLD_INDEX = ("index", "level_0")  # as pandas writes them; "Index" may be a price index
LABEL = re.compile(rf"(.* )?(name|label|ticker|{_ENTITY}|{_CODE}|{_YEAR}|{_DATE})")

_KEYS = (YEAR, DATE, TIME, PERIOD, QUARTER, MONTH, DAY, CODE, ROW_NUMBER, COUNTER)
_ANY = re.compile("|".join(each.pattern for each in _KEYS))
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|[\s_.,:;/()\[\]#-]+")


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("\ufeff", "").split())


def says(pattern: re.Pattern[str], name: str) -> bool:
    """Whether the words of a name, however they are joined, match the pattern."""
    return bool(pattern.fullmatch(" ".join(_BREAKS.sub(" ", name).lower().split())))


def key_columns(names: Sequence[str], options: DataOptions) -> set[int]:
    """The columns that may identify rows, so that 007 must stay 007 in them."""
    named = {options.id, options.time, options.cluster, options.group, *(options.where or ())}
    # A wide table's names differ mostly in their digits.
    shapes = re.sub(r"\d+", "0", "\n".join(names)).split("\n")
    telling = {shape for shape in set(shapes) if says(_ANY, shape)}
    return {j for j, name in enumerate(names) if name in named or shapes[j] in telling}
