"""What every analysis command ends with: a summary on the screen, or reports in files."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from pcareport import output
from pcareport.commands.options import only
from pcareport.errors import InputError
from pcareport.options.report import ReportOptions


def output_option(help: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "-o", "--output", "outputs", type=Path, multiple=True, metavar="FILE", help=help
    )


outputs_option = output_option(
    f"Write a file, in the format of its extension: {', '.join(output.FORMATS)}. May be repeated. "
    "Without it, a summary is printed."
)
model_option = click.option(
    "--save-model",
    "model",
    type=Path,
    metavar="FILE.json",
    help='Save the fitted model, for "pcareport score".',
)


def deliver(
    analyse: Callable[[], Any],
    source: str | None,
    outputs: Sequence[Path],
    options: Mapping[str, Any],
    model: Path | None = None,
) -> None:
    """Check the outputs first, so that no analysis is wasted on a file that cannot be written."""
    inputs = [Path(source).expanduser()] if source else []
    output.check(outputs, inputs)
    if model:
        output.check_model(model, inputs)
        if model.resolve() in map(Path.resolve, outputs):
            raise InputError(f'"{model}" cannot be both a report and the model.')
    result = analyse()
    files: dict[Path, output.Content] = {}
    if outputs:
        files |= result.report(**only(options, ReportOptions)).files(*outputs)
    else:
        # In UTF-8 whatever the console's code page, which may lack the users' own letters.
        click.echo(str(result.summary()).rstrip("\n").encode())
    if model:
        files[model.expanduser()] = result.to_json()
    output.write(files, inputs)
    tell_written(*outputs, *filter(None, [model]))


def tell_written(*paths: Path) -> None:
    for path in paths:
        logging.getLogger("pcareport").info("Wrote %s", path)
