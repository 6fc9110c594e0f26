"""New rows scored on a saved model, as a sheet."""

import logging
from collections.abc import Callable

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.scorer import Scorer
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.numbers import Kind
from pcareport.document.text import say
from pcareport.document.wording import level, plural
from pcareport.methods.regression.fit.equation import Equation
from pcareport.reporting.names import variable_label
from pcareport.reporting.sheets import by_row, score_sheet


def of_components(data: Dataset, scorer: Scorer) -> Sheet:
    return score_sheet(data, scorer.components, scorer.names, _counting_gaps(data, scorer.scores))


def of_equation(data: Dataset, equation: Equation) -> Sheet:
    headers = [say("Predicted {target}", target=variable_label(equation.design.target))]
    if equation.has_errors:
        ends = "Lower {level} limit", "Upper {level} limit"
        headers += [say(end, level=level(1 - equation.alpha)) for end in ends]

    def measure(block: Block) -> Floats:
        if equation.has_errors:
            return equation.with_limits(block, equation.alpha)
        return equation.predict(block)[:, None]

    kinds: dict[str, Kind] = dict.fromkeys(map(str, headers), "significant")
    return by_row("Predictions", "", data, kinds, _counting_gaps(data, measure))


def _counting_gaps(data: Dataset, measure: Callable[[Block], Floats]) -> Callable[[Block], Floats]:
    """Once the last block is written, tell how many rows got no result."""
    gaps: dict[int, int] = {}

    def counted(block: Block) -> Floats:
        values, is_new = measure(block), block.start not in gaps
        gaps[block.start] = int(np.isnan(values[:, 0]).sum())
        if is_new and block.start + len(block) == data.n_rows and any(gaps.values()):
            told = plural(
                sum(gaps.values()),
                "One of the {rows} rows has a gap, or no earlier period, and so has no result.",
                "In all, {n} of the {rows} rows have a gap, or no earlier period, and so have no "
                "result.",
                rows=data.n_rows,
            )
            logging.getLogger("pcareport").warning("%s", told)
        return values

    return counted
