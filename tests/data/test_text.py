import bz2
import csv
import gzip
import io
import lzma
import sys
import zipfile

import numpy as np
import pytest

from pcareport.data import limits
from pcareport.errors import InputError

BODY = "a,1.5,20\nb,2.5,10\nc,4.5,70\n"
TABLE = "firm,x,y\n" + BODY
VALUES = [[1.5, 20], [2.5, 10], [4.5, 70]]


@pytest.mark.parametrize("seed", range(60))
def test_random_tables_in_random_dialects(read, seed):
    rng = np.random.default_rng(seed)

    def pick(*choices):
        return choices[rng.integers(len(choices))]

    rows, width = rng.integers(4, 30), rng.integers(2, 7)
    digits = [2, *(pick(0, 1, 2, 3, 4) for _ in range(width - 1))]
    sizes = 10.0 ** rng.integers(2, 8, width)
    values = np.array([[float(f"{x:.{d}f}") for x, d in zip(row, digits, strict=True)]
                       for row in rng.normal(size=(rows, width)) * sizes])  # fmt: skip
    mark = pick(".", ",")
    thousands = pick("", "", " ", "\u00a0", "\u202f", "'", {".": ",", ",": "."}[mark])
    negative = pick("-{}", "−{}", "({})", "{}-")
    affixes = [pick("{}", "{}", "{}", "${}", "{} €", "{}%", " {} ") for _ in range(width)]

    def written(x, j):
        text = f"{abs(x):,.{digits[j]}f}".translate(str.maketrans({",": thousands, ".": mark}))
        return affixes[j].format(negative.format(text) if x < 0 else text)

    names = [f"Größe {chr(65 + j)}" for j in range(width)]
    labels = [pick("Firm {}", 'The "{}" Co', "Smith, {}; Sons").format(i) for i in range(rows)]
    lines = [
        [label, *map(written, row, range(width))] for label, row in zip(labels, values, strict=True)
    ]
    lines = [
        *pick([], [["Table 1. Firms, by size"], []], [["Exported", "2024-01-05"], []]),
        ["Name", *names],
        *lines,
        *pick([], [[], ["Source: accounts, 2024"]], [[""] * (width + 1)]),
    ]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=pick(",", ";", "\t", "|"),
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(lines)
    found = read(text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16")))
    assert (found.names, found.labels) == (names, labels)
    assert found.values.tolist() == values.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "firm   x    y\n a   1.5   20\n b\t2.5   10\n c   4.5   70\n",
        '"x" "y"\n"a" 1.5 20\n"b" 2.5 10\n"c" 4.5 70\n',
        "firm x y\na 1,5 20\nb 2,5 10\nc 4,5 70\n",
        ",x,y\n" + BODY,
        "sep=;\nfirm;x;y\na;1.5;20\nb;2.5;10\nc;4.5;70\n",
        "firm,x,y\n" + BODY.replace("\n", ",\n"),
        'firm, x, y\n"a", "1.5", 20\n\n"b", 2.5, 10\n   \n"c", 4.5, 70',
        "# made by hand, in 2020\nRows,3\n\n" + TABLE + "Notes: x is in tonnes, 2020\n",
        "firm,x,y\n,kg,%\n" + BODY,
        ",Sizes,\n" + TABLE + "Average,2.83,33.3\n",
        "firm,x,y\na,1.5 kg,２０\nb,2.5 kg,1e1\nc,4.5 kg,+70\n",
        'firm,x,y,part\na,1.5,20,5" pipe\nb,2.5,10,6" pipe\nc,4.5,70,5" pipe\n',
    ],
)
def test_layouts(read, text):
    found = read(text)
    assert (found.names, found.labels, found.values.tolist()) == (["x", "y"], list("abc"), VALUES)


def test_headers_that_are_numbers_absent_or_in_two_lines(read):
    assert read("firm,2019,2020\n" + BODY).names == ["2019", "2020"]
    assert read("Date,0.25,10\n2020-01,1.5,20\n2020-02,2,1\n2020-03,4,7\n").names == ["0.25", "10"]
    assert read("Item,01.01.2020,01.02.2020\n" + BODY).names == ["01.01.2020", "01.02.2020"]
    assert read(BODY).values.tolist() == VALUES
    assert read("# x y\n1.5 20\n2.5 10\n4.5 70\n").names == ["x", "y"]
    assert read("q,7,3\n" + BODY, header=1).names == ["7", "3"]
    assert read("firm,2019,2020\n" + BODY, header=False).data.n_rows == 4
    two = read("firm,Sales,,Cost,\n,old,new,old,new\na,1,2,3,4\nb,2,5,1,3\nc,7,1,2,9\n")
    assert two.names == ["Sales old", "Sales new", "Cost old", "Cost new"]


def test_title_and_units_are_passed_on(read):
    data = read("Table 2\n\nfirm,x,y\n,(kg),%\n" + BODY, units={"y": "per cent"}).data
    assert data.origin.title == "Table 2"
    assert [variable.unit for variable in data.variables] == ["kg", "per cent"]


def test_a_mark_that_may_be_either_is_refused_until_it_is_given(read):
    text = "firm;x;y\na;1.631;2\nb;1.921;5\nc;870;3\n"
    with pytest.raises(InputError, match=r'"1\.631" in line 2.*decimal='):
        read(text)
    assert read(text, decimal=",").values[:, 0].tolist() == [1631, 1921, 870]
    assert read(text, decimal=".").values[:, 0].tolist() == [1.631, 1.921, 870]
    with pytest.raises(InputError, match="decimal="):
        read("firm;x;y\na;1,631;2,5\nb;1,921;5,5\nc;870;3,5\n")


@pytest.mark.parametrize(
    "cell", ['"2,5"', "5%", "4.2²", "<5", "1.2bn", "3-4", "1.2.3", "(4", "--4"]
)
@pytest.mark.parametrize("row", [0, 1, 3])
def test_an_odd_cell_among_numbers_is_refused(read, cell, row):
    lines = BODY.splitlines()
    lines.insert(row, f"d,{cell},7")
    with pytest.raises(InputError, match=rf'Column "x" holds .* in line {row + 2}'):
        read("firm,x,y\n" + "\n".join(lines))


def test_a_first_row_of_words_is_not_taken_for_units(read):
    with pytest.raises(InputError, match='"secret" in line 2'):
        read("firm,x,y\nz,secret,secret\n" + BODY)


def test_two_currencies_in_a_column_are_refused(read):
    with pytest.raises(InputError, match='"€3" in line 4'):
        read("x,y\n$1,2\n$2,1\n€3,5\n")


def test_a_column_of_unreadable_figures_is_a_reported_loss(read):
    found = read("firm,x,y,z\na,1,2,1.2bn\nb,2,1,3bn\nc,4,7,800m\n")
    assert "z was left out" in found.losses


def test_a_late_bad_cell_is_found_on_its_line(read, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_BYTES", 100_000)
    lines = [f'"firm\n{i}",{i % 97}.5,{i % 89}' for i in range(60_000)]
    lines[59_000] = "late,oops,1"
    with pytest.raises(InputError, match='"oops" in line 118002'):
        read("firm,x,y\n" + "\n".join(lines))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "Bahamas, The,1,2\nz,1,1\n", "Line 5 has 4 cells"),
        ('firm,x,y\n"a,1,2\nb,2,1\nc,4,7\nd,1,1\n', "Line 2 opens a quotation mark"),
        ("firm,x,y\na,1,5,2,5\nb,2,1,4,4\nc,5,7,1,1\n", "Line 2 has 5 cells"),
        (TABLE + "d,inf,1\n", '"x" is infinite in line 5'),
        (TABLE + "d,1e999,1\n", '"x" is infinite in line 5'),
        ("firm,x,y\n", "no rows"),
        ("\n\n", "empty"),
        ("a,b\nx,y\nz,w\nq,r\n", "there are none"),
        ("x\n1\n2\n4\n", 'only "x"'),
        ("firm,x,y\na,1,2\nb,2,1\n", "At least 3 rows"),
        (bytes(range(256)) * 20, "not text"),
        (gzip.compress(TABLE.encode(), mtime=0)[:-12], "cannot be read"),
    ],
)
def test_bad_files_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Société Générale", "Crédit Agricole", "Hermès"]),
        ("cp1252", ["München", "Köln", "Düsseldorf"]),
        ("cp1252", ["España", "Perú", "México"]),
        ("cp1252", ["Côte d'Ivoire", "Ghana", "Togo"]),
        ("cp1251", ["Москва", "Казань", "Новосибирск"]),
        ("cp949", ["삼성전자", "현대자동차", "포스코"]),
    ],
)
def test_windows_code_pages(read, encoding, names):
    text = "firm,x,y\n" + "".join(f"{n},{x},{y}\n" for n, (x, y) in zip(names, VALUES, strict=True))
    assert read(text.encode(encoding), encoding=encoding).labels == names
    assert read(text.encode(encoding)).labels == names


@pytest.mark.parametrize("name", ["a", "é", "Łoś", "€", "한"])
def test_short_utf8_is_not_taken_for_a_code_page(read, name):
    found = read(f"firm,x,y\n{name},1,-\nb,2,1\nc,5,7\nd,1,3\n", missing="impute")
    assert (found.labels[0], "encoding" in found.notes) == (name, False)


def test_compressed_files_and_standard_input(read, tmp_path, monkeypatch):
    for library in (gzip, bz2, lzma):
        assert read(library.compress(TABLE.encode())).values.tolist() == VALUES
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("Metadata_Country.csv", "a,b\n")
        archive.writestr("API.csv", TABLE)
    assert read(tmp_path / "t.zip").values.tolist() == VALUES
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    piped = read("-")
    assert (piped.data.origin.name, piped.data.origin.paths) == ("standard input", ())
    assert read(piped.data, id=False).labels == ["1", "2", "3"]


def test_a_path_is_never_a_pattern_or_an_address(read, write, tmp_path):
    assert read(write(TABLE, "a[1]*.csv")).values.tolist() == VALUES
    with pytest.raises(InputError, match="There is no file"):
        read(tmp_path / "*.csv")
    with pytest.raises(InputError, match="is an address"):
        read(f"file://{tmp_path}/table.csv")
    write(TABLE, "firms.csv")
    with pytest.raises(InputError, match=r'Did you mean "firms\.csv"'):
        read(tmp_path / "frims.csv")


def test_limits_on_columns_and_lines(read, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(InputError, match="3 columns, and the limit is 2"):
        read(TABLE)
    monkeypatch.setattr(limits, "LINE_BYTES", 1000)
    with pytest.raises(InputError, match="A line is longer"):
        read(gzip.compress(b"1" * 2_000_000))
