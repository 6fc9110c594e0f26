"""The command among pipes, redirections, full disks and code pages."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pcareport as pr
from pcareport.cli import main


@pytest.fixture(autouse=True)
def table(crime, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crime.to_csv("in.csv")
    pr.pca("in.csv").save("model.json")
    return Path("in.csv").read_bytes()


def program(*arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, "-m", "pcareport", *arguments], **streams)


@pytest.mark.parametrize(
    "command",
    [
        "pca - -o in.csv",
        "pcr - --target murder -o r.html -o in.csv",
        "index - -o in.csv",
        "tensor - -o in.csv",
        "score model.json - -o in.csv",
        "pca - --save-model in.json",
    ],
)
def test_a_redirected_input_is_never_replaced(command, table):
    path = Path(command.split()[-1])
    path.write_bytes(table)
    with path.open("rb") as stream:
        done = program(*command.split(), stdin=stream)
    assert (done.returncode, b"it is on standard input" in done.stderr) == (2, True)
    assert path.read_bytes() == table


@pytest.mark.parametrize("command", ["pca -", "score model.json -"])
def test_nor_is_one_that_was_piped_in(command, table, monkeypatch, capsys):
    Path("other.csv").write_bytes(table[:-2])
    for name, status in {"in.csv": 2, "other.csv": 0}.items():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table)))
        assert main([*command.split(), "-o", name]) == status
    assert "holds the table that was piped in" in capsys.readouterr().err
    assert Path("in.csv").read_bytes() == table


@pytest.mark.parametrize(
    "command",
    [
        "pca in.csv --config own.txt -o own.txt",
        "pca in.csv --config own.json --save-model own.json",
        "pca in.csv --stylesheet own.html -o own.html",
        "score model.json in.csv --config own.csv -o own.csv",
    ],
)
def test_nor_is_a_file_that_an_option_names(command, capsys):
    path = Path(command.split()[-1])
    path.write_text('sep = ","')
    assert main(command.split()) == 2
    assert "it is the input" in capsys.readouterr().err
    assert path.read_text() == 'sep = ","'


def test_scores_are_not_appended_to_their_input(table):
    with Path("in.csv").open("ab") as stream:
        done = program("score", "model.json", "in.csv", stdout=stream)
    assert (done.returncode, Path("in.csv").read_bytes()) == (2, table)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("command", ["pca in.csv", "score model.json in.csv", "--help"])
def test_a_full_disk_on_standard_output_gets_one_message(command):
    with Path("/dev/full").open("wb") as full:
        done = program(*command.split(), stdout=full)
    assert done.returncode == 2
    assert done.stderr.decode().endswith(": the disk is full.\n")
    assert b"Traceback" not in done.stderr


def test_help_is_utf8_under_a_code_page():
    done = program("pca", "--help", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, "−" in done.stdout.decode()) == (0, True)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_results_print_under_a_code_page(encoding, monkeypatch):
    fit = pr.pca("in.csv", names={"PC1": "Siła"})
    report = fit.report()
    monkeypatch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), encoding))
    print(fit.summary(), f"{fit.summary()}", fit.wilks_test(), report.text(), flush=True)
    print(*report.tables.values(), flush=True)
    printed = stdout.buffer.getvalue().decode(encoding).replace("Si\\u0142a", "NAME")
    assert ("NAME" in printed, "-0." in printed, "\\" in printed) == (True, True, False)
    assert "Siła" in fit.summary()
