"""What the data are, for a title."""

import re

from pcareport.core.matrix import Matrix
from pcareport.data import words
from pcareport.data.model import Dataset
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import fitting, listing, spelled

TITLE = 55  # characters


def own_title(source: Dataset | Matrix) -> str | None:
    """The title found in the file, unless it is an empty word or a remark."""
    title = source.origin.title if isinstance(source, Dataset) else None
    remark = title and title.endswith(".") and len(title.split()) > 7
    return None if not title or remark or words.says(title, "value", "file_word") else title


def subject(source: Dataset | Matrix) -> Text:
    """The file's name, if that says anything; or else the variables."""
    if isinstance(source, Dataset) and source.origin.paths and (name := _named(source.origin.name)):
        return as_text(name)
    labels = [each.label for each in source.variables]
    if len(labels) <= 4 and fitting(labels, TITLE) == len(labels) > 1:
        return listing(labels)
    few = labels[: fitting(labels[: min(3, len(labels) - 2)], TITLE - 25)]
    if all(re.fullmatch(r"\w?\d+|Column \d+", label) for label in few) or len(few[0]) > TITLE:
        return say("A table of {p} variables", p=spelled(len(labels)))
    return say(
        "{few} and {n} other {dated:series|variables}",
        few=as_text(", ".join(few)),
        n=spelled(len(labels) - len(few)),
        dated=isinstance(source, Dataset) and bool(source.time),
    )


def several(header: str | None) -> Text | None:
    """As in "countries", for a column of names whose header says what they are."""
    known = (x for x in words.listed("plurals") if re.fullmatch(_singular(x), header or "", re.I))
    return next(map(say, known), None)


def rows_are(data: Dataset | None, changes: bool) -> Text:
    """What a sentence calls the rows."""
    if not data or data.cluster:
        return say("observations")
    if not (data.time or changes):
        return several(data.id_column) or say("observations")
    periods = "{period:day=days|week=weeks|month=months|quarter=quarters|year=years|other=periods}"
    return say(periods, period=data.conventions.period)


def _singular(plural: str) -> str:
    return re.sub("ies$|s$", "(y|ies|s)?([ _]name)?", plural)


def _named(file: str) -> str | None:
    """ "oecd-better-life.csv" is "OECD better life", and "export (2).csv" is nothing."""
    parts = re.split(r"[\s_-]+", re.sub(r"(\.[A-Za-z]\w{1,7}){1,2}$", "", file).strip())
    telling = re.findall(r"[^\W\d_]{3,}", " ".join(parts))
    if all(words.says(each, "file_word") for each in telling) or len(" ".join(parts)) > TITLE:
        return None
    name = " ".join(each.upper() if each in words.listed("acronyms") else each for each in parts)
    return name[0].upper() + name[1:]
