"""`pcareport score`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from pcareport import output
from pcareport.commands.deliver import files_read, output_option, source, tell_written
from pcareport.commands.options import Command
from pcareport.errors import InputError
from pcareport.options.score import ReadingOptions, ScoreOptions


@click.command(
    cls=Command,
    sets={"scoring": ScoreOptions, "data": ReadingOptions},
    params=[
        output_option("Write .csv, .xlsx, .dta or .sav. Without it, CSV goes to standard output.")
    ],
)
@click.argument("model", type=Path)
@click.argument("path", metavar="TABLE")
def score(model: Path, path: str, outputs: tuple[Path, ...], options: dict[str, Any]) -> None:
    """Score or predict new rows on a saved model.

    MODEL is a file from --save-model, or from save in Python. The rows of TABLE get its means,
    weights, names and preprocessing, and keep their labels.

    \b
    Example:
      pcareport score model.json next-year.csv -o scores.csv
    """
    from pcareport.document.nodes import Document
    from pcareport.document.text import as_text
    from pcareport.render.exports import write_csv
    from pcareport.report import Report
    from pcareport.saved import load

    for each in outputs:
        if each.suffix.lower() not in (".csv", ".xlsx", ".dta", ".sav"):
            raise InputError(f'Scores are written as .csv, .xlsx, .dta or .sav, not as "{each}".')
    inputs = tuple(files_read(model, path))
    output.check(outputs, inputs)
    sheet = load(model)._scored(source(path, outputs), options)
    if not outputs:
        output.show(partial(write_csv, sheet), inputs)
        return
    Report(Document(as_text(sheet.name), (), sheets=(sheet,)), dict, inputs).save(*outputs)
    tell_written(*outputs)
