"""The file of a saved model: plain, versioned JSON, whose fields are checked as they are read."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pcareport.arrays import Floats
from pcareport.errors import InputError
from pcareport.render.exports import as_json
from pcareport.version import VERSION

FORMAT, FORMAT_VERSION = "pcareport-model", 2
MOST_BYTES = 1_000_000_000

Kind = TypeVar("Kind")


def encode(kind: str, fields: Mapping[str, Any]) -> bytes:
    head = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": f"pcareport {VERSION}"}
    return as_json({**head, "kind": kind, **fields})


def read(path: Path) -> "Fields":
    """A file of this format version or an earlier one."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f'"{path}" is over {MOST_BYTES:,} bytes, which no model is.')
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from None
    try:
        found = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = str(error).partition(";")[0]  # without Python's advice on long integers
        raise InputError(f'"{path}" is damaged, or is not a saved model: {cause}.') from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise InputError(f'"{path}" is not a saved model. One is written by save, or --save-model.')
    fields = Fields(found, path)
    fields.require("version", 1 <= (version := fields.get("version", int)) < 1e6)
    if version > FORMAT_VERSION:
        raise InputError(
            f'"{path}" has format version {version}, and this pcareport reads up to '
            f"{FORMAT_VERSION}. Upgrade pcareport."
        )
    return fields


@dataclass(frozen=True)
class Fields:
    """A JSON object whose fields are checked as they are taken."""

    found: dict[str, Any]
    path: Path

    def damaged(self, key: str) -> InputError:
        return InputError(f'"{self.path}" is damaged: "{key}" is missing or not valid.')

    def require(self, key: str, condition: object) -> None:
        if not condition:
            raise self.damaged(key)

    def is_null(self, key: str) -> bool:
        self.require(key, key in self.found)
        return self.found[key] is None

    def get(self, key: str, kind: type[Kind]) -> Kind:
        self.require(key, type(self.found.get(key)) is kind)
        return self.found[key]

    def text(self, key: str) -> str | None:
        return None if self.is_null(key) else self.get(key, str)

    def texts(self, key: str) -> tuple[str, ...] | None:
        if self.is_null(key):
            return None
        self.require(key, all(isinstance(each, str) for each in self.get(key, list)))
        return tuple(self.found[key])

    def part(self, key: str) -> "Fields":
        return Fields(self.get(key, dict), self.path)

    def parts(self, key: str, fewest: int) -> list["Fields"]:
        items = self.get(key, list)
        self.require(key, len(items) >= fewest and all(isinstance(each, dict) for each in items))
        return [Fields(each, self.path) for each in items]

    def numbers(self, key: str, *shape: int | None, positive: bool = False) -> Floats:
        """Finite numbers of this shape, in which None is any length."""
        cells = np.array(self.found.get(key), dtype=object)
        self.require(key, cells.ndim == len(shape))
        self.require(key, all(n in (None, m) for n, m in zip(shape, cells.shape, strict=True)))
        self.require(key, all(type(x) in (int, float) and abs(x) < 1e300 for x in cells.flat))
        self.require(key, not positive or (cells > 0).all())
        return cells.astype(float)
