"""The one error that users see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause."""


def likeliest(name: object, known: Iterable[str]) -> str | None:
    folded = {candidate.casefold(): candidate for candidate in known}
    close = difflib.get_close_matches(str(name).casefold(), folded, n=1)
    return folded[close[0]] if close else None


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likeliest intended one."""
    names = list(known)
    if guess := likeliest(name, names):
        hint = f'Did you mean "{guess}"?'
    elif names:
        listed = ", ".join(f'"{candidate}"' for candidate in names[:12])
        hint = f"The choices are {listed}{', …' if len(names) > 12 else '.'}"
    else:
        hint = "There are none."
    return InputError(f'There is no {kind} "{name}". {hint}')
