"""Text that can be printed, whatever the encoding of standard output."""

import codecs
import sys

# The symbols of our own that a Windows code page may lack.
_SPELLED = {
    **{"−": "-", "–": "-", "’": "'", "′": "'", "“": '"', "”": '"', "…": "...", "×": "x"},
    **{"χ": "chi", "²": "2", "√": "sqrt ", "∞": "inf", "†": "+", "±": "+-", "\xa0": " ", "•": "*"},
}


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return _SPELLED.get(letter, ascii(letter)[1:-1]), error.start + 1


codecs.register_error("pcareport", _spell)


def printable(text: str) -> str:
    """The text itself, but with stand-ins or escapes for what standard output cannot encode."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return text.encode(encoding, "pcareport").decode(encoding)


class Printable(str):
    """Text that keeps every character, and that `print` never fails on."""

    def __str__(self) -> str:
        return printable(self)
