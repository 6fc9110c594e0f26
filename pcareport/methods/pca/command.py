"""`pcareport pca`."""

from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, model_option, outputs_option
from pcareport.commands.options import command, only
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions
from pcareport.options.report import ReportOptions


@command(analysis=PCAOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
@model_option
def pca(path: str, outputs: tuple[Path, ...], model: Path | None, options: dict[str, Any]) -> None:
    """Find, test and name the principal components of a table.

    TABLE is a CSV, Excel, Parquet, Stata, SPSS or SAS file, a folder of CSV or Parquet files, or
    "-" for standard input.

    \b
    Examples:
      pcareport pca firms.xlsx
      pcareport pca firms.xlsx -o firms.pdf -o firms.html --name PC1="Production efficiency"
      pcareport pca firms.xlsx --concept "Efficiency=margin,-unit_cost" -o firms.pdf
      pcareport pca firms.xlsx --config report.toml -o firms.pdf
    """
    chosen = only(options, PCAOptions, DataOptions)
    deliver(lambda data: pcareport.pca(data, **chosen), path, outputs, options, model)
