"""`pcareport pcr`."""

from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, model_option, outputs_option
from pcareport.commands.options import command, only
from pcareport.errors import InputError
from pcareport.methods.regression.options import RegressionOptions
from pcareport.options.data import DataOptions
from pcareport.options.report import ReportOptions


@command(analysis=RegressionOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
@model_option
def pcr(path: str, outputs: tuple[Path, ...], model: Path | None, options: dict[str, Any]) -> None:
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
    if model and options.get("horizon"):
        raise InputError("A forecast is refitted on each new table, so it has no model to save.")
    chosen = only(options, RegressionOptions, DataOptions)
    deliver(lambda data: pcareport.pcr(data, **chosen), path, outputs, options, model)
