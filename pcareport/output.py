"""Where results may be written, and how: all of them, or none."""

import errno
import filecmp
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from ctypes.util import find_library
from pathlib import Path
from typing import BinaryIO, TypeAlias

from pcareport.errors import InputError

FORMATS = ("html", "pdf", "docx", "tex", "txt", "xlsx", "csv", "dta", "sav", "json")

PathLike: TypeAlias = str | os.PathLike[str]
# A file's bytes, or a function that writes them to an open file.
Content: TypeAlias = bytes | Callable[[BinaryIO], object]


def format_of(path: Path) -> str:
    extension = path.suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        known = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(
            f'Cannot tell the format of "{path}". Its name must end in one of {known}.'
        )
    return extension


def check(paths: Iterable[PathLike], inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work is done, reports that could not be written."""
    outputs, inputs = [Path(path).expanduser() for path in paths], tuple(inputs)
    formats = {format_of(path) for path in outputs}
    for path in outputs:
        check_destination(path, inputs)
    if "pdf" in formats and not find_library("pangoft2-1.0"):  # loading an engine takes far longer
        from pcareport.render.pdf import find_engine

        find_engine()


def check_model(path: Path, inputs: Iterable[Path] = ()) -> None:
    if path.suffix.lower() != ".json":
        raise _refusal(path, "a model is saved as .json, and a document by report().save or -o")
    check_destination(path.expanduser(), inputs)


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a file of any kind that cannot be written, or that would change the input."""
    with _explained(path):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()  # fails on a loop of links, or a name that is too long
        target = path.resolve()
        if _is_open_as(0, target):
            raise _refusal(path, "it is on standard input. Choose another name")
        for source in filter(Path.exists, inputs):
            # Comparing files, not names, sees through links and case-blind file systems.
            if target.exists() and target.samefile(source):
                raise _refusal(path, "it is the input. Choose another name")
            if any(folder.exists() and folder.samefile(source) for folder in target.parents):
                raise _refusal(path, f'it is inside the input folder "{source}"')
        if not target.parent.is_dir():
            raise _refusal(path, f'there is no folder "{target.parent}"')
        if target.exists() and not target.is_file():
            raise _refusal(path, "it is a folder" if target.is_dir() else "it is not a plain file")
        if not os.access(target.parent, os.W_OK):
            raise _refusal(path, "its folder is read-only")
        if target.exists() and not os.access(target, os.W_OK):
            raise _refusal(path, "it is read-only")


def check_copies(paths: Iterable[Path], piped: Path) -> None:
    """Refuse an output with the same bytes as the piped table, since it is probably its source."""
    for path in paths:
        with _explained(path), suppress(FileNotFoundError):
            if filecmp.cmp(path.expanduser(), piped, shallow=False):
                raise _refusal(path, "it holds the table that was piped in. Choose another name")


def _is_open_as(descriptor: int, path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


def show(content: Content, inputs: Iterable[Path] = ()) -> None:
    """Write to standard output."""
    for source in inputs:
        if _is_open_as(1, source):
            raise InputError(f'Standard output goes to "{source}", which is the input.')
    try:
        _pour(content, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # the reader has seen enough
    except OSError as error:
        raise InputError(f"Cannot write to standard output: {reason(error)}.") from error


def write(files: Mapping[Path, Content], inputs: Iterable[Path] = ()) -> None:
    """Write every file, or leave everything as it was. A missing folder is made.

    Each file is drafted beside its destination, and all are renamed once the last is complete.
    """
    inputs = tuple(inputs)
    with ExitStack() as undo:
        for folder in {path.parent for path in files}:
            with _explained(folder):
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(_quietly, folder.rmdir)
        for path in files:
            check_destination(path, inputs)
        # Through a link, it is the file behind it that is replaced.
        targets = {path.resolve(): path for path in files}
        drafts = {}
        for target, path in targets.items():
            with _explained(path):
                drafts[target] = _draft(target, files[path], undo)
        earlier = []
        for position, (target, path) in enumerate(targets.items(), 1):
            with _explained(path):
                # Nothing can fail after the last rename, so that one needs no way back.
                if position < len(targets):
                    earlier.append(_set_aside(target, undo))
                drafts[target].replace(target)
        undo.pop_all()
    for path in earlier:
        _quietly(path.unlink)


def _spare_name(target: Path) -> Path:
    return target.with_name(f".pcareport-{os.urandom(6).hex()}.tmp")


def _draft(target: Path, content: Content, undo: ExitStack) -> Path:
    draft = _spare_name(target)
    undo.callback(_quietly, draft.unlink)
    with draft.open("xb") as stream:
        if target.exists():
            _quietly(shutil.copymode, target, draft)  # a private file stays private
        _pour(content, stream)
    return draft


def _pour(content: Content, stream: BinaryIO) -> None:
    if isinstance(content, bytes):
        stream.write(content)
    else:
        content(stream)


def _set_aside(target: Path, undo: ExitStack) -> Path:
    earlier = _spare_name(target)
    if target.exists():
        undo.callback(_quietly, earlier.replace, target)
        target.replace(earlier)
    else:
        undo.callback(_quietly, target.unlink)
    return earlier


def _quietly(action: Callable[..., object], *paths: Path) -> None:
    with suppress(OSError):
        action(*paths)


def _refusal(path: Path, why: str) -> InputError:
    return InputError(f'Cannot write "{path}": {why}.')


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        advice = "permission was denied. If it is open in Excel or another program, close it"
        raise _refusal(path, advice) from error
    except OSError as error:
        raise _refusal(path, reason(error)) from error


def reason(error: OSError) -> str:
    reasons = {errno.ENOSPC: "the disk is full", errno.EEXIST: "a file has that name"}
    return reasons.get(error.errno or 0) or (error.strerror or str(error)).lower()
