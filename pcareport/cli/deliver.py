"""What every analysis command ends with: a summary on the screen, or reports in files."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import click

from pcareport import output
from pcareport.cli.options import only
from pcareport.options.report import ReportOptions

if TYPE_CHECKING:
    from pcareport.report import Report

outputs_option = click.option(
    "-o",
    "--output",
    "outputs",
    type=Path,
    multiple=True,
    metavar="FILE",
    help="Write a file, in the format of its extension: "
    f"{', '.join(output.FORMATS)}. May be repeated. Without it, a summary is printed.",
)


class Result(Protocol):
    def summary(self) -> str: ...

    def report(self, **options: Any) -> "Report": ...


def deliver(
    analyse: Callable[[], Result],
    source: str | None,
    outputs: Sequence[Path],
    options: Mapping[str, Any],
) -> None:
    """Check the outputs first, so that no analysis is wasted on a file that cannot be written."""
    output.check(outputs, [Path(source)] if source else [])
    result = analyse()
    if not outputs:
        # In UTF-8 whatever the console's code page, which may lack the users' own letters.
        click.echo(str(result.summary()).rstrip("\n").encode())
        return
    result.report(**only(options, ReportOptions)).save(*outputs)
    for path in outputs:
        logging.getLogger("pcareport").info("Wrote %s", path)
