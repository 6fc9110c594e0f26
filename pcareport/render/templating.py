"""The built-in templates and styles, with the user's own in front of them and embedded."""

import base64
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import jinja2

from pcareport.document.nodes import Layout
from pcareport.errors import InputError
from pcareport.render.paper import ACCENT

BUILT_IN = "builtin"  # "builtin/page.html.j2" is ours even when the user's folder has one

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_URL = re.compile(r"""url\(\s*(["']?)(?!["']|data:|#)(.+?)\1\s*\)""", re.IGNORECASE)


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


def stylesheet(layout: Layout) -> str:
    """The user's CSS, with the files that it names embedded in it."""
    if not (path := layout.stylesheet):
        return ""
    try:
        css = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f'Cannot read the stylesheet "{path}": {error.strerror}.') from error
    except UnicodeDecodeError as error:
        raise InputError(f'The stylesheet "{path}" must be saved as UTF-8.') from error
    _check_css(css, path)

    def embed(match: re.Match[str]) -> str:
        return f'url("{embedded_file(path.parent / unquote(match[2]), match[2])}")'

    return _URL.sub(embed, _COMMENT.sub("", css)).replace("</", r"<\/")


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def embedded_file(path: Path, as_named: str = "") -> str:
    import mimetypes

    if "//" in as_named or not path.is_file():
        raise InputError(
            f'Cannot embed "{as_named or path}": there is no such file on this computer. '
            "A report carries all its images and fonts with it."
        )
    return data_url(path.read_bytes(), mimetypes.guess_type(path)[0] or "application/octet-stream")


def _check_css(css: str, path: Path) -> None:
    import tinycss2

    # CSS closes whatever is open at the end of a file, so see whether a further rule survives.
    *rules, last = tinycss2.parse_stylesheet(f"{css}\nend{{}}", True, True) or [None]
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "import":
            raise InputError(f'The stylesheet "{path}" uses @import. Paste those rules in instead.')
    for rule in [*rules, last]:
        prelude = getattr(rule, "prelude", [])
        stray = any(token.type == "error" for token in prelude)
        if stray or (rule is last and tinycss2.serialize(prelude) != "end"):
            where = f" near line {rule.source_line}" if rule else ""
            raise InputError(
                f'The stylesheet "{path}" is broken{where}: '
                "a brace, quote or comment is missing or left open."
            )
