"""Fitted components: all that scoring needs, and no rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.categories import Folding
from pcareport.core.components import Components
from pcareport.core.gaps.fillers import Filler
from pcareport.core.recoding import Recoding
from pcareport.data.model import Block, Variable


@dataclass(frozen=True)
class Scorer:
    variables: tuple[Variable, ...]
    components: Components
    names: tuple[str, ...]
    filler: Filler | None = None
    recoding: Recoding | None = None

    @cached_property
    def folding(self) -> Folding:
        return Folding.of(self.variables)

    def filled_cells(self, block: Block) -> Floats:
        """How many each row's score rests on. NaN for a row that gets no score: one with under
        half of its values or, without a filler, one with any gap."""
        gaps = self.folding.count(np.isnan(block.values))
        return np.where(
            gaps <= (len(self.folding.variables) / 2 if self.filler else 0), gaps, np.nan
        )

    def scores(self, block: Block) -> Floats:
        block = self.recoding(block) if self.recoding else block
        if not self.filler:
            return self.components.scores(block.values)
        scores = self.components.scores(self.filler.fill(block.values))
        scores[np.isnan(self.filled_cells(block))] = np.nan
        return scores
