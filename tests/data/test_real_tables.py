import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from pcareport.errors import InputError

INPUTS = Path(__file__).parents[1] / "inputs"
CLEAN = [2.985912, 1.742788, 0.166340, 0.069481, 0.035478]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("clean.csv", "labelled by Firm"),
        ("semicolon-cp1250.csv", "cp1250"),
        ("unicode-text.txt", "utf-16"),
        ("title-and-notes.csv", "Line 19, below the table"),
        ("titled.xlsx", "Line 1, above the table"),
        ("total-row.csv", "set aside as a total"),
        ("formatted-numbers.csv", "Assets and Margin"),
        ("dot-thousands.csv", "Assets and Employees"),
        ("row-numbers.csv", "No. numbers the rows"),
        ("missing-markers.csv", "Nowa 1, Nowa 2, Nowa 3 and Nowa 4"),
        ("constant-column.csv", "Tax rate was left out"),
    ],
)
def test_every_form_of_the_firms_gives_the_same_numbers(read, name, told):
    path = INPUTS / name
    found = read(path, missing="drop")
    plain = np.loadtxt(
        path.with_name("clean.csv"), delimiter=",", skiprows=1, usecols=range(1, 6), encoding="utf8"
    )
    assert found.values.tolist() == plain.tolist()
    assert found.eigenvalues == pytest.approx(CLEAN, abs=1e-6)
    assert (found.labels[0], found.names[2]) == ("Żubr", "Wydajność")
    assert told in found.told
    assert found.data.origin.checksum() == hashlib.sha256(path.read_bytes()).hexdigest()
    json.dumps(found.notes)


def test_offsets_awkward_names_and_dependencies_are_kept(read):
    assert read(INPUTS / "large-offset.csv").eigenvalues == pytest.approx(CLEAN, abs=1e-6)
    assert len(read(INPUTS / "exact-dependency.csv").names) == 6
    awkward = read(INPUTS / "awkward-names.csv")
    assert awkward.names[2:4] == ["R&D <b>per</b> worker", "{{ margin }} 100%"]
    assert awkward.labels[0] == "=1+1"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stray-text.csv", r'"Margin" holds "4.2 \(est\)" in line 7'),
        ("duplicate-header.csv", 'Columns 2 and 5 are both named "Assets"'),
    ],
)
def test_faulty_files_are_refused(read, name, message):
    with pytest.raises(InputError, match=message):
        read(INPUTS / name)


def test_treasury_yields(shared, read):
    path = shared / "data/published/treasury-yields-2022.csv"
    found = read(path)
    assert found.values.shape == (249, 12)
    assert found.eigenvalues[0] == pytest.approx(11.46546, abs=1e-5)
    assert found.labels[0] == "2022-01-03"
    assert (np.diff(found.data.time.steps) == 1).all()
    variances = np.linalg.eigvalsh(np.cov(read(path, preprocess="diff").values.T))[::-1]
    assert variances[:3] / variances.sum() == pytest.approx([0.7230, 0.0996, 0.0789], abs=5e-5)


def test_fred_md(shared, read):
    path = shared / "data/published/fred-md.csv"
    found = read(path)
    assert found.values.shape == (727, 128)
    assert found.data.gaps.sum() == np.isnan(found.values).sum() > 0


def test_world_bank(shared, read):
    path = shared / "data/published/world-bank-gdp.csv"
    found = read(path, missing="drop")
    assert found.names == [str(year) for year in range(1965, 2015)]
    assert "Argentina" in found.labels
    assert not {"World", "High income", "Euro area"} & set(found.labels)
    assert "114 of the 214 rows (53%)" in found.losses
    assert "World" in read(path, totals="keep").labels


def test_california_schools(shared, read):
    found = read(shared / "data/california-schools.csv")
    assert found.values.shape == (420, 10)
    assert found.notes["codes"]["columns"] == ["district"]
    assert found.data.id_column == "school"
    assert "Lakeside Union Elementary (Kern)" in found.labels


def test_longley(shared, read):
    path = shared / "data/longley.csv"
    found = read(path)
    assert found.names == ["TOTEMP", "GNPDEFL", "GNP", "UNEMP", "ARMED", "POP"]
    assert found.data.time.years.tolist() == list(range(1947, 1963))
    predictors = [*found.names[1:], "YEAR"]
    again = read(read(path, columns=predictors).data, target="TOTEMP")
    assert (again.names, again.data.time, again.block.target[0]) == (predictors, None, 60323)


def test_state_panel(shared, read):
    path = shared / "data/state-panel.csv"
    found = read(path)
    assert len(found.data.cluster.levels) == 48
    assert found.labels[:2] == ["AL 1982", "AL 1983"]
    last = read(path, where={"year": 1988})
    assert (last.labels[0], last.data.n_rows) == ("AL", 48)
    assert last.data.time is last.data.cluster is None
