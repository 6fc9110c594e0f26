"""Start the app that is installed beside this Python, and take its example as far as a PDF."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

command = [Path(sys.executable).with_name("pcareport"), "app", "--no-browser", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
    address = app.stdout.readline().strip()

    def ask(path, body=None):
        return build_opener(ProxyHandler({})).open(urljoin(address, path), body, 60).read()

    try:
        assert all(ask(f"assets/{name}") for name in ("app.js", "app.css", "serif.woff"))
        state = json.loads(ask("example", b""))["address"]
        assert b"enterprises.csv" in ask(state)
        while not json.loads(ask(f"{state}progress/pdf?seen=3", b""))["done"]:
            pass
        assert ask(f"{state}download/pdf").startswith(b"%PDF")
    finally:
        app.terminate()
