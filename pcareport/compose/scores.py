"""New rows scored on a saved model, as a sheet."""

import logging
from collections.abc import Callable, Sequence

import numpy as np

from pcareport.analysis.regression.equation import Equation
from pcareport.analysis.scorer import Scorer
from pcareport.arrays import Floats
from pcareport.compose.names import component_title, variable_label
from pcareport.compose.sheets import by_row
from pcareport.compose.wording import level, plural
from pcareport.data.model import Block, Dataset
from pcareport.document.nodes import Sheet
from pcareport.document.text import say


def of_components(data: Dataset, scorer: Scorer) -> Sheet:
    titles = [str(component_title(index, name)) for index, name in enumerate(scorer.names)]
    return _counting_gaps("Scores", data, titles, scorer.scores)


def of_equation(data: Dataset, equation: Equation) -> Sheet:
    headers = [say("Predicted {target}", target=variable_label(equation.design.target))]
    if equation.has_errors:
        ends = "Lower {level} limit", "Upper {level} limit"
        headers += [say(end, level=level(1 - equation.alpha)) for end in ends]

    def measure(block: Block) -> Floats:
        if equation.has_errors:
            return equation.with_limits(block, equation.alpha)
        return equation.predict(block)[:, None]

    return _counting_gaps("Predictions", data, list(map(str, headers)), measure)


def _counting_gaps(
    name: str, data: Dataset, headers: Sequence[str], measure: Callable[[Block], Floats]
) -> Sheet:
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

    return by_row(name, data, headers, counted)
