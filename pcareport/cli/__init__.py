"""The `pcareport` command. It imports no numerical library until a command runs."""

import gc
import logging
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from pcareport.cli.demo import demo
from pcareport.cli.score import score
from pcareport.errors import InputError
from pcareport.methods import COMMANDS
from pcareport.version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130
ANALYSES = [
    getattr(import_module(f"pcareport.methods.{folder}.command"), name)
    for name, folder in COMMANDS.items()
]


@click.group(
    commands=[demo, *ANALYSES, score],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(VERSION, prog_name="pcareport")
def commands() -> None:
    """From a table to a finished principal-component report.

    Start with "pcareport demo", then try "pcareport pca your-table.xlsx -o report.pdf".
    """


def run() -> None:
    """The program. It ends too soon for the cycle collector to be worth its usual pace."""
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    log, handler = logging.getLogger("pcareport"), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # A terminated run then cleans up its drafts, as an interrupted one does.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return commands.main(arguments, prog_name="pcareport", standalone_mode=False) or 0
    except InputError as error:
        click.echo(f"Error: {error}", err=True)
        return BAD_INPUT
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, earlier)
        log.removeHandler(handler)
