"""Checked by mypy, and never run. Strict mode fails on an ignored error that does not occur."""

import pcareport as pr


def accepted() -> None:
    data = pr.dataset("firms.csv", where={"year": [2023, 2024]}, time=False, exclude="profit")
    fit = pr.pca(data, keep=3, rotation="varimax", concepts={"Size": ["assets", "-debt"]})
    fit.index("PC1", good=["assets"]).report(title="Firms", paper="Letter").save("firms.pdf")
    pr.pcr(data, "profit", controls=["region"], folds="loo", missing_values=[-999])
    pr.tensor_pca(data, center=False, keep=0.9)


def rejected(fit: pr.PCAResult) -> None:
    pr.pcaa("firms.csv")  # type: ignore[attr-defined]
    pr.pca("firms.csv", kep=3)  # type: ignore[call-arg]
    pr.pca("firms.csv", rotation="varimx")  # type: ignore[arg-type]
    pr.dataset("firms.csv", keep=3)  # type: ignore[call-arg]
    pr.pcr("firms.csv", "profit", pair_weights="classes")  # type: ignore[call-overload]
    pr.tensor_pca("panel.csv", rotation="varimax")  # type: ignore[call-arg]
    fit.index(god=["assets"])  # type: ignore[call-arg]
    fit.report(titel="Firms")  # type: ignore[call-arg]
