"""The user's stylesheet, images and fonts, carried inside the page."""

import base64
import re
from pathlib import Path
from urllib.parse import unquote

from pcareport.document.nodes import Layout
from pcareport.errors import InputError

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_URL = re.compile(r"""url\(\s*(["']?)(?!["']|data:|#)(.+?)\1\s*\)""", re.IGNORECASE)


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
