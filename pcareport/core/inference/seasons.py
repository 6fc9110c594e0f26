"""Patterns that repeat each year, which make unrelated series move together."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from pcareport.arrays import Floats
from pcareport.core.inference.series import Calendar, means_by, share_between
from pcareport.data.model import Timeline

CYCLES = (4, 12)  # quarters and months
FEWEST_YEARS = 2
LEVEL = 0.01
NOTABLE = 0.1  # of the variation; from here on, the seasons shape the result


@dataclass(frozen=True)
class Seasons:
    cycle: int  # periods in a year
    share: float  # of the variation as analysed, beyond what chance gives

    @property
    def notable(self) -> bool:
        return self.share >= NOTABLE

    def spanned_by(self, columns: Floats, time: Timeline) -> bool:
        """Whether these columns, with a constant, tell every season from the others."""
        wanted, given = np.eye(self.cycle)[time.steps % self.cycle], columns - columns.mean(axis=0)
        wanted -= wanted.mean(axis=0)
        given /= np.linalg.norm(given, axis=0)
        return np.allclose(given @ np.linalg.lstsq(given, wanted)[0], wanted, atol=1e-6)


def find_seasons(
    time: Timeline, calendar: Calendar, z: Floats, spread: Floats, weights: Floats
) -> Seasons | None:
    """It takes two seasonal variables to make a correlation. They are judged by their changes,
    in which neither trends nor persistence hide the pattern."""
    cycle = round(np.ptp(time.steps) / (np.ptp(time.years) or np.inf))
    now, before = calendar.histories(1).T
    periods = calendar.periods[now]
    firsts = np.unique(periods, return_index=True)[1]
    if cycle not in CYCLES or len(firsts) < FEWEST_YEARS * cycle - 1:
        return None
    # Entities share their shocks, so a period is one observation.
    changes = means_by(periods, z[now] - z[before])[firsts]
    changes -= changes.mean(axis=0)
    between = (means_by(time.steps[now][firsts] % cycle, changes) ** 2).sum(axis=0)
    shares = between / np.maximum((changes**2).sum(axis=0), 1e-12)
    # Changes of noise are correlated, which costs a third of the degrees of freedom.
    bar = special.betainccinv((cycle - 1) / 3, (len(changes) - cycle) / 3, LEVEL / z.shape[1])
    if (shares > bar).sum() < 2:
        return None
    return Seasons(cycle, share_between(time.steps % cycle, z * spread, weights))
