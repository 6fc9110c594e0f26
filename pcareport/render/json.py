"""Numbers for other programs."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np


def as_json(numbers: Mapping[str, Any]) -> bytes:
    """Strict JSON: what is not a finite number is null."""
    text = json.dumps(_plain(numbers), indent=2, ensure_ascii=False, allow_nan=False)
    return f"{text}\n".encode(errors="backslashreplace")


def _plain(value: Any) -> Any:
    match value:
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case Mapping():
            return {_plain(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case float() if not math.isfinite(value):
            return None
    return value
