"""A LaTeX document, with its figures and fonts in a folder beside it."""

import logging
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from pcareport.document.nodes import (
    Bullets,
    Document,
    Figure,
    Listing,
    Node,
    Paragraph,
    Section,
    Table,
)
from pcareport.document.text import Text, as_text
from pcareport.render import Images, fonts, latex_tables, templating
from pcareport.render.latex_text import SYMBOLS, key, source
from pcareport.render.paper import LEEWAY, page_panels, paper_of, running_title
from pcareport.render.runs import Numbers, runs

HEADINGS = ("section", "subsection", "subsubsection", "paragraph")
MAIN_FONTS = {"serif": fonts.SERIF, "bold": fonts.SERIF_BOLD, "mono": fonts.MONO}
# Jinja's usual marks all mean something in LaTeX.
DELIMITERS = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}
# The T1 encoding has the Latin letters of Europe, but for a few of Maltese and Sami.
_BEYOND_PDFLATEX = re.compile("[ĦħĸĿŀŉŦŧ]|[^\0-žȘ-ț‐-—‘-‚“-„†-•…‰‹›€™←→]")
# Words in Hebrew, Arabic and their kin, with the spaces, figures and stops among them.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(
    rf"{_LETTER}(?:(?:[ \d.,:;/\u200c\u200d-]|\\_|\\allowbreak{{}})*{_LETTER})*(?: \d+(?![\w.,]))?"
)


def files(document: Document, images: Images, path: Path) -> dict[Path, bytes]:
    """The source at `path`, and everything that it includes."""
    folder = path.with_name(_folder_name(path.stem))
    texts = {
        "title": _text(document.title, {}),
        "subtitle": _text(document.subtitle, {}),
        "author": _text(as_text(document.author or ""), {}),
        "date": _text(as_text(document.date or ""), {}),
        "running_title": _text(as_text(running_title(document)), {}),
        "body": "\n\n".join(_sections(document, folder.name)),
    }
    characters = set("".join(texts.values()))
    if unknown := sorted(c for c in characters - SYMBOLS.keys() if _BEYOND_PDFLATEX.match(c)):
        logging.getLogger("pcareport").warning(
            'Compile "%s" with XeLaTeX: pdfLaTeX cannot print %s.',
            path.name,
            ", ".join(unknown[:3]),
        )
    face_of = _fallbacks(characters)
    commands = dict(zip(dict.fromkeys(face_of.values()), _command_names(), strict=False))
    with templating.environment(document.layout, **DELIMITERS) as environment:
        tex = environment.get_template("report.tex.j2").render(
            {name: _in_fonts(text, face_of, commands) for name, text in texts.items()},
            paper=paper_of(document),
            folder=folder.name,
            fonts=MAIN_FONTS,
            fallbacks=[(name, f.font, f.font in fonts.BUNDLED) for f, name in commands.items()],
            scripts={name: face.script for face, name in commands.items()},
            needs_xelatex=bool(unknown),
            symbols={f"{ord(c):04X}": SYMBOLS[c] for c in sorted(characters & SYMBOLS.keys())},
        )
    used = (*MAIN_FONTS.values(), *(face.font for face in commands))
    bundled = [font for font in used if font in fonts.BUNDLED]
    figures = [node for node in document.walk() if isinstance(node, Figure)]
    return (
        {folder / font.path.name: font.path.read_bytes() for font in bundled}
        | {folder / f"{key(figure.id)}.pdf": images.get(figure, "pdf").data for figure in figures}
        | {path: tex.encode()}
    )


def _folder_name(stem: str) -> str:
    """A name that LaTeX can read, and that no other report's name leads to."""
    safe = re.sub("[^A-Za-z0-9_-]", "", stem)
    if safe != stem:
        safe += f"{zlib.crc32(stem.encode(errors='replace')):08x}"
    return f"{safe}-files"


def _text(text: Text | None, numbers: Numbers) -> str:
    return source(runs(text, numbers)) if text else ""


def _sections(document: Document, folder: str) -> Iterator[str]:
    for role, sections in groupby(document.sections, lambda section: section.role):
        if role == "appendix":
            yield r"\startappendices"
        yield from _blocks(sections, document.numbers, folder)
        if role == "opening":
            yield r"\afteropening"


def _blocks(nodes: Iterable[Node], numbers: Numbers, folder: str, depth: int = 0) -> Iterator[str]:
    for node in nodes:
        match node:
            case Section():
                heading = HEADINGS[min(depth, len(HEADINGS) - 1)] + "*" * (node.id not in numbers)
                yield rf"\{heading}{{{_text(node.title, numbers)}}}\label{{{key(node.id)}}}"
                yield from _blocks(node.blocks, numbers, folder, depth + 1)
            case Paragraph(text, "body"):
                yield _text(text, numbers)
            case Paragraph(text, style):
                yield rf"\{style}paragraph{{{_text(text, numbers)}}}"
            case Bullets(items) if items:
                yield _environment("itemize", (rf"\item {_text(item, numbers)}" for item in items))
            case Listing(lines):
                spaced = (re.sub("(?<![^ ]) ", r"\\ ", _text(line, numbers)) for line in lines)
                yield _environment("reportlisting", (rf"\mbox{{}}{line}\par" for line in spaced))
            case Table():
                panels = page_panels(node, numbers, LEEWAY)
                # A longtable would overtake the floats that are still waiting.
                if any(panel.lines > latex_tables.LONGEST_FLOAT for panel in panels):
                    yield r"\FloatBarrier"
                yield latex_tables.environments(node, panels, numbers)
            case Figure():
                yield _figure(node, numbers, folder)


def _environment(name: str, lines: Iterable[str], options: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{options}", *lines, rf"\end{{{name}}}"])


def _figure(figure: Figure, numbers: Numbers, folder: str) -> str:
    lines = [
        rf"\caption{{{_text(figure.caption, numbers)}}}\label{{{key(figure.id)}}}",
        rf"\centerline{{\includegraphics{{{folder}/{key(figure.id)}.pdf}}}}",
    ]
    if figure.note:
        lines.append(rf"\smallskip\footnotesize {_text(figure.note, numbers)}\par")
    return _environment("figure", lines, "[!htbp]")


class _Face(NamedTuple):
    font: fonts.Font
    script: str  # without it, XeLaTeX would not join or reorder the letters


def _fallbacks(characters: set[str]) -> dict[str, _Face]:
    """A font for each character that a main font lacks: TeX would silently leave it out."""
    text = "".join(characters)
    rare = set().union(*(fonts.lacking(font, text) for font in MAIN_FONTS.values()))
    candidates = (fonts.SERIF, fonts.SANS, *fonts.fallback_fonts(text))
    return {
        c: _Face(
            next((f for f in candidates if not fonts.lacking(f, c)), fonts.SANS), fonts.script_of(c)
        )
        for c in sorted(rare)
    }


def _command_names() -> Iterator[str]:
    return (f"fallback{a}{b}" for a in ascii_uppercase for b in ascii_uppercase)


def _in_fonts(tex: str, face_of: dict[str, _Face], commands: dict[_Face, str]) -> str:
    tex = _RIGHT_TO_LEFT.sub(r"\\righttoleft{\g<0>}", tex)
    stretches = ((face, "".join(stretch)) for face, stretch in groupby(tex, face_of.get))
    return "".join(rf"\{commands[face]}{{{text}}}" if face else text for face, text in stretches)
