"""Size and power of the comparisons between groups and periods, and inference within panels.

Run `python -m benchmarks.simulation.comparisons [samples [table ...]]` for docs/comparisons.md.
"""

import logging
import sys
import warnings
import zlib
from dataclasses import replace

import numpy as np
import polars as pl

import pcareport as pr
from benchmarks.simulation.designs import DESIGNS, DISTINCT, SEPARATE, UNRELATED, Sample
from pcareport.core.comparison.means import compare_means
from pcareport.core.comparison.structure import compare_structures

SIZES = (60, 200, 1000)
SHOCKS = DISTINCT.shape[1]


def stratified(random, n, d):
    """Six strata of clusters of two to five rows. The strata make half of the variance, and have
    unequal weights. The last three repeat the first three, so that their populations are alike."""
    cluster = np.arange(n) // (2 if n < 100 else 5)
    effects, stratum = np.random.default_rng(0).standard_normal((3, d)), cluster % 6
    shocks = random.standard_normal((n, d)) + random.standard_normal((n, d))[cluster]
    roles = {"cluster": cluster, "strata": stratum, "weights": 1.0 + stratum % 3}
    return Sample(shocks / 2 + effects[stratum % 3] / np.sqrt(2), roles)


def whole_strata(random, sample):
    return sample.roles["strata"] // 3


def rows_at_random(*chances):
    return lambda random, sample: random.choice(len(chances), len(sample.shocks), p=chances)


def by_cluster(count):
    return lambda random, sample: sample.roles["cluster"] % count


def halves(random, sample):
    return 2 * np.arange(len(sample.shocks)) // len(sample.shocks)


def widened(values, marked):
    return values * (1 + marked[:, None])


def answered(values, marked):
    return (values > 1.175).astype(float)


EVEN, UNEVEN = rows_at_random(0.5, 0.5), rows_at_random(0.55, 0.25, 0.2)
# The design, how rows get their groups, the first group's share of gaps, and any recoding.
GROUPED = {
    "Normal, two groups": ("Normal", EVEN, 0),
    "Normal, six groups": ("Normal", rows_at_random(*[1 / 6] * 6), 0),
    "t(5), uneven groups": ("t(5)", UNEVEN, 0),
    "Lognormal, uneven groups": ("Lognormal", UNEVEN, 0),
    "A small group with twice the spread": ("Normal", rows_at_random(0.25, 0.75), 0, widened),
    "Yes and No, 12% Yes": ("Normal", UNEVEN, 0, answered),
    "Weighted": ("Weighted", UNEVEN, 0),
    "Clusters, each in one group": ("Clustered", by_cluster(2), 0),
    "Clusters across groups": ("Clustered", UNEVEN, 0),
    "Strata across groups": ("Stratified", UNEVEN, 0),
    "Groups of whole strata": ("Stratified", whole_strata, 0),
    "AR(0.5), before and after": ("AR(0.5)", halves, 0),
    "20% gaps in one group": ("Normal", EVEN, 0.2),
}
PANELS = {
    "Panel": ("Panel", None, 0),
    "Panel, period shocks": ("Panel, period shocks", None, 0),
    "Panel, 10% gaps": ("Panel, period shocks", None, 0.1),
}


def fitted(random, case, n, mixing=DISTINCT, change=None, **options):
    """`change` alters the values of the first group, or of the last two periods."""
    design, assign, gaps, *recode = case
    sample = (DESIGNS | {"Stratified": stratified})[design](random, n, SHOCKS)
    if assign:
        sample = replace(sample, roles=sample.roles | {"group": assign(random, sample)})
    values = sample.shocks[:, : mixing.shape[1]] @ mixing.T
    marked = sample.roles["group"] == 0 if assign else sample.roles["time"] > 1003
    if change:
        values[marked] = change(values[marked])
    values = recode[0](values, marked) if recode else values
    values[(random.random(values.shape) < gaps) & (marked[:, None] | (assign is None))] = np.nan
    frame = pl.DataFrame({f"x{j}": column for j, column in enumerate(values.T)} | sample.roles)
    return pr.pca(frame, **{"keep": 3, "missing": "impute", **sample.options, **options})


def structure_of(fit):
    return compare_structures(fit._study, "groups" if fit._study.data.group else "periods")


def means_differ(fit):
    found = compare_means(fit._study, range(3))
    return found[0].adjusted.min() < 0.05 if found else np.nan


def sizes(random, case, n):
    """Of the tests of means, and of structure."""
    found = structure_of(fit := fitted(random, case, n))
    return means_differ(fit), np.nan if not found or found.rejected is None else found.rejected


def means_power(random, case, n):
    return means_differ(fitted(random, case, n, change=lambda x: x + 0.5 * (np.arange(10) < 5)))


def loadings(random, case, n):
    """One variable leaves its factor. Gives: rejected, that one named, and a wrong one named."""

    def leave(values):
        values[:, 0] = random.standard_normal(len(values))
        return values

    found = structure_of(fitted(random, case, n, SEPARATE, leave))
    if not found or found.rejected is None:
        return None
    named = {variable for variable, _ in found.differing}
    return found.rejected, 0 in named, bool(named - {*range(5)})


def within_coverage(random, case, n):
    """Of the intervals for three eigenvalues."""
    *case, by = case
    limits = fitted(random, case, n, within=by).conf_int().to_numpy()[:3]
    truth = np.linalg.eigvalsh(DISTINCT @ DISTINCT.T)[:-4:-1]
    covered = (limits[:, 0] <= truth) & (truth <= limits[:, 1])
    return None if np.isnan(limits).any() else covered.mean()


def within_wilks(random, case, n):
    *case, by = case
    return fitted(random, case, n, UNRELATED, within=by).wilks_test().rejected


WITHIN = {
    f"{name}, within {by}": (*PANELS[name], by)
    for name in ("Panel, period shocks", "Panel, 10% gaps")
    for by in ("entity", "period")
}
# With each table, the share of the samples that it takes.
TABLES = {
    sizes: (GROUPED | PANELS, 1),
    means_power: (GROUPED, 0.1),
    loadings: (GROUPED | PANELS, 1 / 6),
    within_coverage: (WITHIN, 1 / 6),
    within_wilks: (dict(list(WITHIN.items())[:2]), 2 / 3),
}


def cell(measure, name, case, n, samples):
    random = np.random.default_rng([zlib.crc32(name.encode()), n])
    found = [measure(random, case, n) for _ in range(samples)]
    answers = np.array([each for each in found if each is not None], float)
    if 5 * len(answers) < samples:
        return "–"
    return " / ".join(f"{100 * rate:.0f}" for rate in np.atleast_1d(np.nanmean(answers, axis=0)))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    warnings.filterwarnings("ignore", "Mean of empty slice")  # a panel has no groups
    samples = int(sys.argv[1]) if len(sys.argv) > 1 else 300
    for measure, (cases, part) in TABLES.items():
        if measure.__name__ in sys.argv[2:] or not sys.argv[2:]:
            print(f"\n{measure.__name__}")
            for name, case in cases.items():
                cells = (cell(measure, name, case, n, round(part * samples)) for n in SIZES)
                print("|", " | ".join([name, *cells]), "|", flush=True)
