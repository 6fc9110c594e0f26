"""pandas, imported when it is first used. The path from a file to a report does without it."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["pd"]

if TYPE_CHECKING:
    import pandas as pd
else:

    class _Pandas:
        def __getattr__(self, name):
            return getattr(import_module("pandas"), name)

    pd = _Pandas()
