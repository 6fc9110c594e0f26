"""Tensor PCA of Grunfeld's panel: 11 US firms, 3 indicators, 1935 to 1954.

The data are those of Grunfeld's thesis, as recreated by Kleiber and Zeileis (2008). They ship with
statsmodels, in the public domain.
"""

from pathlib import Path

from statsmodels.datasets import grunfeld

import pcareport as pr


def report() -> pr.Report:
    fit = pr.tensor_pca(
        grunfeld.load_pandas().data,
        cluster="firm",
        time="year",
        preprocess="log",  # or else the largest firms would be all that shows
        variable_labels={"invest": "Investment", "value": "Market value", "capital": "Capital"},
        keep=3,
        names={"PC1": "Firm size"},
    )
    return fit.report(title="Eleven US firms, 1935–1954")


if __name__ == "__main__":
    output = Path(__file__).parent / "output"
    output.mkdir(exist_ok=True)
    report().save(output / "grunfeld.html", output / "grunfeld.pdf")
