"""What every export begins with, and how much it holds."""

from typing import Any

from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.options.declare import Options
from pcareport.reporting import notes, reproduce

MOST_SCORES = 2_000_000  # more belong in a CSV export, which streams


def provenance(kind: str, source: Dataset | Matrix, options: Options) -> dict[str, Any]:
    found = {
        "kind": kind,
        "versions": reproduce.versions(),
        "options": reproduce.options_used(source, options),
        "variables": [variable._asdict() for variable in source.variables],
    }
    if isinstance(source, Matrix):
        return found
    told = [{"code": note.code, "text": str(notes.describe(note))} for note in source.notes]
    origin = {"name": source.origin.name, "sha256": source.origin.checksum()}
    return found | {"input": origin, "rows": source.n_rows, "notes": told}
