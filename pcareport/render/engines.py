"""Load a program that prints HTML to PDF: WeasyPrint, or plutoprint where Pango is absent."""

import contextlib
import io
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import Literal

from pcareport.errors import InputError

Engine = Literal["weasyprint", "plutoprint"]

_INSTALL_PANGO = {
    "darwin": "brew install pango",
    "linux": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
}


@cache
def find_engine() -> Engine:
    engines: tuple[Engine, ...] = ("weasyprint", "plutoprint")
    for engine in engines:
        # Without Pango, WeasyPrint prints advice to standard output and raises OSError.
        with (
            contextlib.suppress(ImportError, OSError),
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            _no_search_for_libraries(),
        ):
            import_module(engine)
            return engine
    pango = _INSTALL_PANGO.get(sys.platform)
    alternative = f' or "{pango}"' if pango else ""
    raise InputError(
        "Making a PDF needs plutoprint, or the Pango library for WeasyPrint, and neither could be "
        f'loaded. Run "python -m pip install plutoprint"{alternative}. '
        "Or save the report as .html, and print that to PDF from a browser."
    )


@contextlib.contextmanager
def _no_search_for_libraries() -> Iterator[None]:
    """Save a quarter of a second on Linux.

    WeasyPrint tries its libraries' Windows names first, and for each of them `find_library` starts
    ldconfig, a compiler and a linker. The Linux names come next, and load directly.
    """
    import ctypes.util

    find_library = ctypes.util.find_library
    if sys.platform == "linux":
        ctypes.util.find_library = lambda name: None
    try:
        yield
    finally:
        ctypes.util.find_library = find_library
