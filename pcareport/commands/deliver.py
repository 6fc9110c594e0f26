"""What every analysis command ends with: a summary on the screen, or reports in files."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from pcareport import output
from pcareport.commands.drawing import drawn_aside
from pcareport.commands.options import OPTION_FILES, Command
from pcareport.errors import InputError
from pcareport.options.declare import Options, only
from pcareport.options.report import ReportOptions

_WRITE = (
    f"Write a file, in the format of its extension: {', '.join(output.FORMATS)}. May be repeated. "
    "Without it, a summary is printed."
)
_SAVE = 'Save the fitted model, for "pcareport score".'


def output_option(help: str) -> click.Option:
    return click.Option(
        ["-o", "--output", "outputs"], type=Path, multiple=True, metavar="FILE", help=help
    )


class Analysis(Command):
    """The command for a function from a table and its options to a result.

    `models` is False if the result cannot be saved, or a check of the options for saving it.
    """

    def __init__(
        self,
        analyse: Callable[..., Any],
        sets: Mapping[str, type[Options]],
        models: bool | Callable[[Mapping[str, Any]], None],
    ) -> None:
        self._analyse, self._sets, self._models = analyse, sets.values(), models
        model = click.Option(["--save-model", "model"], type=Path, metavar="FILE.json", help=_SAVE)
        own = [
            click.Argument(["path"], metavar="TABLE"),
            output_option(_WRITE),
            *([model] if models else []),
        ]
        every = {**sets, "report": ReportOptions}
        super().__init__(analyse.__name__, None, self._run, own, analyse.__doc__, sets=every)

    def result(self, table: Any, options: Mapping[str, Any]) -> Any:
        return self._analyse(table, **only(options, *self._sets))

    def _run(
        self,
        path: str,
        outputs: Sequence[Path],
        options: dict[str, Any],
        model: Path | None = None,
    ) -> None:
        if model and callable(self._models):
            self._models(options)
        deliver(lambda data: self.result(data, options), path, outputs, options, model)


def analysis(
    models: bool | Callable[[Mapping[str, Any]], None] = True, **sets: type[Options]
) -> Callable[[Callable[..., Any]], Analysis]:
    """Make a function an `Analysis` that takes these sets of options, each under its heading."""
    return lambda analyse: Analysis(analyse, sets, models)


def deliver(
    analyse: Callable[[Any], Any],
    table: str | None,
    outputs: Sequence[Path],
    options: Mapping[str, Any],
    model: Path | None = None,
) -> None:
    """Check the outputs first, so that no analysis is wasted on a file that cannot be written."""
    inputs, written = files_read(table), [*outputs, *filter(None, [model])]
    output.check(outputs, inputs)
    if model:
        output.check_model(model, inputs)
        if model.expanduser().resolve() in (path.expanduser().resolve() for path in outputs):
            raise InputError(f'"{model}" cannot be both a report and the model.')
    with drawn_aside(outputs) as hand_over:
        result = analyse(table and source(table, written))
        files = {}
        if outputs:
            files = hand_over(result.report(**only(options, ReportOptions))).files(*outputs)
    if not outputs:
        summary = result.summary(anonymous=bool(options.get("anonymous")))
        output.show(summary.rstrip("\n").encode() + b"\n", inputs)
    if model:
        files[model.expanduser()] = result.to_json()
    output.write(files, inputs)
    tell_written(*written)


def files_read(*paths: str | Path | None) -> list[Path]:
    """These, and the files that the running command's options name. No output may replace them."""
    named = click.get_current_context().meta.get(OPTION_FILES, ())
    return [Path(path).expanduser() for path in (*paths, *named) if path]


def source(table: str, written: Sequence[Path]) -> Any:
    """The table, ready to be read. One from a pipe is kept, and compared with the outputs."""
    from pcareport.data.sources.opening import Spool, settled

    if isinstance(found := settled(table), Spool):
        output.check_copies(written, found.path)
    return found


def tell_written(*paths: Path) -> None:
    for path in paths:
        logging.getLogger("pcareport").info("Wrote %s", path)
