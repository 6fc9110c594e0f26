"""The comparisons that a fit's groups and periods allow, each made on first use."""

from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from pcareport.core.comparison.contrast import Contrasts
from pcareport.core.comparison.means import compare_means
from pcareport.core.comparison.structure import Between, Structure, compare_structures
from pcareport.core.fit import PCAFit


@dataclass(frozen=True)
class Comparisons:
    fit: PCAFit

    @cached_property
    def means(self) -> tuple[Contrasts, int] | None:
        """On the described components, with the number of groups that take part."""
        return compare_means(self.fit, self.fit.described)

    @cached_property
    def structures(self) -> dict[str, Structure]:
        found = (compare_structures(self.fit, between) for between in get_args(Between))
        return {each.between: each for each in found if each}
