"""What a worker process does for a state: run its command, and write one of its files."""

import gc
import hashlib
import logging
import os
import pickle
import signal
import tempfile
import traceback
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

import pcareport
from pcareport import output
from pcareport.analyses import ANALYSES
from pcareport.app import cards, columns
from pcareport.app.cards import Card
from pcareport.app.columns import ColumnRole
from pcareport.app.state import State
from pcareport.data.model import Dataset, Dialect
from pcareport.data.read import read_table
from pcareport.document.nodes import Figure
from pcareport.errors import InputError
from pcareport.options.data import DataOptions
from pcareport.options.declare import only
from pcareport.options.report import ReportOptions
from pcareport.render import Image, Images
from pcareport.report import Report

STAGES = "Starting", "Reading the table", "Analysing", "Writing the report", "Done"
DONE = len(STAGES) - 1


@dataclass(frozen=True)
class Progress:
    """What a job has found so far. Until it finds a part, the previous state's is shown."""

    stage: int = 0
    columns: Sequence[ColumnRole] = ()
    decisions: Sequence[str] = ()  # on reading the file
    cards: Sequence[Card] = ()
    notices: Sequence[str] = ()  # on the concepts
    compared: State | None = None  # with its options only if they suit the new table
    used: State | None = None  # with its concepts fitted to the data
    file: Path | None = None
    refusal: str | None = None

    @property
    def stand_in(self) -> "Progress":
        return Progress(columns=self.columns, decisions=self.decisions, cards=self.cards)


def run(connection: Connection, folder: Path) -> None:
    """Take jobs until the app ends. Stray files go where the app will delete them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = str(folder)
    logging.getLogger("pcareport").addHandler(logging.NullHandler())
    import pcareport.render.figures
    import pcareport.render.html  # noqa: F401

    gc.freeze()  # or each collection would walk every imported library
    with suppress(EOFError, OSError):
        while True:
            state, extension, known = connection.recv()
            try:
                for known in _steps(state, extension, known, Path(tempfile.mkdtemp())):  # noqa: B020
                    connection.send(known)
            except Exception as error:
                connection.send(replace(known, stage=DONE, refusal=_message(error, state)))


def _message(error: Exception, state: State) -> str:
    if isinstance(error, OSError):
        return f"Cannot go on: {output.reason(error)}."
    if not isinstance(error, InputError):
        traceback.print_exc()
        return f"The analysis failed with {type(error).__name__}. The terminal has the details."
    message = str(error)
    for upload in filter(None, (state.table, state.codebook)):
        message = message.replace(f"{upload.parent}{os.sep}", "")
    return message


def _steps(state: State, extension: str, known: Progress, folder: Path) -> Iterator[Progress]:
    if state.former:
        known = replace(known, compared=(state := _compared(state, state.former)))
    output.check([path := folder / state.file_name(extension)])
    yield (known := replace(known, stage=1))
    reading = {**only(state.used, DataOptions), "codebook": state.codebook}
    try:
        data = _dataset(state.table, pickle.dumps(reading))
    except InputError:  # a regression may take a table that a PCA refuses; else it says the same
        source: Any = state.table
        found = columns.unread(_headers(state.table, reading), state.used)
        known = replace(known, columns=found or known.columns, decisions=())
    else:
        source, (state, notices) = data, cards.fitted_to(state, data)
        found, decisions = columns.understood(data, state.used, known.columns)
        known = replace(known, columns=found, decisions=decisions, notices=notices)
    yield (known := replace(known, stage=2, used=state))

    result = ANALYSES[state.analysis].result(source, {**state.used, **reading})
    report = result.report(**only(state.used, ReportOptions))
    fit = result._study.answer if state.analysis == "pca" else result.pca._study
    notices = [*known.notices, *cards.unmatched(fit)]
    yield (known := replace(known, stage=3, cards=cards.cards_of(fit, state.used), notices=notices))
    yield replace(known, stage=DONE, file=_write(report, path))


def _compared(state: State, former: Path) -> State:
    """A table that has most of the former one's columns takes over its options."""
    reading = only(state.used, DataOptions)
    old, new = (
        {*(_headers(path, reading) or _headers(path, {}))} for path in (former, state.table)
    )
    unrelated = old and new and 2 * len(old & new) < min(len(old), len(new))
    return State(state.table) if unrelated else replace(state, former=None)


@lru_cache(1)
def _dataset(table: Path, options: bytes) -> Dataset:
    return pcareport.dataset(table, **pickle.loads(options))


def _headers(table: Path, options: dict[str, Any]) -> Sequence[str]:
    try:
        return read_table(table, DataOptions.among(options), Dialect())[0].names
    except InputError:
        return ()


def _write(report: Report, path: Path) -> Path:
    """LaTeX comes as one archive."""
    output.write(files := replace(report, images=_DRAWN).files(path))
    if len(files) == 1:
        return path
    with zipfile.ZipFile(path.with_suffix(".zip"), "w") as archive:
        for each in files:
            archive.write(each, each.relative_to(path.parent))
    return path.with_suffix(".zip")


class _Drawn(Images):
    """Figures by what they show, so that an edit redraws only those that it changes."""

    MOST = 200

    def __init__(self) -> None:
        self._images: dict[bytes, Image] = {}

    def get(self, figure: Figure, kind: Literal["svg", "pdf", "png"]) -> Image:
        key = hashlib.sha256(pickle.dumps((figure.id, figure.panels, kind))).digest()
        known = key in self._images
        self._images[key] = self._images.pop(key) if known else Images().get(figure, kind)
        if len(self._images) > self.MOST:
            del self._images[next(iter(self._images))]
        return self._images[key]


_DRAWN = _Drawn()
