"""The `pcareport` command. It imports no numerical library until a command runs."""

import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from pcareport import output
from pcareport.analyses import ANALYSES
from pcareport.cli.others import app, demo, score
from pcareport.errors import InputError
from pcareport.version import VERSION

BAD_INPUT, INTERRUPTED = 2, 130
ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@click.group(
    commands=[demo, app, *ANALYSES.values(), score],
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
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")  # idle threads would spin for 0.1 s
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a code page may lack the users' own letters
    for number in ENDINGS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            signal.signal(number, _interrupt)
    status = main()
    for stream in filter(None, [sys.stdout, sys.stderr]):
        try:
            stream.flush()
        except OSError:  # this has been told, and Python would complain again as it exits
            with suppress(OSError):
                stream.close()
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def _interrupt(*_: object) -> None:
    """Unwind as after Ctrl+C, which removes the drafts. A closing terminal may signal twice."""
    for number in ENDINGS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main(arguments: Sequence[str] | None = None) -> int:
    log, handler = logging.getLogger("pcareport"), logging.StreamHandler()
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        return commands.main(arguments, prog_name="pcareport", standalone_mode=False) or 0
    except InputError as error:
        log.error("Error: %s", error)
        return BAD_INPUT
    except OSError as error:
        place = f' ("{error.filename}")' if error.filename else ""
        log.error("Error: Cannot go on: %s%s.", output.reason(error), place)
        return BAD_INPUT
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    finally:
        log.removeHandler(handler)
