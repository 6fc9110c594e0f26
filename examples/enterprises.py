"""Simulated enterprises, whose two components get names from concepts.

No figure in enterprises.csv describes a real firm. The command line makes the same report:

    pcareport pca enterprises.csv --config enterprises.toml -o enterprises.pdf
"""

import tomllib
from pathlib import Path

import pcareport as pr

here = Path(__file__).parent
options = tomllib.loads((here / "enterprises.toml").read_text(encoding="utf-8"))
title, comments = options.pop("title"), options.pop("comments")

fit = pr.pca(here / "enterprises.csv", **options)
print(fit.summary())
print(fit.nearest("Firm 001"))

output = here / "output"
output.mkdir(exist_ok=True)
report = fit.report(title=title, comments=comments)
report.save(output / "enterprises.html", output / "enterprises.pdf")
