"""`pcareport index`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, model_option, outputs_option
from pcareport.commands.options import command, only
from pcareport.methods.ranking.options import IndexOptions
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions
from pcareport.options.report import ReportOptions


@command(index=IndexOptions, analysis=PCAOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
@model_option
def index(
    path: str, outputs: tuple[Path, ...], model: Path | None, options: dict[str, Any]
) -> None:
    """Build a composite index: a ranking, a wealth index, or an index over time.

    Say which way is up, with --good and --bad or with a --concept. A CSV output holds every
    row's result.

    \b
    Examples:
      pcareport index regions.csv --good income --bad unemployment -o ranking.pdf
      pcareport index survey.dta --categorical floor,water --good fridge --group area -o wealth.dta
      pcareport index monthly.csv --good output --previous may.json --save-model june.json
    """
    reading, members = DataOptions.among(options), options.get("members")
    if members and not reading.columns and members not in (excluded := reading.exclude or ()):
        reading = replace(reading, exclude=(*excluded, members))

    def analyse(table: Any) -> "pcareport.IndexResult":
        from pcareport.inputs import tell
        from pcareport.methods.ranking.fit.prepare import every_row

        tell((data := every_row(table, reading)).notes)
        return pcareport.pca(data, **only(options, PCAOptions)).index(**only(options, IndexOptions))

    deliver(analyse, path, outputs, options, model)
