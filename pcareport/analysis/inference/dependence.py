"""How the rows depend on one another, which decides the form of every test and interval."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.analysis import groups
from pcareport.analysis.decomposition import decompose
from pcareport.analysis.inference.series import Calendar
from pcareport.analysis.inference.unit_root import unit_root
from pcareport.analysis.moments import Moments, is_counted
from pcareport.data.model import Dataset

TIME_BLOCKS = 5
FEWEST_CLUSTERS = 8  # below this, a long panel has more to say through its periods


@dataclass(frozen=True)
class Dependence:
    kind: Literal["independent", "serial", "clustered"] = "independent"
    autocorrelation: float | None = None  # the median at lag 1, for dated rows
    trending: bool = False


def diagnose(data: Dataset, moments: Moments) -> Dependence:
    if data.time is None:
        return Dependence("clustered" if data.cluster else "independent")
    calendar = Calendar.of(data)
    z = (data.rows.whole().values - moments.mean) / moments.sd
    median = float(np.median(calendar.autocorrelations(z)))
    if data.cluster:
        if calendar.n_entities >= min(FEWEST_CLUSTERS, calendar.n_periods):
            return Dependence("clustered", median)
    elif median <= 2 / np.sqrt(data.n_rows):
        return Dependence("independent", median)
    test = unit_root(z @ decompose(moments, True).vectors[:, 0], calendar)
    return Dependence("serial", median, trending=test is not None and not test.stationary)


def jackknife_groups(data: Dataset, moments: Moments, dependence: Dependence) -> groups.Grouping:
    count = groups.affordable_groups(data)
    if dependence.kind == "clustered":
        return groups.by_cluster(data, count)
    if dependence.kind == "serial":
        return groups.consecutive(data, TIME_BLOCKS)
    return groups.at_random(data, count, round(moments.mass) if is_counted(data) else data.n_rows)
