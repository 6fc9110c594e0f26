from dataclasses import dataclass

import numpy as np
import pytest

from pcareport.data.load import load
from pcareport.data.model import Dataset
from pcareport.options.data import DataOptions
from pcareport.reporting.notes import brief, describe


@dataclass
class Read:
    """A Dataset, laid out for assertions."""

    data: Dataset

    def __post_init__(self):
        self.block = self.data.rows.whole()
        self.values = self.block.values
        self.names = [variable.name for variable in self.data.variables]
        self.labels = self.block.labels.take(np.arange(len(self.block)))
        self.notes = {note.code: note.facts for note in self.data.notes}
        self.told = " ".join(str(describe(note)) for note in self.data.notes)
        self.losses = " ".join(str(brief(note)) for note in self.data.notes if note.loss)
        assert len(self.block) == self.data.n_rows == len(set(self.labels))

    @property
    def eigenvalues(self):
        return np.linalg.eigvalsh(np.corrcoef(self.values.T))[::-1]


@pytest.fixture
def laid_out():
    return Read


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Load a source. Text of several lines is saved as a file first."""

    def read(source, target=None, controls=(), **options):
        if isinstance(source, bytes) or (isinstance(source, str) and "\n" in source):
            source = write(source)
        return Read(load(source, DataOptions(**options), target=target, controls=controls))

    return read
