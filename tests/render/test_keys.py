"""The rows of an export merge back onto the table that was read."""

import numpy as np
import pandas as pd
import pytest

import pcareport as pr
from pcareport.cli import main
from pcareport.data import limits

N = 60
KEYS = {
    "zeros": {"id": [f"{3 * i + 7:03}" for i in range(N)]},
    "spaces": {"hhid": [f"{i // 6 + 1:4}{i % 6:4}" for i in range(N)]},
    "two codes": {
        "cluster_id": [f"{i // 6 + 1:03}" for i in range(N)],
        "hh_id": [f" {i % 6 + 1:02}" for i in range(N)],
    },
    "two names": {
        "state": [f"State {chr(65 + i // 10)}" for i in range(N)],
        "county": [f"Lake  {chr(65 + i % 10)}" for i in range(N)],
    },
    "panel": {
        "firm": [f"Firm  {chr(65 + i % 10)}" for i in range(N)],
        "year": [str(2005 - i // 10) for i in range(N)],
    },
}


def table(keys):
    random = np.random.default_rng(0)
    values = (random.normal(size=(N, 1)) + random.normal(size=(N, 3))).round(3)
    return pd.DataFrame(keys).join(pd.DataFrame(values, columns=list("abc")))


def exported(result, path):
    result.report().save(path)
    return pd.read_csv(path, dtype=str)


@pytest.mark.parametrize("kind", ["csv", "streamed", "xlsx", "dta", "frame"])
@pytest.mark.parametrize("keys", KEYS)
def test_the_keys_are_as_typed(tmp_path, monkeypatch, keys, kind):
    source, path = table(KEYS[keys]), tmp_path / f"in.{kind.replace('streamed', 'csv')}"
    if kind == "streamed":
        monkeypatch.setattr(limits, "CHUNK_BYTES", 600)
    if kind == "dta":
        source.to_stata(path, write_index=False)
    elif kind != "frame":
        (source.to_excel if kind == "xlsx" else source.to_csv)(path, index=False)
    found = exported(pr.pcr(source if kind == "frame" else path, "a"), tmp_path / "out.csv")
    merged = source.merge(found, on=list(KEYS[keys]), validate="1:1")
    assert merged["Actual"].astype(float).tolist() == source["a"].tolist()


@pytest.mark.parametrize("keys", ["two codes", "two names", "panel"])
def test_every_method_and_a_saved_model_export_the_same_keys(tmp_path, keys):
    (source := table(KEYS[keys])).to_csv(path := tmp_path / "in.csv", index=False)
    (fit := pr.pca(path)).save(model := tmp_path / "model.json")
    found = [exported(r, tmp_path / "out.csv") for r in (fit, fit.index(good="a"), fit.typology(2))]
    assert main(["score", str(model), str(path), "-o", str(tmp_path / "new.csv")]) == 0
    for each in (*found, pd.read_csv(tmp_path / "new.csv", dtype=str)):
        assert len(source.merge(each, on=list(KEYS[keys]), validate="1:1")) == N


@pytest.mark.parametrize(
    ("keys", "column"), [("two codes", "cluster_id"), ("two names", "county"), ("panel", "firm")]
)
def test_an_excluded_key_is_not_exported(tmp_path, keys, column):
    found = exported(pr.pca(table(KEYS[keys]), exclude=[column]), tmp_path / "out.csv")
    assert not found.isin(KEYS[keys][column]).any(axis=None)


def test_an_address_among_the_entities_is_not_exported(tmp_path):
    source = table(KEYS["panel"]).replace({"Firm  A": "a@example.org"})
    pr.pca(source).report().save(path := tmp_path / "out.csv")
    assert "@" not in path.read_text("utf-8")
