"""`pcareport demo`."""

import logging
from pathlib import Path

import click

import pcareport
from pcareport import output
from pcareport.commands.deliver import deliver, output_option
from pcareport.errors import InputError

HTML, PDF = Path("pcareport-demo.html"), Path("pcareport-demo.pdf")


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
