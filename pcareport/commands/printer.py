"""A second process that loads the drawing libraries while the first reads and analyses the table.

For a small table those two take about as long, and threads cannot import side by side.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pcareport import output
from pcareport.errors import InputError

if TYPE_CHECKING:
    from pcareport.report import Report

Files = dict[Path, output.Content]


@contextmanager
def printer(outputs: Sequence[Path]) -> Iterator[Callable[["Report"], Files]]:
    """A way to make these files of a report."""
    pages = [path for path in outputs if output.format_of(path) in ("html", "pdf")]
    if not pages or "matplotlib" in sys.modules or os.cpu_count() == 1:
        yield lambda report: report.files(*outputs)
        return
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, pages), daemon=True)
    process.start()
    theirs.close()

    def files(report: "Report") -> Files:
        ours.send(replace(report.document, sheets=()))
        others = report.files(*(path for path in outputs if path not in pages))
        try:
            printed = ours.recv()
        except EOFError:
            raise OSError("the process that prints the report has stopped") from None
        if isinstance(printed, Exception):
            raise printed
        return printed | others

    try:
        yield files
    finally:
        process.kill()


def _serve(pipe: Any, pages: Sequence[Path]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process ends this one
    gc.disable()
    from pcareport.report import Report

    for module in ("figures", "html", "webfonts"):
        import_module(f"pcareport.render.{module}")
    if any(output.format_of(path) == "pdf" for path in pages):
        with suppress(InputError):  # it is raised again below
            import_module("pcareport.render.pdf").find_engine()
    with suppress(EOFError, BrokenPipeError):
        document = pipe.recv()
        try:
            pipe.send(Report(document, dict).files(*pages))
        except (InputError, OSError) as error:
            pipe.send(error)
