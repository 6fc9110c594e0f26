"""`pcareport index`."""

from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, outputs_option
from pcareport.commands.options import command, only
from pcareport.methods.ranking.options import IndexOptions
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions
from pcareport.options.report import ReportOptions


@command(index=IndexOptions, analysis=PCAOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
def index(path: str, outputs: tuple[Path, ...], options: dict[str, Any]) -> None:
    """Rank the rows of a table by a composite index.

    Say which way is up, with --good and --bad or with a --concept. A CSV output holds the full
    ranking.

    \b
    Examples:
      pcareport index regions.csv --component PC1 --good income --bad unemployment
      pcareport index regions.csv --concept "Wealth=income,-poverty" --component Wealth -o rank.pdf
      pcareport index panel.csv --where year=2024 --keep 1 --good income -o ranks.csv
    """
    fitting, ranking = only(options, PCAOptions, DataOptions), only(options, IndexOptions)
    deliver(lambda data: pcareport.pca(data, **fitting).index(**ranking), path, outputs, options)
