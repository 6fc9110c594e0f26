"""All that a tab shows. A state never changes: each edit makes another, with its own address.

So a reload loses nothing, Back undoes, and two tabs cannot disturb each other.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pcareport.analyses import ANALYSES
from pcareport.commands.options import from_toml
from pcareport.errors import InputError, unknown
from pcareport.options.declare import Declaration

TITLES = {"pca": "PCA", "pcr": "Regression", "index": "Ranking", "typology": "Typology"}
_COMMAND = re.compile(r"^# pcareport (\w+) ", re.M)


class Refusal(NamedTuple):
    message: str
    control: str | None = None  # the id of the one that settles it
    typed: str | None = None  # what that control held, if it was not accepted


@dataclass(frozen=True)
class State:
    table: Path
    analysis: str = "pca"
    options: Mapping[str, Any] = field(default_factory=dict)  # of any analysis; never a path
    codebook: Path | None = None
    former: Path | None = None  # the table that this one replaced, until the two are compared
    changed: str = "table"  # the id of the control that made this state
    refusal: Refusal | None = None  # of the last edit, which therefore changed nothing

    def having(self, **options: Any) -> Self:
        """None, or nothing at all in a list, restores an option's default."""
        merged = {**self.options, **options}
        return replace(self, options={k: v for k, v in merged.items() if v not in (None, (), {})})

    def checked(self, name: str, value: Any) -> Self:
        """With an option from outside. This is the only way in for one."""
        offered = self.offered
        if name not in offered:
            raise unknown("option", name, offered)
        if offered[name].is_path:  # the page may never name a file on this machine
            if name == "codebook" and self.codebook and value == self.codebook.name:
                return self
            way = "Upload the codebook first." if name == "codebook" else "Use the command for it."
            raise InputError(f"{name} names a file, and the app reads only uploads. {way}")
        if value is not None:
            value = offered[name].form.checked(name, value)
        return self.having(**{name: value})

    @property
    def offered(self) -> dict[str, Declaration]:
        """The options that this analysis takes."""
        return ANALYSES[self.analysis].declared

    @property
    def used(self) -> dict[str, Any]:
        return {name: self.options[name] for name in self.offered if name in self.options}

    # The same again, outside the app

    def file_name(self, extension: str) -> str:
        return f"{self.table.stem}-{self.analysis}.{extension}"

    def command(self) -> str:
        names = self.table.name, self.file_name("toml"), self.file_name("pdf")
        table, config, output = (f"./{name}" if name[0] in "-~" else name for name in names)
        return shlex.join(["pcareport", self.analysis, table, "--config", config, "-o", output])

    def toml(self) -> str:
        options = self.used
        if self.codebook:
            options["codebook"] = self.codebook.name
        return f"# {self.command()}\n{tomli_w.dumps(options)}"

    def loaded(self, content: bytes) -> Self:
        """With the options of a TOML file in place of its own."""
        found = from_toml(content, "The file")
        # The first of the analyses that know most of these options.
        named = [each for each in _COMMAND.findall(content.decode("utf-8-sig")) if each in TITLES]
        candidates = *named, self.analysis, *TITLES
        analysis = min(candidates, key=lambda each: len(found.keys() - ANALYSES[each].declared))
        codebook = self.codebook if "codebook" in found else None
        state = replace(self, analysis=analysis, options={}, codebook=codebook)
        for name, value in found.items():
            state = state.checked(name, value)
        return state
