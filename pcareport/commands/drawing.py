"""A second process that draws the figures, since threads cannot import or draw side by side.

It loads matplotlib while the first reads and analyses the table, and draws while the first loads
what lays out the pages.
"""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pcareport import output

if TYPE_CHECKING:
    from pcareport.report import Report


@contextmanager
def drawn_aside(outputs: Sequence[Path]) -> Iterator[Callable[["Report"], "Report"]]:
    """Gives a function that hands a report's figures for HTML and PDF to the second process."""
    formats = set(map(output.format_of, outputs))
    if not formats & {"html", "pdf"} or "matplotlib" in sys.modules or os.cpu_count() == 1:
        yield lambda report: report
        return
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_draw, args=(theirs,), daemon=True)
    process.start()
    theirs.close()

    def hand_over(report: "Report") -> "Report":
        from pcareport.document.nodes import Figure
        from pcareport.render import Images, pdf

        with suppress(OSError):
            ours.send([node for node in report.document.walk() if isinstance(node, Figure)])
        if "pdf" in formats:
            pdf.warm_up()
        return replace(report, images=Images(drawn_elsewhere=received))

    def received() -> Any:
        with suppress(EOFError, OSError):  # then the first process draws them after all
            return ours.recv()
        return {}

    try:
        yield hand_over
    finally:
        process.kill()


def _draw(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process ends this one
    gc.disable()
    from pcareport.render.figures import export

    with suppress(EOFError, BrokenPipeError), pipe:
        pipe.send({(figure.id, "svg"): export(figure, "svg") for figure in pipe.recv()})
