import pickle
from dataclasses import dataclass, fields, replace
from functools import reduce
from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.datasets import grunfeld

import pcareport as pr
from benchmarks.simulation.designs import UNRELATED, WEAKLY_RELATED
from tests.core.inference.samples import draw, first_limits, first_page, statistics, values


def test_wilks_matches_its_definition_and_every_flip_of_the_signs():
    frame, options = draw("Clustered", 60, WEAKLY_RELATED)
    z, pairs = stats.zscore(values(frame)), np.triu_indices(10, 1)
    parts = [z[frame.cluster == each] for each in range(12)]
    terms = np.array([(part.T @ part)[pairs] for part in parts])
    norms = (terms**2).sum(axis=1)
    flips = ((np.array(list(product([1, -1], repeat=12))) @ terms) ** 2).sum(axis=1) / norms.sum()
    freedom = 1 - np.average([len(part) / 60 for part in parts], weights=norms)
    test = pr.pca(frame, **options).wilks_test().robust
    assert test.df == pytest.approx(2 / flips.var())
    assert test.statistic == pytest.approx(test.df * freedom * flips[0])


def test_copies_within_a_cluster_add_no_evidence():
    frame, options = draw("Clustered", 100)
    once, often = (
        pr.pca(frame, **options),
        pr.pca(pd.concat([frame] * 4, ignore_index=True), **options),
    )
    assert_allclose(often.conf_int(), once.conf_int())
    assert_allclose(statistics(often)[1::2], statistics(once)[1::2], rtol=0.02)
    assert statistics(often)[0, 0] > 4 * statistics(once)[0, 0]


@dataclass
class Chopped:
    """Rows that are only ever seen in small blocks, whose summaries travel as bytes."""

    blocks: list

    @classmethod
    def of(cls, block, size):
        arrays = {f.name: getattr(block, f.name) for f in fields(block)}
        arrays = {name: each for name, each in arrays.items() if isinstance(each, np.ndarray)}
        return cls(
            [
                replace(block, start=i, **{name: a[i : i + size] for name, a in arrays.items()})
                for i in range(0, len(block), size)
            ]
        )

    def __iter__(self):
        return iter(self.blocks)

    def whole(self):
        """A table that is this short serves whole as the sample of its first rows."""
        return replace(self.blocks[0], values=np.vstack([each.values for each in self]))

    def reduce(self, summarize, merge):
        return reduce(merge, (pickle.loads(pickle.dumps(summarize(each))) for each in self))


@pytest.mark.parametrize("design", ["Clustered", "Weighted"])
def test_blocks_change_nothing(design):
    frame, options = draw(design, 700)
    data = pr.dataset(frame.sample(frac=1, random_state=0).reset_index(drop=True), **options)
    whole, streamed = pr.pca(data), pr.pca(replace(data, rows=Chopped.of(data.rows.whole(), 97)))
    assert_allclose(statistics(streamed), statistics(whole))
    assert_allclose(streamed.conf_int(), whole.conf_int())


def test_period_effects_do_not_move_the_wilks_test():
    frame, options = draw("Panel", 200, UNRELATED)
    shocked = frame.copy()
    shocks = np.random.default_rng(1).normal(0, 2, (5, 10))
    shocked[frame.columns[:10]] += shocks[frame.time - 1001]
    calm, fit = pr.pca(frame, **options), pr.pca(shocked, **options)
    assert fit.wilks_test().robust.pvalue == pytest.approx(calm.wilks_test().robust.pvalue)


def test_a_panel_adds_the_jackknives_by_entity_and_by_period():
    frame, options = draw("Panel, period shocks", 200)
    ways = [[values(frame[key != k]) for k in key.unique()] for key in (frame.cluster, frame.time)]
    expected = first_limits(values(frame), *ways)
    assert_allclose(pr.pca(frame, **options).conf_int().loc["PC1"], expected)


def test_ten_firms_get_their_verdict_from_time():
    firms = grunfeld.load_pandas().data.query("firm != 'American Steel'")
    fit = pr.pca(firms, cluster="firm", time="year")
    assert fit.wilks_test().rejected
    assert "takes its evidence from the periods" in " ".join(fit.report().text().split())


def test_a_panel_with_a_common_trend_is_called_out():
    levels = np.random.default_rng(0).normal(0.5, 1, (40, 12, 4)).cumsum(axis=0)
    years, countries = np.indices((40, 12)).reshape(2, -1)
    frame = pd.DataFrame(levels.reshape(-1, 4)).add_prefix("x").assign(t=1970 + years, c=countries)
    assert "These series trend" in first_page(pr.pca(frame, time="t", cluster="c"))


@pytest.mark.parametrize(("clusters", "intervals"), [(2, False), (3, False), (5, True)])
def test_few_clusters_decline(clusters, intervals):
    frame, _ = draw("Normal", 90)
    fit = pr.pca(frame.assign(c=np.arange(90) % clusters), cluster="c")
    for test in (fit.wilks_test(), fit.multiplicity_test([1, 2])):
        assert test.rejected is None
        assert "too few clusters" in test.reason
    assert np.isfinite(fit.conf_int().upper["PC1"]) == intervals
    assert "too few clusters" in first_page(fit)


def test_three_countries_lean_on_their_periods():
    frame, options = draw("Three entities", 300)
    fit = pr.pca(frame, **options)
    assert fit.wilks_test().rejected
    assert fit.conf_int().notna().all(axis=None)
    assert "comes from the 100 periods, and holds for these entities only" in first_page(fit)


def test_the_state_panel_is_48_states(shared):
    path = shared / "data/state-panel.csv"
    shuffled = pd.read_csv(path).drop(columns=["state", "year"]).sample(frac=1, random_state=0)
    fit, rows = pr.pca(path), pr.pca(shuffled)
    assert (
        "48 entities, by state, over seven periods, and not of 336 independent rows"
        in first_page(fit)
    )
    assert np.ptp(fit.conf_int().loc["PC1"]) > 1.5 * np.ptp(rows.conf_int().loc["PC1"])


def test_a_few_giant_clusters_do_not_hide_a_relation():
    random, firms = np.random.default_rng(0), np.arange(300) // 5
    sizes = random.lognormal(0, 3, (60, 1))[firms] * random.lognormal(0, 0.5, (300, 5))
    fit = pr.pca(pd.DataFrame(sizes).add_prefix("x").assign(firm=firms), cluster="firm")
    assert fit._study.inference.verdict.ranked
    assert fit.wilks_test().rejected
