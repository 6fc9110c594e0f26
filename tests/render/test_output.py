import errno
import os
import stat
from pathlib import Path

import pytest

from pcareport import output
from pcareport.errors import InputError

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


def listing(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("report.doc", "must end in one of .html, .pdf"),
        ("report", "must end in"),
        ("missing/report.html", "there is no folder"),
        ("folder.html", "it is a folder"),
        ("data.csv", "it is the input"),
        ("parts/../data.csv", "it is the input"),
        ("parts/new.csv", "inside the input folder"),
        ("x" * 300 + ".html", "Cannot write"),
    ],
)
def test_impossible_outputs_are_refused(tmp_path, name, reason):
    (tmp_path / "folder.html").mkdir()
    (tmp_path / "parts").mkdir()
    (tmp_path / "data.csv").write_text("x")
    with pytest.raises(InputError, match=reason):
        output.check([tmp_path / name], [tmp_path / "data.csv", tmp_path / "parts"])


@posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_to_the_input_is_the_input(tmp_path, link):
    (source := tmp_path / "data.csv").write_text("x")
    link(tmp_path / "other.csv", source)
    with pytest.raises(InputError, match="it is the input"):
        output.write({tmp_path / "other.csv": b"y"}, [source])
    assert source.read_text() == "x"


@posix
def test_a_loop_of_links_is_refused(tmp_path):
    (tmp_path / "a.txt").symlink_to(tmp_path / "a.txt")
    with pytest.raises(InputError, match="symbolic links"):
        output.check([tmp_path / "a.txt"])


def test_a_read_only_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(InputError, match="read-only"):
        output.check([tmp_path / "REPORT.HTML"])


@pytest.mark.parametrize(
    ("error", "raised", "reason"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space"), InputError, 'b.txt": the disk is full'),
    ],
)
def test_a_failed_write_leaves_everything_as_it_was(tmp_path, error, raised, reason):
    def fail(stream):
        stream.write(b"half")
        raise error

    (tmp_path / "a.txt").write_bytes(b"old")
    files = {tmp_path / "a.txt": b"new", tmp_path / "new/c.txt": b"new", tmp_path / "b.txt": fail}
    with pytest.raises(raised, match=reason):
        output.write(files)
    assert listing(tmp_path) == {"a.txt": b"old"}


@pytest.mark.parametrize("locked", ["a.txt", "c.xlsx"])
def test_a_file_open_in_excel_undoes_the_others(tmp_path, monkeypatch, locked):
    replace = Path.replace

    def as_on_windows(source, target):
        if locked in (source.name, target.name):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    before = {"a.txt": b"old a", "c.xlsx": b"old c"}
    for name, content in before.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match=f"{locked}.*open in Excel"):
        output.write({tmp_path / name: b"new" for name in ("a.txt", "b.txt", "c.xlsx")})
    assert listing(tmp_path) == before


@posix
def test_files_get_ordinary_permissions_and_keep_their_own(tmp_path):
    plain, private, link, new = (tmp_path / name for name in ("plain", "private", "link", "new"))
    plain.touch()
    private.touch(0o600)
    link.symlink_to(private)
    output.write({link: b"a", new: lambda stream: stream.write(b"b")})
    assert listing(tmp_path) == {"plain": b"", "private": b"a", "link": b"a", "new": b"b"}
    assert link.is_symlink()
    assert stat.S_IMODE(private.stat().st_mode) == 0o600
    assert new.stat().st_mode == plain.stat().st_mode
