"""The covariance matrix of a table whose gaps were filled."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.core import gaps
from pcareport.core.estimators.base import Description, Estimate, Estimator
from pcareport.core.gaps import Imputation
from pcareport.core.inference.suite import NoInference
from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import headed, plural, say_if, spelled
from pcareport.options.model import ComponentOptions


class FilledGaps(Estimator):
    """Filled cells are not data, so there is no test or interval."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return isinstance(source, Dataset) and source.options.missing == "impute"

    def estimate(self, so_far: Estimate) -> Estimate:
        assert isinstance(so_far.source, Dataset)
        data, imputation = gaps.filled(so_far.source)
        inference = partial(NoInference, reason="filled") if imputation else so_far.inference
        return replace(so_far, source=data, imputation=imputation, inference=inference)

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        if not (imputation := found.imputation):
            return told
        assert isinstance(found.source, Dataset)
        provisional = say_if(
            not imputation.converged,
            "The filling of gaps did not converge in {n} rounds, so its values are provisional.",
            n=gaps.MOST_ROUNDS,
        )
        caution = join([_caution(imputation, found.source.n_rows, labels), provisional])
        counted = resting_on_fills(int((imputation.by_row > 0).sum()), found.source.n_rows)
        return replace(
            told,
            cautions=(*told.cautions, caution),
            warnings=(*told.warnings, counted, *filter(None, [provisional])),
            methods=(*told.methods, _method(imputation, found.source.n_rows)),
            descriptives_note=say("Filled cells are included."),
            no_inference=say("filled cells are estimates, not observations"),
        )


def resting_on_fills(count: int, n_rows: int) -> Text:
    return plural(
        count,
        "The scores of one row of {rows} rest on filled cells.",
        "The scores of {n} of the {rows} rows rest on filled cells.",
        rows=n_rows,
    )


def _caution(imputation: Imputation, n_rows: int, labels: Sequence[str]) -> Text:
    cells, worst = int(imputation.gaps.sum()), int(np.argmax(imputation.gaps))
    extent = plural(
        cells,
        "One empty cell, in {variable}, was filled in.",
        "In all, {n} empty cells were filled in: {part} of the table, and {most} of {variable}.",
        part=share(cells / n_rows / len(labels), 1 if cells > n_rows / 10 else 3),
        most=share(imputation.gaps[worst] / n_rows),
        variable=labels[worst],
    )
    effect = say(
        "The filled values are predicted from the other variables, so the components fit the "
        "table somewhat better than they would fit complete data."
        if imputation.filler.rank
        else "The other variables did not help to predict them, so each holds its variable's mean."
    )
    return join([extent, effect])


def _method(imputation: Imputation, n_rows: int) -> Text:
    model = say(
        "A model with {n} {one:factor|factors} was fitted to the observed cells by alternating "
        "least squares, shrunk against overfitting. It is the smallest that predicts held-out "
        "cells about as well as any: its error is {error} standard deviations, against {means} for "
        "the variables' means.",
        n=spelled(imputation.filler.rank),
        one=imputation.filler.rank == 1,
        error=fixed(imputation.error),
        means=fixed(imputation.error_of_means),
    )
    sample = "It was fitted to a seeded sample of about {n} rows."
    return headed("Gaps.", model, say_if(n_rows > gaps.FITTED_ROWS, sample, n=gaps.FITTED_ROWS))
