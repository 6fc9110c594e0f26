"""How to get the same report again: the input, the options and the versions."""

import platform
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy
import scipy

from pcareport.core.matrix import Matrix
from pcareport.data.keys.private import CONCEALED, quoted
from pcareport.data.model import Dataset
from pcareport.document.nodes import Listing, Paragraph, Section
from pcareport.document.text import Code, Text, as_text, join, say
from pcareport.document.wording import say_if
from pcareport.options.data import DataOptions
from pcareport.options.declare import Options, declarations_of
from pcareport.options.report import ReportOptions
from pcareport.reporting import notes
from pcareport.reporting.blocks import paragraph, section_of
from pcareport.reporting.pasting import Expression, flags, python_call, shell_command
from pcareport.version import VERSION

MOST_LINES = 48  # of code: a page's head and foot would be copied along with more
LONG_OPTION = 400  # characters
OUTPUT = "report.pdf"
_READ_SAVED = (
    "import json",
    'saved = json.load(open("report.json", encoding="utf-8"))["options"]',
)

MOST_SCORES = 2_000_000  # more belong in a CSV export, which streams


class Recipe(NamedTuple):
    """The options of an analysis, and the command and the function that take them."""

    options: Options
    command: str
    function: str
    then: tuple[str, type[Options]] | None = None  # a method of the result, and its options


def versions() -> dict[str, str]:
    return {
        "pcareport": VERSION,
        "Python": platform.python_version(),
        "NumPy": numpy.__version__,
        "SciPy": scipy.__version__,
    }


def options_used(source: Dataset | Matrix, options: Options) -> dict[str, Any]:
    if isinstance(source, Matrix):
        return options.given()
    return without_labels(source, source.options.given()) | options.given()


def without_labels(
    data: Dataset, used: Mapping[str, Any], anonymous: bool = False
) -> dict[str, Any]:
    """Without the options that choose rows by labels which may not be printed."""
    hidden = anonymous or any(CONCEALED in quoted(note) for note in data.notes)
    naming = {data.id_column, data.cluster and data.cluster.column} if anonymous else set()
    secret = {"exclude_rows": hidden, "where": bool(naming & {*used.get("where", ())})}
    return {name: value for name, value in used.items() if not secret.get(name)}


def appendix_of(details: Iterable[Section | None], methods: Iterable[Text | None]) -> Section:
    """A report's detailed tables and its methods. `Contents` adds how to reproduce it."""
    small = section_of(
        "methods", "Methods", *(Paragraph(text, "small") for text in methods if text)
    )
    parts = *filter(None, details), small
    return Section("appendix", say("Details and methods"), parts, "appendix")


def reproduction(source: Dataset | Matrix, recipe: Recipe, styling: ReportOptions) -> Section:
    software = join([say(f"{name} {number}") for name, number in versions().items()], ", ")
    checksum = source.origin.checksum() if isinstance(source, Dataset) else None
    file, used = _file(source), options_used(source, recipe.options)
    withheld = False
    if isinstance(source, Dataset):
        used = without_labels(source, used, styling.anonymous)
        withheld = not used.keys() >= source.options.given().keys()
    code, saved = _code(file, used, styling, recipe), list[str]()
    if len(code) > MOST_LINES and (saved := [n for n in used if len(repr(used[n])) > LONG_OPTION]):
        short = used | {name: Expression(f'saved["{name}"]') for name in saved}
        code = [*_READ_SAVED, *_code(file, short, styling, recipe)]
    text = paragraph(
        say("The report was made with {versions}.", versions=software),
        say_if(checksum, "The SHA-256 checksum of the input is {sum}.", sum=Code(checksum or "")),
        say_if(saved, "The longest options are kept in the report's JSON export."),
        say_if(withheld, "An option that names rows is withheld, and has to be added."),
    )
    how = paragraph(
        say_if(file, "To make it again, run this Python code in the folder of the input:"),
        say_if(
            not file,
            "To make it again, run this Python code with the same input as {data}:",
            data=Code("data"),
        ),
    )
    command = _command(file, used | styling.given(), recipe) if file else []
    shell = (say("Or run this command, in bash or zsh:"), _listing(command)) if command else ()
    return section_of("reproduce", "How to reproduce it", text, how, _listing(code), *shell)


def _file(source: Dataset | Matrix) -> str | None:
    """The name of the input, if it was one file or folder."""
    if isinstance(source, Dataset) and source.origin.name in {p.name for p in source.origin.paths}:
        return source.origin.name
    return None


def _code(
    file: str | None, used: dict[str, Any], styling: ReportOptions, recipe: Recipe
) -> list[str]:
    method, declared = recipe.then or ("", Options)
    later = {name: value for name, value in used.items() if name in declared.declarations()}
    first = {name: value for name, value in used.items() if name not in later}
    return [
        "import pcareport as pr",
        *python_call(f"fit = pr.{recipe.function}", file or Expression("data"), **first),
        *(python_call(f"fit = fit.{method}", **later) if method else []),
        *python_call("report = fit.report", **styling.given()),
        f'report.save("{OUTPUT}")',
    ]


def _command(file: str, values: dict[str, Any], recipe: Recipe) -> list[str]:
    """No lines at all, if the command line cannot say it or would take over a page."""
    phrases = [["pcareport", recipe.command], [f"./{file}" if file.startswith("-") else file]]
    declared = declarations_of(DataOptions, ReportOptions, type(recipe.options))
    for name, value in values.items():
        if (words := flags(name, value, declared[name])) is None:
            return []
        phrases += words
    lines = shell_command([*phrases, ["-o", OUTPUT]])
    return lines if len(lines) <= MOST_LINES else []


def _listing(lines: list[str]) -> Listing:
    return Listing(tuple(map(as_text, lines)), to_paste=True)


def provenance(kind: str, source: Dataset | Matrix, options: Options) -> dict[str, Any]:
    """What every JSON export begins with."""
    found = {
        "kind": kind,
        "versions": versions(),
        "options": options_used(source, options),
        "variables": [variable._asdict() for variable in source.variables],
    }
    if isinstance(source, Matrix):
        return found
    told = [{"code": note.code, "text": str(notes.describe(note))} for note in source.notes]
    origin = {"name": source.origin.name, "sha256": source.origin.checksum()}
    return found | {"input": origin, "rows": source.n_rows, "notes": told}
