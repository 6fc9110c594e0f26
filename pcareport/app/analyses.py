"""The kinds of analysis on offer, and their commands' options."""

from dataclasses import Field, fields
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from pcareport.commands.options import Command
from pcareport.methods import COMMANDS
from pcareport.options.declare import Declaration

TITLES = {"pca": "PCA", "pcr": "Regression", "index": "Ranking", "typology": "Typology"}


class Option(NamedTuple):
    name: str
    heading: str
    declared: Declaration
    default: Any
    is_path: bool  # it would name a file on this machine, which the page may never do


@cache
def command(analysis: str) -> Command:
    return getattr(import_module(f"pcareport.methods.{COMMANDS[analysis]}.command"), analysis)


@cache
def options_of(analysis: str) -> dict[str, Option]:
    def option(heading: str, field: Field[Any]) -> Option:
        declared = field.metadata["declaration"]
        is_path = declared.form.metavar == "PATH" or "Path" in str(field.type)
        return Option(field.name, heading, declared, field.default, is_path)

    sets = command(analysis).sets
    return {each.name: option(heading, each) for heading in sets for each in fields(sets[heading])}
