"""The built-in templates and styles, with the user's own in front of them."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2

from pcareport.document.nodes import Layout
from pcareport.errors import InputError
from pcareport.render.embedding import embedded_file
from pcareport.render.paper import ACCENT

BUILT_IN = "builtin"  # "builtin/page.html.j2" is ours even when the user's folder has one


@contextmanager
def environment(layout: Layout, **settings: Any) -> Iterator[jinja2.Environment]:
    """Within this block, a fault in the user's templates is an `InputError`."""
    ours = jinja2.PackageLoader("pcareport.templates", "")
    loaders: list[jinja2.BaseLoader] = [ours, jinja2.PrefixLoader({BUILT_IN: ours})]
    folder = layout.templates
    if folder:
        _check_folder(folder, ours)
        loaders.insert(0, jinja2.FileSystemLoader(folder, encoding="utf-8-sig"))
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **settings,
    )
    found.globals["accent"] = ACCENT
    found.globals["embed"] = lambda name: embedded_file((folder or Path()) / name)
    try:
        yield found
    except Exception as error:
        if folder and (fault := _fault(error, folder)):
            raise fault from error
        raise


def _check_folder(folder: Path, ours: jinja2.BaseLoader) -> None:
    if not folder.is_dir():
        raise InputError(f'There is no template folder "{folder}".')
    names = [n for n in ours.list_templates() if n.endswith((".j2", ".css")) and "/" not in n]
    if not any((folder / name).is_file() for name in names):
        raise InputError(f'The template folder "{folder}" holds none of {", ".join(names)}.')


def _fault(error: Exception, folder: Path) -> InputError | None:
    """The user's share in `error`: Jinja puts templates' own lines in its traceback."""
    if isinstance(error, InputError):
        return None
    if isinstance(error, UnicodeDecodeError):
        return InputError(f'The templates in "{folder}" must be saved as UTF-8.')
    missing = isinstance(error, jinja2.TemplateNotFound)
    reason = f'there is no template "{error}"' if missing else str(error).rstrip(".")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        if file.suffix in (".j2", ".css") and file.resolve().is_relative_to(folder.resolve()):
            return InputError(f'The template "{file}" is broken at line {frame.lineno}: {reason}.')
    if isinstance(error, jinja2.TemplateError | TypeError):
        return InputError(f'The templates in "{folder}" are broken: {reason}.')
    return None
