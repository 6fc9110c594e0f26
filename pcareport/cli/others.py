"""The commands that are not analyses: `score`, `demo` and `app`."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

import click

import pcareport
from pcareport import output
from pcareport.commands.deliver import deliver, files_read, output_option, source, tell_written
from pcareport.commands.options import Command
from pcareport.errors import InputError
from pcareport.options.score import ReadingOptions, ScoreOptions

HTML, PDF = Path("pcareport-demo.html"), Path("pcareport-demo.pdf")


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

    for each in outputs:
        if each.suffix.lower() not in (".csv", ".xlsx", ".dta", ".sav"):
            raise InputError(f'Scores are written as .csv, .xlsx, .dta or .sav, not as "{each}".')
    inputs = tuple(files_read(model, path))
    output.check(outputs, inputs)
    sheet = pcareport.load(model)._scored(source(path, outputs), options)
    if not outputs:
        output.show(partial(write_csv, sheet), inputs)
        return
    pcareport.Report(Document(as_text(sheet.name), (), sheets=(sheet,)), dict, inputs).save(
        *outputs
    )
    tell_written(*outputs)


@click.command(
    params=[output_option(f"Write this file instead of {HTML} and {PDF}. May be repeated.")]
)
def demo(outputs: tuple[Path, ...]) -> None:
    """Write a finished example report, on simulated enterprises."""
    from pcareport import demo

    if not outputs:
        try:
            output.check([PDF])
            outputs = (HTML, PDF)
        except InputError as error:
            logging.getLogger("pcareport").warning("%s", error)
            outputs = (HTML,)
    options = {"title": demo.TITLE, "comments": demo.COMMENT}
    deliver(lambda _: pcareport.pca(demo.enterprises(), **demo.OPTIONS), None, outputs, options)


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="By default, or with 0, a free one."
)
@click.option("--browser/--no-browser", default=True, help="Open the page, or only print where.")
def app(port: int, browser: bool) -> None:
    """Drop a file, name the components, download the report.

    This opens a page that only this machine can reach, at the secret address that it prints.
    Ctrl+C ends it, and deletes what was uploaded.
    """
    from pcareport.app.serve import serve

    serve(port, browser)
