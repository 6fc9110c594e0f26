"""The input's checksum, for the report's appendix."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any


class Checksum:
    """The SHA-256 of the files' bytes, worked out in the background."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._digest: str | None = None
        self._thread = threading.Thread(target=self._hash, args=(files,), daemon=True)
        self._thread.start()

    def _hash(self, files: Sequence[Path]) -> None:
        digest = hashlib.sha256()
        with suppress(OSError):
            for path in files:
                with path.open("rb") as file:
                    while data := file.read(1 << 22):
                        digest.update(data)
            self._digest = digest.hexdigest()

    def __call__(self) -> str | None:
        self._thread.join()
        return self._digest

    def __reduce__(self) -> tuple[Any, ...]:
        return partial, ({"digest": self()}.get, "digest")
