"""Every other feature, at a usual number of rows and at ten times that."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyreadstat

import pcareport as pr
from benchmarks.speed.measure import Cost, call, frame, process, race, table

ROWS, VARIABLES, PERIODS = 2_000, 20, 20


def _features(seed: int, n: int, folder: Path) -> dict[str, Callable[[], Cost]]:
    x = table(seed, n, VARIABLES)
    holed = np.where(np.random.default_rng(seed).random(x.shape) < 0.2, np.nan, x)
    plain = frame(x)
    classes = plain.with_columns(kind=np.array(list("abc"))[np.arange(n) % 3])
    panel = x.reshape(-1, PERIODS, VARIABLES).transpose(0, 2, 1)
    files = {kind: folder / f"table.{kind}" for kind in ("csv", "xlsx", "parquet", "dta", "sav")}
    plain.write_csv(files["csv"])
    plain.write_excel(files["xlsx"])
    plain.write_parquet(files["parquet"])
    pyreadstat.write_dta(plain.to_pandas(), files["dta"])
    pyreadstat.write_sav(plain.to_pandas(), files["sav"])
    pr.pca(files["csv"]).save(model := folder / "model.json")
    good = pr.pca(plain).loadings.PC1.abs().idxmax()
    works: dict[str, Callable[[], object]] = {
        "Promax": lambda: pr.pca(x, keep=8, rotation="promax").loadings,
        "Gaps in 20% of cells, to a summary": lambda: pr.pca(holed).summary(),
        "A category, to a summary": lambda: pr.pca(classes, categorical=True).summary(),
        "Typology, with its summary": lambda: pr.pca(x).typology().summary(),
        "Pair weights by class": lambda: pr.pca(classes, group="kind", pair_weights="classes"),
        "Pair weights by distance (n² pairs)": lambda: pr.pca(x, pair_weights="resistant"),
        "Tensor PCA": lambda: pr.tensor_pca(panel, keep=3),
        "Index, with its summary": lambda: pr.pca(plain).index("PC1", good=good).summary(),
        "Regression, with its summary": lambda: pr.pcr(x, target="X1").summary(),
        **{f"Reading {kind}": lambda f=file: pr.dataset(f) for kind, file in files.items()},
        **{
            f"PCA to {kind}": lambda kind=kind: pr.pca(x).report().save(folder / f"report.{kind}")
            for kind in ("txt", "html", "pdf", "docx", "tex", "xlsx", "csv", "json")
        },
    }
    csv, page = files["csv"], folder / "report.html"
    commands = {
        "Command: score": ["score", model, csv, "-o", folder / "scores.csv"],
        "Command: pcr to HTML": ["pcr", csv, "--target", "v1", "-o", page],
        "Command: index to HTML": ["index", csv, "--keep", "1", "--good", good, "-o", page],
    }
    return {name: call(work) for name, work in works.items()} | {
        name: process("-m", "pcareport", *arguments) for name, arguments in commands.items()
    }


def growth(seed: int, folder: Path) -> Iterator[tuple[str, Cost, Cost]]:
    sizes = []
    for n in (ROWS, 10 * ROWS):
        (folder / str(n)).mkdir()
        sizes.append(_features(seed, n, folder / str(n)))
    for name in sizes[0]:
        usual, larger = race(3, *(features[name] for features in sizes))
        yield name, usual, larger
