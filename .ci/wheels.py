"""Resolve the dependencies from wheels alone, for each platform that we support. Give uv's path."""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from packaging.requirements import Requirement

OLDEST, NEWEST = "3.11", "3.14"
# uv's name for the platform, sys_platform, platform_machine, the macOS version, and Python's.
TARGETS = [
    *(("x86_64-pc-windows-msvc", "win32", "AMD64", 0, python) for python in (OLDEST, NEWEST)),
    ("aarch64-pc-windows-msvc", "win32", "ARM64", 0, "3.13"),  # statsmodels has none before
    ("x86_64-apple-darwin", "darwin", "x86_64", 13, OLDEST),
    ("aarch64-apple-darwin", "darwin", "arm64", 13, OLDEST),
    ("aarch64-apple-darwin", "darwin", "arm64", 14, OLDEST),
    ("aarch64-apple-darwin", "darwin", "arm64", 15, NEWEST),
    ("x86_64-manylinux_2_28", "linux", "x86_64", 0, NEWEST),
    ("aarch64-manylinux_2_28", "linux", "aarch64", 0, OLDEST),
]
PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]


def resolves(target):
    platform, system, machine, macos, python = target
    # uv leaves platform_version empty for another platform, so our own markers are settled here.
    kernel = f"Darwin Kernel Version {macos + 9}.6.0: root:xnu" if macos else "10.0.26100"
    markers = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    wanted = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, PROJECT["dependencies"])
        if not each.marker or each.marker.evaluate(markers)
    ]
    command = [sys.argv[1], "pip", "compile", "-q", "-", "--python-platform", platform]
    command += ["--python-version", python, "--only-binary", ":all:"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos or 13}.0"}
    found = subprocess.run(
        command, input="\n".join(wanted), env=environment, stdout=subprocess.PIPE, text=True
    )
    engine = [line for line in found.stdout.split() if line.startswith("plutoprint")]
    print(*filter(None, [platform, macos, python]), "FAILED" if found.returncode else "ok", *engine)
    return not found.returncode


with ThreadPoolExecutor() as pool:
    sys.exit(not all(list(pool.map(resolves, TARGETS))))
