"""`pcareport typology`."""

from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, model_option, outputs_option
from pcareport.commands.options import command, only
from pcareport.methods.typology.options import ClassOptions
from pcareport.options.data import DataOptions
from pcareport.options.model import PCAOptions
from pcareport.options.report import ReportOptions


@command(typology=ClassOptions, analysis=PCAOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
@model_option
def typology(
    path: str, outputs: tuple[Path, ...], model: Path | None, options: dict[str, Any]
) -> None:
    """Sort the rows of a table into classes, and say whether they are natural.

    A CSV output holds each row's class.

    \b
    Examples:
      pcareport typology regions.csv -o kinds.pdf -o classes.csv
      pcareport typology regions.csv --classes 4 --class-name 1=Rural --save-model kinds.json
    """
    fitting, classes = only(options, PCAOptions, DataOptions), only(options, ClassOptions)

    def analyse(data: Any) -> Any:
        return pcareport.pca(data, **fitting).typology(**classes)

    deliver(analyse, path, outputs, options, model)
