"""`pcareport tensor`."""

from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport.commands.deliver import deliver, outputs_option
from pcareport.commands.options import command, only
from pcareport.methods.tensor.options import TensorOptions
from pcareport.options.data import DataOptions
from pcareport.options.report import ReportOptions


@command(analysis=TensorOptions, data=DataOptions, report=ReportOptions)
@click.argument("path", metavar="TABLE")
@outputs_option
def tensor(path: str, outputs: tuple[Path, ...], options: dict[str, Any]) -> None:
    """Find the components of a panel: entities × indicators × periods.

    TABLE has a row for each entity and period. Their columns are recognised, or given with
    --cluster and --time.

    \b
    Examples:
      pcareport tensor panel.csv
      pcareport tensor panel.csv --cluster firm --time year --preprocess log -o panel.pdf
    """
    chosen = only(options, TensorOptions, DataOptions)
    deliver(lambda data: pcareport.tensor_pca(data, **chosen), path, outputs, options)
