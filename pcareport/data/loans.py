"""Large arrays are read in the caller's own memory, and watched for changes."""

import numpy as np

from pcareport.arrays import Floats
from pcareport.data.batch import fingerprint
from pcareport.errors import InputError


class Loan:
    """The caller's own memory, which must not change while results are still to be computed."""

    def __init__(self, numbers: Floats, mark: Floats) -> None:
        self.numbers, self.mark = numbers, mark

    def check(self) -> None:
        # Sums differ in their last digits with the number of threads.
        size = np.abs(self.numbers[:: max(len(self.numbers) // 16, 1)]).max(axis=0)
        slack = 1e-13 * (np.sqrt(len(self.numbers)) * size + np.abs(self.mark))
        watched = np.isfinite(self.mark)
        moved = np.abs(fingerprint(self.numbers)[watched] - self.mark[watched])
        if not (np.isfinite(moved) & (moved <= slack[watched])).all():
            raise InputError(
                "The array has been changed since it was passed in, and some results were still "
                "to be computed from it. Run the analysis again, or pass a copy."
            )
