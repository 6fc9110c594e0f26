"""Options from a TOML file."""

import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from pcareport.errors import InputError
from pcareport.options.declare import Options, refuse_unknown


def read_config(path: Path, sets: Collection[type[Options]]) -> dict[str, Any]:
    try:
        found = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from None
    except ValueError as error:
        raise InputError(f'"{path}" is not valid TOML in UTF-8: {error}.') from None
    options = {name.replace("-", "_"): value for name, value in found.items()}
    refuse_unknown(options, *sets)
    for each in sets:
        for name, declared in each.declarations().items():
            if declared.form.metavar == "PATH" and isinstance(options.get(name), str):
                options[name] = path.parent / Path(options[name]).expanduser()
    return options
