"""Options that say what the data are."""

from dataclasses import dataclass

from pcareport.options import forms
from pcareport.options.declare import Options, option


@dataclass(frozen=True, kw_only=True)
class DataOptions(Options):
    columns: tuple[str, ...] | None = option(forms.COLUMNS, "Analyse these columns only.")
