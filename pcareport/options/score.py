"""Options for scoring new rows on a model."""

from copy import copy
from dataclasses import dataclass, fields, make_dataclass

from pcareport.options import forms
from pcareport.options.data import DataOptions
from pcareport.options.declare import Options, accepts, option
from pcareport.options.keywords import ReadingKeywords


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(Options):
    extrapolate: bool = option(
        forms.SWITCH,
        "Score values that lie so far from the fitted ones that their unit seems to differ.",
        default=False,
    )


class ScoreKeywords(ReadingKeywords, total=False):
    extrapolate: bool


# The data options that a new table may need. The model settles the rest.
ReadingOptions: type[Options] = make_dataclass(
    "ReadingOptions",
    [
        (each.name, each.type, copy(each))
        for each in fields(DataOptions)
        if each.name in ReadingKeywords.__annotations__
    ],
    bases=(Options,),
    frozen=True,
    kw_only=True,
)

takes_new_rows = accepts(ScoreOptions, ReadingOptions)
