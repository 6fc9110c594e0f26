"""In memory, streamed and on a Dask cluster, the analysis and its report are the same."""

import os
import re
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport.core import groups, moments
from pcareport.data import limits
from tests import tables

CASES = [
    {"group": "kind", "supplementary": ["y"], "exclude": ["w", "town"]},
    {"weights": "w", "scale": False, "rotation": "varimax", "exclude": ["y", "town"]},
    {"frequencies": "w", "exclude": ["y", "town"]},
    {"cluster": "town", "exclude": ["y", "w"]},
    {"weights": "w", "exclude": ["y", "town"], "missing_values": [-9]},
]


@pytest.fixture(scope="module")
def table():
    random, table = np.random.default_rng(0), tables.factors(0, 12_000, 6, noise=1.5)
    table.iloc[5_000] *= 300  # it drives a component, which takes a refit
    table["y"] = table.v1 - table.v2 + random.standard_normal(len(table))
    table["w"], table["town"] = random.integers([1, 0], [30, 150], (len(table), 2)).T
    table["kind"] = random.choice(list("abc"), len(table))
    table["v6"] = np.where(table.v1 < -1, -9, table.v6)
    return table.rename_axis("firm").reset_index()


def results(source, options):
    """The numbers, and the reports without what names their input."""
    fit = pr.pca(source, **options)
    roles = {name: options[name] for name in options.keys() & {"weights", "frequencies", "cluster"}}
    columns = [f"v{j}" for j in range(1, 7)]
    model = pr.pcr(source, "y", columns=columns, controls=["kind"], **roles)
    tests = fit.wilks_test().robust, fit.multiplicity_test([1, 2]).robust
    tables = [fit.eigenvalues, fit.conf_int(), fit.loadings, model.params, model.bse]
    tables += [model.cross_validation, [test.statistic for test in tests]]
    reports = (each.report().text().partition("How to reproduce it")[0] for each in (fit, model))
    text = re.sub(r" \(table\.\w+\)", "", " ".join("".join(reports).split()))
    return np.concatenate([np.ravel(each) for each in tables]), text


def assert_same(found, expected):
    assert_allclose(found[0], expected[0], rtol=1e-10, atol=1e-12)
    assert found[1] == expected[1]


@pytest.mark.parametrize("options", CASES)
def test_a_stream(table, tmp_path, monkeypatch, options):
    expected = results(table, options)
    table.to_parquet(tmp_path / "table.parquet")
    monkeypatch.setattr(limits, "BLOCK_CELLS", 9_000)
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10_000)
    assert_same(results(tmp_path / "table.parquet", options), expected)


def test_a_cluster_that_loses_a_worker_in_mid_run(table, tmp_path, monkeypatch):
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    home, calls = os.getpid(), tmp_path / "calls"
    calls.mkdir()

    def visit(part):
        """Runs for each partition in each pass. The 25th visit kills its worker."""
        assert os.getpid() != home
        (calls / os.urandom(8).hex()).touch()
        if len(list(calls.iterdir())) >= 25 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return part

    expected = results(table, CASES[0])
    frame = dd.from_pandas(table, npartitions=4)
    frame = frame.map_partitions(visit, meta=frame._meta)
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10_000)  # so the rows cannot be collected
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **settings) as cluster, Client(cluster):
        assert_same(results(frame, CASES[0]), expected)
    assert (tmp_path / "died").exists()


def test_too_many_components_are_refused(monkeypatch):
    monkeypatch.setattr(moments, "MOST_COMPONENTS", 5)
    with pytest.raises(pr.InputError, match="must be at most 5"):
        pr.pca(tables.noise(0, 8, 6))


INTERRUPTED = """
import os, sys
from pcareport.cli import run
from pcareport.render import exports

def write_csv(sheet, stream):
    stream.write(b"half")
    os.kill(os.getpid(), int(os.environ["SIGNAL"]))
    stream.write(b" and the rest")

exports.write_csv = write_csv
run()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_no_partial_output(crime, tmp_path, number):
    number = getattr(signal, number)
    crime.to_csv(tmp_path / "crime.csv")
    handler = "default_int_handler" if number == signal.SIGINT else "SIG_DFL"
    script = f"import signal; signal.signal({number:d}, signal.{handler})\n{INTERRUPTED}"
    command = [sys.executable, "-c", script, "pca", "crime.csv", "-o", "r.txt", "-o", "r.csv"]
    environment = os.environ | {"SIGNAL": str(int(number))}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (130, False)
    assert [path.name for path in tmp_path.iterdir()] == ["crime.csv"]


def test_differences_of_too_many_undated_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100)
    with pytest.raises(pr.InputError, match="Taking differences needs all 300 cells"):
        pr.pca(np.random.default_rng(0).standard_normal((100, 3)), preprocess="diff")


def test_the_points_of_many_blocks_keep_their_names(monkeypatch):
    numbers = np.random.default_rng(0).normal(size=(300, 4)).cumsum(axis=1)
    table = pd.DataFrame(numbers, [f"firm {k}" for k in range(300)], list("abcd"))

    def names():
        nodes = pr.pca(table).report(sections=["observations"]).document.walk()
        (found,) = (node for node in nodes if getattr(node, "id", "") == "score-map")
        return found.panels[0].point_names

    assert names() == tuple(table.index)
    monkeypatch.setattr(limits, "BLOCK_CELLS", 200)
    assert names() == tuple(table.index)


@pytest.mark.parametrize("options", CASES[1:3])
def test_many_variables_are_dealt_in_one_piece_with_the_same_result(table, monkeypatch, options):
    monkeypatch.setattr(limits, "BLOCK_CELLS", 30_000)
    expected = results(table, options)
    monkeypatch.setattr(groups, "MANY_VARIABLES", 2)
    assert_same(results(table, options), expected)


def test_a_costly_jackknife_has_ten_groups(monkeypatch):
    monkeypatch.setattr(groups, "REFIT_BUDGET", 1)
    assert groups.affordable_groups(pr.dataset(tables.factors(0, 200, 6))) == 10
