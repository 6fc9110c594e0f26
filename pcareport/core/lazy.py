"""Objects whose numbers are computed on first use."""

from dataclasses import fields
from typing import Any


class Recomputed:
    """A dataclass that is pickled without its cached properties, some of which hold closures."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}
