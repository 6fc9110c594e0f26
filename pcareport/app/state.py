"""All that a tab shows. A state never changes: each edit makes another, with its own address.

So a reload loses nothing, Back undoes, and two tabs cannot disturb each other.
"""

import re
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import tomli_w

from pcareport.app.analyses import TITLES, options_of
from pcareport.errors import InputError, unknown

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
        offered = options_of(self.analysis)
        if name not in offered:
            raise unknown("option", name, offered)
        if offered[name].is_path:
            if name == "codebook" and self.codebook and value == self.codebook.name:
                return self
            way = "Upload the codebook first." if name == "codebook" else "Use the command for it."
            raise InputError(f"{name} names a file, and the app reads only uploads. {way}")
        if value is not None:
            value = offered[name].declared.form.checked(name, value)
        return self.having(**{name: value})

    @property
    def used(self) -> dict[str, Any]:
        """The options that this analysis takes."""
        return {
            name: self.options[name] for name in options_of(self.analysis) if name in self.options
        }

    # The same again, outside the app

    def file_name(self, extension: str) -> str:
        return f"{self.table.stem}-{self.analysis}.{extension}"

    def command(self, extension: str = "pdf") -> str:
        names = self.table.name, self.file_name("toml"), self.file_name(extension)
        table, config, output = (f"./{name}" if name[0] in "-~" else name for name in names)
        return shlex.join(["pcareport", self.analysis, table, "--config", config, "-o", output])

    def toml(self, beside_files: bool = True) -> str:
        options = self.used
        if self.codebook:
            options["codebook"] = self.codebook.name if beside_files else str(self.codebook)
        return f"# {self.command()}\n{tomli_w.dumps(options)}"

    def loaded(self, content: bytes) -> Self:
        """With the options of a TOML file in place of its own."""
        try:
            text = content.decode("utf-8-sig")
            found = {name.replace("-", "_"): value for name, value in tomllib.loads(text).items()}
        except (ValueError, RecursionError) as error:
            raise InputError(f"The file is not valid TOML in UTF-8: {error}.") from None
        analysis = _taking(found, [*_COMMAND.findall(text), self.analysis, *TITLES])
        codebook = self.codebook if "codebook" in found else None
        state = replace(self, analysis=analysis, options={}, codebook=codebook)
        for name, value in found.items():
            state = state.checked(name, value)
        return state


def _taking(names: Iterable[str], candidates: list[str]) -> str:
    """The first of the analyses that know most of these options."""
    known = (each for each in candidates if each in TITLES)
    return min(known, key=lambda each: len({*names} - options_of(each).keys()))
