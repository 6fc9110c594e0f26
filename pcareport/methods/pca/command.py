"""`pcareport pca`."""

from typing import Any

import pcareport
from pcareport.commands.deliver import analysis
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions


@analysis(analysis=PCAOptions, data=DataOptions)
def pca(table: Any, **options: Any) -> Any:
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
    return pcareport.pca(table, **options)
