"""`pcareport pcr`."""

from collections.abc import Mapping
from typing import Any

import pcareport
from pcareport.commands.deliver import analysis
from pcareport.errors import InputError
from pcareport.methods.regression.options import RegressionOptions
from pcareport.options.data import DataOptions


def _no_forecast(options: Mapping[str, Any]) -> None:
    if options.get("horizon"):
        raise InputError("A forecast is refitted on each new table, so it has no model to save.")


@analysis(models=_no_forecast, analysis=RegressionOptions, data=DataOptions)
def pcr(table: Any, **options: Any) -> Any:
    """Regress a column on the principal components of the others.

    This is the remedy for predictors that move together, which make ordinary coefficients
    unstable. TABLE is any file that "pcareport pca" reads.

    \b
    Examples:
      pcareport pcr firms.xlsx --target profit
      pcareport pcr firms.xlsx --target profit --controls region -o profit.pdf
      pcareport pcr firms.xlsx --target profit --keep 0.85 -o profit.docx -o profit.xlsx
      pcareport pcr counties.csv --target crime --absorb county,year
      pcareport pcr quarters.csv --target gdp --horizon 4 -o forecast.pdf
    """
    return pcareport.pcr(table, **options)
