"""The covariance matrix of a table with gaps, by maximum likelihood."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.core.decomposition import eigenvalues
from pcareport.core.estimators.base import Description, Estimate, Estimator
from pcareport.core.gaps.fillers import FactorModel
from pcareport.core.gaps.imputation import Imputation
from pcareport.core.gaps.inference import GapInference, filled_apart
from pcareport.core.inference.suite import NoInference
from pcareport.core.matrix import Matrix
from pcareport.data.model import Dataset
from pcareport.document.numbers import share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import headed, plural, say_if, spelled
from pcareport.options.model import ComponentOptions

DIFFERENT = 0.03  # between two first shares
FEWEST_COMPLETE_ROWS = 10
WIDE_GAPS = 0.05  # of the cells; a wide table with more has no tests


class FilledGaps(Estimator):
    """The rows get the expected values in their gaps, and the matrix also their uncertainty."""

    def applies(self, source: Dataset | Matrix, options: ComponentOptions) -> bool:
        return isinstance(source, Dataset) and source.gaps is not None

    def estimate(self, so_far: Estimate) -> Estimate:
        assert isinstance(so_far.source, Dataset)
        found = Imputation.of(so_far.source)
        if so_far.source.time or len(found.census.values) == so_far.source.n_rows:  # in memory
            found = found.reined_in()
        so_far = replace(so_far, source=found.filled, known=found.moments, imputation=found)
        if found.moments:
            inference = partial(
                GapInference,
                refit=found.parts,
                imputation=found,
                stand_in=partial(filled_apart, found.given),
            )
            return replace(so_far, inference=inference)
        if found.share > WIDE_GAPS:
            return replace(so_far, inference=partial(NoInference, reason="filled"))
        return so_far

    def describe(self, told: Description, found: Estimate, labels: Sequence[str]) -> Description:
        imputation = found.imputation
        assert imputation
        provisional = say_if(
            not imputation.converged,
            "Those estimates are unreliable, so the figures are provisional.",
        )
        counted = resting_on_fills(imputation.census.incomplete_rows, imputation.given.n_rows)
        extent = _extent(imputation, labels)
        untested = say_if(
            imputation.moments is None and imputation.share > WIDE_GAPS,
            "the variables outnumber the rows, and many of their cells are estimates",
        )
        return replace(
            told,
            estimated=(
                *told.estimated,
                join([_briefly(imputation), _without(found, imputation), provisional]),
            ),
            warnings=(*told.warnings, join([extent, counted, provisional])),
            methods=(*told.methods, _method(imputation)),
            descriptives_note=say("Means, deviations and skewness allow for the estimated cells."),
            no_inference=untested,
        )


def resting_on_fills(count: int, n_rows: int) -> Text:
    return plural(
        count,
        "The scores of one row of {rows} rest on filled cells.",
        "The scores of {n} of the {rows} rows rest on filled cells.",
        rows=n_rows,
    )


def _briefly(imputation: Imputation) -> Text:
    return plural(
        int(imputation.gaps[imputation.folding.firsts].sum()),
        "One missing value was estimated from the other variables.",
        "In the rows analysed, {n} missing values{notable: ({part} of the figures)|} were "
        "estimated from the other variables.",
        notable=imputation.share >= 0.001,
        part=share(imputation.share),
    )


def _extent(imputation: Imputation, labels: Sequence[str]) -> Text:
    folding = imputation.folding
    gaps = imputation.gaps[folding.firsts]
    worst = int(np.argmax(gaps))
    part = gaps[worst] / imputation.given.n_rows
    return plural(
        int(gaps.sum()),
        "One empty cell, in {variable}, was estimated from the rest of its row.",
        "The {n} empty cells, {most} of those for {variable}, were estimated from their rows."
        if gaps[worst] == gaps.sum()
        else "The {n} empty cells were estimated from the rest of their rows: {part} of the "
        "table, and {most} of the values for {variable}.",
        part=share(imputation.share, 1 if imputation.share > 0.001 else 3),
        most=share(part, 1 if part > 0.001 else 3),
        variable=folding.variables[worst].label
        if folding.split[worst]
        else labels[folding.firsts[worst]],
    )


def _without(found: Estimate, imputation: Imputation) -> Text | None:
    """What the complete rows alone give, if that is something else."""
    rows = imputation.given.n_rows - imputation.census.incomplete_rows
    if imputation.moments is None or found.reweighted or rows < FEWEST_COMPLETE_ROWS:
        return None
    both = [eigenvalues(each, found.scale) for each in (found.moments, imputation.census.complete)]
    ours, theirs = (values[:1].sum() / (values.sum() or np.nan) for values in both)
    return say_if(
        abs(ours - theirs) >= DIFFERENT,
        "On the {n} complete rows alone, the {rotated:first unrotated|largest} component carries "
        "{theirs}, against {ours}.",
        n=rows,
        rotated=bool(found.options.rotation),
        theirs=share(theirs),
        ours=share(ours),
    )


def _method(imputation: Imputation) -> Text:
    filler = imputation.filler
    rank = filler.rank if isinstance(filler, FactorModel) else None
    return headed(
        "Gaps.",
        say(
            "Means and covariances are estimated by maximum likelihood, with the EM algorithm. "
            "Whether a cell is empty may depend on the rest of its row, but not on its own value. "
            "A row's scores use the expected values of its empty cells."
        ),
        say_if(
            rank is not None,
            "The variables are many for the rows, so the empty cells are predicted by a model with "
            "{n} {one:factor|factors}.",
            n=spelled(rank or 0),
            one=rank == 1,
        ),
        say(
            "The jackknife repeats the estimation without each group of rows."
            if imputation.moments
            else "The variables outnumber the rows, so the filled table is decomposed as it is."
        ),
    )
