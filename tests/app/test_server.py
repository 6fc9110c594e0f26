"""Who is let in, what may be read, and what is left behind."""

import http.client
import io
import json
import re
import socket
import zipfile
from urllib.parse import quote, urlencode, urlsplit

import pytest
from werkzeug import Client, Response

from pcareport import demo
from pcareport.analyses import ANALYSES
from pcareport.app.pages import MOST_BYTES
from pcareport.app.serve import Guard
from pcareport.app.state import TITLES
from pcareport.cli import main
from tests.app.conftest import running

TABLE = demo.enterprises(n=30).write_csv().encode()


def ask(address, path, body=None, **headers):
    """`path` is from the root if it starts with a slash. A dict is sent as a form."""
    place = urlsplit(address)
    if isinstance(body, dict):
        body, headers["Content-Type"] = urlencode(body), "application/x-www-form-urlencoded"
    connection = http.client.HTTPConnection(place.netloc)
    path = path if path.startswith("/") else place.path + path
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as answer:
        return answer.status, answer.read()


def edit(address, path, body):
    return json.loads(ask(address, path, body)[1])["address"]


def made(address, state, extension):
    while not json.loads(ask(address, f"{state}progress/{extension}?seen=3", b"")[1])["done"]:
        pass
    return ask(address, f"{state}download/{extension}")[1]


def test_only_our_own_page_at_the_secret_address_is_answered(address):
    place = urlsplit(address)
    assert place.hostname == "127.0.0.1" and ask(address, "")[0] == 200
    assert ask(address, "example", b"", Origin=f"http://{place.netloc}")[0] == 200
    for path in "/", "/assets/app.js", f"{place.path[:-2]}/", "/%C3%A9/":
        assert ask(address, path)[0] == 403
    assert ask(address, "", Host=f"elsewhere.test:{place.port}")[0] == 403
    for origin in "null", "http://elsewhere.test", "http://127.0.0.1:1":
        assert ask(address, "example", b"", Origin=origin)[0] == 403


def test_the_browsers_ticket_works_once():
    guard = Guard(Response("in"), 8000)
    client, ticket = (
        Client(guard),
        {"path": f"/{guard.ticket}/", "base_url": "http://127.0.0.1:8000"},
    )
    assert client.get(**ticket).location == f"/{guard.secret}/"
    assert client.get(**ticket).status_code == 403


def test_no_option_or_toml_file_names_a_path(address, tmp_path):
    (private := tmp_path / "private.css").write_text("column,label\nmargin,Confidential")
    state = edit(address, "table?name=firms.csv", TABLE)
    paths = [name for name, each in ANALYSES["pca"].declared.items() if each.is_path]
    assert {"codebook", "templates", "stylesheet"} <= set(paths)
    for name in paths:
        typed = edit(address, f"{state}option", {"name": name, "value": private})
        loaded = edit(address, f"{state}config", f"{name} = {json.dumps(str(private))}".encode())
        for each in typed, loaded:
            assert b"the app reads only uploads" in ask(address, each)[1]
            assert name.encode() not in ask(address, f"{each}download/toml")[1]


def test_every_other_declared_option_has_a_control(address):
    state = edit(address, "table?name=firms.csv", TABLE)
    for analysis in TITLES:
        page = ask(address, edit(address, f"{state}analysis", {"value": analysis}))[1].decode()
        offered = {name for name, each in ANALYSES[analysis].declared.items() if not each.is_path}
        assert set(re.findall(r'id="option-(\w+)"', page)) == offered | {"codebook"}


def test_downloads_are_the_commands_own_files(address, tmp_path, monkeypatch):
    codebook = b"column,label\nmargin,Operating margin\n"
    state = edit(address, f"table?name={quote('Société.csv')}", TABLE)
    state = edit(address, f"{state}codebook?name=book.csv", codebook)
    state = edit(address, f"{state}analysis", {"value": "pcr"})
    for name, value in ("target", "profit"), ("sections", "findings"):
        state = edit(address, f"{state}option", {"name": name, "value": value})
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Société.csv").write_bytes(TABLE)
    (tmp_path / "book.csv").write_bytes(codebook)
    (tmp_path / "same.toml").write_bytes(ask(address, f"{state}download/toml")[1])
    extensions = "json", "docx", "xlsx", "tex"
    outputs = [word for each in extensions for word in ("-o", f"Société-pcr.{each}")]
    assert main(["pcr", "Société.csv", "--config", "same.toml", *outputs]) == 0
    for each in extensions[:-1]:
        assert made(address, state, each) == (tmp_path / f"Société-pcr.{each}").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(made(address, state, "tex")))
    assert b"Operating margin" in archive.read("Société-pcr.tex")
    assert all(archive.read(name) == (tmp_path / name).read_bytes() for name in archive.namelist())


def test_a_large_upload_is_refused_unread(address):
    headers = {"Content-Length": str(MOST_BYTES + 1)}
    assert ask(address, "table?name=large.csv", b"", **headers)[0] == 413


def test_uploads_stay_in_a_private_folder_that_is_deleted_at_the_end(tmp_path):
    with running(tmp_path) as (process, address):
        state = edit(address, f"table?name={quote('../../out.csv')}", TABLE)
        ask(address, f"{state}progress/html", b"")
        (folder,) = tmp_path.iterdir()
        assert [path.name for path in folder.glob("*/*.csv")] == ["out.csv"]
        assert folder.stat().st_mode & 0o077 == 0
        process.terminate()
        process.wait(30)
    assert not list(tmp_path.iterdir())


def test_a_port_that_is_taken_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["app", "--no-browser", "--port", str(port)]) == 2
    assert f"Port {port} is taken" in capsys.readouterr().err


@pytest.mark.parametrize("content", [b"keep = ", b"kep = 2", b"\xff\xfe"])
def test_a_bad_toml_file_changes_nothing(address, content):
    state = edit(address, "table?name=firms.csv", TABLE)
    state = edit(address, f"{state}option", {"name": "keep", "value": "3"})
    state = edit(address, f"{state}config", content)
    assert b'data-control="config"' in ask(address, state)[1]
    assert b"keep = 3" in ask(address, f"{state}download/toml")[1]
