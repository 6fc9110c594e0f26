"""Fitted components: all that scoring needs, and no rows."""

from dataclasses import dataclass

from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.gaps import Filler
from pcareport.data.model import Block, Variable
from pcareport.data.reading import Reading
from pcareport.errors import InputError


@dataclass(frozen=True)
class Scorer:
    variables: tuple[Variable, ...]
    reading: Reading | None  # None for a matrix alone, which has no means to center rows by
    components: Components
    names: tuple[str, ...]
    filler: Filler | None = None  # without one, a row with a gap scores NaN

    def require_reading(self) -> Reading:
        if self.reading is None:
            raise InputError("A matrix alone gives no scores: that takes the variables' means.")
        return self.reading

    def scores(self, block: Block) -> Floats:
        return self.components.scores(
            self.filler.fill(block.values) if self.filler else block.values
        )
