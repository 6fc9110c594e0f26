"""Which rows a browser can name on a report's maps."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import pcareport as pr


def table(n, label="firm {}"):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(n, 4)) + rng.normal(size=(n, 1))
    return pd.DataFrame(values, columns=list("abcd")).assign(name=[*map(label.format, range(n))])


def spots(report, id):
    found = re.search(
        rf"""<figure id="{id}">[^\0]*?<div class="image"([^\n]*?)><svg""", report.html()
    )
    return {row[0]: row[4:] for row in json.loads(found[1].split("'")[1])["spots"]}


@pytest.mark.parametrize("n", [300, 30_000])
def test_each_name_has_its_own_scores(n):
    fit = pr.pca(table(n), id="name", keep=2)
    shown, scores = spots(fit.report(sections="observations"), "score-map"), fit.scores
    assert len(shown) == pytest.approx(min(n, 5000), rel=0.04)
    values = [[float(text.replace("−", "-")) for text in row] for row in shown.values()]
    np.testing.assert_allclose(values, (scores / scores.std()).loc[list(shown)], atol=0.006)


def test_residuals_have_names():
    assert len(spots(pr.pcr(table(100), "a", id="name").report(), "residuals")) == 100


@pytest.mark.parametrize(
    ("label", "options"),
    [("Ann {}", {"exclude": "name"}), ("ann{}@mail.example", {}), ("+44 20 7946 0{:03}", {})],
)
def test_excluded_and_contact_details_are_not_handed_to_the_browser(label, options):
    data = table(300, label)
    html = pr.pca(data, keep=2, **options).report(sections="observations").html()
    assert sum(f'["{name}"' in html for name in data.name) < 40  # at most those that are printed
