"""The one error that users see."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the likeliest intended one."""
    names = list(known)
    folded = {candidate.casefold(): candidate for candidate in names}
    if close := difflib.get_close_matches(str(name).casefold(), folded, n=1):
        hint = f'Did you mean "{folded[close[0]]}"?'
    elif names:
        listed = ", ".join(f'"{candidate}"' for candidate in names[:12])
        hint = f"The choices are {listed}{', …' if len(names) > 12 else '.'}"
    else:
        hint = "There are none."
    return InputError(f'There is no {kind} "{name}". {hint}')
