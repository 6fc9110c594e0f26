"""Running text as LaTeX source that prints what was typed."""

import re
import unicodedata
from collections.abc import Iterable

from pcareport.render.panels import LONGEST_WORD
from pcareport.render.runs import Run, in_type

_ESCAPES = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # These would be read as arguments of the command before them.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\N{NO-BREAK SPACE}": "~",
}
_LIGATURES = re.compile(r"([-,])(?=\1)")

_MATHEMATICS = {
    "−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∞": r"\infty",
    "√": r"\surd", "∑": r"\Sigma", "′": "'", "ο": "o",
    **{chr(0x2080 + digit): f"_{digit}" for digit in range(10)},
}  # fmt: skip
for _letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ":
    _name = unicodedata.name(_letter).split()[-1].replace("LAMDA", "LAMBDA")
    _MATHEMATICS[_letter] = "\\" + (_name.title() if _letter.isupper() else _name.lower())
# What pdfLaTeX needs to be told, since it does not know these characters.
SYMBOLS = {symbol: rf"\ensuremath{{{command}}}" for symbol, command in _MATHEMATICS.items()}


def escape(text: str) -> str:
    return re.sub(" (?= )|^ (?=$)", r"\\ ", " ".join(map(_word, text.split(" "))))


def source(text: Iterable[Run]) -> str:
    return "".join(map(_run, text))


def key(id: str) -> str:
    """An id as a label or a file's name."""
    return re.sub("[^A-Za-z0-9-]", lambda match: f"-{ord(match[0]):x}-", id)


def _word(word: str) -> str:
    too_long = len(word) >= LONGEST_WORD and in_type(Run(word)) >= LONGEST_WORD - 1
    escaped = []
    for position, character in enumerate(word):
        joined = (
            unicodedata.category(character)[0] == "M"
            or unicodedata.bidirectional(character) == "AL"
        )
        if too_long and position and not joined:
            escaped.append(r"\allowbreak{}")
        escaped.append(_ESCAPES.get(character, character))
    return _LIGATURES.sub(r"\1{}", "".join(escaped))


def _run(run: Run) -> str:
    text = escape(run.text)
    if run.target:
        text = rf"{text.partition('~')[0]}~\ref{{{key(run.target)}}}"
    if run.code:
        text = rf"\texttt{{{text}}}"
    return rf"\textbf{{{text}}}" if run.strong else text
