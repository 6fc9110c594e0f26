"""The ways to estimate the matrix that is decomposed. Nothing outside branches on which it was."""

from dataclasses import replace

from pcareport.core.estimators.base import Estimate
from pcareport.core.estimators.filled import FilledGaps
from pcareport.core.estimators.mixed import MixedData
from pcareport.core.estimators.ordinal import Polychoric, Recoded
from pcareport.core.estimators.pairs import PairWeights
from pcareport.core.estimators.plain import Published, Scaled
from pcareport.core.matrix import Matrix
from pcareport.core.moments import Moments
from pcareport.data.model import Dataset
from pcareport.options.model import ComponentOptions

# In the order in which they act.
ESTIMATORS = (
    Scaled(),
    Published(),
    Recoded(),
    FilledGaps(),
    MixedData(),
    Polychoric(),
    PairWeights(),
)


def estimate(
    source: Dataset | Matrix, options: ComponentOptions, known: Moments | None = None
) -> Estimate:
    """Apply the estimators that the data and the options call for. `known` moments spare a pass."""
    chosen = tuple(each for each in ESTIMATORS if each.applies(source, options))
    found = Estimate(source, source, options, chosen, known=known)
    for estimator in chosen:
        found = estimator.estimate(found)
    return replace(found, known=found.moments)
