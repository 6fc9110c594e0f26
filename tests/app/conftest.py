import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pcareport import demo


@contextmanager
def running(folder):
    """The real command, with its temporary files in this folder. Gives it, and its address."""
    command = [sys.executable, "-m", "pcareport", "app", "--no-browser", "--port", "0"]
    environment = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.terminate()


@pytest.fixture(scope="package")
def address(tmp_path_factory):
    with running(tmp_path_factory.mktemp("app")) as (_, address):
        yield address


@pytest.fixture(scope="package")
def workbook(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "Our firms.xlsx"
    demo.enterprises(n=60).write_excel(path)
    return path
