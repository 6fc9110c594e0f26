"""How the rows depend on one another, which decides the form of every test and interval."""

from dataclasses import dataclass
from typing import Literal

from pcareport.analysis import groups
from pcareport.analysis.moments import Moments, is_counted
from pcareport.data.model import Dataset


@dataclass(frozen=True)
class Dependence:
    kind: Literal["independent", "serial", "clustered"] = "independent"
    autocorrelation: float | None = None  # the median at lag 1, for dated rows
    trending: bool = False


def diagnose(data: Dataset, moments: Moments) -> Dependence:
    return Dependence("clustered" if data.cluster else "independent")


def jackknife_groups(data: Dataset, moments: Moments, dependence: Dependence) -> groups.Grouping:
    count = groups.affordable_groups(data)
    if dependence.kind == "clustered":
        return groups.by_cluster(data, count)
    return groups.at_random(data, count, round(moments.mass) if is_counted(data) else data.n_rows)
