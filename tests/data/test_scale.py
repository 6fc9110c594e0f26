"""Memory, streams and clusters give the same Dataset."""

import operator
import os
import sys
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
import tqdm

from pcareport.data import limits
from pcareport.data.load import load
from pcareport.errors import InputError
from pcareport.options.data import DataOptions

OPTIONS = {"where": {"area": ["N", "S"]}, "exclude_rows": "f7", "weights": "w", "group": "area"}
ROLES = {"target": "e", "controls": ["kind"]}


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 5)).round(6), columns=list("abcde"))
    frame.insert(0, "firm", [f"f{i % 2990}" for i in range(3000)])
    frame["area"] = ["N"] * 700 + ["W"] * 1300 + ["S"] * 1000
    frame["kind"], frame["w"] = rng.choice(["p", "q", "r"], 3000), rng.integers(0, 9, 3000)
    frame["late"] = np.where(np.arange(3000) > 2900, 1.5, np.nan)
    frame["step"], frame["one"] = np.arange(3000) // 2500, 1
    frame.loc[rng.choice(3000, 90), "b"] = np.nan
    return frame


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_BYTES", 20_000)
    monkeypatch.setattr(limits, "BLOCK_CELLS", 1000)
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 10_000)


def assert_same(found, expected):
    for name in ("variables", "n_rows", "id_column", "group", "controls", "target", "weighting"):
        assert getattr(found.data, name) == getattr(expected.data, name)
    assert found.labels == expected.labels
    assert {**found.notes, "folder": 0} == {**expected.notes, "folder": 0}
    for each in fields(found.block):
        if each.name != "labels":
            np.testing.assert_array_equal(
                getattr(found.block, each.name), getattr(expected.block, each.name)
            )
    spans = found.data.rows.reduce(lambda block: [(block.start, len(block))], operator.add)
    assert len(spans) > 1
    assert [start for start, _ in spans] == np.cumsum([0] + [rows for _, rows in spans])[
        :-1
    ].tolist()


@pytest.mark.parametrize("kind", ["csv", "parquet", "folder"])
def test_streams(read, table, tmp_path, request, kind):
    expected = read(table, **ROLES, **OPTIONS)
    assert expected.names == ["a", "b", "c", "d", "step"]
    path = tmp_path / kind
    if kind == "folder":
        path.mkdir()
        table[:1000].to_csv(path / "part-2.csv", index=False)
        table.iloc[1000:, ::-1].to_parquet(path / "part-10.parquet", index=False)
        (path / "_SUCCESS").touch()
    else:
        getattr(table, f"to_{kind}")(path, index=False)
    request.getfixturevalue("small_batches")
    assert_same(read(path, **ROLES, **OPTIONS), expected)


def test_folders_of_partitions_and_of_unlike_files(read, table, tmp_path, write):
    table.to_parquet(tmp_path / "parts", partition_cols=["area"], index=False)
    assert read(tmp_path / "parts", group="area").data.group.levels == ("N", "S", "W")
    write("x,y\n1,2\n3,1\n", "odd/1.csv")
    write("x,y\n1,2\n7,what\n", "odd/2.csv")
    with pytest.raises(InputError, match=r"line 3 of 2\.csv"):
        read(tmp_path / "odd")
    write("x,z\n1,2\n", "odd/2.csv")
    with pytest.raises(InputError, match=r"2\.csv: Its columns differ"):
        read(tmp_path / "odd")


def test_a_folder_tells_what_was_set_aside_in_any_file(read, tmp_path, write):
    write("x,y\n1,2\n3,1\n4,4\n", "parts/1.csv")
    write("x,y\n5,2\n7,9\n8,3\nSource: the statistical office\n", "parts/2.csv")
    write("x,y\n6,2\n7,1\n9,3\nNote: provisional\n", "parts/3.csv")
    told = "statistical office”. That is in 2.csv, and the like is in 3.csv."
    assert told in read(tmp_path / "parts").told


def test_the_progress_bar_counts_every_row(table, write, small_batches, monkeypatch):
    counts, close = [], tqdm.tqdm.close
    monkeypatch.setattr(tqdm.tqdm, "close", lambda bar: (counts.append(bar.n), close(bar)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    load(write(table.to_csv(index=False)), DataOptions())
    assert set(counts) == {len(table)}


def test_what_a_stream_cannot_do(table, write, small_batches):
    path = write(table.to_csv(index=False))
    data = load(path, DataOptions())
    with pytest.raises(InputError, match="the limit is 10,000"):
        data.rows.whole()
    write(table.assign(date=pd.date_range("2000", periods=3000)).to_csv(index=False))
    with pytest.raises(InputError, match="has changed"):
        list(data.rows)
    with pytest.raises(InputError, match="time=False"):
        load(path, DataOptions())
    assert load(path, DataOptions(time=False)).n_rows == data.n_rows
    write(table.drop(columns="firm").assign(year=[2019, 2020] * 1500).to_csv(index=False))
    assert load(path, DataOptions()).n_rows == data.n_rows


def test_a_dask_cluster_that_loses_a_worker(read, table, tmp_path):
    distributed = pytest.importorskip("distributed")
    import dask.dataframe as dd

    home, flag = os.getpid(), tmp_path / "died"

    def summarize(block):
        assert os.getpid() != home
        if block.start > 0 and not flag.exists():
            flag.touch()
            os._exit(1)
        return block.values.T @ block.values

    expected = read(table, **ROLES, **OPTIONS)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, processes=True, **settings) as cluster,
        distributed.Client(cluster),
    ):
        found = read(dd.from_pandas(table, npartitions=5), **ROLES, **OPTIONS)
        assert_same(found, expected)
        products = found.data.rows.reduce(summarize, operator.add)
    assert flag.exists()
    assert products == pytest.approx(expected.values.T @ expected.values, rel=1e-10)


def test_a_dated_dask_frame(read, table):
    dd = pytest.importorskip("dask.dataframe")
    dated = table[list("acd")].set_index(pd.date_range("2000", periods=3000))
    found = read(dd.from_pandas(dated, npartitions=3), preprocess="diff")
    assert found.values == pytest.approx(dated.diff().to_numpy()[1:])


@pytest.mark.parametrize("seed", range(3))
def test_a_long_table_of_many_pieces_equals_its_pivot(read, tmp_path, monkeypatch, seed):
    """Names that repeat are held as codes, which must agree from piece to piece."""
    monkeypatch.setattr(limits, "CHUNK_BYTES", 50_000)
    rng = np.random.default_rng(seed)
    keys = [[f"Firm é{i:03}" for i in range(130)], range(2000, 2012), list("abcdef"), ["F", "M"]]
    lines = pd.MultiIndex.from_product(keys, names=["firm", "year", "indicator", "sex"]).to_frame()
    lines = lines.assign(value=rng.normal(size=len(lines)).round(4)).sample(
        frac=0.99, random_state=seed
    )
    typed = lines.assign(firm=lines.firm.mask(rng.random(len(lines)) < 0.1, lines.firm + " "))
    typed.to_csv(tmp_path / "long.csv", index=False)
    found = read(tmp_path / "long.csv", where={"sex": "F"}, missing="impute")
    women = lines[lines.sex == "F"].reset_index(drop=True)
    wide = women.pivot(index=["firm", "year"], columns="indicator", values="value")
    rows = [f"{firm} {year}" for firm, year in wide.index]
    wide = wide.set_axis(rows).loc[found.labels, [each.name for each in found.data.variables]]
    assert len(wide) == 130 * 12
    np.testing.assert_array_equal(found.block.values, wide)
