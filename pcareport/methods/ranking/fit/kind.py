"""Which question the rows ask of an index: who is where, how they are spread, or what is new."""

from pcareport.data import words
from pcareport.data.model import Dataset
from pcareport.errors import InputError
from pcareport.methods.ranking.options import IndexOptions, Kind

MOST_CODES = 300


def kind_of(data: Dataset, options: IndexOptions) -> Kind:
    series = bool(data.time and not data.cluster)
    if not series and (options.kind == "series" or options.previous):
        raise InputError(
            "An index over time needs one row for each date. Name the dates in time, and choose "
            "one entity of a panel with where."
        )
    if options.previous and options.kind not in (None, "series"):
        raise InputError(f"previous explains the revisions of a series, not of a {options.kind}.")
    if options.kind or series:
        return options.kind or "series"
    return "distribution" if _is_nameless(data, options) else "ranking"


def _is_nameless(data: Dataset, options: IndexOptions) -> bool:
    """Whether the rows go by their numbers, by a survey's codes, or by more codes than anyone
    knows by heart."""
    count = len(data.cluster.levels) if data.cluster and data.time else data.n_rows
    column = data.cluster.column if data.cluster and data.time else data.id_column
    numbered = not column or words.says(column, "row_number")
    survey = options.members or data.strata or any(each.category for each in data.variables)
    return not data.named_rows and bool(numbered or survey or count > MOST_CODES)
