"""How large each column's values are, and whether new ones look like another unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pcareport.arrays import Floats, Ints, Mask
from pcareport.core.passes import positions, scramble
from pcareport.data.model import Block
from pcareport.options.steps import step_of

SAMPLED_ROWS = 500  # for the medians
SHIFT = 300  # units differ by 1,000 or more, and two honest medians may differ by 3
BEYOND, FEW_BEYOND = 10, 100  # how far past the fitted extreme; further, on few values
TAIL = 0.25  # and further by this power of the fitted extreme's ratio to the median
PERCENT_SHIFT = 10  # halfway between 1 and 100
FEW = 5


@dataclass(frozen=True)
class Magnitudes:
    """The least, median and greatest absolute value by column, zeros aside. 0 is unknown."""

    least: Floats
    typical: Floats
    greatest: Floats

    def rounded(self) -> Self:
        """To one digit, so that a saved model betrays no row's value."""
        parts = (self.least, self.typical, self.greatest)
        return type(self)(*(np.array([float(f"{x:.0e}") for x in part]) for part in parts))

    def shifts(self, new: Self, counts: Ints) -> Mask:
        """The columns whose median and whose extreme have both left what was fitted.

        An outlier does not move the median. A trend, or one end of a skewed column, does not
        leave the extreme far behind. A long tail may go further than a short one.
        """
        beyond = np.where(counts < FEW, FEW_BEYOND, BEYOND)
        with np.errstate(all="ignore"):
            above, below = self.greatest / self.typical, self.typical / self.least
            larger = self._outgrown(new, SHIFT, beyond * above**TAIL)
            return larger | self._undercut(new, SHIFT, beyond * below**TAIL)

    def as_percentages(self, new: Self, counts: Ints) -> Mask:
        """The columns that were fitted as fractions, if the new values are percentages."""
        return self._outgrown(new, PERCENT_SHIFT, np.where(counts < FEW, 1.0, 0))

    def as_fractions(self, new: Self, counts: Ints) -> Mask:
        """The columns whose new values are fractions, if percentages were fitted."""
        return self._undercut(new, PERCENT_SHIFT, np.where(counts < FEW, 1.0, 0))

    def _outgrown(self, new: Self, shift: float, beyond: Floats) -> Mask:
        far = (new.typical / shift > self.typical) & (new.greatest > beyond * self.greatest)
        return far & (self.typical > 0)

    def _undercut(self, new: Self, shift: float, beyond: Floats) -> Mask:
        far = (new.typical < self.typical / shift) & (beyond * new.least < self.least)
        return far & (new.typical > 0)


@dataclass(frozen=True)
class Extremes:
    """What a pass over the rows gathers for `Magnitudes`."""

    least: Floats
    greatest: Floats
    sample: list[Floats]

    @classmethod
    def of(cls, block: Block, values: Floats, steps: Sequence[str | None], n_rows: int) -> Self:
        """`steps` is each column's preprocessing. Growth rates have no unit to get wrong."""
        sizes, logged = np.abs(values), [step == "log" for step in steps]
        sizes[:, logged] = np.exp(values[:, logged])
        sizes[:, [not step_of(step).has_unit for step in steps]] = np.nan
        sizes[sizes == 0] = np.nan
        drawn = scramble(positions(block)) % max(n_rows // SAMPLED_ROWS, 1) == 0
        least, greatest = (each.reduce(sizes, initial=np.nan) for each in (np.fmin, np.fmax))
        return cls(least, greatest, [sizes[drawn]])

    def __add__(self, later: Self) -> Self:
        least, greatest = np.fmin(self.least, later.least), np.fmax(self.greatest, later.greatest)
        return type(self)(least, greatest, self.sample + later.sample)

    def magnitudes(self) -> tuple[Magnitudes, Ints]:
        """With the number of values behind each median."""
        ordered = np.sort(np.vstack([*self.sample, self.least * np.nan]), axis=0)
        counts = (~np.isnan(ordered)).sum(axis=0)
        middle = np.take_along_axis(ordered, np.array([(counts - 1) // 2, counts // 2]), axis=0)
        found = np.nan_to_num([self.least, np.sqrt(middle).prod(axis=0), self.greatest])
        return Magnitudes(*found), counts
